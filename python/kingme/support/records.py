"""Settings as JSON, for the headers of files and for tables."""

import annotationlib
import functools
import inspect
import itertools
import json
import os
import zlib
from typing import Any

import numpy as np

from kingme._core import Board, Move, Rules

_DEPTH = 4  # objects may hold each other
_LONGEST = 1000


def rules_as_dict(rules: Rules) -> dict[str, Any]:
    """The arguments of `Rules`. English checkers is not named, so its files stay as they were."""
    fields = {name: getattr(rules, name) for name in ("size", "rows", "kings", "forced_capture")}
    fields |= {} if rules.variant == "english" else {"variant": rules.variant}
    return fields | ({"giveaway": True} if rules.giveaway else {})


def checksum(described: Any) -> str:
    return f"{zlib.crc32(json.dumps(described, sort_keys=True).encode()):08x}"


def describe(value: Any, depth: int = _DEPTH) -> Any:
    """A setting as JSON. An object is only described, so that it can be recognised: "object" is
    its name, and "with" is what it was made with."""
    if isinstance(value, np.ndarray | np.generic):
        if value.size <= 1000 or value.dtype == object:
            return describe(value.tolist(), depth)
        return {"object": f"array {zlib.crc32(value.tobytes()):08x}"}
    if isinstance(value, list | tuple | range):
        return [describe(item, depth) for item in value]
    if isinstance(value, dict):
        return {str(name): describe(item, depth) for name, item in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Rules):
        return rules_as_dict(value)
    if value is None or isinstance(value, str | int | float):
        return value
    described = {"object": _name(value)}
    if depth and (parts := describe(_parts(value), depth - 1)):
        described["with"] = parts if len(json.dumps(parts)) <= _LONGEST else checksum(parts)
    return described


def _name(value: Any) -> str:
    if isinstance(value, Board):
        return value.fen()
    name = str(getattr(value, "__name__", type(value).__name__))
    if isinstance(weights := getattr(value, "weights", None), np.ndarray):
        name += f" {zlib.crc32(weights.tobytes()):08x}"
    return name


def _parts(value: Any) -> Any:
    """The arguments that the object kept. What it has gathered since then is no setting."""
    if isinstance(value, Board):
        return [*map(str, value.moves)]
    if isinstance(value, Move):
        return str(value)
    if isinstance(value, set | frozenset):
        return sorted(json.dumps(describe(item)) for item in value)
    if isinstance(value, functools.partial):
        return [value.func, value.args, value.keywords]
    if inspect.ismethod(value):
        return value.__self__
    if hasattr(value, "best_moves"):  # a solution is the same wherever its files are
        return repr(value) if _is_ours(value) else None
    parts = {
        name: getattr(value, kept)
        for name in _arguments(type(value))
        for kept in (f"_{name}", name)
        if name != "state" and hasattr(value, kept)
    }
    if isinstance(parts.get("weights"), np.ndarray):  # its name covers them
        del parts["weights"]
    if _is_ours(value):  # these turn their arguments into arrays, or gather them as options
        parts |= {
            name: item
            for name, item in getattr(value, "__dict__", {}).items()
            if name == "options" or (isinstance(item, np.ndarray) and name[0] != "_")
        }
        if hasattr(value, "target"):
            parts["target"] = value.target
    return parts


def _is_ours(value: Any) -> bool:
    return type(value).__module__.startswith("kingme.")


def _arguments(kind: type[Any]) -> list[str]:
    if not inspect.isfunction(kind.__init__):
        return []
    # Annotations may name what was imported only for the type checker.
    signature = inspect.signature(kind.__init__, annotation_format=annotationlib.Format.STRING)
    return list(signature.parameters)[1:]


def names_only(described: Any) -> Any:
    """A description without what its objects were made with."""
    if isinstance(described, list):
        return [*map(names_only, described)]
    if not isinstance(described, dict):
        return described
    if "object" in described:
        return {"object": described["object"]}
    return {name: names_only(item) for name, item in described.items()}


def difference(was: Any, now: Any, name: str = "") -> tuple[str, Any, Any] | None:
    """The first part in which two descriptions differ: its name, and its value in each."""
    if isinstance(was, dict) and isinstance(now, dict) and was.get("object") == now.get("object"):
        parts = [
            (was.get(key), now.get(key), name if key == "with" else f"{name}.{key}".lstrip("."))
            for key in sorted({*was, *now})
        ]
    elif isinstance(was, list) and isinstance(now, list) and len(was) == len(now):
        parts = [(*pair, f"{name}[{i}]") for i, pair in enumerate(zip(was, now, strict=True))]
    else:
        return None if was == now or (was != was and now != now) else (name, was, now)
    return next(filter(None, itertools.starmap(difference, parts)), None)


def is_plain(described: Any) -> bool:
    """Whether the description is the setting itself."""
    return not isinstance(described, dict) and (
        not isinstance(described, list) or all(map(is_plain, described))
    )
