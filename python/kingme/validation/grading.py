"""Marks a player's choices and estimates against the exact values."""

import math
from dataclasses import dataclass

import numpy as np

from kingme import batch
from kingme.arena.statistics import Z_95
from kingme.solver.solution import Solution
from kingme.support import segments
from kingme.support.types import Floats, Mask, Positions
from kingme.validation.examinee import Examinee


@dataclass(frozen=True)
class Score:
    optimal_rate: float
    """The share of decisive positions in which the move keeps the exact value, from 0 to 1."""
    rmse: float
    """Of V' against the exact value, over the positions that are not final."""
    decisive: int
    positions: int
    optimal_rate_interval: tuple[float, float] | None
    """95%, if the positions are a sample."""
    rmse_interval: tuple[float, float] | None


class Exam:
    """Positions that are not final, with the exact value of each and of each move."""

    def __init__(self, solution: Solution, positions: Positions, sampled: bool) -> None:
        self.rules = solution.rules
        self.sampled = sampled
        self.positions = positions[batch.can_move(positions, self.rules)]
        self.exact = solution.values(self.positions)
        children, self.offsets = batch.successors(self.positions, self.rules)
        self.owners = segments.owners(self.offsets)
        self.move_values = solution.values(children)
        self.costs = abs(self.exact[self.owners] - self.move_values)
        self.decisive = self.per_position(self.costs) > 0

    def per_position(self, amounts: Floats | Mask) -> Floats:
        """Sums an amount for each move over each position's moves."""
        return np.bincount(self.owners, amounts, len(self.positions)).astype(float)

    def mark(self, examinee: Examinee) -> Marks:
        return Marks(self, examinee.choices(self.positions), examinee.estimates(self.positions))


@dataclass(frozen=True)
class Marks:
    exam: Exam
    picked: Mask
    """For each move, whether the player may pick it."""
    estimates: Floats

    def mean_of_picked(self, amounts: Floats | Mask) -> Floats:
        return self.exam.per_position(self.picked * amounts) / self.exam.per_position(self.picked)

    def score(self, among: Mask | None = None) -> Score:
        exam = self.exam
        among = np.ones(len(exam.positions), bool) if among is None else among
        right = self.mean_of_picked(exam.costs == 0)[among & exam.decisive]
        squares = (self.estimates - exam.exact)[among] ** 2
        rate, mean_square = _mean(right), _mean(squares)
        if not exam.sampled:
            return Score(rate, math.sqrt(mean_square), len(right), len(squares), None, None)
        margin = Z_95 * math.sqrt(_mean((squares - mean_square) ** 2) / max(len(squares), 1))
        low, high = math.sqrt(max(mean_square - margin, 0)), math.sqrt(mean_square + margin)
        interval = wilson(rate, len(right))
        return Score(rate, math.sqrt(mean_square), len(right), len(squares), interval, (low, high))


def _mean(numbers: Floats) -> float:
    return float(numbers.mean()) if len(numbers) else math.nan


def wilson(rate: float, count: int) -> tuple[float, float]:
    """Wilson's interval for a share, which stays honest near 0 and 1."""
    if not count:
        return 0.0, 1.0
    centre = count * rate + Z_95**2 / 2
    margin = Z_95 * math.sqrt(count * rate * (1 - rate) + Z_95**2 / 4)
    return max(centre - margin, 0) / (count + Z_95**2), min(
        (centre + margin) / (count + Z_95**2), 1
    )
