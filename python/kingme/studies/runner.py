"""`kingme.study`."""

import copy
import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from kingme._core import Rules
from kingme.evaluator import require_rules
from kingme.learning.choices import recipe
from kingme.learning.generalizer import DivergenceError
from kingme.learning.names import ROLES, is_built_in
from kingme.learning.settings import Settings
from kingme.models.linear import Linear
from kingme.models.model import Model
from kingme.solver.entry import ground_truth
from kingme.solver.solution import Solution
from kingme.studies import grids
from kingme.studies.result import MARKS, Row, Study
from kingme.support import checks, cluster, extras, stops
from kingme.support.files import try_folder
from kingme.support.folder import claim
from kingme.support.progress import bar
from kingme.support.types import PathLike
from kingme.training.entry import train
from kingme.training.manifest import source_digests
from kingme.validation.examinee import Examinee
from kingme.validation.grading import Exam


def _unshared(settings: dict[str, Any]) -> dict[str, Any]:
    """No two runs share a model or a user's module, which may change as it learns."""
    own = {
        role: copy.deepcopy(module)
        for role, (method, _) in ROLES.items()
        if hasattr(module := settings.get(role), method) and not is_built_in(module)
    }
    if isinstance(model := settings.get("model"), Model):
        own["model"] = model.snapshot()
    elif callable(model):
        own["model"] = model()
    return settings | own


@dataclass(frozen=True)
class _Trial:
    """Trains one branch with one seed, and gives its curve, or why it has none."""

    exam: Exam

    def __call__(self, settings: dict[str, Any]) -> list[Row] | str:
        try:
            run = train(self.exam.rules, threads=1, **_unshared(settings))
        except DivergenceError as error:
            return str(error)
        points = {point.games: point for point in run.history}
        rows = []
        for games, model in run.snapshots.items():
            score = self.exam.mark(Examinee(model, model.rules, 1)).score()
            spent = {name: getattr(points.get(games), name, 0) for name in ("examples", "seconds")}
            rows.append({"games": games, **spent, **{name: getattr(score, name) for name in MARKS}})
        return rows


def study(
    grid: grids.Grid = "representations",
    rules: Rules | None = None,
    *,
    seeds: int | Iterable[int] = 3,
    solution: Solution | None = None,
    output: PathLike | None = None,
    resume: bool = False,
    threads: int | None = None,
    executor: Any = None,
    progress: bool = False,
    **common: Any,
) -> Study:
    """Train every branch of the grid with every seed, and mark the runs against exact values.

    `grid` is a preset's name, a dictionary of lists of values to combine, or a list of
    dictionaries. The other keyword arguments go to every run. `model` may be a `Custom`, which each
    run copies, or a function that makes a model. The rules are 4x4 by default. With
    `output`, that folder gets `results.csv` and `report.html`, and `resume=True` goes on.
    A stop or an error in mid-study has the finished runs as its attribute `study`.
    """
    rules = rules or (solution.rules if solution else Rules(size=4))
    if isinstance(seeds, Iterable):
        seeds = list(dict.fromkeys(seeds))
    else:
        checks.whole("seeds", seeds, 1, 10_000)
        seeds = list(range(seeds))
    branches = grids.expand(grid)
    if not branches or not seeds:
        raise ValueError("a study needs at least one branch and one seed")
    if output is not None:
        extras.require("matplotlib", "a study's report")
        try_folder(output)
    named = {
        label: common | branch
        for label, branch in zip(grids.labels(branches), branches, strict=True)
    }
    planned, refused = _plan(named, rules)
    trials = [(label, seed) for label in named if label not in refused for seed in seeds]

    solution = solution or ground_truth(rules, threads=threads)
    require_rules("the solution", solution.rules, rules)
    exam = Exam.of(solution)
    with (
        stops.sigterm_as_interrupt(),
        claim(output, "study", resume) as folder,
        cluster.workers(threads, executor) as workers,
    ):
        curves = []
        if folder:
            folder.begin(
                {"rules": rules, "branches": named, "seeds": seeds, "solution": repr(solution)},
                {label: source_digests(settings) for label, settings in named.items()},
            )
            curves = folder.finished()
        todo = [named[label] | {"seed": seed} for label, seed in trials[len(curves) :]]
        with stops.Postponed() as stop, bar("study", len(todo), progress) as meter:
            for curve in workers.map(_Trial(exam), todo):
                curves.append(curve)
                if folder:
                    folder.finish(curve)
                meter.update()

        note = f"{len(curves)} of {len(trials)} runs were finished"
        trials = trials[: len(curves)]
        refused |= {
            label: curve
            for (label, _), curve in zip(trials, curves, strict=True)
            if isinstance(curve, str)
        }
        columns = list(
            dict.fromkeys(
                name
                for settings in named.values()
                for name in settings
                if name not in ("games", "seconds")
            )
        )
        rows = [
            {
                "branch": label,
                **{name: grids.cell(named[label].get(name)) for name in columns},
                "seed": seed,
                **row,
                "value_lost": row.get("value_lost", math.nan),  # older folders lack it
            }
            for (label, seed), curve in zip(trials, curves, strict=True)
            if label not in refused
            for row in curve
        ]
        if not rows:
            stop.reraise()
        zero = exam.mark(Examinee(Linear(rules), rules, 1)).score()
        result = Study(
            rules,
            f"{len(exam.positions):,} positions of the {repr(solution)[1:-1]}",
            zero,
            rows,
            refused,
            planned,
        )
        if folder:
            result.save_csv(folder.path / "results.csv")
            result.save_report(folder.path / "report.html")
    stop.reraise(note, study=result)
    return result


def _plan(
    branches: dict[str, dict[str, Any]], rules: Rules
) -> tuple[dict[str, Settings], dict[str, str]]:
    """Each branch's settings, or why it makes no sense. That is an error only if none does."""
    planned, refused = {}, {}
    for label, settings in branches.items():
        if "seed" in settings:
            raise ValueError("give a study its seeds as seeds=, and not as a setting")
        try:
            planned[label] = recipe(rules=rules, seed=0, **_unshared(settings))
        except ValueError as error:
            refused[label] = str(error)
    if not planned:
        raise ValueError(next(iter(refused.values())))
    return planned, refused
