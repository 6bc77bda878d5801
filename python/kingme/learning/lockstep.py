"""Plays a batch of games one ply at a time, for the players that the core cannot run itself."""

from collections.abc import Callable

from kingme import _core, batch
from kingme._core import Board
from kingme.learning.traces import Traces
from kingme.models.evaluator import Evaluator
from kingme.search.minimax import Minimax
from kingme.support import parallel
from kingme.support.types import Floats, Ints, Positions, Seeds

type Opponent = Callable[[list[Board], Floats], Ints]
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
    searches = evaluator.target == "value"

    def values(children: Positions) -> Floats:
        parallel.check_stop()
        if searches and depth > 1:
            return Minimax(evaluator).scores(children, depth - 1) * batch.signs(children)
        return evaluator.values(children)

    arrays = _core.lockstep(evaluator.rules, starts, seeds, exploration, values, searches, opponent)
    opposed = arrays["boards"][:, batch.TURN] == (seeds & 1).repeat(arrays["lengths"])
    return Traces(**arrays, taught=opposed & (opponent is not None))
