"""The record of a batch of games."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np

from kingme.support.types import Floats, Ints, Mask, Positions


@dataclass(frozen=True)
class Traces:
    """Games laid end to end. Values are from Black's side, and NaN where there is none."""

    # One row for each ply.
    boards: Positions
    successors: Positions
    """The board after the best move, whether or not that move was played."""
    successor_results: Floats
    """The result, where the best move ends the game."""
    values: Floats
    """The value that the search found."""
    leaves: Positions
    """The board at the end of the search's best line."""
    leaf_is_estimate: Mask
    """Whether the value is V' of that board, rather than a result."""
    explored: Mask
    """Whether another move than the best was played."""

    # One row for each game.
    lengths: Ints
    finals: Positions
    results: Floats

    # One row for each inner node of the searches, if the performance system recorded them.
    tree_boards: Positions
    tree_values: Floats
    tree_bounds: Ints
    """1 where the value is at least this, -1 where it is at most this, 0 where it is exact."""

    @classmethod
    def join(cls, parts: Sequence["Traces"]) -> "Traces":
        columns = ([getattr(part, field.name) for part in parts] for field in fields(cls))
        return cls(*map(np.concatenate, columns))

    def continues(self) -> Mask:
        """For each ply, whether the next row is the board after its best move."""
        going = ~self.explored
        going[self.lengths.cumsum()[self.lengths > 0] - 1] = False
        return going
