"""The picture and the page of one training run."""

import itertools
import math
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from kingme.learning.history import Record
from kingme.models.custom import Custom
from kingme.models.model import Model
from kingme.models.tree import DecisionRules
from kingme.reports import page, run_curves
from kingme.reports.drawing import GREEN, GREY, RED, draw_mistake, new_figure, plain
from kingme.reports.titles import game_name
from kingme.solver.entry import ground_truth
from kingme.solver.solution import Solution
from kingme.support.types import PathLike
from kingme.validation.examinee import Examinee
from kingme.validation.grading import Exam
from kingme.validation.report import Report
from kingme.validation.validator import validate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

type Panel = Callable[[Axes], None]

_COLUMNS, _MOST_MONITOR_PANELS = 3, 6


def run_figure(run: Record, solution: Solution | None) -> Figure:
    model = run.evaluator
    solution = ground_truth(model.rules) if solution is None else solution
    report, exam = validate(model, solution), Exam.of(solution)
    panels = [*_performance(run, report, exam), *_course(run), *_outcome(run, exam)]
    rows = math.ceil(len(panels) / _COLUMNS) + bool(report.mistakes)

    figure = new_figure(12, 3.3 * rows + 0.4)
    title = f"{model.kind} on {game_name(model.rules)}, after {max(run.snapshots):,} games"
    figure.suptitle(title if report.mistakes else f"{title}: no mistakes", size=14)
    grid = figure.add_gridspec(rows, _COLUMNS)
    for place, draw in enumerate(panels):
        draw(axes := figure.add_subplot(grid[place]))
        axes.spines[["top", "right"]].set_visible(False)
    for column, mistake in enumerate(report.mistakes[:_COLUMNS]):
        draw_mistake(axes := figure.add_subplot(grid[-1, column]), mistake)
        axes.set_axis_off()
    return figure


def _performance(run: Record, report: Report, exam: Exam) -> list[Panel]:
    marked = {n: exam.mark(Examinee(m, m.rules, 1)).score() for n, m in run.snapshots.items()}
    baselines = {
        "zero evaluator": (report.zero, GREY),
        "least-squares fit of V": (report.best_fit, RED),
    }
    curve = partial(run_curves.scores, marked=marked, baselines=baselines)
    return [
        partial(curve, figure="optimal_rate", scale=100, title="Optimal moves at depth 1 (%)"),
        partial(curve, figure="rmse", scale=1, title="RMSE against exact values"),
        partial(run_curves.games_won, run=run),
    ]


def _course(run: Record) -> list[Panel]:
    """A run that diverged in its first round has steps, and no history."""
    panels: list[Panel] = []
    if run.steps:
        panels.append(partial(run_curves.weights_by_step, steps=run.steps))
    if run.history:
        if not isinstance(run.evaluator, Custom | DecisionRules):
            panels.append(partial(run_curves.weights_by_game, run=run))
        panels.append(partial(run_curves.training_error, history=run.history))
    names = list(dict.fromkeys(name for point in run.history for name in point.metrics))
    together = max(math.ceil(len(names) / _MOST_MONITOR_PANELS), 1)
    return panels + [
        partial(run_curves.monitored, history=run.history, names=some)
        for some in itertools.batched(names, together, strict=False)
    ]


def _outcome(run: Record, exam: Exam) -> list[Panel]:
    model, values = run.evaluator, partial(_against_exact, exam=exam)
    before = partial(values, model=next(iter(run.snapshots.values())), title="Before training")
    if not run.history:
        return [before]
    panels: list[Panel] = [before, partial(values, model=model, title="After training")]
    return panels if isinstance(model, Custom) else [partial(_weights, model=model), *panels]


def _weights(axes: Axes, model: Model) -> None:
    if named := model.named_weights:
        largest = sorted(named, key=lambda name: -abs(named[name]))[: run_curves.MOST_WEIGHTS]
        shown = {plain(name): weight for name, weight in named.items() if name in largest}
        axes.barh(
            list(shown),
            list(shown.values()),
            color=[GREEN if w > 0 else RED for w in shown.values()],
        )
        axes.invert_yaxis()
        axes.tick_params(labelsize=8)
        axes.set_title("Final weights" if len(shown) == len(named) else "The largest weights")
    else:
        numbers = (
            model.leaf_values
            if isinstance(model, DecisionRules)
            else model.weights[model.weights != 0]
        )
        axes.hist(numbers, 40, color=GREEN)
        axes.set_title(
            "Values of the rules"
            if isinstance(model, DecisionRules)
            else f"{len(numbers):,} weights in use"
        )


def _against_exact(axes: Axes, exam: Exam, model: Model, title: str) -> None:
    jitter = np.random.default_rng(0).uniform(-25, 25, len(exam.exact))
    learned = model.values(exam.positions)
    axes.scatter(exam.exact + jitter, learned, 4, GREEN, alpha=0.25, linewidths=0)
    axes.plot([-100, 0, 100], [-100, 0, 100], "_", color=RED, markersize=50)
    reach = max(110, 1.05 * float(abs(learned).max()))
    label = "learned value" if model.target == "value" else "the policy's score"
    axes.set(
        title=title, xlabel="exact value", ylabel=label, xticks=[-100, 0, 100], ylim=(-reach, reach)
    )


def write_report(path: PathLike, run: Record, solution: Solution | None, text: str) -> None:
    parts = [
        page.picture(run_figure(run, solution), "Learning curves, weights, values and mistakes"),
        page.element("pre", text),
    ]
    if (steps := str(run.steps)) not in text:
        parts += [page.element("h2", "The last updates"), page.element("pre", steps)]
    parts += [
        page.element("h2", "Settings"),
        page.table(["Setting", "Value"], run.settings.as_text().items()),
    ]
    page.write(path, "kingme training report", parts)
