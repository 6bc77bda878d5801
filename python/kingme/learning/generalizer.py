"""The generalizer turns examples into a new V'. It sees arrays alone, so any game can use it."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import numpy as np

from kingme.learning.examples import Examples
from kingme.models.features import Dense, Features, Rows, Sparse
from kingme.support import checks, parallel
from kingme.support.types import Floats, Ints

STEPS = {
    "normalised": {"rate": 0.5, "batch": 256, "decay": 0.99},
    "adaptive": {"rate": 0.03, "batch": 1024, "decay": 0.5},
    "plain": {"rate": 0.1, "batch": 1, "decay": 0.0},
}
ORDERS = ("shuffled", "sequential")
_DIVERGED = 10_000  # a hundred times a win
_RECENT_UPDATES = 12
_USUAL: Any = None


class Update(NamedTuple):
    """One example's row, and the weights on both sides of the update that it was in."""

    row: int
    before: Floats
    after: Floats


class DivergenceError(ArithmeticError):
    """The weights grew without limit.

    From `kingme.train` it has the `run` so far, whose `steps` end with the `step` that overflowed.
    """

    run: Any = None
    step: Any = None

    def __init__(self, message: str, updates: Iterable[Update] = ()) -> None:
        super().__init__(message)
        self.updates = list(updates)


class Generalizer(Protocol):
    def update(
        self, weights: Floats, examples: Examples, random: np.random.Generator, progress: float
    ) -> Floats:
        """New weights, for which it may change its copy of the old. `progress` runs from 0 to 1
        over the whole of training."""
        ...


def has_diverged(weights: Floats, examples: Examples) -> bool:
    with np.errstate(over="ignore", invalid="ignore"):
        if not -1e8 < weights.min() <= weights.max() < 1e8:
            return True
        if not isinstance(examples.features, Dense | Sparse):
            return False
        return not abs(examples.features[:1000].predict(weights)).max(initial=0) < _DIVERGED


@dataclass
class LMS:
    """For each example: w_i += rate * x_i * (V_train(b) - V'(b)).

    That is `steps="plain"`, which diverges once rate * |x|^2 passes 2. The rate, the batch and the
    decay have defaults that suit each kind of step.
    """

    rate: float = _USUAL
    steps: str = "normalised"
    """"normalised" divides each step by |x|^2. "adaptive" gives each weight its own step size,
    which shrinks as the weight gathers evidence (AdaGrad)."""
    order: str = "shuffled"
    batch: int = _USUAL
    """How many examples share one update."""
    decay: float = _USUAL
    """The share of the rate that is gone by the end of training."""
    on_update: Callable[[Floats, Floats], None] | None = field(default=None, repr=False)
    """Called after each update with its errors and the new weights."""
    state: dict[str, Floats] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        checks.one_of("steps", self.steps, STEPS)
        for name, usual in STEPS[self.steps].items():
            if getattr(self, name) is _USUAL:
                setattr(self, name, usual)
        checks.positive("rate", self.rate)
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
        is_dense = isinstance(examples.features, Dense)
        updates: list[tuple[Ints, Floats, Floats]] = []
        with np.errstate(over="ignore", invalid="ignore"):
            for first in range(0, len(examples), self.batch):
                parallel.check_stop()
                some = examples[chosen := rows[first : first + self.batch]]
                errors = some.errors(weights)
                if is_dense:
                    updates.append((chosen, errors, weights.copy()))
                touched, steps = self._steps(some.features, errors, scratch)
                weights[touched] += rate * steps
                if self.on_update:
                    self.on_update(errors, weights.copy())
        if has_diverged(weights, examples):
            raise DivergenceError(
                f"the weights diverged with rate {self.rate} and {self.steps} steps: "
                "use a smaller rate, or normalised steps with a rate of at most 1",
                _up_to_overflow(updates, weights, examples),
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


def _up_to_overflow(
    updates: list[tuple[Ints, Floats, Floats]], last: Floats, examples: Examples
) -> Iterable[Update]:
    """The last few updates, each told by the example with its largest error."""
    recent: deque[Update] = deque(maxlen=_RECENT_UPDATES)
    afters = [*(before for _, _, before in updates), last][1:]
    for (rows, errors, before), after in zip(updates, afters, strict=True):
        recent.append(Update(int(rows[abs(errors).argmax()]), before, after))
        if has_diverged(after, examples):
            break
    return recent
