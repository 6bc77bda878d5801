"""Checkers as a PettingZoo environment. Its planes and actions are those of `kingme.rl.vector`."""

import operator
from typing import Any, ClassVar

import numpy as np

from kingme import _core, batch
from kingme._core import Board, Rules
from kingme.support import checks, extras

extras.require("pettingzoo", "the PettingZoo environment")
from gymnasium import spaces  # noqa: E402
from pettingzoo import AECEnv  # noqa: E402

BLACK, WHITE = "player_0", "player_1"
_OTHER = {BLACK: WHITE, WHITE: BLACK}


class CheckersEnv(AECEnv):  # type: ignore[misc]
    """`player_0` is Black. A win pays 1 and a loss -1, and an illegal action raises an error."""

    metadata: ClassVar[dict[str, Any]] = {
        "name": "kingme_checkers_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, rules: Rules | None = None, render_mode: str | None = None) -> None:
        super().__init__()
        if render_mode is not None:
            checks.one_of("render_mode", render_mode, self.metadata["render_modes"])
        self.rules, self.render_mode = rules or Rules(), render_mode
        self.possible_agents = [BLACK, WHITE]
        squares = self.rules.squares
        self.action_spaces = {agent: spaces.Discrete(8 * squares) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (4, squares), np.int8),
                action_mask=spaces.Box(0, 1, (8 * squares,), np.int8),
            )
            for agent in self.possible_agents
        }
        self._start = batch.pack(Board(rules=self.rules))
        self.reset()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    @property
    def board(self) -> Board:
        return self._game.board(0)

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """The game has no chance in it, so the seed has no effect."""
        self._game = _core.Games(self._start, self.rules)
        self.agents = list(self.possible_agents)
        self.agent_selection = self._mover = BLACK
        self._over = False
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        planes, masks, _ = self._game.observations()
        if agent != self._mover:
            planes = planes[:, [1, 0, 3, 2], ::-1].copy()
        if agent != self._mover or self._over:
            masks[:] = 0
        return {"observation": planes[0], "action_mask": masks[0]}

    def step(self, action: Any) -> None:
        mover = self.agent_selection
        if self._over:
            self._was_dead_step(action)
            return
        rewards, ended = self._game.step(np.array([operator.index(action)]), False)
        self.agent_selection = self._mover = _OTHER[mover]
        if ended[0]:
            self._over = True
            self.rewards = {mover: float(rewards[0]), self._mover: 0 - float(rewards[0])}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        if self.render_mode == "human":
            print(self.board, end="\n\n")
            return None
        return str(self.board)

    def close(self) -> None:
        """It holds nothing that needs closing."""


env = CheckersEnv
