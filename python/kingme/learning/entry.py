"""`kingme.train`."""

import contextlib
import dataclasses
from typing import Any

from kingme._core import Rules
from kingme.learning.checkpoint import Checkpoints
from kingme.learning.defaults import complete
from kingme.learning.run import Run, TrainingInterrupted
from kingme.learning.settings import Settings
from kingme.learning.trainer import Monitor, Trainer
from kingme.pdn import write as write_pdn
from kingme.support import checks, cluster
from kingme.support.files import replacing
from kingme.support.folder import claim
from kingme.support.progress import bar
from kingme.support.records import is_plain
from kingme.support.types import PathLike


def train(
    rules: Rules | None = None,
    *,
    threads: int | None = None,
    executor: Any = None,
    output: PathLike | None = None,
    resume: bool = False,
    checkpoint_seconds: float = 30,
    pdn: PathLike | None = None,
    progress: bool = False,
    monitor: Monitor | None = None,
    **settings: Any,
) -> Run:
    """Learn an evaluator. The other keyword arguments are the fields of `Settings`.

    Games are played on `threads` threads or by `executor`, and neither changes the result. With
    `output`, the run is recorded and checkpointed in that folder, and `resume=True` goes on from
    there. `pdn` is a file for the games that this call plays. `monitor` is called with the model at
    each point of the history, and the figures that it returns are kept there.
    """
    checks.between("checkpoint_seconds", checkpoint_seconds, 0, 1e9)
    with claim(output, "run", resume) as folder, cluster.workers(threads, executor) as workers:
        defaults = None
        if folder and folder.earlier:
            recorded = folder.earlier["settings"]
            rules = rules or Rules(**recorded["rules"])
            settings = {name: x for name, x in recorded.items() if is_plain(x)} | settings
            defaults = {name: x for name, x in folder.earlier["completed"].items() if is_plain(x)}
        rules = rules or getattr(settings.get("model"), "rules", Rules())
        checks.instance("rules", rules, Rules)
        given = Settings(**settings)
        # A resumed run keeps the defaults that it began with, whatever this version's are.
        completed = (
            complete(given, rules) if defaults is None else Settings(**defaults | given.given())
        )
        if folder:
            if completed.kind == "custom":
                raise ValueError("a custom evaluator cannot be checkpointed: leave out output")
            given = dataclasses.replace(given, seed=completed.seed)
            record = {"rules": rules, **given.given()}
            if folder.earlier:
                folder.begin(record)
        trainer = Trainer(rules, given, completed, monitor)
        if folder:
            folder.begin(record, completed=completed.given())
        checkpoints = Checkpoints(folder.path, trainer, checkpoint_seconds) if folder else None
        return _run(trainer, workers, checkpoints, pdn, progress)


def _run(
    trainer: Trainer,
    workers: cluster.Workers,
    checkpoints: Checkpoints | None,
    pdn: PathLike | None,
    progress: bool,
) -> Run:
    with contextlib.ExitStack() as stack:
        record = None if pdn is None else stack.enter_context(replacing(pdn))
        meter = stack.enter_context(bar("training", 1, progress))
        try:
            for played in trainer.rounds(workers):
                meter.set_postfix_str(f"{trainer.games:,} games", refresh=False)
                meter.update(trainer.progress() - meter.n)
                if record and played:
                    write_pdn(record, played.games(trainer.model.rules))
                if checkpoints:
                    checkpoints.after_round()
        except KeyboardInterrupt:
            stack.close()  # keeps the games so far
            # A round may be half learned, so the last checkpoint stays as it is.
            if checkpoints:
                checkpoints.save_model()
            raise TrainingInterrupted(trainer.run()) from None
    if checkpoints:
        checkpoints.save()
    return trainer.run()
