"""Plain fixed-depth minimax over batches, for validation and for evaluators written in Python.

It knows positions but not their history, so the draw rules play no part.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from kingme import batch
from kingme.models.evaluator import Evaluator
from kingme.support import parallel, segments
from kingme.support.types import Floats, Ints, Positions

# A loss in n plies scores -DECIDED * (1000 - n), which is below every estimate.
DECIDED = 2.0**1000
_LOST = -1000 * DECIDED
_BLOCK = 1 << 13


def plies_to_end(score: float) -> int | None:
    return round(1000 - abs(score) / DECIDED) if abs(score) >= DECIDED else None


@dataclass
class Minimax:
    evaluator: Evaluator
    nodes: int = 0
    check: Callable[[], None] = parallel.check_stop
    """Called often. It stops the search by raising."""

    def scores(self, positions: Positions, depth: int) -> Floats:
        """The value of each position, for its side to move."""
        if len(positions) > _BLOCK:
            blocks = np.array_split(positions, -(-len(positions) // _BLOCK))
            return np.concatenate([self.scores(block, depth) for block in blocks])
        self.check()
        self.nodes += len(positions)
        if depth == 0 or not len(positions):
            estimates = self.evaluator.values(positions) * batch.signs(positions)
            return np.where(batch.can_move(positions, self.evaluator.rules), estimates, _LOST)
        _, offsets, scores = self.move_scores(positions, depth)
        return segments.reduce(np.maximum, scores, offsets, _LOST)

    def move_scores(self, positions: Positions, depth: int) -> tuple[Positions, Ints, Floats]:
        """The successors and their offsets, and the value of each for the side that moves to it."""
        children, offsets = batch.successors(positions, self.evaluator.rules)
        if depth > 2:  # transpositions are worth finding only well above the leaves
            distinct, places = np.unique(children.view("V16").ravel(), return_inverse=True)
            scores = -self.scores(distinct.view(np.uint32).reshape(-1, 4), depth - 1)[places]
        else:
            scores = -self.scores(children, depth - 1)
        decided = np.flatnonzero(abs(scores) >= DECIDED)
        scores[decided] -= np.sign(scores[decided]) * DECIDED
        return children, offsets, scores
