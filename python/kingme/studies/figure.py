"""The picture and the page of a study."""

import math
from typing import TYPE_CHECKING

import numpy as np

from kingme.reports import page
from kingme.reports.drawing import GREY, band, line_style, new_figure, plain
from kingme.support.types import PathLike

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from kingme.studies.result import Study

_PANELS = {
    "optimal_rate": ("Optimal moves at depth 1 (%)", 100),
    "rmse": ("RMSE against exact values", 1),
}


def study_figure(study: Study) -> Figure:
    branches = study.branches()
    figure = new_figure(11, 4.2 + 0.22 * math.ceil(len(branches) / 3))
    panels = figure.subplots(1, 2)
    for axes, (name, (title, scale)) in zip(panels, _PANELS.items(), strict=True):
        for number, (label, runs) in enumerate(branches.items()):
            # Each seed is read off at the first seed's points, which differ only in timed runs.
            x = [row["examples"] for row in runs[0] if row["examples"]]
            curves = scale * np.array(
                [np.interp(x, [r["examples"] for r in run], [r[name] for r in run]) for run in runs]
            )
            band(
                axes,
                x,
                curves.mean(axis=0),
                curves.min(axis=0),
                curves.max(axis=0),
                label=plain(label),
                **line_style(number),
            )
        axes.axhline(
            scale * getattr(study.zero, name),
            color=GREY,
            linestyle="--",
            linewidth=1,
            label="zero evaluator",
        )
        axes.set(title=title, xlabel="training examples", xscale="log")
    figure.legend(
        *panels[0].get_legend_handles_labels(),
        loc="outside lower center",
        ncols=3,
        fontsize=8,
        frameon=False,
    )
    return figure


def write_report(path: PathLike, study: Study) -> None:
    header, *rows = study.table()
    parts = [
        page.element(
            "p",
            f"Against {study.truth}. Lines are means over the seeds, and bands their range.",
        ),
        page.picture(study_figure(study), "Learning curves"),
        page.table(header, rows),
        *(page.element("p", note) for note in study.notes()),
        *(
            page.element("details", page.element("summary", label) + page.element("pre", settings))
            for label, settings in study.settings.items()
        ),
        *(
            page.element("p", f"Left out: {label}: {reason}")
            for label, reason in study.refused.items()
        ),
    ]
    page.write(path, "kingme study", parts)
