"""What the models over a chosen list of features have in common."""

from collections.abc import Sequence
from typing import Any, ClassVar, override

import numpy as np

from kingme.models.boards import TEXTBOOK_FEATURES, Boards, Feature, expand, feature_name
from kingme.models.model import Model
from kingme.support import checks
from kingme.support.types import Floats, Positions

MAX_FEATURES = 200


class Featured(Model):
    dtype = np.float64
    weight_limit = 1e100
    default_features: ClassVar[Sequence[str]] = TEXTBOOK_FEATURES

    def _choose_features(self, features: Sequence[Feature] | None) -> None:
        chosen = expand(self.default_features if features is None else features)
        checks.whole("the number of features", len(chosen), 0, MAX_FEATURES)
        self.features = chosen
        self.feature_names = tuple(map(feature_name, chosen))
        for name in self.feature_names:
            if [*self.feature_names, "bias"].count(name) > 1:
                raise ValueError(f"two features have the name {name!r}")

    def _matrix(self, positions: Positions) -> Floats:
        """x0 = 1, and then the features."""
        checks.instance("positions", positions, np.ndarray)
        matrix = np.empty((len(positions), 1 + len(self.features)))
        matrix[:, 0] = 1
        Boards(positions, self.rules).fill(matrix[:, 1:], self.features)
        return matrix

    @override
    def options(self) -> dict[str, Any]:
        # A file holds no code, so it only names a user's function.
        return {
            "features": [
                f if isinstance(f, str) else {"function": feature_name(f)} for f in self.features
            ]
        }
