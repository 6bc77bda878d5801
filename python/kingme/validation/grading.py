"""Marks a player's choices and estimates against the exact values."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from kingme import batch
from kingme.arena.statistics import Z_95
from kingme.solver.solution import Solution
from kingme.support import segments
from kingme.support.types import Floats, Mask, Positions
from kingme.validation.examinee import Examinee

SAMPLES = 20_000


@dataclass(frozen=True)
class Score:
    optimal_rate: float
    """The share of decisive positions in which the move keeps the exact value, from 0 to 1."""
    rmse: float
    """Of V' against the exact value, over the positions that are not final."""
    value_lost: float
    """The exact value that a move gives away, on average over those positions."""
    decisive: int
    positions: int
    optimal_rate_interval: tuple[float, float] | None
    """95%, if the positions are a sample."""
    rmse_interval: tuple[float, float] | None
    value_lost_interval: tuple[float, float] | None
    score_against_perfect: float = math.nan
    """The share of the points when the positions are played out against a perfect opponent."""
    score_against_perfect_interval: tuple[float, float] | None = None


class Exam:
    """Positions that are not final, with the exact value of each and of each move."""

    def __init__(self, solution: Solution, positions: Positions, sampled: bool) -> None:
        self.solution, self.rules = solution, solution.rules
        self.sampled = sampled
        self.positions = positions[batch.can_move(positions, self.rules)]
        self.exact = solution.values(self.positions)
        children, self.offsets = batch.successors(self.positions, self.rules)
        self.owners = segments.owners(self.offsets)
        self.move_values = solution.values(children)
        self.costs = abs(self.exact[self.owners] - self.move_values)
        self.decisive = self.per_position(self.costs) > 0

    @classmethod
    def of(cls, solution: Solution, samples: int = SAMPLES, seed: int = 0) -> Self:
        """The positions that every report, plot, study and page marks on."""
        return cls(solution, solution.sample(samples, seed), sampled=samples < len(solution))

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
        lost = self.mean_of_picked(exam.costs)[among]
        # The limit keeps the squares of squares finite.
        squares = (self.estimates - exam.exact)[among].clip(-1e50, 1e50) ** 2
        low, high = mean_interval(squares)
        return Score(
            optimal_rate=_mean(right),
            rmse=math.sqrt(_mean(squares)),
            value_lost=_mean(lost),
            decisive=len(right),
            positions=len(squares),
            optimal_rate_interval=wilson(_mean(right), len(right)) if exam.sampled else None,
            rmse_interval=(math.sqrt(low), math.sqrt(high)) if exam.sampled else None,
            value_lost_interval=mean_interval(lost) if exam.sampled else None,
        )


def _mean(numbers: Floats) -> float:
    return float(numbers.mean()) if len(numbers) else math.nan


def mean_interval(amounts: Floats) -> tuple[float, float]:
    """The 95% interval of the mean of a sample of amounts that cannot be negative."""
    mean = _mean(amounts)
    margin = Z_95 * math.sqrt(_mean((amounts - mean) ** 2) / max(len(amounts), 1))
    return max(mean - margin, 0), mean + margin


def wilson(rate: float, count: int) -> tuple[float, float]:
    """Wilson's interval for a share, which stays honest near 0 and 1."""
    if not count:
        return 0.0, 1.0
    centre = count * rate + Z_95**2 / 2
    margin = Z_95 * math.sqrt(count * rate * (1 - rate) + Z_95**2 / 4)
    return max(centre - margin, 0) / (count + Z_95**2), min(
        (centre + margin) / (count + Z_95**2), 1
    )
