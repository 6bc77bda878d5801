"""The `rules` model: a decision tree that prints as if-then rules."""

from collections.abc import Iterator, Sequence
from typing import override

import numpy as np
from numpy.typing import ArrayLike

from kingme._core import Rules
from kingme.models.boards import Feature
from kingme.models.featured import Featured
from kingme.models.features import Matrix
from kingme.support.types import Floats, Positions

MAX_LEVELS = 8
NODES = 2 ** (MAX_LEVELS + 1) - 1


def nodes_of(weights: Floats) -> Floats:
    """Two rows: each node's feature (0 for a leaf), and its threshold or its value.

    The children of node i are 2i + 1, where the feature is at most the threshold, and 2i + 2.
    """
    return weights.reshape(2, NODES)


class Questions(Matrix):
    """The features that a tree may ask about."""

    def predict(self, weights: Floats) -> Floats:
        columns, numbers = nodes_of(weights)
        asked = columns.astype(np.intp)
        starts = np.arange(len(self)) * self.matrix.shape[1]
        node = np.zeros(len(self), np.intp)
        while (column := asked.take(node)).any():
            above = self.matrix.take(starts + column) > numbers.take(node)
            node += (column > 0) * (node + 1 + above)
        values: Floats = numbers.take(node)
        return values


class DecisionRules(Featured):
    """`str(model)` gives the rules."""

    kind = "rules"
    default_features = (
        "piece_lead",
        "king_lead",
        "capture",
        "turn",
        "black_mobility",
        "white_mobility",
    )

    def __init__(
        self,
        rules: Rules,
        weights: ArrayLike | None = None,
        features: Sequence[Feature] | None = None,
    ) -> None:
        self._choose_features(features)
        super().__init__(rules, 2 * NODES, weights)

    @override
    def _check(self, weights: Floats) -> None:
        super()._check(weights)
        columns = nodes_of(weights)[0]
        if not np.isin(columns, range(len(self.features) + 1)).all() or columns[NODES // 2 :].any():
            raise ValueError("these weights do not describe a tree")

    @override
    def encode(self, positions: Positions) -> Questions:
        return Questions(self._matrix(positions))

    @property
    def leaf_values(self) -> Floats:
        columns, numbers = nodes_of(self.weights)
        reached = np.append(True, columns[: NODES // 2].repeat(2) > 0)
        return np.asarray(numbers[reached & (columns == 0)])

    def _lines(self, node: int, bounds: dict[int, tuple[float, float]]) -> Iterator[str]:
        column, number = nodes_of(self.weights)[:, node].tolist()
        if not column:
            tests = " and ".join(self._test(i, *span) for i, span in bounds.items())
            yield f"if {tests} then {number:+.0f}" if tests else f"always {number:+.0f}"
            return
        low, high = bounds.get(int(column), (-np.inf, np.inf))
        yield from self._lines(2 * node + 1, bounds | {int(column): (low, number)})
        yield from self._lines(2 * node + 2, bounds | {int(column): (number, high)})

    def _test(self, column: int, low: float, high: float) -> str:
        name = self.feature_names[column - 1]
        if not isinstance(self.features[column - 1], str):
            return f"{f'{low:g} < ' * (low > -np.inf)}{name}{f' <= {high:g}' * (high < np.inf)}"
        # The library's features are whole numbers.
        low, high = np.floor(low) + 1, np.floor(high)
        if low == high:
            return f"{name} = {low:g}"
        if high == np.inf:
            return f"{name} >= {low:g}"
        return f"{f'{low:g} <= ' * bool(low > -np.inf)}{name} <= {high:g}"

    @override
    def __str__(self) -> str:
        return "\n".join(self._lines(0, {}))
