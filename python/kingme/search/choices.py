"""Which moves an evaluator may pick, over a batch of positions."""

import numpy as np

from kingme import batch
from kingme.evaluator import Evaluator
from kingme.search.minimax import Minimax
from kingme.support import segments
from kingme.support.types import Floats, Ints, Mask, Positions

_TIE = 1e-9


def move_scores(
    evaluator: Evaluator, positions: Positions, depth: int, captures: bool = False
) -> tuple[Positions, Ints, Floats]:
    """The successors, their offsets, and each one's score for the side that moves to it.

    A policy scores the moves themselves, with no search and no knowledge of how games end.
    """
    if evaluator.target == "value":
        return Minimax(evaluator, captures).move_scores(positions, depth)
    children, offsets = batch.successors(positions, evaluator.rules)
    return children, offsets, -evaluator.values(children) * batch.signs(children)


def best_of_each(scores: Floats, offsets: Ints) -> Mask:
    """Which moves share the best score of their position. Rounding does not break a tie."""
    best = segments.reduce(np.maximum, scores, offsets, 0)
    return scores >= (best - _TIE * (1 + abs(best))).repeat(np.diff(offsets))


def choices(evaluator: Evaluator, positions: Positions, depth: int, captures: bool = False) -> Mask:
    _, offsets, scores = move_scores(evaluator, positions, depth, captures)
    return best_of_each(scores, offsets)


def draw_one(allowed: Mask, offsets: Ints, chances: Floats) -> Ints:
    """One allowed item of each list, picked by a number from 0 to 1. Every list must have one."""
    starts = segments.offsets_of(allowed)[offsets]
    drawn: Ints = np.flatnonzero(allowed)[starts[:-1] + (chances * np.diff(starts)).astype(np.intp)]
    return drawn
