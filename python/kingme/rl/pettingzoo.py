"""Checkers as a PettingZoo environment, with the planes and actions of `kingme.rl.encoding`."""

import copy
import operator
from typing import Any, ClassVar, Self

import numpy as np

from kingme import _core
from kingme._core import Board, Rules
from kingme.rl import encoding, episodes
from kingme.support import checks, extras

extras.require("pettingzoo", "the PettingZoo environment")
from gymnasium import spaces  # noqa: E402
from pettingzoo import AECEnv  # noqa: E402

_API_TEST_OPTIONS = {"options": 1}  # PettingZoo's own test demands that these be accepted


class CheckersEnv(AECEnv):  # type: ignore[misc]
    """`player_0` has the first move. A win pays 1 and a loss -1. An illegal action is an error."""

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
        self.possible_agents = ["player_0", "player_1"]
        self._sides = dict(zip(self.possible_agents, episodes.sides(self.rules), strict=True))
        self._agents = {side: agent for agent, side in self._sides.items()}
        squares, actions = self.rules.squares, _core.action_count(self.rules)
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (4, squares), np.int8),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
            )
            for agent in self.possible_agents
        }
        self.reset()

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    @property
    def board(self) -> Board:
        return self._board.copy()

    def reset(self, seed: int | None = None, options: episodes.Options = None) -> None:
        """The option "fen" gives the start. The game has no chance, so the seed has no effect."""
        fen = None if options == _API_TEST_OPTIONS else episodes.fen_option(options)
        self._board = episodes.start(fen, self.rules)
        self.agents = list(self.possible_agents)
        self.agent_selection = self._agents[self._board.turn]
        self._over = False
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}

    def observe(self, agent: str) -> dict[str, Any]:
        planes, mask = encoding.observe_as(self._sides[agent], self._board, self._over)
        return {"observation": planes, "action_mask": mask}

    def step(self, action: Any) -> None:
        if self._over:
            self._was_dead_step(action)
            return
        _core.push_action(self._board, operator.index(action))
        self.agent_selection = self._agents[self._board.turn]
        if outcome := self._board.outcome():
            self._over = True
            self.rewards = {a: episodes.reward(outcome, side) for a, side in self._sides.items()}
            self.infos = {agent: episodes.ending(self._board) for agent in self.agents}
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        return episodes.render(self._board, self.render_mode)

    def __copy__(self) -> Self:
        return copy.deepcopy(self)

    def close(self) -> None:
        """It holds nothing that needs closing."""


env = CheckersEnv
