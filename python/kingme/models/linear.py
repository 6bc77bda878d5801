"""The textbook's representation: V'(b) = w0 + w1 x1 + ... + wn xn."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kingme import _core, batch
from kingme._core import Rules
from kingme.models.features import Dense
from kingme.models.model import Model
from kingme.support import checks
from kingme.support.types import Positions

TEXTBOOK_FEATURES = (
    "black_pieces",
    "white_pieces",
    "black_kings",
    "white_kings",
    "threatened_by_black",
    "threatened_by_white",
)


class Linear(Model):
    """A weighted sum of features. The weights are w0 and then one for each feature."""

    kind = "linear"
    dtype = np.float64
    weight_limit = 1e100

    def __init__(
        self,
        rules: Rules,
        weights: ArrayLike | None = None,
        features: Sequence[str] = TEXTBOOK_FEATURES,
    ) -> None:
        self.features = (features,) if isinstance(features, str) else tuple(features)
        for feature in self.features:
            checks.one_of("a feature", feature, TEXTBOOK_FEATURES)
        if len(set(self.features)) < len(self.features):
            raise ValueError(f"a feature is named twice in {self.features}")
        self._columns = [TEXTBOOK_FEATURES.index(feature) for feature in self.features]
        super().__init__(rules, 1 + len(self.features), weights)

    @property
    def named_weights(self) -> dict[str, float]:
        return dict(zip(("bias", *self.features), self.weights.tolist(), strict=True))

    def encode(self, positions: Positions) -> Dense:
        counts = batch.features(positions, self.rules)
        matrix = np.ones((len(counts), len(self.weights)))
        matrix[:, 1:] = counts if self.features == TEXTBOOK_FEATURES else counts[:, self._columns]
        return Dense(matrix)

    def _compile(self) -> _core.Evaluator:
        named = self.named_weights
        return _core.linear(self.rules, [named.get(x, 0) for x in ("bias", *TEXTBOOK_FEATURES)])

    def options(self) -> dict[str, Any]:
        return {"features": self.features}


def material(rules: Rules) -> Linear:
    """The plain piece count, as a baseline: 10 points a piece, and 3 more for a king."""
    return Linear(rules, [0, 10, -10, 3, -3, 0, 0])
