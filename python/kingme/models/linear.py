"""The textbook's representation, V'(b) = w0 + w1 x1 + ... + wn xn, and its polynomial form."""

import collections
import itertools
from collections.abc import Sequence
from functools import cached_property
from typing import override

import numpy as np
from numpy.typing import ArrayLike

from kingme import _core
from kingme._core import FEATURE_NAMES, Rules
from kingme.evaluator import call_checked
from kingme.models.boards import Boards, Feature
from kingme.models.featured import Featured
from kingme.models.features import Dense
from kingme.support.types import Floats, Positions


class Linear(Featured):
    """A weighted sum of features. The weights are w0 and then one for each feature."""

    kind = "linear"

    def __init__(
        self,
        rules: Rules,
        weights: ArrayLike | None = None,
        features: Sequence[Feature] | None = None,
    ) -> None:
        self._choose_features(features)
        super().__init__(rules, len(self._terms()), weights)

    def _terms(self) -> list[str]:
        return ["bias", *self.feature_names]

    @property
    @override
    def named_weights(self) -> dict[str, float]:
        return dict(zip(self._terms(), self.weights.tolist(), strict=True))

    @override
    def encode(self, positions: Positions) -> Dense:
        return Dense(self._matrix(positions))

    @property
    def twins(self) -> list[int] | None:
        """For each weight, the one for the other colour; None if some feature has none."""
        swap = {"black": "white", "white": "black"}
        names = self._terms()
        others = ["_".join(swap.get(word, word) for word in name.split("_")) for name in names]
        if self.kind != "linear" or any(map(callable, self.features)) or set(others) != set(names):
            return None
        return [*map(names.index, others)]

    def symmetrised(self, weights: Floats) -> Floats:
        """The nearest weights that give a board's mirror image the opposite value."""
        twins = np.array(self.twins)
        # A feature that is its own twin, such as the turn, changes sign in the mirror. x0 does not.
        paired = (twins != np.arange(len(twins))) | (twins == 0)
        return np.where(paired, (weights - weights[twins]) / 2, weights)

    @override
    def _compile(self) -> _core.Evaluator | None:
        return None if any(map(callable, self.features)) else self._named_part

    @cached_property
    def _named_part(self) -> _core.Evaluator:
        weights = zip(("bias", *self.features), self.weights.tolist(), strict=False)
        named = {feature: weight for feature, weight in weights if isinstance(feature, str)}
        return _core.linear(self.rules, [named.get(x, 0) for x in ("bias", *FEATURE_NAMES)])

    @override
    def estimates(self, positions: Positions) -> Floats:
        """The core sums the library's features, which is faster than making a matrix of them."""
        values = self._named_part.values(positions)
        if self.native is None:
            boards = Boards(positions, self.rules)
            for weight, feature in zip(self.weights[1:], self.features, strict=True):
                if callable(feature):
                    values += weight * call_checked("feature", feature, boards)
        return values

    @override
    def _weighted_sum(self) -> tuple[float, float] | None:
        weight = collections.defaultdict(float, self.named_weights)
        man = (weight["black_pieces"] - weight["white_pieces"]) / 2 + weight["piece_lead"]
        return man, float(abs(self.weights).max())


class Polynomial(Linear):
    """The linear terms, and then the product of every two features, squares included."""

    kind = "polynomial"
    # A product with the turn tells a threat that will be carried out from one that can be met.
    default_features = ("textbook", "turn")

    @override
    def _terms(self) -> list[str]:
        pairs = itertools.combinations_with_replacement(self.feature_names, 2)
        return [*super()._terms(), *map("*".join, pairs)]

    @override
    def encode(self, positions: Positions) -> Dense:
        matrix = self._matrix(positions)
        # With x0 = 1 among the factors, the products include the bias and the linear terms.
        first, second = np.triu_indices(matrix.shape[1])
        return Dense(matrix.take(first, axis=1) * matrix.take(second, axis=1))

    @override
    def _compile(self) -> None:
        return None

    @override
    def estimates(self, positions: Positions) -> Floats:
        return self.encode(positions).predict(self.weights)

    @override
    def _weighted_sum(self) -> None:
        return None


def material(rules: Rules) -> Linear:
    """The plain piece count, as a baseline: 10 points a piece, and 3 more for a king.

    In giveaway each is a burden.
    """
    sign = -1 if rules.giveaway else 1
    return Linear(rules, sign * np.array([0, 10, -10, 3, -3, 0, 0]))
