"""Reinforcement-learning environments. `kingme.rl.pettingzoo` needs the `rl` extra."""

from kingme.rl.vector import Agent, Observation, VectorEnv

__all__ = ["Agent", "Observation", "VectorEnv"]
