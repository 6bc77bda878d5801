"""Plays a batch of games one ply at a time, for the players that the core cannot run itself."""

from collections.abc import Callable

from kingme import _core, batch
from kingme._core import Board
from kingme.evaluator import Evaluator
from kingme.learning.traces import Traces
from kingme.support import parallel
from kingme.support.types import Floats, Ints, Positions, Seeds

type Opponent = Callable[[list[Board], Floats], Ints]
"""Given boards and a chance from 0 to 1 for each, returns each move's place in its legal moves."""


def play(
    evaluator: Evaluator,
    starts: Positions,
    seeds: Seeds,
    settings: _core.PlaySettings,
    opponent: Opponent | None = None,
) -> Traces:
    """The evaluator plays both sides, or a random side against `opponent`."""
    arrays = _core.lockstep(
        evaluator.for_search(),
        starts,
        seeds,
        settings,
        evaluator.values,
        evaluator.target == "move",
        opponent,
        parallel.stop_flag(),
    )
    parallel.check_stop()
    opposed = arrays["boards"][:, batch.TURN] == (seeds & 1).repeat(arrays["lengths"])
    return Traces(**arrays, taught=opposed & (opponent is not None))
