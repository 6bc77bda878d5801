"""The training loop."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from kingme._core import Rules
from kingme.learning.experiment_generator import draw_seeds
from kingme.learning.generalizer import Examples
from kingme.learning.modules import build_model, build_modules
from kingme.learning.performance_system import PerformanceSystem, SelfPlay
from kingme.learning.run import Point, Run
from kingme.learning.settings import Settings
from kingme.learning.traces import Traces
from kingme.models.linear import Linear
from kingme.models.model import Model
from kingme.support.cluster import Cluster, Workers
from kingme.support.types import Positions, Seeds

type Monitor = Callable[[Model], Mapping[str, float] | None]

_HISTORY_POINTS = 100
_ERROR_SAMPLE = 2000
_SNAPSHOTS_AT = (0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.5, 0.75)
_LARGE_MODEL_BYTES = 4 << 20
_PYTHON_PART = 500
_QUICK_PART = 125  # fewer games of one ply take less time to play than to hand over


@dataclass(frozen=True)
class _Play:
    """What every part of a round shares."""

    system: PerformanceSystem
    model: Model

    def __call__(self, part: tuple[Positions, Seeds]) -> Traces:
        return self.system.play(self.model, *part)


def _step_of(progress: float) -> int:
    return int(progress * _HISTORY_POINTS + 1e-9)


class Trainer:
    """Everything that a run has to remember: `checkpoint` saves these attributes."""

    def __init__(
        self, rules: Rules, given: Settings, settings: Settings, monitor: Monitor | None
    ) -> None:
        self.settings, self.monitor = settings, monitor
        model = build_model(rules, settings).for_training()
        self.modules = build_modules(rules, given, settings)
        self.model = model.with_quiet(bool(getattr(self.modules.critic, "quiet", False)))
        self.games = self.examples = 0
        self.waiting: Traces | None = None
        """Games that are played, and not yet learned from."""
        self.history: list[Point] = []
        self.snapshots = {0: self.model.snapshot()}
        self.recorded_at = -1.0
        self.started = time.perf_counter()

    def rounds(self, workers: Workers) -> Iterator[Traces | None]:
        """Trains to the end, and pauses after each round with the games that it played."""
        ahead = None
        # A checkpoint must not catch a module's memory a round ahead of the rest.
        remembers = (self.modules.experiment_generator, self.modules.performance_system)
        runs_ahead = self.settings.overlap and not any(hasattr(m, "state") for m in remembers)
        while (first := self._next_game()) is not None:
            playing, ahead = ahead or self._play(workers, first), None
            if self.waiting is not None:
                self._learn(self.waiting)
            # The next round's weights are known by now, so no worker need wait between rounds.
            following = first + self._round_size(first)
            if runs_ahead and self._round_size(following):
                ahead = self._play(workers, following)
            self.waiting = played = Traces.join(list(playing))
            if not self.settings.overlap:
                self._learn(played)
            yield played
        if self.waiting is not None:
            self._learn(self.waiting)
            yield None

    def _round_size(self, first_game: int) -> int:
        count = self.settings.round_games or 1
        return min(count, self.settings.games - first_game) if self.settings.games else count

    def _play(self, workers: Workers, first_game: int) -> Iterator[Traces]:
        """Starts a round: the experiment generator, and then the performance system."""
        count, random = self._round_size(first_game), self._random(first_game, 0)
        starts = self.modules.experiment_generator.propose(self.model, count, random)
        if len(starts) != count:
            raise ValueError(f"the experiment generator gave {len(starts)} boards, not {count}")
        seeds = draw_seeds(random, count)
        ends = self._part_ends(workers, count)
        parts = zip(np.split(starts, ends), np.split(seeds, ends), strict=True)
        return workers.map(_Play(self.modules.performance_system, self.model), parts)

    def _learn(self, traces: Traces) -> None:
        """Finishes a round: the critic, and then the generalizer."""
        before, random = self.model, self._random(self.games, 1)
        examples = self.modules.critic.examples(traces, before)
        weights = self.modules.generalizer.update(before.weights, examples, random, self.progress())
        if self.settings.symmetric and isinstance(before, Linear):
            weights = before.symmetrised(weights)
        self.model, self.waiting = before.with_weights(weights), None
        self.games += len(traces.lengths)
        self.examples += len(examples)
        self._record(before, examples)

    def seconds(self) -> float:
        return time.perf_counter() - self.started

    def progress(self) -> float:
        by_games = self.games / (self.settings.games or np.inf)
        return min(max(by_games, self.seconds() / (self.settings.seconds or np.inf)), 1.0)

    def run(self) -> Run:
        model = self.model.snapshot()
        return Run(model, self.history, self.settings, self.snapshots | {self.games: model})

    def _next_game(self) -> int | None:
        played = self.games + (0 if self.waiting is None else len(self.waiting.lengths))
        return (
            None if played == self.settings.games or (played and self.progress() == 1) else played
        )

    def _random(self, first_game: int, purpose: int) -> np.random.Generator:
        """Each round has its own streams, so a run has no random state beyond its seed."""
        return np.random.default_rng([self.settings.seed or 0, first_game, purpose])

    def _part_ends(self, workers: Workers, count: int) -> list[int]:
        """Where to cut a round into jobs."""
        if not isinstance(self.modules.performance_system, SelfPlay) or self.model.native is None:
            # Python's arithmetic may depend on the batch, so its parts never depend on the workers.
            return list(range(_PYTHON_PART, count, _PYTHON_PART))
        # Ever smaller parts let all the workers finish together.
        size = workers.size
        smallest = max(count // (size * (3 if isinstance(workers, Cluster) else 24)), 4)
        if self.modules.performance_system.depth == 1:
            smallest = max(smallest, _QUICK_PART)
        ends = [0]
        while size > 1 and (left := count - ends[-1]) >= 2 * smallest:
            ends.append(ends[-1] + max(left // (2 * size), smallest))
        return ends[1:]

    def _record(self, before: Model, examples: Examples) -> None:
        earlier, now = self.recorded_at, self.progress()
        if now < 1 and _step_of(now) <= _step_of(earlier):
            return
        self.recorded_at = now
        marks = _SNAPSHOTS_AT[2::2] if before.weights.nbytes > _LARGE_MODEL_BYTES else _SNAPSHOTS_AT
        if any(earlier < mark <= now for mark in marks):
            self.snapshots[self.games] = self.model.snapshot()
        errors = examples[:_ERROR_SAMPLE].errors(before.weights)
        point = Point(
            games=self.games,
            examples=self.examples,
            seconds=self.seconds(),
            error=float(np.sqrt(np.square(errors).sum() / max(len(errors), 1))),
            weights=self.model.named_weights,
            metrics={
                name: float(x)
                for name, x in ((self.monitor and self.monitor(self.model)) or {}).items()
            },
        )
        self.history = [*self.history[: _HISTORY_POINTS - 1], point]
