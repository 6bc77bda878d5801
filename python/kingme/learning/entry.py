"""`kingme.train`."""

import contextlib
import dataclasses
from typing import Any

from kingme._core import Rules
from kingme.learning import manifest
from kingme.learning.checkpoint import Checkpoints
from kingme.learning.defaults import complete
from kingme.learning.game_log import GameLog, open_log
from kingme.learning.run import Run, TrainingInterrupted
from kingme.learning.settings import Settings
from kingme.learning.trainer import Monitor, Trainer
from kingme.support import checks, cluster, stops
from kingme.support.files import real
from kingme.support.folder import claim
from kingme.support.progress import bar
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
    there. `pdn` is a file for the run's games. `monitor` is called with the model at each point of
    the history, and the figures that it returns are kept there.

    Ctrl-C or SIGTERM raises `TrainingInterrupted`. That, and any error in mid-run, has the run so
    far as its attribute `run`, and comes after the folder and `pdn` are written.
    """
    checks.between("checkpoint_seconds", checkpoint_seconds, 0, 1e9)
    with contextlib.ExitStack() as stack:
        stack.enter_context(stops.sigterm_as_interrupt())
        folder = stack.enter_context(claim(output, "run", resume))
        workers = stack.enter_context(cluster.workers(threads, executor))
        defaults = None
        if folder:
            settings = manifest.listed(settings)
        if folder and folder.earlier:
            recorded_rules, recorded, defaults = manifest.recorded(folder)
            rules, settings = rules or recorded_rules, recorded | settings
        rules = rules or getattr(settings.get("model"), "rules", Rules())
        checks.instance("rules", rules, Rules)
        for name, source in manifest.source_files(settings).items():
            if pdn is not None and real(pdn) == real(source):
                raise ValueError(f"pdn would overwrite the {name}, {source}: choose another name")
        given = Settings(**settings)
        # A resumed run keeps the defaults that it began with, whatever this version's are.
        completed = (
            complete(given, rules) if defaults is None else Settings(**defaults | given.given())
        )
        if folder:
            if completed.kind == "custom":
                raise ValueError("a custom evaluator cannot be checkpointed: leave out output")
            given = dataclasses.replace(given, seed=completed.seed)
            record = {"rules": rules, **given.given()}, manifest.source_digests(settings)
            if folder.earlier:
                folder.begin(*record)
        log = stack.enter_context(open_log(pdn, folder, resume))
        trainer = Trainer(rules, given, completed, monitor)
        checkpoints = None
        if folder:
            if not folder.earlier:
                folder.begin(*record, completed=completed.given())
            checkpoints = Checkpoints(folder.path, trainer, checkpoint_seconds, log)
        try:
            _run(trainer, workers, checkpoints, log, progress)
        except KeyboardInterrupt:
            raise _kept(TrainingInterrupted(trainer.run()), trainer, checkpoints, log) from None
        except BaseException as error:
            _kept(error, trainer, checkpoints, log)
            raise
        return trainer.run()


def _run(
    trainer: Trainer,
    workers: cluster.Workers,
    checkpoints: Checkpoints | None,
    log: GameLog | None,
    progress: bool,
) -> None:
    with bar("training", 1, progress) as meter:
        for played in trainer.rounds(workers):
            meter.set_postfix_str(f"{trainer.games:,} games", refresh=False)
            meter.update(trainer.progress() - meter.n)
            if log and played:
                log.add(played.games(trainer.model.rules))
            if checkpoints:
                checkpoints.after_round()
    if checkpoints:
        checkpoints.save()
    if log:
        log.publish()


def _kept(
    stop: BaseException, trainer: Trainer, checkpoints: Checkpoints | None, log: GameLog | None
) -> BaseException:
    """Writes what can be written. A file that cannot must not hide the stop, or cost the model."""
    vars(stop)["run"] = trainer.run()
    saves = [checkpoints.save_at_stop] if checkpoints else []
    saves += [log.publish] if log and log.size else []
    # The work is stopping already, so a second Ctrl-C has nothing to add.
    with contextlib.suppress(KeyboardInterrupt), stops.uninterrupted():
        for save in saves:
            try:
                save()
            except OSError as error:
                if str(error) != str(stop):
                    stop.add_note(f"Not saved: {error}")
    return stop
