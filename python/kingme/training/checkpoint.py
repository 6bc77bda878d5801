"""Saves a run between rounds, so that it goes on bit for bit as if it had never stopped."""

import copy
import json
import time
from pathlib import Path
from typing import Any

import numpy as np

from kingme.learning.history import Point
from kingme.learning.names import ROLES
from kingme.learning.traces import Traces
from kingme.models.model import Model
from kingme.support.files import Format, write_text
from kingme.support.folder import CHECKPOINT, LATEST, METRICS
from kingme.support.records import rules_as_dict
from kingme.support.types import Array
from kingme.training.game_log import GameLog
from kingme.training.trainer import Trainer

CHECKPOINT_FORMAT = Format("checkpoint", version=2, max_bytes=1 << 36, compress=False)
_MODULES = tuple(ROLES)
_TIME_SHARE = 0.05
_COPY_TIME_SHARE = 0.01
_COPY_BYTES = 128 << 20

type _Contents = tuple[dict[str, Any], dict[str, Array]]


def _group(arrays: dict[str, Array], prefix: str) -> dict[str, Array]:
    return {
        name.partition("/")[2]: x for name, x in arrays.items() if name.startswith(f"{prefix}/")
    }


class Checkpoints:
    """A module's memory is kept if it is in `state`, a dictionary of arrays.

    A stop may find a round half learned, so a copy of the run between rounds is held in memory.
    """

    def __init__(
        self, folder: Path, trainer: Trainer, interval: float, log: GameLog | None
    ) -> None:
        self._folder, self._trainer, self._interval, self._log = folder, trainer, interval, log
        self._path = folder / CHECKPOINT
        self._logged = trainer.recorder.history
        self._unsaved: _Contents | None = None
        if not (self._path.exists() and self._restore()):
            self.save()
        self._due, self._copy_due = time.monotonic() + interval, time.monotonic()

    def after_round(self) -> None:
        self._save_metrics()
        if (start := time.monotonic()) >= self._due:
            self.save()
            # A large state is saved less often, so that saving stays a small share of the time.
            rest = (time.monotonic() - start) / _TIME_SHARE if self._interval else 0
            self._due = time.monotonic() + max(self._interval, rest)
        elif start >= self._copy_due:
            header, arrays = self._contents()
            # A model's weights never change, so only the rest is copied.
            changing = {name: x for name, x in arrays.items() if name.startswith(_MODULES)}
            if sum(np.asarray(x).nbytes for x in changing.values()) <= _COPY_BYTES:
                self._unsaved = header, arrays | copy.deepcopy(changing)
            self._copy_due = start + (time.monotonic() - start) / _COPY_TIME_SHARE

    def save(self) -> None:
        """Between rounds."""
        self._unsaved = None
        self._write(self._contents())
        self._trainer.model.save(self._folder / LATEST)

    def save_at_stop(self) -> None:
        """At any moment: the model so far, and the last copy of the run."""
        self._trainer.model.save(self._folder / LATEST)
        if self._unsaved:
            self._write(self._unsaved)
        self._save_metrics()

    def _save_metrics(self) -> None:
        if (history := self._trainer.recorder.history) is not self._logged:
            write_text(self._folder / METRICS, "".join(json.dumps(vars(p)) + "\n" for p in history))
            self._logged = history

    def _write(self, contents: _Contents) -> None:
        if self._log:
            self._log.sync()
        CHECKPOINT_FORMAT.write(self._path, *contents)

    def _contents(self) -> _Contents:
        trainer = self._trainer
        groups = {role: getattr(trainer.modules[role], "state", {}) for role in _MODULES}
        if trainer.pipeline.under_way:
            player, starts, seeds = trainer.pipeline.under_way
            assert isinstance(player, Model)
            groups["playing"] = {"weights": player.weights, "starts": starts, "seeds": seeds}
        elif isinstance(waiting := trainer.pipeline.parts, list):
            groups["waiting"] = vars(waiting[0])
        groups["snapshots"] = {
            games: model.weights for games, model in trainer.recorder.snapshots.items() if games
        }
        arrays = {
            f"{group}/{name}": x for group, items in groups.items() for name, x in items.items()
        }
        header = {
            "seed": trainer.settings.seed,
            "rules": rules_as_dict(trainer.model.rules),
            "games": trainer.schedule.learned,
            "examples": trainer.recorder.examples,
            "seconds": trainer.schedule.elapsed(),
            "recorded_at": trainer.recorder.recorded_at,
            "history": [*map(vars, trainer.recorder.history)],
            "pdn_bytes": self._log and self._log.size,
        }
        return header, {"weights": trainer.model.weights, **arrays}

    def _restore(self) -> bool:
        """Gives whether the checkpoint is complete: it is not if the games are new to it."""
        trainer = self._trainer
        rules = rules_as_dict(trainer.model.rules)
        with CHECKPOINT_FORMAT.read(self._path) as (header, arrays):
            if header["seed"] != trainer.settings.seed or header.get("rules", rules) != rules:
                raise ValueError("it belongs to another run")
            trainer.model = trainer.model.with_weights(arrays["weights"])
            trainer.schedule.learned, trainer.recorder.examples = (
                int(header["games"]),
                int(header["examples"]),
            )
            trainer.schedule.start_time = time.perf_counter() - header["seconds"]
            trainer.recorder.recorded_at = float(header["recorded_at"])
            trainer.recorder.history = [Point(**point) for point in header["history"]]
            for games, weights in _group(arrays, "snapshots").items():
                trainer.recorder.snapshots[int(games)] = trainer.model.with_weights(weights)
            trainer.schedule.started = trainer.schedule.learned
            if playing := _group(arrays, "playing"):
                player = trainer.model.with_weights(playing["weights"])
                trainer.pipeline.start(player, playing["starts"], playing["seeds"])
                trainer.schedule.started += len(playing["starts"])
            elif waiting := _group(arrays, "waiting"):  # version 1 kept those games themselves
                trainer.pipeline.parts = [Traces(**waiting)]
                trainer.schedule.started += len(waiting["lengths"])
            for role in _MODULES:
                if state := _group(arrays, role):
                    trainer.modules[role].state = state
            size = header.get("pdn_bytes")
        if self._log and size is not None:
            self._log.rewind(size)
        return not self._log or self._log.size == size
