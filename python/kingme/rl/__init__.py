"""Reinforcement-learning environments. The modules `gymnasium`, `pettingzoo` and `openspiel` need
the `rl` extra."""

from kingme._core import action_count, move_of_action, observe
from kingme.rl.encoding import Agent, action_of_move
from kingme.rl.vector import Observation, VectorEnv

__all__ = [
    "Agent",
    "Observation",
    "VectorEnv",
    "action_count",
    "action_of_move",
    "move_of_action",
    "observe",
]
