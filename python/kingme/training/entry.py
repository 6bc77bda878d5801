"""`kingme.train`."""

import contextlib
from typing import Any

from kingme._core import Rules
from kingme.learning.choices import default_rules, recipe
from kingme.learning.history import Monitor
from kingme.learning.settings import Settings
from kingme.support import checks, cluster, stops
from kingme.support.files import real
from kingme.support.folder import claim
from kingme.support.progress import bar
from kingme.support.types import PathLike
from kingme.training import manifest
from kingme.training.checkpoint import Checkpoints
from kingme.training.game_log import GameLog, open_log
from kingme.training.run import Run, TrainingInterrupted
from kingme.training.trainer import Trainer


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
    **choices: Any,
) -> Run:
    """Learn an evaluator. The other keyword arguments are a `recipe` and changes to its settings.

    Games are played on `threads` threads or by `executor`, and neither changes the result. With
    `output`, the run is recorded and checkpointed in that folder, and `resume=True` goes on from
    there. `pdn` is a file for the run's games. `monitor` is called with the model at each point of
    the history, and the figures that it returns are kept there.

    Ctrl-C or SIGTERM raises `TrainingInterrupted`. That, and any error in mid-run, has the run so
    far as its attribute `run`, and comes after the folder and `pdn` are written.
    """
    checks.between("checkpoint_seconds", checkpoint_seconds, 0, 1e9)
    choices = {name: x for name, x in choices.items() if x is not None}
    with contextlib.ExitStack() as stack:
        stack.enter_context(stops.sigterm_as_interrupt())
        folder = stack.enter_context(claim(output, "run", resume))
        workers = stack.enter_context(cluster.workers(threads, executor))
        if isinstance(base := choices.get("recipe"), Settings) and folder:
            choices = {**base, **choices, "recipe": base.recipe}
        kept = None
        if folder:
            choices = manifest.listed(choices)
        if folder and folder.earlier:
            recorded_rules, recorded, kept = manifest.recorded(folder)
            rules, choices = rules or recorded_rules, recorded | choices
        rules = rules or default_rules(choices)
        for name, source in manifest.source_files(choices).items():
            if pdn is not None and real(pdn) == real(source):
                raise ValueError(f"pdn would overwrite the {name}, {source}: choose another name")
        if folder and folder.earlier:
            folder.begin({"rules": rules, **choices}, manifest.source_digests(choices))
        settings = (
            manifest.resumed(rules, choices, kept) if kept else recipe(rules=rules, **choices)
        )
        if folder and settings.kind == "custom":
            raise ValueError("a custom evaluator cannot be checkpointed: leave out output")
        log = stack.enter_context(open_log(pdn, folder, resume))
        trainer = Trainer(rules, settings, workers, monitor)
        checkpoints = None
        if folder:
            if not folder.earlier:
                record = {"rules": rules, "model": settings.model, "seed": settings.seed} | choices
                digests = manifest.source_digests(choices)
                folder.begin(record, digests, completed=manifest.completed(settings))
            checkpoints = Checkpoints(folder.path, trainer, checkpoint_seconds, log)
        try:
            _run(trainer, checkpoints, log, progress)
        except KeyboardInterrupt:
            raise _kept(TrainingInterrupted(trainer.run()), trainer, checkpoints, log) from None
        except BaseException as error:
            _kept(error, trainer, checkpoints, log)
            raise
        return trainer.run()


def _run(
    trainer: Trainer,
    checkpoints: Checkpoints | None,
    log: GameLog | None,
    progress: bool,
) -> None:
    with bar("training", 1, progress) as meter:
        for played in trainer.rounds():
            meter.set_postfix_str(f"{trainer.schedule.learned:,} games", refresh=False)
            meter.update(trainer.schedule.progress() - meter.n)
            if log:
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
