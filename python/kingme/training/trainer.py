"""Sets the learning loop up for one run, and keeps what the run has to remember."""

import dataclasses
from collections.abc import Iterator
from typing import Any

from kingme._core import Rules
from kingme.learning import names
from kingme.learning.choices import build_model
from kingme.learning.history import Monitor, Recorder
from kingme.learning.loop import learn
from kingme.learning.schedule import Schedule
from kingme.learning.settings import Settings
from kingme.learning.traces import Traces
from kingme.support.cluster import Workers
from kingme.training.guards import GuardedCritic, GuardedGeneralizer, GuardedGenerator
from kingme.training.pipeline import Pipeline
from kingme.training.run import Run
from kingme.training.updates import Updates

_ENOUGH_FOR_AN_EXAMPLE = 20


def _for_one_run(module: Any) -> Any:
    """The settings keep a built-in module as it was, so that they can repeat the run."""
    remembers = names.is_built_in(module) and hasattr(module, "state")
    return dataclasses.replace(module) if remembers else module


class Trainer:
    def __init__(
        self, rules: Rules, settings: Settings, workers: Workers, monitor: Monitor | None = None
    ) -> None:
        self.settings = settings
        self.model = build_model(rules, settings).for_training()
        self.modules = {role: _for_one_run(settings[role]) for role in names.ROLES}
        self.schedule = Schedule(
            settings.games,
            settings.seconds,
            settings.first_round_games,
            settings.round_games,
            settings.seed,
        )
        self.pipeline = Pipeline(self.modules["performance_system"], workers, settings.overlap)
        self.recorder = Recorder(self.model, monitor)
        self._updates = Updates(
            GuardedGeneralizer(self.modules["generalizer"]), settings, self.model
        )

    def rounds(self) -> Iterator[Traces]:
        """Trains to the end, and pauses after each round with the games that it learned from."""
        generator = GuardedGenerator(self.modules["experiment_generator"])
        critic, schedule = GuardedCritic(self.modules["critic"]), self.schedule
        for finished in learn(
            self.model, generator, self.pipeline, critic, self._updates, schedule
        ):
            self.model = finished.after
            if self._updates.has_shown_all():
                schedule.games = schedule.started
            self.recorder.add(finished, schedule)
            yield finished.traces
        if not self.recorder.examples and schedule.learned >= _ENOUGH_FOR_AN_EXAMPLE:
            critic.refuse(schedule.learned)

    def run(self) -> Run:
        model = self.model.snapshot()
        snapshots = self.recorder.snapshots | {self.schedule.learned: model}
        return Run(model, self.recorder.history, self.settings, snapshots, self._updates.steps)
