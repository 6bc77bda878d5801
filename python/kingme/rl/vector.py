"""Many games stepped at once, on NumPy arrays.

Everything is from the mover's side: for White the board is turned round, so that its square k is
the real square (squares + 1 - k).

An observation has four planes of 0 and 1, with one column for each square: the mover's men, its
opponent's men, the mover's kings and its opponent's kings.

There are 8 * squares actions. A move's action is 4 * (k - 1) + d, for its square k and the
direction d of its first step: 0 and 1 lead forward, to the lower and the higher square; 2 and 3 are
their opposites. Where captures share their first hop, all but the first of them take the next free
numbers from 4 * squares up.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from kingme import _core, batch
from kingme._core import Board, Move, Rules
from kingme.support import checks
from kingme.support.types import Floats, Ints, Mask


class Observation(NamedTuple):
    planes: Ints
    """int8, of the shape (games, 4, squares)."""
    action_mask: Ints
    """int8, of the shape (games, actions): 1 for each legal action."""
    turn: Ints
    """0 where Black is to move, and 1 where White is."""


class VectorEnv:
    """A game that ends starts again in the same step."""

    def __init__(self, games: int, rules: Rules | None = None) -> None:
        checks.whole("games", games, 1, 1_000_000)
        self.games, self.rules = games, rules or Rules()
        self.actions = 8 * self.rules.squares
        self.reset()

    def reset(self) -> Observation:
        starts = batch.pack(Board(rules=self.rules)).repeat(self.games, axis=0)
        self._core = _core.Games(starts, self.rules)
        return Observation(*self._core.observations())

    def step(self, actions: ArrayLike) -> tuple[Observation, Floats, Mask]:
        """Returns the observation, the reward of the side that moved, and which games ended.

        The reward is 1 for a winning move and otherwise 0. An illegal action changes no game.
        """
        numbers = np.asarray(actions)
        if numbers.dtype.kind not in "iu":
            raise TypeError(f"actions must be whole numbers, not {numbers.dtype}")
        rewards, ended = self._core.step(numbers.astype(np.int64, copy=False), restart=True)
        return Observation(*self._core.observations()), rewards, ended

    def board(self, game: int) -> Board:
        checks.whole("game", game, 0, self.games - 1)
        return self._core.board(game)


@dataclass(frozen=True)
class Agent:
    """Lets `act(planes, action_mask) -> action`, for one board, be validated or play a match."""

    act: Callable[[Ints, Ints], int]

    def choose(self, board: Board) -> Move:
        planes, masks, _ = _core.Games(batch.pack(board), board.rules).observations()
        return _core.move_of_action(board, int(self.act(planes[0], masks[0])))
