"""Stands between the loop and three of its modules, so that a fault is blamed on the right one."""

import numpy as np

from kingme import batch
from kingme.evaluator import Evaluator
from kingme.learning.critic import Critic
from kingme.learning.examples import Examples
from kingme.learning.experiment_generator import ExperimentGenerator
from kingme.learning.generalizer import DivergenceError, Generalizer, has_diverged
from kingme.learning.names import is_built_in
from kingme.learning.traces import Traces
from kingme.models.model import Model
from kingme.support.types import Floats, Positions

_BARREN_GAMES = 5000


class GuardedGenerator:
    def __init__(self, generator: ExperimentGenerator) -> None:
        self._generator = generator

    def propose(self, evaluator: Evaluator, count: int, random: np.random.Generator) -> Positions:
        if not count:
            return np.zeros((0, 4), batch.dtype(evaluator.rules))
        starts = self._generator.propose(evaluator, count, random)
        if len(starts) != count:
            raise ValueError(f"the experiment generator gave {len(starts)} boards, not {count}")
        return starts


class GuardedCritic:
    def __init__(self, critic: Critic) -> None:
        self._critic, self._who = critic, f"the critic {type(critic).__name__!r}"
        self._barren_games = 0

    def examples(self, traces: Traces, model: Model) -> Examples:
        examples = self._critic.examples(traces, model)
        if not isinstance(examples, Examples):
            raise TypeError(f"{self._who} returned a {type(examples).__name__}, not Examples")
        examples.weights = model.weights
        targets = examples.fixed_targets
        bad = np.isinf(targets) if examples.successors is not None else ~np.isfinite(targets)
        if count := np.count_nonzero(bad):
            raise ValueError(
                f"{self._who} gave {count:,} targets that are NaN or infinite. A game that was "
                "left unfinished has NaN as its result: leave out its boards"
            )
        self._barren_games = 0 if len(examples) else self._barren_games + len(traces)
        if self._barren_games >= _BARREN_GAMES:
            self.refuse(self._barren_games)
        return examples

    def refuse(self, games: int) -> None:
        raise ValueError(f"{self._who} gave no examples from {games:,} games")


class GuardedGeneralizer:
    def __init__(self, generalizer: Generalizer) -> None:
        self._generalizer = generalizer
        self._who = f"the generalizer {type(generalizer).__name__!r}"

    def update(
        self, weights: Floats, examples: Examples, random: np.random.Generator, progress: float
    ) -> Floats:
        if is_built_in(self._generalizer):
            return self._generalizer.update(weights, examples, random, progress)
        with np.errstate(over="ignore", invalid="ignore"):
            updated = np.asarray(
                self._generalizer.update(weights.copy(), examples, random, progress)
            )
        if updated.shape != weights.shape:
            given = "None" if updated.dtype == object else f"the shape {updated.shape}"
            raise ValueError(f"{self._who} must return {len(weights):,} weights, not {given}")
        if has_diverged(updated, examples):
            raise DivergenceError(f"the weights of {self._who} diverged: use smaller steps")
        return updated
