"""`kingme train`."""

import itertools
import time
from pathlib import Path
from typing import Any

import click

import kingme
from kingme import Model, Rules, Run
from kingme.arena import opening_files
from kingme.cli import common
from kingme.learning.critic import ENDINGS, SUCCESSORS
from kingme.learning.generalizer import ORDERS, STEPS
from kingme.learning.modules import CRITICS, GENERALIZERS, STARTS
from kingme.learning.run import TrainingInterrupted
from kingme.learning.settings import EXPERIENCES
from kingme.models.linear import material
from kingme.models.model import TARGETS
from kingme.models.storage import KINDS
from kingme.reports.run_figure import write_report
from kingme.solver.entry import SMALL_TABLES
from kingme.solver.whole_game import is_small
from kingme.support import extras

_BASELINE_GAMES = 400


def _words(context: click.Context, option: click.Parameter, text: str | None) -> list[str] | None:
    return None if text is None else text.replace(",", " ").split()


def _choice(*names: str, of: Any, help: str) -> common.Decorator:
    return click.option(*names, type=click.Choice(list(of), case_sensitive=False), help=help)


settings_options = common.options(
    _choice("--model", of=KINDS, help="The representation.  [default: linear]"),
    _choice("--target", of=TARGETS, help="Learn values, or moves.  [default: value]"),
    click.option("--features", callback=_words, help="Feature names, with commas between."),
    click.option("--weights", callback=_words, help="Starting weights, w0 first, with commas."),
    click.option("--textbook", is_flag=True, default=None, help="Use the rule exactly as taught."),
    click.option("--symmetric/--no-symmetric", default=None, help="Tie the two colours' weights."),
    click.option("--games", type=int, help="Stop after this many games."),
    click.option("--seconds", type=float, help="Stop after this long."),
    click.option("--round-games", type=int, help="Games between updates."),
    click.option("--overlap/--no-overlap", default=None, help="Play while learning."),
    _choice(
        "--experiment-generator",
        "--starts",
        of=STARTS,
        help="Where games start.",
    ),
    _choice("--experience", of=EXPERIENCES, help="[default: self-play]"),
    click.option("--expert", help='"solver", "champion", "material", "random" or a model file.'),
    click.option("--teacher", help='"solver", or a PDN file.'),
    click.option("--noise", type=float, help="The share of a teacher's labels that are random."),
    click.option("--depth", type=int, help="Search depth in training games."),
    click.option("--nodes", type=int, help="Search nodes a move in training games."),
    click.option("--exploration", type=float, help="The chance of a random move."),
    click.option("--extensions/--no-extensions", default=None, help="Search as the engine does."),
    click.option("--patience", type=int, help="Quiet plies after which a game is left."),
    click.option("--resign", type=float, help="The value beyond which a game is left."),
    _choice("--critic", of=CRITICS, help="What gives the training values."),
    _choice("--successor", of=SUCCESSORS, help="The textbook critic's Successor(b)."),
    _choice("--ending", of=ENDINGS, help="The textbook critic's target where the game ends."),
    click.option("--lam", type=float, help="The lambda of TD(lambda)."),
    click.option("--discount", type=float, help="What a value keeps for each ply ahead."),
    click.option("--quiet/--no-quiet", default=None, help="Leave out boards with a capture."),
    _choice("--generalizer", "--algorithm", of=GENERALIZERS, help="The learning algorithm."),
    click.option("--rate", type=float, help="The learning rate."),
    _choice("--steps", of=STEPS, help="How LMS sizes its steps."),
    _choice("--order", of=ORDERS, help="The order of LMS's examples."),
    click.option("--batch", type=int, help="Examples in each update."),
    click.option("--decay", type=float, help="The share of the rate that is gone by the end."),
    click.option("--reuse", type=float, help="How often the network sees each example."),
    click.option("--memory", type=int, help="The most examples that the generalizer keeps."),
    click.option("--leaves", type=int, help="The most rules of a tree."),
)


def _summary(run: Run) -> str:
    last, rules = run.history[-1], run.evaluator.rules
    lines = [
        f"Trained {run.evaluator.kind} on {rules.size}x{rules.size}: {last.games:,} games and "
        f"{last.examples:,} examples in {last.seconds:.1f} s (seed {run.settings.seed})"
    ]
    if named := run.evaluator.named_weights:
        width = max(map(len, named))
        lines += ["", "Weights", *(f"  {name:{width}} {w:9.3f}" for name, w in named.items())]
    if run.evaluator.kind == "rules":
        lines += ["", str(run.evaluator)]
    return "\n".join(lines)


def _baseline_matches(model: Model, threads: int | None) -> list[kingme.MatchResult]:
    """At depth 1 with no extensions, so that the evaluator alone is measured."""
    plain = {"extensions": False}
    counter = kingme.Searcher(material(model.rules), None, plain, "material")
    learner = kingme.Searcher(model, options=plain)
    return [
        kingme.match(learner, other, games=_BASELINE_GAMES, depth=1, seed=0, threads=threads)
        for other in ("random", counter)
    ]


def _check(
    model: Model, solution: kingme.Solution, threads: int | None
) -> tuple[dict[str, Any], list[object]]:
    small = is_small(model.rules)
    report = kingme.validate(model, solution, mistakes=2 * small)
    if small:
        return {"validation": report.as_dict()}, [report]
    matches = _baseline_matches(model, threads)
    figures = {"validation": report.as_dict(), "matches": [result.as_dict() for result in matches]}
    return figures, [
        "Matches at depth 1",
        *matches,
        f"Endings of up to {SMALL_TABLES} pieces",
        report,
    ]


@click.command()
@common.rules_options
@settings_options
@click.option("--from", "start", metavar="MODEL", help="A model to go on from.")
@click.option("--boards", type=common.FILE, help="Start games from the openings in this file.")
@common.seed_option
@click.option("--save", type=common.FILE, help="Write the model to this new file.")
@click.option("--report", type=common.FILE, help="Write plots to this new HTML file.")
@click.option(
    "--pdn", "pdn_path", type=common.FILE, help="Write the training games to this new file."
)
@click.option("--check/--no-check", default=True, help="Measure what was learned.")
@common.work_options
@click.option("--checkpoint-seconds", type=float, help="[default: 30]")
@common.folder_option
@common.json_option
def train(
    rules: Rules | None,
    start: str | None,
    boards: Path | None,
    save: Path | None,
    report: Path | None,
    pdn_path: Path | None,
    check: bool,
    folder: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Learn an evaluator by self-play, and measure it.

    Settings that are left out have defaults that suit the model and the board.
    """
    common.check_output(save, report, pdn_path)
    if report:
        extras.require("matplotlib", "a report")
    if start is not None:
        if settings["model"]:
            raise ValueError("--from gives the kind of model, so leave out --model")
        settings["model"] = kingme.load(start, rules)
        rules = settings["model"].rules
    if boards is not None:
        if settings["experiment_generator"]:
            raise ValueError("--boards takes the place of --starts")
        settings["experiment_generator"] = opening_files.read(boards, rules)
    try:
        run = kingme.train(
            rules, pdn=pdn_path, progress=common.show_progress(), **common.given(settings)
        )
    except TrainingInterrupted as stop:
        if not settings["output"] and stop.run.history:
            names = (Path(f"interrupted-{n}.model") for n in itertools.count(1))
            stop.run.evaluator.save(kept := save or next(p for p in names if not p.exists()))
            click.echo(common.printable(f"The model so far is in {kept}"), err=True)
        raise
    if save:
        run.evaluator.save(save)

    figures: dict[str, Any] = {"model": run.evaluator.kind, "seed": run.settings.seed}
    figures |= {
        name: getattr(run.history[-1], name) for name in ("games", "examples", "seconds", "weights")
    }
    figures["cpu_seconds"] = time.process_time()
    paragraphs: list[object] = [_summary(run), save and f"Saved to {save}"]
    if check or report:
        solution = common.ground_truth(run.evaluator.rules, None, folder, settings["threads"])
        measured, texts = _check(run.evaluator, solution, settings["threads"])
        figures, paragraphs = figures | measured, paragraphs + texts
    if report:
        write_report(report, run, solution, "\n\n".join(str(text) for text in paragraphs if text))
    common.emit(as_json, figures, *paragraphs)
