"""What the models over a chosen list of features have in common."""

from collections.abc import Sequence
from typing import Any, ClassVar, override

import numpy as np

from kingme._core import FEATURE_NAMES
from kingme.models.boards import TEXTBOOK_FEATURES, Boards, Feature, feature_name
from kingme.models.model import Model
from kingme.support import checks
from kingme.support.types import Floats, Positions

_GROUPS = {"textbook": TEXTBOOK_FEATURES, "all": FEATURE_NAMES}
MAX_FEATURES = 200


class Featured(Model):
    dtype = np.float64
    weight_limit = 1e100
    default_features: ClassVar[Sequence[str]] = TEXTBOOK_FEATURES

    def _choose_features(self, features: Sequence[Feature] | None) -> None:
        """ "textbook" stands for the six features, and "all" for the whole library."""
        given = self.default_features if features is None else features
        chosen: list[Feature] = []
        for feature in [given] if isinstance(given, str) or callable(given) else given:
            if not callable(feature):
                checks.one_of("a feature", feature, [*FEATURE_NAMES, *_GROUPS])
            chosen += _GROUPS.get(feature, [feature]) if isinstance(feature, str) else [feature]
        checks.whole("the number of features", len(chosen), 0, MAX_FEATURES)
        self.features = tuple(chosen)
        self.feature_names = tuple(map(feature_name, chosen))
        for name in self.feature_names:
            if [*self.feature_names, "bias"].count(name) > 1:
                raise ValueError(f"two features have the name {name!r}")

    def _matrix(self, positions: Positions) -> Floats:
        """x0 = 1, and then the features."""
        checks.instance("positions", positions, np.ndarray)
        matrix = np.ones((len(positions), 1 + len(self.features)))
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
