"""Plays a batch of games one ply at a time, for the players that the core cannot run itself."""

from collections.abc import Callable
from functools import partial

from kingme import _core, batch
from kingme._core import Board
from kingme.learning.traces import Traces
from kingme.models.evaluator import Evaluator
from kingme.search.choices import successor_scores
from kingme.support.types import Floats, Ints, Positions, Seeds

Opponent = Callable[[list[Board], Floats], Ints]
"""Given boards and a chance from 0 to 1 for each, returns each move's place in its legal moves."""


def play(
    evaluator: Evaluator,
    starts: Positions,
    seeds: Seeds,
    depth: int,
    exploration: float,
    opponent: Opponent | None = None,
) -> Traces:
    """The evaluator plays both sides by plain minimax, or a random side against `opponent`."""
    learner = partial(successor_scores, evaluator, depth=depth)
    arrays = _core.lockstep(evaluator.rules, starts, seeds, exploration, learner, opponent)
    opposed = arrays["boards"][:, batch.TURN] == (seeds & 1).repeat(arrays["lengths"])
    return Traces(**arrays, taught=opposed & (opponent is not None))
