"""What a search found."""

from dataclasses import dataclass
from typing import Self

from kingme._core import Move

MAX_ESTIMATE = 99.99


@dataclass(frozen=True)
class Found:
    pv: list[Move]
    """The best line. It is empty if the game is over."""
    value: float
    """From Black's side. It is +100 or -100 only if that is proved: estimates stop at 99.99."""
    plies: int | None
    """For a proved win or loss, the game ends within this many plies."""
    depth: int
    nodes: int
    proved: bool
    """Whether the value is exact: a finished game, a table's draw, or a win that no draw rule can
    cut short in this game."""

    @classmethod
    def of(cls, pv: list[Move], value: float, plies: int | None, depth: int, nodes: int) -> Self:
        if plies is None:
            value = max(-MAX_ESTIMATE, min(value, MAX_ESTIMATE))
        return cls(pv, value + 0.0, plies, depth, nodes, plies is not None)

    @property
    def move(self) -> Move | None:
        return self.pv[0] if self.pv else None
