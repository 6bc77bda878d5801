"""A user's own evaluator, written in Python."""

import copy
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self, override

from kingme._core import Rules
from kingme.evaluator import Evaluator, UserFunctionError, call_checked, name_of, require_rules
from kingme.models.boards import BoardFunction, Boards
from kingme.models.features import Rows, pick
from kingme.models.model import Model
from kingme.support import closures
from kingme.support.types import Floats, PathLike, Positions

type Learn = Callable[[Boards, Floats], Any]


@dataclass(frozen=True)
class RawBoards:
    """The boards themselves, since only the user's function knows its features."""

    positions: Positions
    model: Custom

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, rows: Rows) -> RawBoards:
        return replace(self, positions=pick(self.positions, rows))

    def predict(self, weights: Floats) -> Floats:
        function = self.model.function
        if isinstance(function, Evaluator):
            return function.estimates(self.positions)
        return call_checked("evaluator", function, Boards(self.positions, self.model.rules))


class Custom(Model):
    """`function(boards)` gives a value for each of a batch of Boards, from Black's side.
    Another evaluator may stand for the function.

    To train it, also give `learn(boards, targets)`, which updates whatever the function uses.
    Training changes those objects of yours. What a run keeps are copies of them.
    """

    kind = "custom"
    _is_snapshot = _has_learned = False

    def __init__(
        self, rules: Rules, function: BoardFunction | Evaluator, learn: Learn | None = None
    ) -> None:
        if not callable(function):
            raise TypeError(
                f"an evaluator's function must be callable, not {type(function).__name__}"
            )
        self.function, self.learn = function, learn
        super().__init__(rules, 1, None)
        if isinstance(function, Evaluator):
            require_rules("the evaluator", function.rules, rules)
            self.target, self.quiet = function.target, function.quiet

    @override
    def _weighted_sum(self) -> tuple[float, float] | None:
        return self.function._weighted_sum() if isinstance(self.function, Evaluator) else None

    @override
    def snapshot(self) -> Self:
        other = self._detached()
        other._is_snapshot = True
        return other

    @override
    def for_training(self) -> Self:
        return self._detached() if self._is_snapshot else self

    def _detached(self) -> Self:
        other = copy.copy(self)
        other.function, other.learn = closures.deep_copy(self.function, self.learn)
        other._is_snapshot = False
        return other

    def teach(self, positions: Positions, targets: Floats) -> None:
        """Calls `learn`. The first call also tells whether copies are really apart from this."""
        if self.learn is None:
            raise ValueError("to train a custom evaluator, give it a learn function")
        if not len(targets):
            return
        copied, some = None if self._has_learned else self.snapshot(), positions[:100]
        before = copied and copied.estimates(some).tolist()
        repeats = copied and copied.estimates(some).tolist() == before
        try:
            self.learn(Boards(positions, self.rules), targets)
        except Exception as error:
            who = f"the learn function {name_of(self.learn)!r}"
            raise UserFunctionError(f"{who} failed: {type(error).__name__}: {error}") from error
        self._has_learned = True
        if copied and repeats and copied.estimates(some).tolist() != before:
            warnings.warn(
                f"what {name_of(self.function)!r} learns cannot be copied, so a run's evaluator "
                "and snapshots will change with it: keep that in an object that copy.deepcopy "
                "can copy, and not in a class or another module",
                stacklevel=2,
            )

    @override
    def encode(self, positions: Positions) -> RawBoards:
        return RawBoards(positions, self)

    @override
    def save(self, path: PathLike) -> None:
        raise ValueError("a model file holds no code: save your evaluator with its own library")

    @override
    def __repr__(self) -> str:
        return f"<custom evaluator {name_of(self.function)} for {self.rules}>"
