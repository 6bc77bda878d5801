"""Saves a run between rounds, so that it goes on bit for bit as if it had never stopped."""

import json
import time
from pathlib import Path

from kingme.learning.run import Point
from kingme.learning.traces import Traces
from kingme.learning.trainer import Trainer
from kingme.support.files import Format, write_text
from kingme.support.types import Array

CHECKPOINT_FORMAT = Format("checkpoint", version=1, max_bytes=1 << 36, compress=False)
_MODULES = ("experiment_generator", "performance_system", "critic", "generalizer")
_TIME_SHARE = 0.05


def _group(arrays: dict[str, Array], prefix: str) -> dict[str, Array]:
    return {
        name.partition("/")[2]: x for name, x in arrays.items() if name.startswith(f"{prefix}/")
    }


class Checkpoints:
    """A module's memory is kept if it is in `state`, a dictionary of arrays."""

    def __init__(self, folder: Path, trainer: Trainer, interval: float) -> None:
        self._folder, self._trainer, self._interval = folder, trainer, interval
        self._path = folder / "checkpoint.zip"
        self._logged = trainer.history
        if self._path.exists():
            self._restore()
        self._due = time.monotonic() + interval

    def after_round(self) -> None:
        if self._trainer.history is not self._logged:
            self._logged = self._trainer.history
            write_text(
                self._folder / "metrics.jsonl",
                "".join(json.dumps(vars(p)) + "\n" for p in self._logged),
            )
        if (start := time.monotonic()) >= self._due:
            self.save()
            # A large state is saved less often, so that saving stays a small share of the time.
            rest = (time.monotonic() - start) / _TIME_SHARE if self._interval else 0
            self._due = time.monotonic() + max(self._interval, rest)

    def save(self) -> None:
        trainer = self._trainer
        groups = {role: getattr(getattr(trainer.modules, role), "state", {}) for role in _MODULES}
        groups["waiting"] = {} if trainer.waiting is None else vars(trainer.waiting)
        groups["snapshots"] = {
            games: model.weights for games, model in trainer.snapshots.items() if games
        }
        arrays = {
            f"{group}/{name}": x for group, items in groups.items() for name, x in items.items()
        }
        header = {
            "seed": trainer.settings.seed,
            "games": trainer.games,
            "examples": trainer.examples,
            "seconds": trainer.seconds(),
            "recorded_at": trainer.recorded_at,
            "history": [*map(vars, trainer.history)],
        }
        CHECKPOINT_FORMAT.write(self._path, header, {"weights": trainer.model.weights, **arrays})
        self.save_model()

    def save_model(self) -> None:
        self._trainer.model.save(self._folder / "latest.model")

    def _restore(self) -> None:
        trainer = self._trainer
        with CHECKPOINT_FORMAT.read(self._path) as (header, arrays):
            if header["seed"] != trainer.settings.seed:
                raise ValueError("it belongs to another run")
            trainer.model = trainer.model.with_weights(arrays["weights"])
            trainer.games, trainer.examples = int(header["games"]), int(header["examples"])
            trainer.started = time.perf_counter() - header["seconds"]
            trainer.recorded_at = float(header["recorded_at"])
            trainer.history = [Point(**point) for point in header["history"]]
            for games, weights in _group(arrays, "snapshots").items():
                trainer.snapshots[int(games)] = trainer.model.with_weights(weights)
            if waiting := _group(arrays, "waiting"):
                trainer.waiting = Traces(**waiting)
            for role in _MODULES:
                if state := _group(arrays, role):
                    getattr(trainer.modules, role).state = state
