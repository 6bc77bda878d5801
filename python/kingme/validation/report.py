"""What a validation found."""

import dataclasses
import textwrap
from dataclasses import dataclass
from typing import Any

from kingme._core import Board, Move
from kingme.validation.grading import Score


@dataclass(frozen=True)
class Mistake:
    board: Board
    played: Move
    best: list[Move]
    value: float
    """The exact value of the board."""
    value_after: float
    """The exact value after the move that was played."""

    def __str__(self) -> str:
        best = " or ".join(map(str, self.best))
        return (
            f"{self.board.fen()}: plays {self.played} ({self.value_after:+.0f}), "
            f"not {best} ({self.value:+.0f})\n{textwrap.indent(str(self.board), '    ')}"
        )


@dataclass(frozen=True)
class Report(Score):
    """The learned evaluator's score, and what puts it in context."""

    depth: int
    zero: Score
    """The evaluator that is zero everywhere: what the search alone achieves."""
    best_fit: Score | None
    """The same representation, fitted to the exact values."""
    against_perfect: dict[str, str]
    """"win", "draw" or "loss" from the start, by colour, if the solution covers the start."""
    mistakes: list[Mistake]
    by_material: dict[str, Score]
    """For tables: by the numbers of pieces, such as "3v2"."""
    in_play: Report | None
    """For tables: the same over the positions that arise in games."""

    def as_dict(self) -> dict[str, Any]:
        """The figures, for JSON."""
        figures = dataclasses.asdict(dataclasses.replace(self, mistakes=[], in_play=None))
        mistakes = [
            vars(m) | {"board": m.board.fen(), "played": str(m.played), "best": [*map(str, m.best)]}
            for m in self.mistakes
        ]
        return figures | {"mistakes": mistakes, "in_play": self.in_play and self.in_play.as_dict()}

    def _table(self, title: str) -> list[str]:
        rows = [
            ("learned", self),
            *((f"  {material}", score) for material, score in self.by_material.items()),
            ("zero evaluator", self.zero),
            ("best fit to exact values", self.best_fit),
        ]
        width = 26 if self.rmse_interval else 16
        lines = [
            f"{title}: {self.positions:,} positions, {self.decisive:,} decisive; "
            f"depth {self.depth}",
            f"  {'':26}{'optimal moves':{width}}RMSE",
        ]
        for label, score in rows:
            if score is not None:
                rate = _figure(score.optimal_rate, score.optimal_rate_interval, ".1%")
                lines.append(
                    f"  {label:26}{rate:{width}}{_figure(score.rmse, score.rmse_interval, '.1f')}"
                )
        return lines

    def __str__(self) -> str:
        lines = self._table("Against exact values")
        if self.in_play:
            lines += ["", *self.in_play._table("Where games really go")]
        if self.against_perfect:
            results = ", ".join(
                f"{r} as {side.title()}" for side, r in self.against_perfect.items()
            )
            lines += ["", f"Against a perfect opponent, at worst: {results}"]
        if self.mistakes:
            lines += ["", "Worst mistakes", *(f"  {mistake}" for mistake in self.mistakes)]
        return "\n".join(lines)


def _figure(number: float, interval: tuple[float, float] | None, style: str) -> str:
    if number != number:
        return "-"
    shown = f"{number:{style}}"
    return f"{shown} ({interval[0]:{style}} to {interval[1]:{style}})" if interval else shown
