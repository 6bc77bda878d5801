"""Training examples: what the critic hands to the generalizer."""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from kingme.models.features import Dense, Rows, pick
from kingme.support.types import Floats, Positions


class Examples:
    """Boards as `features`, each with its training value V_train in `targets`.

    The features are what `model.encode` gives, or any array with a row for each board. A critic
    may give NaN for a target that is V' of that row of `successors`. `targets` then has it for the
    round's first `weights`, and `training_values` for any others. `boards` and `successor_boards`
    serve only to show the steps.
    """

    def __init__(
        self,
        features: Any,
        targets: ArrayLike,
        successors: Any = None,
        *,
        weights: Floats | None = None,
        boards: Positions | None = None,
        successor_boards: Positions | None = None,
    ) -> None:
        self.features, self.successors = _as_features(features), _as_features(successors)
        self.fixed_targets: Floats = np.asarray(targets)
        self.weights, self.boards, self.successor_boards = weights, boards, successor_boards
        if self.fixed_targets.shape != (len(self.features),):
            raise ValueError(
                f"{len(self.features)} examples need as many targets, "
                f"not the shape {self.fixed_targets.shape}"
            )

    @cached_property
    def targets(self) -> Floats:
        return self.fixed_targets if self.weights is None else self.training_values(self.weights)

    def __len__(self) -> int:
        return len(self.fixed_targets)

    def __getitem__(self, rows: Rows) -> Examples:
        """A slice, or an array of rows."""
        return Examples(
            self.features[rows],
            pick(self.fixed_targets, rows),
            None if self.successors is None else self.successors[rows],
            weights=self.weights,
        )

    def training_values(self, weights: Floats) -> Floats:
        if self.successors is None:
            return self.fixed_targets
        fixed = self.fixed_targets
        return np.where(np.isnan(fixed), self.successors.predict(weights), fixed)

    def errors(self, weights: Floats) -> Floats:
        """V_train(b) - V'(b)."""
        errors: Floats = self.training_values(weights) - self.features.predict(weights)
        return errors


def _as_features(given: Any) -> Any:
    return given if given is None or hasattr(given, "predict") else Dense(given)
