"""One side's promise, and the moves that keep it."""

from dataclasses import dataclass

from kingme.solver.graph import find, keys_of
from kingme.support.types import Array, Ints, Mask, Positions


@dataclass(frozen=True)
class Strategy:
    """A move for each position that can arise, whatever the opponent does, until the tables."""

    sign: int
    """1 for Black, and -1 for White."""
    wins: bool
    """Whether it promises a win, or only not to lose."""
    keys: Array
    """The positions in which this side is to move, in order: see `solver.graph`."""
    moves: Ints
    """For each, the move's place in the list of legal moves."""
    ranks: Ints
    """For a win: numbers that fall with every move, so that the game cannot go on for ever."""

    @property
    def promise(self) -> int:
        """The least that the side gets: 100 or 0."""
        return 100 * self.wins

    def find(self, positions: Positions) -> tuple[Ints, Mask]:
        return find(self.keys, keys_of(positions))
