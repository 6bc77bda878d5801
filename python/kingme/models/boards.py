"""A batch of boards as users' functions get it."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from kingme import _core, batch
from kingme._core import FEATURE_NAMES, Rules
from kingme.evaluator import call_checked, name_of
from kingme.support import checks
from kingme.support.types import Floats, Ints, Positions

TEXTBOOK_FEATURES = FEATURE_NAMES[:6]


class Boards:
    """Each array has one row for each board, and is made when it is first used."""

    def __init__(self, positions: Positions, rules: Rules) -> None:
        self.positions = positions.view()
        """The packed form: see `kingme.batch`."""
        self.positions.flags.writeable = False
        self.rules = rules

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def squares(self) -> Ints:
        """Column k - 1 is square k: 1 and 2 are Black's men and kings, -1 and -2 White's."""
        contents = batch.squares(self.positions, self.rules)
        contents.flags.writeable = False  # the next feature reads it too
        return contents

    @property
    def turn(self) -> Ints:
        """+1 where Black is to move, and -1 where White is."""
        return batch.signs(self.positions)

    def features(self, features: Sequence[Feature] = TEXTBOOK_FEATURES) -> Floats:
        """One column for each feature: a name from the library, or a function."""
        matrix = np.empty((len(self), len(features)))
        self.fill(matrix, features)
        return matrix

    def fill(self, matrix: Floats, features: Sequence[Feature]) -> None:
        others = [f for f in features if isinstance(f, str) and f not in TEXTBOOK_FEATURES]
        for name in others:
            checks.one_of("a feature", name, FEATURE_NAMES)
        count = _core.library_features if others else batch.features
        counts = count(self.positions, self.rules)
        whole = 6 if tuple(features[:6]) == TEXTBOOK_FEATURES else 0  # the usual case, in one copy
        matrix[:, :whole] = counts[:, :whole]
        for column, feature in enumerate(features[whole:], whole):
            if isinstance(feature, str):
                matrix[:, column] = counts[:, FEATURE_NAMES.index(feature)]
            else:
                matrix[:, column] = call_checked("feature", feature, self)


type BoardFunction = Callable[[Boards], ArrayLike]
type Feature = str | BoardFunction


def feature_name(feature: Feature) -> str:
    return feature if isinstance(feature, str) else name_of(feature)
