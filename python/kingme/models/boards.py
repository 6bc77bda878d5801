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
_GROUPS = {"textbook": TEXTBOOK_FEATURES, "all": FEATURE_NAMES}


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
        contents = _core.square_rows(self.positions, self.rules).T
        contents.flags.writeable = False  # the next feature reads it too
        return contents

    @cached_property
    def planes(self) -> Ints:
        """(n, 4, squares), from the mover's side: see `kingme.batch.planes`."""
        planes = batch.planes(self.positions, self.rules)
        planes.flags.writeable = False
        return planes

    @property
    def turn(self) -> Ints:
        """+1 where Black is to move, and -1 where White is."""
        return batch.signs(self.positions)

    def features(self, features: Feature | Sequence[Feature] = "textbook") -> Floats:
        """One column for each feature: a name from the library, a group of them, or a function."""
        features = expand(features)
        matrix = np.empty((len(self), len(features)))
        self.fill(matrix, features)
        return matrix

    def fill(self, matrix: Floats, features: Sequence[Feature]) -> None:
        """`features` must have been through `expand`."""
        others = any(isinstance(f, str) and f not in TEXTBOOK_FEATURES for f in features)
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


def expand(features: Feature | Sequence[Feature]) -> tuple[Feature, ...]:
    """Single features, where "textbook" stood for the six and "all" for the whole library."""
    chosen: list[Feature] = []
    for feature in [features] if isinstance(features, str) or callable(features) else features:
        if not callable(feature):
            checks.one_of("a feature", feature, [*FEATURE_NAMES, *_GROUPS])
        chosen += _GROUPS.get(feature, [feature]) if isinstance(feature, str) else [feature]
    return tuple(chosen)


def feature_name(feature: Feature) -> str:
    return feature if isinstance(feature, str) else name_of(feature)
