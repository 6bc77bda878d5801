"""What a study found."""

import csv
import io
import itertools
import math
from dataclasses import dataclass, field
from operator import itemgetter
from statistics import fmean
from typing import TYPE_CHECKING, Any, override

import numpy as np

from kingme._core import Rules
from kingme.learning.names import ROLES
from kingme.learning.settings import Settings
from kingme.support.files import write_text
from kingme.support.types import PathLike
from kingme.validation.grading import Score

if TYPE_CHECKING:
    from matplotlib.figure import Figure

type Row = dict[str, Any]

MARKS = ("optimal_rate", "rmse", "value_lost")


@dataclass(frozen=True)
class Study:
    rules: Rules
    truth: str
    """What the runs were marked on."""
    zero: Score
    rows: list[Row] = field(repr=False)
    """One for each branch, seed and point of its curve."""
    refused: dict[str, str]
    """The branches that make no sense or diverged, each with the reason."""
    settings: dict[str, Settings] = field(repr=False)
    """What each branch really used, apart from its seeds."""

    def branches(self) -> dict[str, list[list[Row]]]:
        """For each branch, the rows of each seed."""
        return {
            label: [list(run) for _, run in itertools.groupby(rows, itemgetter("seed"))]
            for label, rows in itertools.groupby(self.rows, itemgetter("branch"))
        }

    def summary(self) -> list[Row]:
        """For each branch, the mean and the range of its seeds at the end of training."""
        summary = []
        for label, runs in self.branches().items():
            row: Row = {"branch": label, "recipe": self.settings[label].recipe, "seeds": len(runs)}
            for name in ("games", "examples", "seconds", *MARKS):
                finals = np.array([run[-1][name] for run in runs])
                extremes = finals.min().item(), finals.max().item()  # NaN if any seed's is
                row |= {name: fmean(finals), f"{name}_range": extremes}
            summary.append(row)
        return summary

    def table(self) -> list[list[str]]:
        rows = [
            [
                row["branch"],
                row["recipe"],
                "{:.1%} ({:.1%} to {:.1%})".format(row["optimal_rate"], *row["optimal_rate_range"]),
                _number(row["value_lost"], 2),
                _number(row["rmse"], 1),
                f"{row['examples']:,.0f}",
                f"{row['seconds']:.1f}",
            ]
            for row in self.summary()
        ]
        zero = [
            "zero evaluator",
            "",
            f"{self.zero.optimal_rate:.1%}",
            _number(self.zero.value_lost, 2),
            _number(self.zero.rmse, 1),
            "",
            "",
        ]
        marks = ["optimal moves (range)", "value lost a move", "RMSE"]
        return [["branch", "recipe", *marks, "examples", "seconds"], *rows, zero]

    @override
    def __str__(self) -> str:
        table = self.table()
        widths = [max(map(len, column)) for column in zip(*table, strict=True)]
        lines = ["  ".join(map(str.ljust, row, widths, strict=False)).rstrip() for row in table]
        refused = [f"left out: {label}: {reason}" for label, reason in self.refused.items()]
        return "\n".join([f"Against {self.truth}", *lines, *refused, *self.notes()])

    def notes(self) -> list[str]:
        """Says so if a difference between branches may be due to their recipes."""
        used = [settings.as_text() for settings in self.settings.values()]
        if len({text["recipe"] for text in used}) < 2:
            return []
        differ = [
            role.replace("_", " ") for role in ROLES if len({text[role] for text in used}) > 1
        ]
        return [
            f"The recipes differ in {', '.join(differ) or 'their rounds'}. "
            "Give a recipe to hold them fixed."
        ]

    def plot(self) -> Figure:
        from kingme.studies.figure import study_figure

        return study_figure(self)

    def save_csv(self, path: PathLike) -> None:
        columns = list(dict.fromkeys(name for row in self.rows for name in row))
        writer = csv.DictWriter(text := io.StringIO(), columns, lineterminator="\n")
        writer.writeheader()
        writer.writerows(
            {name: _for_spreadsheets(x) for name, x in row.items()} for row in self.rows
        )
        write_text(path, text.getvalue())

    def save_report(self, path: PathLike) -> None:
        from kingme.studies.figure import write_report

        write_report(path, self)


def _number(value: float, places: int) -> str:
    return "-" if math.isnan(value) else f"{value:.{places}f}"


def _for_spreadsheets(value: Any) -> Any:
    """Text that looks like a formula stays text, and NaN is an empty cell."""
    if isinstance(value, str):
        return f"'{value}" if value.startswith(("=", "+", "-", "@", "\t", "\r")) else value
    return "" if value != value else value
