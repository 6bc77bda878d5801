"""Retrograde analysis. It sees arrays alone, so it solves any two-player game that fits in them.

A position's answer is the number of plies to the end under best play. The winner hurries and the
loser holds out, so an odd number is a win for the side to move and an even number is a loss.
"""

from collections.abc import Callable

import numpy as np

from kingme.support import parallel, segments
from kingme.support.types import Array, Ints, Mask

DRAW = -1
_SCAN = 1 << 19


def retrograde(state: Array, predecessors: Callable[[Ints], Ints]) -> None:
    """Settles positions in place, nearest to the end first. Cycles stay open: they are draws.

    Each unsigned entry of `state` has two halves. The high half counts the moves that are not yet
    known to lose, and is zero once the result is known. The low half is the plies to the end, or,
    while the position is open, the longest loss among its moves so far. `predecessors` gives one
    entry for each move into the given positions.
    """
    one_move = state.dtype.type(1 << 4 * state.itemsize)
    parts = [(first, state[first : first + _SCAN]) for first in range(0, len(state), _SCAN)]
    farthest = max(int((part & (one_move - 1)).max()) for _, part in parts)
    plies = 0
    while plies <= farthest:
        for first, part in parts:
            parallel.check_stop()
            settled = (part == plies).nonzero()[0]
            if not len(settled):
                continue
            if plies + 2 >= one_move:
                raise OverflowError(f"a win takes over {plies} plies, which is too long to store")
            farthest = max(farthest, plies + 1)
            parents = predecessors(settled + first)
            if plies % 2 == 0:  # a move to a lost position wins
                state[parents.compress(state.take(parents) > plies + 1)] = plies + 1
                continue
            parents = parents.compress(state.take(parents) >= one_move)
            np.subtract.at(state, parents, one_move)
            lost = parents.compress(state.take(parents) < one_move)
            state[lost] = np.maximum(state.take(lost), plies + 1)
        plies += 1


def solve_graph(
    successors: Ints, offsets: Ints, drawn: Mask | None = None, *, giveaway: bool = False
) -> Ints:
    """The plies to the end from each position of a game, or DRAW.

    Position i leads to successors[offsets[i]:offsets[i + 1]]. One with no successors is lost for
    the side to move, unless it is marked in `drawn`. With `giveaway` it is won, as if in one ply.
    """
    count = len(offsets) - 1
    state = np.diff(offsets).astype(np.uint32) << 16
    if giveaway:
        state[state == 0] = 1
    if drawn is not None:
        state[drawn] = 1 << 16
    parents = segments.owners(offsets)[successors.argsort()]
    starts = segments.offsets_of(np.bincount(successors, minlength=count))
    retrograde(state, lambda positions: parents[segments.select(starts, positions)])
    return np.where(state >> 16, DRAW, state.astype(np.int32))
