"""Boards as planes, and moves as actions.

Everything is from the mover's side: for White the board is turned round, so that its square k is
the real square (squares + 1 - k).

An observation has four planes of 0 and 1, with one column for each square: the mover's men, its
opponent's men, the mover's kings and its opponent's kings.

In English checkers, a move's action is 4 * (k - 1) + d, for its square k and the direction d of its
first step: 0 and 1 lead forward, to the lower and the higher square; 2 and 3 are their opposites.
Where captures share their first hop, all but the first of them take the next free numbers from
4 * squares up.

In the other variants and in giveaway, a move from j to k is squares * (j - 1) + k - 1. Routes with
the same result are one action. Where other captures share both ends, all but the first of them take
the next free numbers from squares * squares up.
"""

from collections.abc import Callable
from dataclasses import dataclass

from kingme import _core, batch
from kingme._core import Board, Move
from kingme.support.types import Ints


def action_of_move(board: Board, move: Move | str) -> int:
    """The action that names a legal move."""
    return _core.action_of_move(board, board.parse_move(move) if isinstance(move, str) else move)


def observe_as(side: str, board: Board, over: bool) -> tuple[Ints, Ints]:
    """The planes and the mask of one side. It has no action out of turn, or once play is over."""
    planes, mask = _core.observe(board)
    waiting = side != board.turn
    if waiting:
        planes = planes[[1, 0, 3, 2], ::-1].copy()
    if waiting or over:
        mask[:] = 0
    return planes, mask


@dataclass(frozen=True)
class Agent:
    """Lets `act(planes, action_mask) -> action`, for one board, be validated or play a match.

    With `grid`, the planes have the shape (4, size, size).
    """

    act: Callable[[Ints, Ints], int]
    grid: bool = False

    def choose(self, board: Board) -> Move:
        planes, mask = _core.observe(board)
        action = self.act(batch.grid(planes, board.rules) if self.grid else planes, mask)
        return _core.move_of_action(board, int(action))
