"""Scores, Elo and the sequential test. The two games of a pair share an opening and so are not
independent: every interval here is over pairs. Elo is logistic Elo throughout."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

from kingme.support import checks

Z_95 = NormalDist().inv_cdf(0.975)
_PAIR_SCORES = (0.0, 0.25, 0.5, 0.75, 1.0)


def elo_of(score: float) -> float:
    if not 0 < score < 1:
        return math.copysign(math.inf, score - 0.5)
    return 400 * math.log10(score / (1 - score))


def score_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def discounted(pairs: Sequence[int], distinct: int) -> list[float]:
    """The counts as a sample of `distinct` pairs: a repeat adds no evidence.

    It still weighs in the mean. Players who choose at random repeat short games more than long
    ones, so dropping the repeats would move the interval away from the score.
    """
    return [n * distinct / sum(pairs) for n in pairs]


def _mean_and_variance(pairs: Sequence[float]) -> tuple[float, float]:
    """Of a pair's score. `pairs` counts those that earned 0, 1/2, 1, 1 1/2 and 2 points.

    One imagined won pair and one lost pair widen the variance, which would otherwise be zero
    after a few equal results.
    """
    count = sum(pairs)
    mean = sum(n * score for n, score in zip(pairs, _PAIR_SCORES, strict=True)) / count
    squares = sum(n * (score - mean) ** 2 for n, score in zip(pairs, _PAIR_SCORES, strict=True))
    return mean, (squares + mean**2 + (1 - mean) ** 2) / (count + 1)


def score_interval(pairs: Sequence[float]) -> tuple[float, float]:
    """The 95% interval of the share of the points."""
    mean, variance = _mean_and_variance(pairs)
    margin = Z_95 * math.sqrt(variance / sum(pairs))
    return max(mean - margin, 0.0), min(mean + margin, 1.0)


@dataclass(frozen=True)
class SPRT:
    """A sequential test of "the first player is `elo1` ahead" against "it is `elo0` ahead".

    Both are in logistic Elo, as a match's `elo` is, and not in normalised Elo or BayesElo.
    """

    elo0: float = 0
    elo1: float = 10
    alpha: float = 0.05
    beta: float = 0.05

    def __post_init__(self) -> None:
        checks.between("elo0", self.elo0, -1000, 1000)
        checks.between("elo1", self.elo1, -1000, 1000)
        checks.between("alpha", self.alpha, 1e-9, 0.49)
        checks.between("beta", self.beta, 1e-9, 0.49)
        if self.elo0 >= self.elo1:
            raise ValueError(f"elo1 must be above elo0, not {self.elo1} with {self.elo0}")

    def log_likelihood_ratio(self, pairs: Sequence[float]) -> float:
        """By the normal approximation."""
        mean, variance = _mean_and_variance(pairs)
        low, high = score_of(self.elo0), score_of(self.elo1)
        return sum(pairs) * (high - low) * (2 * mean - low - high) / (2 * variance)

    def verdict(self, pairs: Sequence[float]) -> str | None:
        """ "H1", "H0", or None while the test needs more games."""
        ratio = self.log_likelihood_ratio(pairs)
        if ratio >= math.log((1 - self.beta) / self.alpha):
            return "H1"
        return "H0" if ratio <= math.log(self.beta / (1 - self.alpha)) else None
