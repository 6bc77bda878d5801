"""What a run does around each call of its generalizer."""

import numpy as np

from kingme.learning.examples import Examples
from kingme.learning.generalizer import DivergenceError, Generalizer, Update
from kingme.learning.settings import Settings
from kingme.learning.steps import Step, Steps
from kingme.models.linear import Linear
from kingme.models.model import Model
from kingme.support.types import Floats


class Updates:
    """A generalizer that keeps the steps that are to be shown, and the weights symmetric."""

    def __init__(self, generalizer: Generalizer, settings: Settings, model: Model) -> None:
        self._generalizer, self._settings, self._model = generalizer, settings, model
        self.steps = Steps()

    def has_shown_all(self) -> bool:
        return 0 < self._settings.show_steps <= len(self.steps)

    def update(
        self, weights: Floats, examples: Examples, random: np.random.Generator, progress: float
    ) -> Floats:
        update = self._one_by_one if self._settings.show_steps else self._all_at_once
        weights = update(weights, examples, random, progress)
        if self._settings.symmetric and isinstance(self._model, Linear):
            return self._model.symmetrised(weights)
        return weights

    def _all_at_once(
        self, weights: Floats, examples: Examples, random: np.random.Generator, progress: float
    ) -> Floats:
        try:
            return self._generalizer.update(weights, examples, random, progress)
        except DivergenceError as error:
            self._keep(error, error.updates, examples)
            raise

    def _one_by_one(
        self, weights: Floats, examples: Examples, random: np.random.Generator, progress: float
    ) -> Floats:
        is_shuffled = getattr(self._settings.generalizer, "order", None) == "shuffled"
        rows = random.permutation(len(examples)) if is_shuffled else np.arange(len(examples))
        for row in rows[: self._settings.show_steps - len(self.steps)].tolist():
            one = examples[row : row + 1]
            one.weights = before = weights
            try:
                weights = self._generalizer.update(before, one, random, progress)
            except DivergenceError as error:
                self._keep(error, [u._replace(row=row) for u in error.updates], examples)
                raise
            self.steps.append(Step.of(Update(row, before, weights), examples, self._model))
        return weights

    def _keep(self, error: DivergenceError, updates: list[Update], examples: Examples) -> None:
        if updates and self._model.named_weights:
            self.steps += [Step.of(update, examples, self._model) for update in updates]
            error.step = self.steps[-1]
