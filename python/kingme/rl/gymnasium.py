"""Checkers against a chosen opponent, as the Gymnasium environment `Checkers-v0`."""

import copy
import operator
from typing import Any, ClassVar, Self

import numpy as np

from kingme import _core, batch
from kingme._core import Board, IllegalMoveError, Rules
from kingme.outcome import Outcome
from kingme.rl import encoding, episodes
from kingme.rl.opponent import Opponent
from kingme.search.limits import Limit
from kingme.support import checks, extras
from kingme.support.types import Ints, Mask

extras.require("gymnasium", "the Gymnasium environment")
import gymnasium  # noqa: E402


class CheckersEnv(gymnasium.Env):  # type: ignore[misc]
    """A step is the agent's move and the opponent's reply. A win pays 1 and a loss -1.

    `opponent` is any player that `kingme.match` takes, and searches `depth` plies unless it has a
    limit of its own. Without `side`, the agent has the move in a given FEN, and otherwise a coin
    decides for each game. With `grid`, the planes have the shape (4, size, size).

    Gymnasium lets an agent take any action of the space, so one outside the mask loses the game.
    """

    metadata: ClassVar[dict[str, Any]] = {"render_modes": ["ansi", "human"], "render_fps": 2}

    def __init__(
        self,
        rules: Rules | None = None,
        opponent: Any = "random",
        *,
        depth: int = 2,
        side: str | None = None,
        grid: bool = False,
        render_mode: str | None = None,
    ) -> None:
        self.rules = Rules() if rules is None else rules
        checks.instance("rules", self.rules, Rules)
        checks.instance("grid", grid, bool)
        self._sides = episodes.sides(self.rules)
        if side is not None:
            checks.one_of("side", side, self._sides)
        if render_mode is not None:
            checks.one_of("render_mode", render_mode, self.metadata["render_modes"])
        self.render_mode, self._fixed_side, self._grid = render_mode, side, grid
        self._opponent = Opponent(opponent, self.rules, Limit(depth=depth))
        self._board, self._over = Board(rules=self.rules), True
        self.side = side or self._sides[0]
        """The agent's colour in this game."""
        self.observation_space = gymnasium.spaces.Box(0, 1, self._observe()[0].shape, np.int8)
        self.action_space = gymnasium.spaces.Discrete(_core.action_count(self.rules))

    @property
    def board(self) -> Board:
        return self._board.copy()

    def action_masks(self) -> Mask:
        """True for each legal action."""
        return self._mask.astype(bool)

    def reset(
        self, *, seed: int | None = None, options: episodes.Options = None
    ) -> tuple[Ints, dict[str, Any]]:
        """The option "fen" gives the start."""
        fen = episodes.fen_option(options)
        board = episodes.start(fen, self.rules)
        super().reset(seed=seed)
        side = self._fixed_side or (board.turn if fen else self._sides[self.np_random.integers(2)])
        if board.turn != side:
            board.push(self._opponent.choose(board, self.np_random))
            if board.outcome():
                raise ValueError(
                    f"the opponent ended the game from {board.start_fen} before {side} could move"
                )
        self._board, self.side, self._over = board, side, False
        return self._show()

    def step(self, action: Any) -> tuple[Ints, float, bool, bool, dict[str, Any]]:
        if self._over:
            raise gymnasium.error.ResetNeeded("no game is going on: call reset()")
        outcome = self._play(operator.index(action))
        self._over = outcome is not None
        planes, info = self._show()
        if outcome is None:
            return planes, 0.0, False, False, info
        info |= episodes.ending(self._board, outcome)
        return planes, episodes.reward(outcome, self.side), True, False, info

    def _play(self, action: int) -> Outcome | None:
        board = self._board
        if not 0 <= action < len(self._mask):
            raise IllegalMoveError(f"actions go from 0 to {len(self._mask) - 1}, not {action}")
        if not self._mask[action]:
            return Outcome(episodes.OTHER[self.side], "illegal action")
        _core.push_action(board, action)
        if outcome := board.outcome():
            return outcome
        try:
            board.push(self._opponent.choose(board, self.np_random))
        except BaseException:
            board.pop()  # so that the step can be tried again
            raise
        return board.outcome()

    def _observe(self) -> tuple[Ints, dict[str, Any]]:
        planes, self._mask = encoding.observe_as(self.side, self._board, self._over)
        info = {"action_mask": self._mask.copy()}
        return batch.grid(planes, self.rules) if self._grid else planes, info

    def _show(self) -> tuple[Ints, dict[str, Any]]:
        if self.render_mode == "human":
            self.render()
        return self._observe()

    def render(self) -> str | None:
        return episodes.render(self._board, self.render_mode) if self.render_mode else None

    def close(self) -> None:
        self._opponent.close()

    def __copy__(self) -> Self:
        return copy.deepcopy(self)


# Gymnasium's default wrappers would hide action_masks(), and the environment checks for itself.
gymnasium.register(
    "Checkers-v0", f"{__name__}:CheckersEnv", order_enforce=False, disable_env_checker=True
)
