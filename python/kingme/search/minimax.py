"""Plain fixed-depth minimax over batches. Unlike the engine, it scores every move exactly, which
validation needs in order to share ties.

It knows positions but not their history, so the draw rules play no part.
"""

from dataclasses import dataclass

import numpy as np

from kingme import batch
from kingme.evaluator import Evaluator
from kingme.support import parallel, segments
from kingme.support.types import Floats, Ints, Positions

# A loss in n plies scores -_DECIDED * (1000 - n), which is below every estimate.
_DECIDED = 2.0**1000
_LOST = -1000 * _DECIDED
_BLOCK = 1 << 13


@dataclass(frozen=True)
class Minimax:
    evaluator: Evaluator
    captures: bool = False
    """Whether the captures are played out past the depth limit, as they always are for an
    evaluator of quiet boards."""

    def scores(self, positions: Positions, depth: int) -> Floats:
        """The value of each position, for its side to move."""
        if len(positions) > _BLOCK:
            blocks = np.array_split(positions, -(-len(positions) // _BLOCK))
            return np.concatenate([self.scores(block, depth) for block in blocks])
        parallel.check_stop()
        if depth == 0 or not len(positions):
            return self._leaves(positions)
        _, offsets, scores = self.move_scores(positions, depth)
        return segments.reduce(np.maximum, scores, offsets, self._final_score)

    @property
    def _final_score(self) -> float:
        return -_LOST if self.evaluator.rules.giveaway else _LOST

    def _leaves(self, positions: Positions) -> Floats:
        evaluator, rules = self.evaluator, self.evaluator.rules
        values = np.clip(evaluator.estimates(positions), -_DECIDED / 2, _DECIDED / 2, dtype=float)
        if self.captures or evaluator.quiet:
            volatile = batch.can_capture(positions, rules)
            after, plies = evaluator.after_captures(positions[volatile])
            decided = np.sign(after) * _DECIDED * (1000 - plies)
            values[volatile] = np.where(plies < 0, after.clip(-_DECIDED / 2, _DECIDED / 2), decided)
        scores: Floats = values * batch.signs(positions)
        scores[~batch.can_move(positions, rules)] = self._final_score
        return scores

    def move_scores(self, positions: Positions, depth: int) -> tuple[Positions, Ints, Floats]:
        """The successors and their offsets, and the value of each for the side that moves to it."""
        children, offsets = batch.successors(positions, self.evaluator.rules)
        if depth > 2:  # transpositions are worth finding only well above the leaves
            distinct, places = np.unique(batch.keys(children), return_inverse=True)
            scores: Floats = -self.scores(distinct.view(children.dtype).reshape(-1, 4), depth - 1)[
                places
            ]
        else:
            scores = -self.scores(children, depth - 1)
        decided = np.flatnonzero(abs(scores) >= _DECIDED)
        scores[decided] -= np.sign(scores[decided]) * _DECIDED
        return children, offsets, scores
