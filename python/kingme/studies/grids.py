"""Which settings a study tries."""

import itertools
from collections.abc import Iterable, Mapping
from typing import Any

from kingme.support.records import describe, is_plain

type Grid = str | Mapping[str, Iterable[Any]] | Iterable[Mapping[str, Any]]

_REPRESENTATIONS = ["linear", "polynomial", "rules", "table", "patterns", "network"]
PRESETS: dict[str, Any] = {
    "representations": {"model": _REPRESENTATIONS},
    "noise": {"model": ["linear", "rules", "table"], "teacher": ["solver"], "noise": [0, 0.2, 0.5]},
    "branches": [
        {},
        {"experience": "expert"},
        {"experience": "teacher"},
        {"experience": "teacher", "noise": 0.2},
        {"experiment_generator": "opening"},
        {"experiment_generator": "errors"},
        {"target": "move"},
        {"features": "all"},
        *({"model": model} for model in _REPRESENTATIONS[1:]),
        {"generalizer": "least-squares"},
        {"generalizer": "linear-programming"},
    ],
}


def expand(grid: Grid) -> list[dict[str, Any]]:
    """A preset's name, lists of values to combine in every way, or the combinations themselves."""
    if isinstance(grid, str):
        if grid not in PRESETS:
            raise ValueError(f"the presets are {', '.join(PRESETS)}; not {grid!r}")
        return expand(PRESETS[grid])
    if not isinstance(grid, Mapping):
        return [dict(branch) for branch in grid]
    axes = ([x] if isinstance(x, str) or not isinstance(x, Iterable) else x for x in grid.values())
    return [dict(zip(grid, values, strict=True)) for values in itertools.product(*axes)]


def cell(value: Any) -> Any:
    """A setting as one cell of a table."""
    described = describe(value)
    if isinstance(value, list | tuple):
        return "+".join(str(cell(item)) for item in value)
    return described if is_plain(described) else described.get("object", str(described))


def labels(branches: list[dict[str, Any]]) -> list[str]:
    """Each branch is named by the settings in which the branches differ."""
    cells = [{name: cell(value) for name, value in branch.items()} for branch in branches]
    shared = {
        name
        for name in cells[0]
        if len(cells) > 1 and all(c.get(name) == cells[0][name] for c in cells)
    }
    names = [
        " ".join(f"{k}={v}" for k, v in c.items() if k not in shared) or "defaults" for c in cells
    ]
    return [
        f"{name} #{names[: i + 1].count(name)}" if names.count(name) > 1 else name
        for i, name in enumerate(names)
    ]
