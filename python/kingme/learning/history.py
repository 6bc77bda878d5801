"""What a run keeps of its course: the learning curve, and a few earlier models."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

import numpy as np

from kingme.learning.loop import Round
from kingme.learning.schedule import Schedule
from kingme.learning.settings import Settings
from kingme.learning.steps import Steps
from kingme.models.model import Model

type Monitor = Callable[[Model], Mapping[str, float] | None]

MAX_POINTS = 100
# Most is learned early, so the curve has points at each growth by half, and then even ones.
_EVEN_POINTS, _GROWTH = 80, 1.5
_ERROR_SAMPLE = 2000
# The first mark is for the first round, however long the run.
_SNAPSHOTS_AT = (1e-12, 1e-4, 3e-4, 0.001, 0.003, 0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.5, 0.75)
_LARGE_SNAPSHOTS_AT, _LARGE_BYTES = (0.04, 0.16, 0.5), 4 << 20


@dataclass(frozen=True)
class Point:
    """One point of the learning curve."""

    games: int
    examples: int
    seconds: float
    error: float
    """The root mean square of V_train - V' on new examples, before they were learned from."""
    weights: dict[str, float]
    """By name, for the models that name them."""
    metrics: dict[str, float]
    """What the monitor returned."""


@dataclass(frozen=True)
class Record:
    """All that there is to report of a run."""

    evaluator: Model
    history: list[Point] = field(repr=False)
    """At most 100 points, closer together at the start."""
    settings: Settings = field(repr=False)
    """The values that were really used."""
    snapshots: dict[int, Model] = field(repr=False)
    """A few earlier models by the number of games, from the untrained one to the last."""
    steps: Steps = field(repr=False)
    """The single updates that were asked for, or the last ones before the weights diverged."""


class Recorder:
    def __init__(self, model: Model, monitor: Monitor | None) -> None:
        self._monitor = monitor
        self.examples = 0
        self.history: list[Point] = []
        self.snapshots = {0: model.snapshot()}
        self.recorded_at = 0.0
        """The progress at the last point."""

    def add(self, finished: Round, schedule: Schedule) -> None:
        self.examples += len(finished.examples)
        earlier, now, model = self.recorded_at, schedule.progress(), finished.after
        is_even_point = int(now * _EVEN_POINTS + 1e-9) > int(earlier * _EVEN_POINTS + 1e-9)
        is_early_point = len(self.history) < MAX_POINTS - _EVEN_POINTS and (
            not self.history or schedule.learned >= int(_GROWTH * self.history[-1].games)
        )
        if not (is_even_point or is_early_point or now == 1):
            return
        self.recorded_at = now
        marks = _LARGE_SNAPSHOTS_AT if model.weights.nbytes > _LARGE_BYTES else _SNAPSHOTS_AT
        if any(earlier < mark <= now for mark in marks):
            self.snapshots[schedule.learned] = model.snapshot()
        errors = finished.examples[:_ERROR_SAMPLE].errors(finished.before.weights)
        metrics = (self._monitor and self._monitor(model)) or {}
        point = Point(
            games=schedule.learned,
            examples=self.examples,
            seconds=schedule.elapsed(),
            error=float(np.sqrt(np.square(errors).sum() / max(len(errors), 1))),
            weights=model.named_weights,
            metrics={name: float(x) for name, x in metrics.items()},
        )
        self.history = [*self.history[: MAX_POINTS - 1], point]
