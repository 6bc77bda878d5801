"""A user's own evaluator, written in Python."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from kingme._core import Rules
from kingme.models.boards import BoardFunction, Boards
from kingme.models.evaluator import call_checked, name_of
from kingme.models.features import Rows, pick
from kingme.models.model import Model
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
        return call_checked(
            "evaluator", self.model.function, Boards(self.positions, self.model.rules)
        )


class Custom(Model):
    """`function(boards)` gives a value for each of a batch of Boards, from Black's side.

    To train it, also give `learn(boards, targets)`, which updates whatever the function uses.
    """

    kind = "custom"

    def __init__(self, rules: Rules, function: BoardFunction, learn: Learn | None = None) -> None:
        if not callable(function):
            raise TypeError(
                f"an evaluator's function must be callable, not {type(function).__name__}"
            )
        self.function, self.learn = function, learn
        super().__init__(rules, 1, None)

    def encode(self, positions: Positions) -> RawBoards:
        return RawBoards(positions, self)

    def save(self, path: PathLike) -> None:
        raise ValueError("a model file holds no code: save your evaluator with its own library")

    def __repr__(self) -> str:
        return f"<custom evaluator {name_of(self.function)} for {self.rules}>"
