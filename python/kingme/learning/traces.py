"""The record of a batch of games."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np
from numpy.typing import DTypeLike

from kingme import batch
from kingme._core import Board, Rules
from kingme.support import segments
from kingme.support.types import Array, Floats, Ints, Mask, Positions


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
    taught: Mask
    """Whether the best move is an expert's, a teacher's or a record's, and not the learner's."""

    # One row for each game.
    lengths: Ints
    finals: Positions
    results: Floats
    """NaN for a game that was left unfinished."""

    # One row for each inner node of the searches, if the performance system recorded them.
    tree_boards: Positions
    tree_values: Floats
    tree_bounds: Ints
    """1 where the value is at least this, -1 where it is at most this, 0 where it is exact."""

    def __len__(self) -> int:
        """The number of games."""
        return len(self.lengths)

    @classmethod
    def empty(cls, dtype: DTypeLike = np.uint32) -> Self:
        boards, numbers, flags = np.zeros((0, 4), dtype), np.zeros(0), np.zeros(0, bool)
        return cls.without_trees(
            **dict.fromkeys(("boards", "successors", "finals"), boards),
            **dict.fromkeys(("successor_results", "values", "results"), numbers),
            **dict.fromkeys(("explored", "taught"), flags),
            lengths=np.zeros(0, np.int64),
        )

    @classmethod
    def without_trees(cls, **arrays: Array) -> Self:
        """For play that keeps no lines: each leaf is the successor itself."""
        return cls(
            **arrays,
            leaves=arrays["successors"],
            leaf_is_estimate=np.isnan(arrays["successor_results"]),
            tree_boards=arrays["boards"][:0],
            tree_values=np.zeros(0, np.float32),
            tree_bounds=np.zeros(0, np.int8),
        )

    @classmethod
    def join(cls, parts: Sequence[Traces]) -> Self:
        columns = ([getattr(part, field.name) for part in parts] for field in fields(cls))
        return cls(*map(np.concatenate, columns))

    def games(self, rules: Rules) -> Iterator[Board]:
        """Each game as a board with its moves."""
        offsets = segments.offsets_of(self.lengths)
        line = np.insert(self.boards, offsets[1:], self.finals, axis=0)
        children, firsts = batch.successors(self.boards, rules)
        following = np.delete(line, offsets[:-1] + np.arange(len(self.lengths)), axis=0)
        played = (children == following.repeat(np.diff(firsts), axis=0)).all(axis=1)
        places = (segments.argmax(played, firsts) - firsts[:-1]).tolist()
        starts = batch.unpack(line[offsets[:-1] + np.arange(len(self.lengths))], rules)
        for board, first, last in zip(starts, offsets, offsets[1:], strict=False):
            for place in places[first:last]:
                board.push(board.legal_moves[place])
            yield board

    def continues(self) -> Mask:
        """For each ply, whether the next row is the board after its best move."""
        going = ~self.explored
        going[self.lengths.cumsum()[self.lengths > 0] - 1] = False
        return going
