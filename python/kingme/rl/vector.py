"""Many games stepped at once, on NumPy arrays."""

import copy
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from kingme import _core, batch
from kingme._core import Board, Rules
from kingme.rl import episodes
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
        self.actions = _core.action_count(self.rules)
        self.reset()

    def reset(self, options: episodes.Options = None) -> Observation:
        """The option "fen" is one start for every game, or a list with one for each.

        A game that ends goes back to its own start.
        """
        given = episodes.fen_option(options)
        fens = [given] if given is None or isinstance(given, str) else list(given)
        if len(fens) not in (1, self.games):
            raise ValueError(f"give one FEN, or one for each of the {self.games} games")
        starts = batch.pack([episodes.start(fen, self.rules) for fen in fens])
        self._core = _core.Games(starts.repeat(self.games // len(fens), axis=0), self.rules)
        return Observation(*self._core.observations())

    def step(self, actions: ArrayLike) -> tuple[Observation, Floats, Mask]:
        """Returns the observation, the reward of the side that moved, and which games ended.

        The reward is 1 for a win, and 0 for a draw or a game that goes on. In giveaway a move can
        lose, for -1. An illegal action changes no game.
        """
        numbers = np.asarray(actions)
        if numbers.dtype.kind not in "iu":
            raise TypeError(f"actions must be whole numbers, not {numbers.dtype}")
        rewards, ended = self._core.step(numbers.astype(np.int64, copy=False))
        return Observation(*self._core.observations()), rewards, ended

    def board(self, game: int) -> Board:
        checks.whole("game", game, 0, self.games - 1)
        return self._core.board(game)

    @property
    def info(self) -> dict[int, dict[str, Any]]:
        """For each game that the last step ended, by its number: how it ended."""
        return {game: episodes.ending(board) for game, board in self._core.finished().items()}

    def __copy__(self) -> Self:
        return copy.deepcopy(self)
