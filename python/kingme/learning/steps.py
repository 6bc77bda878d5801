"""Single updates, shown as the lecture shows them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, override

import numpy as np
from markupsafe import Markup

from kingme import batch, diagram
from kingme._core import Board
from kingme.learning.examples import Examples
from kingme.learning.generalizer import Update
from kingme.models.model import Model
from kingme.support.types import Positions


@dataclass(frozen=True, repr=False)
class Step:
    board: Board | None
    """None if the critic did not say."""
    features: dict[str, float]
    value: float
    """V'(b)."""
    successor: Board | None
    """The board whose value or result is the target, if there is one."""
    target: float
    """V_train(b)."""
    error: float
    weights_before: dict[str, float]
    weights_after: dict[str, float]

    @classmethod
    def of(cls, update: Update, examples: Examples, model: Model) -> Step:
        one, names = examples[np.array([update.row])], list(model.named_weights)
        value = float(one.features.predict(update.before)[0])
        target = float(one.training_values(update.before)[0])

        def named(numbers: Any) -> dict[str, float]:
            return dict(zip(names, map(float, numbers), strict=True))

        def board(boards: Positions | None) -> Board | None:
            return None if boards is None else batch.unpack(boards[[update.row]], model.rules)[0]

        here, successor = board(examples.boards), board(examples.successor_boards)
        return cls(
            here,
            named(one.features[0]),
            value,
            None if successor == here else successor,
            target,
            target - value,
            named(update.before),
            named(update.after),
        )

    def as_dict(self) -> dict[str, Any]:
        boards = {name: x.fen() for name, x in vars(self).items() if isinstance(x, Board)}
        return vars(self) | boards

    def _lines(self) -> list[str]:
        width = max(map(len, self.features))
        return [
            f"V'(b) = {self.value:.6g}, V_train(b) = {self.target:.6g}, error = {self.error:.6g}",
            f"{'':{width}} {'x':>6} {'w before':>11} {'w after':>11}",
            *(
                f"{name:{width}} {x:6g} {self.weights_before[name]:11.6g} "
                f"{self.weights_after[name]:11.6g}"
                for name, x in self.features.items()
            ),
        ]

    def _boards(self) -> list[tuple[str, Board]]:
        boards = ("b", self.board), ("Successor(b)", self.successor)
        return [(title, board) for title, board in boards if board is not None]

    @override
    def __repr__(self) -> str:
        pictures = [[title, *str(board).splitlines()] for title, board in self._boards()]
        width = 4 + max((len(line) for picture in pictures for line in picture), default=0)
        rows = ("".join(f"{line:{width}}" for line in row) for row in zip(*pictures, strict=True))
        return "\n".join([*map(str.rstrip, rows), *self._lines()])

    def _repr_html_(self) -> Markup:
        figure = Markup(
            '<figure style="margin:0">{}<figcaption>{}: {} to move</figcaption></figure>'
        )
        pictures = Markup().join(
            figure.format(Markup(diagram.svg(board)), title, board.turn.title())
            for title, board in self._boards()
        )
        row = Markup('<div style="display:flex;flex-wrap:wrap;gap:1em">{}<pre>{}</pre></div>')
        return row.format(pictures, "\n".join(self._lines()))


class Steps(list[Step]):
    """It prints as text, and draws its boards in a notebook."""

    def _numbered(self) -> Iterable[tuple[str, Step]]:
        return ((f"Update {number}", step) for number, step in enumerate(self, 1))

    @override
    def __repr__(self) -> str:
        return "\n\n".join(f"{title}\n{step}" for title, step in self._numbered())

    def _repr_html_(self) -> Markup:
        section = Markup("<h4>{}</h4>{}")
        return Markup().join(section.format(t, step._repr_html_()) for t, step in self._numbered())
