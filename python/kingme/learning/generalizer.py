"""The generalizer turns examples into a new V'. It sees arrays alone, so any game can use it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from kingme.models.features import Dense, Features, Rows, Sparse
from kingme.support import checks, parallel
from kingme.support.types import Floats

STEPS = ("normalised", "adaptive", "plain")
ORDERS = ("shuffled", "sequential")
_DIVERGED = 10_000  # a hundred times a win


class DivergenceError(ArithmeticError):
    """The weights grew without limit."""


@dataclass(frozen=True)
class Examples:
    """Boards as feature vectors, each with its training value or the successor that gives it."""

    features: Features
    targets: Floats
    """V_train, or NaN where it is V' of the successor."""
    successors: Features | None = None

    def __post_init__(self) -> None:
        if np.shape(self.targets) != (len(self.features),):
            raise ValueError(
                f"{len(self.features)} examples need as many targets, "
                f"not the shape {np.shape(self.targets)}"
            )

    def __len__(self) -> int:
        return len(self.targets)

    def __getitem__(self, rows: Rows) -> Examples:
        successors = None if self.successors is None else self.successors[rows]
        return Examples(self.features[rows], self.targets[rows], successors)

    def training_values(self, weights: Floats) -> Floats:
        if self.successors is None:
            return self.targets
        return np.where(np.isnan(self.targets), self.successors.predict(weights), self.targets)

    def errors(self, weights: Floats) -> Floats:
        """V_train(b) - V'(b)."""
        return self.training_values(weights) - self.features.predict(weights)


class Generalizer(Protocol):
    def update(
        self, weights: Floats, examples: Examples, random: np.random.Generator, progress: float
    ) -> Floats:
        """New weights. `progress` runs from 0 to 1 over the whole of training."""
        ...


@dataclass
class LMS:
    """For each example: w_i += rate * x_i * (V_train(b) - V'(b)).

    That is `steps="plain"` with `batch=1` and `decay=0`. It diverges once rate * |x|^2 passes 2.
    """

    rate: float = 0.1
    steps: str = "normalised"
    """"normalised" divides each step by |x|^2. "adaptive" gives each weight its own step size,
    which shrinks as the weight gathers evidence (AdaGrad)."""
    order: str = "shuffled"
    batch: int = 1
    """How many examples share one update."""
    decay: float = 0.0
    """The share of the rate that is gone by the end of training."""
    on_update: Callable[[Floats, Floats], None] | None = None
    """Called after each update with its errors and the new weights."""
    state: dict[str, Floats] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        checks.positive("rate", self.rate)
        checks.one_of("steps", self.steps, STEPS)
        checks.one_of("order", self.order, ORDERS)
        checks.whole("batch", self.batch, 1)
        checks.between("decay", self.decay, 0, 1)

    def update(
        self, weights: Floats, examples: Examples, random: np.random.Generator, progress: float = 0
    ) -> Floats:
        weights = weights.copy()
        scratch = np.zeros(weights.shape, weights.dtype)
        rate = self.rate * (1 - self.decay * progress)
        if self.steps == "adaptive" and not self.state:
            self.state["evidence"] = np.full_like(weights, 100.0**2)
        order = random.permutation if self.order == "shuffled" else np.arange
        rows = order(len(examples))
        with np.errstate(over="ignore", invalid="ignore"):
            for first in range(0, len(examples), self.batch):
                parallel.check_stop()
                some = examples[rows[first : first + self.batch]]
                errors = some.errors(weights)
                touched, steps = self._steps(some.features, errors, scratch)
                weights[touched] += rate * steps
                if self.on_update:
                    self.on_update(errors, weights.copy())
            reach = abs(examples.features[:1000].predict(weights)).max(initial=0)
        if not (reach < _DIVERGED and -1e8 < weights.min() <= weights.max() < 1e8):
            raise DivergenceError(
                f"the weights diverged with rate {self.rate} and {self.steps} steps: "
                "use a smaller rate, or normalised steps with a rate of at most 1"
            )
        return weights

    def _steps(self, x: Features, errors: Floats, scratch: Floats) -> tuple[Rows, Floats]:
        if not isinstance(x, Dense | Sparse):
            raise ValueError("LMS needs a model that is linear in its weights")
        if self.steps == "normalised":
            touched, sums = x.weigh(errors / x.squared_lengths(), scratch)
            return touched, sums / x.uses(scratch)
        touched, sums = x.weigh(errors, scratch)
        if self.steps == "plain":
            return touched, sums
        evidence = self.state["evidence"][touched] + sums * sums
        self.state["evidence"][touched] = evidence
        return touched, sums * 100 / np.sqrt(evidence)
