"""What every evaluator can do, and how a user's function becomes one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from typing import Any, overload

import numpy as np

from kingme import _core, batch
from kingme._core import Board, Rules
from kingme.support import checks, parallel
from kingme.support.types import Floats, Ints, Positions

_CAPTURES_ALONE = _core.Limits(depth=0)


class Evaluator(ABC):
    """Estimates the value of boards, from Black's side. It never changes once it is made."""

    target = "value"
    """"move" for a policy. Its numbers only rank the boards that one position's moves lead to."""
    quiet = False
    """Whether it knows only boards with no capture to make. V' of any other is then what its
    captures lead to."""

    def __init__(self, rules: Rules) -> None:
        checks.instance("rules", rules, Rules)
        self.rules = rules

    @abstractmethod
    def values(self, positions: Positions) -> Floats:
        """V' of each position of a batch."""

    def estimates(self, positions: Positions) -> Floats:
        """What the representation itself gives. That is V' wherever the evaluator knows a board."""
        return self.values(positions)

    @property
    def native(self) -> _core.Evaluator | None:
        """The form that the core can run by itself, if there is one."""
        return None

    def for_search(self) -> _core.Evaluator:
        """The native form, or else one that calls `estimates` on batches of leaves."""
        return self.native or _core.external(self.rules, self.estimates, self._weighted_sum())

    def _weighted_sum(self) -> tuple[float, float] | None:
        """If V' is a weighted sum: what a man is worth, and the largest weight."""
        return None

    def after_captures(self, positions: Positions) -> tuple[Floats, Ints]:
        """V' once the captures are played out, and the plies to the end where they end the game
        or else -1."""
        return self._quiescence().search_each(
            positions, _CAPTURES_ALONE, None, parallel.stop_flag()
        )

    def _quiescence(self) -> _core.Engine:
        options = _core.SearchOptions(self.rules, False, False, True)
        return _core.Engine(self.for_search(), options, 0, 1)

    @overload
    def __call__(self, boards: Board) -> float: ...
    @overload
    def __call__(self, boards: Positions | Iterable[Board]) -> Floats: ...
    def __call__(self, boards: Board | Positions | Iterable[Board]) -> float | Floats:
        """V' of a board, of several boards, or of a batch."""
        if isinstance(boards, np.ndarray):
            return self.values(boards)
        values = self.values(batch.pack(boards, self.rules))
        return float(values[0]) if isinstance(boards, Board) else values


class UserFunctionError(ValueError):
    """A user's feature or evaluator raised, or returned something other than a number a board."""


def name_of(function: object) -> str:
    return getattr(function, "__name__", type(function).__name__)


def call_checked(role: str, function: Callable[..., Any], *arguments: Any) -> Floats:
    """function(*arguments), which must be one finite number for each row of the first."""
    who = f"the {role} {name_of(function)!r}"
    count = len(arguments[0])
    if count == 0:
        return np.zeros(0)
    try:
        values = np.asarray(function(*arguments), np.float64)
    except Exception as error:
        raise UserFunctionError(f"{who} failed: {type(error).__name__}: {error}") from error
    if values.shape != (count,):
        raise UserFunctionError(f"{who} returned the shape {values.shape}, not ({count},)")
    if not np.isfinite(values).all():
        raise UserFunctionError(f"{who} returned NaN or infinity")
    return values


def require_rules(what: str, has: Rules, needed: Rules) -> None:
    if has != needed:
        raise ValueError(f"{what} is for {has}, but {needed} are needed here")
