"""The training loop."""

import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from kingme._core import Rules
from kingme.learning.experiment_generator import draw_seeds
from kingme.learning.generalizer import Examples
from kingme.learning.modules import build_model, build_modules
from kingme.learning.settings import Settings
from kingme.learning.traces import Traces
from kingme.models.model import Model
from kingme.support import checks, parallel
from kingme.support.progress import bar

Monitor = Callable[[Model], Mapping[str, float] | None]

_HISTORY_POINTS = 100
_ERROR_SAMPLE = 2000
_PARTS_PER_THREAD = 5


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
class Run:
    evaluator: Model
    history: list[Point]
    """At most 100 points, evenly spaced."""
    settings: Settings
    """With the defaults and the seed filled in."""


def train(
    rules: Rules | None = None,
    *,
    threads: int | None = None,
    progress: bool = False,
    monitor: Monitor | None = None,
    **settings: Any,
) -> Run:
    """Learn an evaluator. The other keyword arguments are the fields of `Settings`.

    `monitor` is called with the model at each point of the history, and what it returns is kept
    there. The number of threads has no effect on the result.
    """
    trainer = Trainer(Rules() if rules is None else rules, Settings(**settings), monitor)
    # One BLAS thread: the cores are busy with games, and sums must not depend on their number.
    with (
        threadpool_limits(1, "blas"),
        parallel.Crew(threads) as crew,
        bar("training", 1, progress) as meter,
    ):
        for _ in trainer.rounds(crew):
            meter.set_postfix_str(f"{trainer.games:,} games", refresh=False)
            meter.update(trainer.progress() - meter.n)
    return Run(trainer.model, trainer.history, trainer.settings)


class Trainer:
    def __init__(self, rules: Rules, given: Settings, monitor: Monitor | None) -> None:
        checks.instance("rules", rules, Rules)
        self.settings = given.completed(rules)
        self.modules = build_modules(given, self.settings)
        self.model = build_model(rules, self.settings)
        self.monitor = monitor
        self.history: list[Point] = []
        self.games = self.examples = 0
        self._start = time.perf_counter()

    def seconds(self) -> float:
        return time.perf_counter() - self._start

    def progress(self, games_ahead: int = 0) -> float:
        by_games = (self.games + games_ahead) / (self.settings.games or np.inf)
        return min(max(by_games, self.seconds() / (self.settings.seconds or np.inf)), 1.0)

    def rounds(self, crew: parallel.Crew) -> Iterator[None]:
        """Trains to the end, and pauses after each round."""
        waiting: Traces | None = None
        while self.progress(ahead := 0 if waiting is None else len(waiting.lengths)) < 1:
            playing = self._play(crew, self.games + ahead)
            if waiting is not None:
                self._learn(waiting)
            waiting = Traces.join(list(playing))
            if not self.settings.overlap:
                self._learn(waiting)
                waiting = None
            yield
        if waiting is not None:
            self._learn(waiting)

    def _random(self, first_game: int, purpose: int) -> np.random.Generator:
        """Each round has its own streams, so a run has no random state beyond its seed."""
        return np.random.default_rng([self.settings.seed or 0, first_game, purpose])

    def _play(self, crew: parallel.Crew, first_game: int) -> Iterator[Traces]:
        count = self.settings.round_games or 1
        if self.settings.games is not None:
            count = min(count, self.settings.games - first_game)
        model, random = self.model, self._random(first_game, 0)
        starts = self.modules.experiment_generator.propose(model, count, random)
        if len(starts) != count:
            raise ValueError(f"the experiment generator gave {len(starts)} boards, not {count}")
        seeds = draw_seeds(random, count)
        size = count if crew.size == 1 else -(-count // (crew.size * _PARTS_PER_THREAD))
        parts = [slice(first, first + size) for first in range(0, count, size)]
        play = self.modules.performance_system.play
        return crew.map(lambda part: play(model, starts[part], seeds[part]), parts)

    def _learn(self, traces: Traces) -> None:
        before, progress = self.model, self.progress()
        examples = self.modules.critic.examples(traces, before)
        random = self._random(self.games, 1)
        weights = self.modules.generalizer.update(before.weights, examples, random, progress)
        self.model = before.with_weights(weights)
        self.games += len(traces.lengths)
        self.examples += len(examples)
        if self.progress() * _HISTORY_POINTS >= self._next_point:
            self._record(before, examples)

    _next_point = 0

    def _record(self, before: Model, examples: Examples) -> None:
        self._next_point = min(int(self.progress() * _HISTORY_POINTS) + 1, _HISTORY_POINTS)
        errors = examples[:_ERROR_SAMPLE].errors(before.weights)
        self.history[_HISTORY_POINTS - 1 :] = []
        self.history.append(
            Point(
                games=self.games,
                examples=self.examples,
                seconds=self.seconds(),
                error=float(np.sqrt(np.square(errors).sum() / max(len(errors), 1))),
                weights=self.model.named_weights,
                metrics=dict((self.monitor and self.monitor(self.model)) or {}),
            )
        )
