"""What training returns."""

from typing import TYPE_CHECKING

from kingme.learning.history import Record
from kingme.reports.run_figure import run_figure
from kingme.solver.solution import Solution

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Run(Record):
    def plot(self, solution: Solution | None = None) -> Figure:
        """Learning curves, games won, weights, what a monitor returned, and the worst mistakes.

        The default solution is the whole game where that is small, and otherwise small tables.
        """
        return run_figure(self, solution)


class TrainingInterrupted(KeyboardInterrupt):
    """Ctrl-C stopped training. `run` holds the model so far."""

    def __init__(self, run: Run) -> None:
        super().__init__()
        self.run = run
