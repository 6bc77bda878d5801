"""The panels that follow a run's course. Most is learned early, so games are on a log axis."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from kingme.learning.history import Point, Record
from kingme.learning.steps import Steps
from kingme.reports.drawing import GREEN, band, line_style, plain
from kingme.validation.games_won import share_won
from kingme.validation.grading import Score, wilson

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MOST_WEIGHTS = 16


def _against_games(axes: Axes, title: str, games: int) -> None:
    axes.set_xscale("symlog", linthresh=1, linscale=0.4)  # which has room for game 0
    axes.set(title=title, xlabel="games", xlim=(0, max(games, 1) * 1.2))
    axes.xaxis.set_major_formatter("{x:,.0f}")


def scores(
    axes: Axes,
    marked: Mapping[int, Score],
    baselines: Mapping[str, tuple[Score | None, str]],
    figure: str,
    scale: float,
    title: str,
) -> None:
    games, middle = list(marked), [scale * getattr(score, figure) for score in marked.values()]
    intervals = [getattr(score, f"{figure}_interval") for score in marked.values()]
    if intervals[0]:
        low, high = scale * np.array(intervals).T
        band(axes, games, middle, low, high, color=GREEN, label="learned, with its 95% interval")
    else:  # every position was marked
        axes.plot(games, middle, marker=".", color=GREEN, label="learned")
    for label, (score, colour) in baselines.items():
        if score:
            axes.axhline(scale * getattr(score, figure), color=colour, linestyle="--", label=label)
    _against_games(axes, title, games[-1])
    axes.legend(fontsize=8)


def games_won(axes: Axes, run: Record) -> None:
    count = 2000 if run.evaluator.rules.size == 4 else 200  # short games cost little
    games = list(run.snapshots)
    shares = np.array([share_won(model, count) for model in run.snapshots.values()])
    low, high = 100 * np.array([wilson(share, count) for share in shares]).T
    label = f"{count:,} games at depth 1, 95% interval"
    band(axes, games, 100 * shares, low, high, color=GREEN, label=label)
    _against_games(axes, "Wins against random play (%)", games[-1])
    axes.set_ylim(0, 102)
    axes.legend(fontsize=8, loc="lower right")


def training_error(axes: Axes, history: Sequence[Point]) -> None:
    axes.plot([p.games for p in history], [p.error for p in history], marker=".", color=GREEN)
    _against_games(axes, "Training error, V_train - V'", history[-1].games)
    axes.set_ylim(0, None)


def monitored(axes: Axes, history: Sequence[Point], names: Sequence[str]) -> None:
    for name in names:
        points = [p for p in history if name in p.metrics]
        axes.plot([p.games for p in points], [p.metrics[name] for p in points], marker=".")
    _against_games(axes, plain(names[0]) if len(names) == 1 else "Monitor", history[-1].games)
    if len(names) > 1:
        axes.legend(axes.lines, map(plain, names), fontsize=7)


def weights_by_game(axes: Axes, run: Record) -> None:
    first = next(iter(run.snapshots.values()))
    if first.named_weights:
        course = {0: first.named_weights} | {p.games: p.weights for p in run.history}
    else:  # too many to name, so only the snapshots have them
        moved = np.argsort(-abs(run.evaluator.weights - first.weights))[:MOST_WEIGHTS]
        course = {
            games: {f"w{i}": float(model.weights[i]) for i in moved}
            for games, model in run.snapshots.items()
        }
    _against_games(axes, _draw_weights(axes, course, len(first.weights)), max(course))


def weights_by_step(axes: Axes, steps: Steps) -> None:
    course = dict(enumerate([steps[0].weights_before, *(step.weights_after for step in steps)]))
    title = _draw_weights(axes, course, len(course[0]))
    axes.set(title=f"{title}, update by update", xlabel="update of run.steps")
    axes.locator_params("x", integer=True)


def _draw_weights(axes: Axes, course: Mapping[int, Mapping[str, float]], count: int) -> str:
    """Returns a title that says whether these are all `count` weights."""
    lines = {name: np.array([w[name] for w in course.values()]) for name in course[0]}
    widest = sorted(lines, key=lambda name: -np.ptp(lines[name]))[:MOST_WEIGHTS]
    names = [name for name in lines if name in widest]
    for number, name in enumerate(names):
        axes.plot(list(course), lines[name], **line_style(number))
    legend = axes.legend(axes.lines, map(plain, names), fontsize=6, framealpha=0.6)
    legend.set_in_layout(False)
    return "Weights" if len(names) == count else f"The {len(names)} weights that moved most"
