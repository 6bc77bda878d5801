"""What training returns."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from kingme.learning.settings import Settings
from kingme.models.model import Model
from kingme.solver.solution import Solution

if TYPE_CHECKING:
    from matplotlib.figure import Figure


@dataclass(frozen=True)
class Point:
    """One point of the learning curve."""

    games: int
    examples: int
    seconds: float
    error: float
    """The root mean square of V_train - V' on new examples, before they were learned from."""
    weights: dict[str, float]
    """By name, for the models that name them."""
    metrics: dict[str, float]
    """What the monitor returned."""


@dataclass(frozen=True)
class Run:
    evaluator: Model
    history: list[Point] = field(repr=False)
    """At most 100 points, evenly spaced."""
    settings: Settings = field(repr=False)
    """With the defaults and the seed filled in."""
    snapshots: dict[int, Model] = field(repr=False)
    """A few earlier models by the number of games, from the untrained one to the last."""

    def plot(self, solution: Solution | None = None) -> Figure:
        """Learning curves, weights, learned against exact values, and the worst mistakes.

        The default solution is the whole game where that is small, and otherwise small tables.
        """
        from kingme.reports.run_figure import run_figure

        return run_figure(self, solution)


class TrainingInterrupted(KeyboardInterrupt):
    """Ctrl-C stopped training. `run` holds the model so far."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self.run = run
