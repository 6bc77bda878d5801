"""The picture and the page of one training run."""

from typing import TYPE_CHECKING

import numpy as np

from kingme.learning.history import Record
from kingme.models.model import Model
from kingme.models.tree import DecisionRules
from kingme.reports import page
from kingme.reports.drawing import GREEN, GREY, RED, band, draw_mistake, new_figure, plain
from kingme.solver.entry import ground_truth
from kingme.solver.solution import Solution
from kingme.support.types import PathLike
from kingme.validation.examinee import Examinee
from kingme.validation.grading import Exam, Score
from kingme.validation.validator import validate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_WEIGHTS = 16


def run_figure(run: Record, solution: Solution | None) -> Figure:
    model = run.evaluator
    solution = ground_truth(model.rules) if solution is None else solution
    report, exam, snapshots = validate(model, solution), Exam.of(solution), run.snapshots
    scores = [exam.mark(Examinee(m, model.rules, 1)).score() for m in snapshots.values()]

    figure = new_figure(12, 10.5)
    figure.suptitle(
        f"{model.kind} on {model.rules.size}x{model.rules.size}, after {max(snapshots):,} games",
        size=14,
    )
    top, middle, bottom = figure.subplots(3, 3)
    baselines = {
        "zero evaluator": (report.zero, GREY),
        "least-squares fit of V": (report.best_fit, RED),
    }
    _curve(
        top[0],
        list(snapshots),
        scores,
        baselines,
        "optimal_rate",
        100,
        "Optimal moves at depth 1 (%)",
    )
    _curve(top[1], list(snapshots), scores, baselines, "rmse", 1, "RMSE against exact values")
    top[2].plot([p.games for p in run.history], [p.error for p in run.history], color=GREEN)
    top[2].set(title="Training error, V_train - V'", xlabel="games", ylim=(0, None))
    top[2].spines[["top", "right"]].set_visible(False)
    _weights(middle[0], model)
    _against_exact(middle[1], exam, next(iter(snapshots.values())), "Before training")
    _against_exact(middle[2], exam, model, "After training")
    for axes, mistake in zip(bottom, report.mistakes, strict=False):
        draw_mistake(axes, mistake)
    for axes in bottom:
        axes.set_axis_off()
    if not report.mistakes:
        bottom[1].set_title("No mistakes")
    return figure


def _curve(
    axes: Axes,
    games: list[int],
    scores: list[Score],
    baselines: dict[str, tuple[Score | None, str]],
    figure: str,
    scale: float,
    title: str,
) -> None:
    middle = [scale * getattr(score, figure) for score in scores]
    if scores[0].rmse_interval:
        low, high = scale * np.array([getattr(score, f"{figure}_interval") for score in scores]).T
        band(axes, games, middle, low, high, color=GREEN, label="learned, with its 95% interval")
    else:  # every position was marked
        axes.plot(games, middle, marker=".", color=GREEN, label="learned")
    axes.spines[["top", "right"]].set_visible(False)
    for label, (score, colour) in baselines.items():
        if score:
            axes.axhline(scale * getattr(score, figure), color=colour, linestyle="--", label=label)
    axes.set(title=title, xlabel="games")
    axes.locator_params("x", nbins=5)
    axes.legend(fontsize=8)


def _weights(axes: Axes, model: Model) -> None:
    if named := model.named_weights:
        largest = sorted(named, key=lambda name: -abs(named[name]))[:_MOST_WEIGHTS]
        shown = {plain(name): weight for name, weight in named.items() if name in largest}
        axes.barh(
            list(shown),
            list(shown.values()),
            color=[GREEN if w > 0 else RED for w in shown.values()],
        )
        axes.invert_yaxis()
        axes.tick_params(labelsize=8)
        axes.set_title("Weights" if len(shown) == len(named) else "The largest weights")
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
    axes.spines[["top", "right"]].set_visible(False)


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
    axes.spines[["top", "right"]].set_visible(False)


def write_report(path: PathLike, run: Record, solution: Solution | None, text: str) -> None:
    parts = [
        page.picture(run_figure(run, solution), "Learning curves, weights, values and mistakes"),
        page.element("pre", text),
        page.element("h2", "Settings"),
        page.table(["Setting", "Value"], run.settings.as_text().items()),
    ]
    page.write(path, "kingme training report", parts)
