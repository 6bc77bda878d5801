"""`kingme train`."""

from pathlib import Path
from typing import Any

import click

import kingme
from kingme import Model, Rules, Run
from kingme.cli import common
from kingme.learning.critic import ENDINGS, SUCCESSORS
from kingme.learning.generalizer import ORDERS, STEPS
from kingme.learning.modules import CHOICES
from kingme.models.linear import material
from kingme.models.storage import KINDS
from kingme.solver.whole_game import is_small

_BASELINE_GAMES = 400


def _words(context: click.Context, option: click.Parameter, text: str | None) -> list[str] | None:
    return None if text is None else text.replace(",", " ").split()


def _choice(*names: str, of: Any, help: str) -> common.Decorator:
    return click.option(*names, type=click.Choice(list(of), case_sensitive=False), help=help)


settings_options = common.options(
    _choice("--model", of=KINDS, help="The representation.  [default: linear]"),
    click.option("--features", callback=_words, help="Feature names, with commas between."),
    click.option("--weights", callback=_words, help="Starting weights, w0 first, with commas."),
    click.option("--textbook", is_flag=True, help="Use the rule exactly as taught."),
    click.option("--games", type=int, help="Stop after this many games."),
    click.option("--seconds", type=float, help="Stop after this long."),
    common.seed_option,
    click.option("--round-games", type=int, help="Games between updates."),
    click.option("--overlap/--no-overlap", default=None, help="Play while learning."),
    _choice(
        "--experiment-generator",
        "--starts",
        of=CHOICES["experiment_generator"],
        help="Where games start.",
    ),
    click.option("--depth", type=int, help="Search depth in training games."),
    click.option("--nodes", type=int, help="Search nodes a move in training games."),
    click.option("--exploration", type=float, help="The chance of a random move."),
    click.option("--extensions/--no-extensions", default=None, help="Search as the engine does."),
    click.option("--patience", type=int, help="Quiet plies after which a game is left."),
    _choice("--critic", of=CHOICES["critic"], help="What gives the training values."),
    _choice("--successor", of=SUCCESSORS, help="The textbook critic's Successor(b)."),
    _choice("--ending", of=ENDINGS, help="The textbook critic's target where the game ends."),
    click.option("--lam", type=float, help="The lambda of TD(lambda)."),
    click.option("--discount", type=float, help="What a value keeps for each ply ahead."),
    click.option("--quiet/--no-quiet", default=None, help="Leave out boards with a capture."),
    _choice(
        "--generalizer", "--algorithm", of=CHOICES["generalizer"], help="The learning algorithm."
    ),
    click.option("--rate", type=float, help="The learning rate."),
    _choice("--steps", of=STEPS, help="How LMS sizes its steps."),
    _choice("--order", of=ORDERS, help="The order of LMS's examples."),
    click.option("--batch", type=int, help="Examples in each update."),
    click.option("--decay", type=float, help="The share of the rate that is gone by the end."),
    click.option("--reuse", type=float, help="How often the network sees each example."),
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


@click.command()
@common.rules_options
@settings_options
@click.option("--from", "start", metavar="MODEL", help="A model to go on from.")
@click.option("--save", type=common.FILE, help="Write the model to this new file.")
@click.option("--check/--no-check", default=True, help="Measure what was learned.")
@common.folder_option
@common.threads_option
@common.json_option
def train(
    rules: Rules | None,
    start: str | None,
    save: Path | None,
    check: bool,
    folder: Path | None,
    threads: int | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Learn an evaluator by self-play, and measure it.

    Settings that are left out have defaults that suit the model and the board.
    """
    common.check_output(save)
    if save is not None and save.exists():
        raise ValueError(f"{save} exists: choose another name, or remove it first")
    if start is not None:
        if settings["model"]:
            raise ValueError("--from gives the kind of model, so leave out --model")
        settings["model"] = kingme.load(start, rules)
        rules = settings["model"].rules
    rules = rules or Rules()
    progress = common.show_progress()
    run = kingme.train(rules, threads=threads, progress=progress, **common.given(settings))
    if save is not None:
        run.evaluator.save(save)

    figures: dict[str, Any] = {"model": run.evaluator.kind, "seed": run.settings.seed}
    figures |= {
        name: getattr(run.history[-1], name) for name in ("games", "examples", "seconds", "weights")
    }
    paragraphs: list[object] = [_summary(run), save and f"Saved to {save}"]
    if check:
        small = is_small(rules)
        solution = common.ground_truth(rules, None, folder, threads)
        report = kingme.validate(run.evaluator, solution, mistakes=2 * small)
        figures["validation"] = report.as_dict()
        if not small:
            matches = _baseline_matches(run.evaluator, threads)
            figures["matches"] = [result.as_dict() for result in matches]
            paragraphs += [
                "Matches at depth 1",
                *matches,
                f"Endings of up to {common.SMALL_TABLES} pieces",
            ]
        paragraphs.append(report)
    common.emit(as_json, figures, *paragraphs)
