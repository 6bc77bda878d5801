"""Results. The first figure is always the first mover's."""

import math

from kingme._core import Rules
from kingme.outcome import WIN, Outcome

_FOR_FIRST_MOVER = {"1-0": WIN, "2-0": WIN, "0-1": -WIN, "0-2": -WIN, "1/2-1/2": 0.0, "1-1": 0.0}


def value(result: str, rules: Rules) -> float:
    """From Black's side, or NaN."""
    stated = _FOR_FIRST_MOVER.get(result, math.nan)
    return stated if rules.first_mover == "black" else 0.0 - stated


def agree(one: str, other: str) -> bool:
    return _FOR_FIRST_MOVER.get(one, one) == _FOR_FIRST_MOVER.get(other, other)


def _spellings(rules: Rules) -> dict[float, str]:
    if rules.variant == "international":
        return {WIN: "2-0", 0.0: "1-1", -WIN: "0-2"}
    return {WIN: "1-0", 0.0: "1/2-1/2", -WIN: "0-1"}


def of_outcome(outcome: Outcome | None, rules: Rules) -> str:
    if not outcome:
        return "*"
    return _spellings(rules)[outcome.value if rules.first_mover == "black" else -outcome.value]


def respelt(tags: dict[str, str], rules: Rules) -> dict[str, str]:
    """With the result as the variant spells it. An English game keeps either spelling."""
    if rules.variant == "english" or tags.get("Result") not in _FOR_FIRST_MOVER:
        return tags
    return tags | {"Result": _spellings(rules)[_FOR_FIRST_MOVER[tags["Result"]]]}
