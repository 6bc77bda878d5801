"""Settings as JSON, for the headers of files and for tables."""

import os
import zlib
from typing import Any

import numpy as np

from kingme._core import Board, Rules


def rules_as_dict(rules: Rules) -> dict[str, Any]:
    return {name: getattr(rules, name) for name in ("size", "rows", "kings", "forced_capture")}


def describe(value: Any) -> Any:
    """A setting as JSON. An object is only named, so that it can be recognised."""
    if isinstance(value, np.ndarray | np.generic):
        return (
            value.tolist()
            if value.size <= 1000
            else {"object": f"array {zlib.crc32(value.tobytes()):08x}"}
        )
    if isinstance(value, list | tuple | range):
        return [*map(describe, value)]
    if isinstance(value, dict):
        return {str(name): describe(item) for name, item in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Rules):
        return rules_as_dict(value)
    if value is None or isinstance(value, str | int | float):
        return value
    name = (
        value.fen()
        if isinstance(value, Board)
        else getattr(value, "__name__", type(value).__name__)
    )
    if isinstance(weights := getattr(value, "weights", None), np.ndarray):
        name += f" {zlib.crc32(weights.tobytes()):08x}"
    return {"object": name}


def is_plain(described: Any) -> bool:
    """Whether the description is the setting itself."""
    return not isinstance(described, dict) and (
        not isinstance(described, list) or all(map(is_plain, described))
    )
