"""Builds the model and the four modules that a run's settings ask for."""

import dataclasses
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from kingme import pdn
from kingme._core import Board, Rules
from kingme.arena.referee import as_player
from kingme.evaluator import require_rules
from kingme.learning import critic, fitting, teachers
from kingme.learning.defaults import is_solver
from kingme.learning.experiment_generator import (
    ExperimentGenerator,
    GivenBoards,
    LargestErrors,
    Mixture,
    RandomBoards,
    RandomOpenings,
    SolvedBoards,
)
from kingme.learning.generalizer import LMS, Generalizer
from kingme.learning.performance_system import PerformanceSystem, SelfPlay
from kingme.learning.settings import Settings
from kingme.learning.soap import SOAP
from kingme.models.featured import Featured
from kingme.models.linear import Linear
from kingme.models.model import Model
from kingme.models.storage import KINDS
from kingme.solver.entry import SMALL_TABLES, solve
from kingme.solver.solution import Solution
from kingme.support import checks

type Choice = tuple[type, dict[str, Any]]
"""A class, and the arguments that its name fixes."""

STARTS = ("opening", "varied", "random", "errors")
CRITICS: dict[str, Choice] = {
    "textbook": (critic.TextbookCritic, {}),
    "td-lambda": (critic.TemporalDifference, {"on_leaves": False}),
    "td-leaf": (critic.TemporalDifference, {"on_leaves": True}),
    "rootstrap": (critic.TemporalDifference, {"lam": 0.0}),
    "treestrap": (critic.TreeStrap, {}),
    "outcome": (critic.OutcomeCritic, {}),
    "moves": (critic.MoveCritic, {}),
}
GENERALIZERS: dict[str, Choice] = {
    "lms": (LMS, {}),
    "least-squares": (fitting.LeastSquares, {}),
    "linear-programming": (fitting.LinearProgramming, {}),
    "tree": (fitting.TreeFit, {}),
    "adam": (SOAP, {}),
    "own": (fitting.OwnFit, {}),
}
_SYSTEMS: dict[str, Choice] = {
    "self-play": (SelfPlay, {}),
    "expert": (teachers.AgainstExpert, {}),
    "teacher": (teachers.SolverTeacher, {}),
}
_VARIED = Mixture([(0.9, RandomOpenings(0, 10)), (0.1, RandomBoards(most=5, gap=1))])
_FOR_LINEAR = ("lms", "least-squares", "linear-programming")
# The algorithms that can fit each model, and why the others cannot.
_CAN_FIT = {
    "linear": (_FOR_LINEAR, "is a weighted sum"),
    "polynomial": (_FOR_LINEAR, "is a weighted sum"),
    "table": (_FOR_LINEAR, "is a weighted sum"),
    "patterns": (("lms",), "squashes a sum of millions of weights"),
    "network": (("adam",), "is not linear in its weights"),
    "rules": (("tree",), "has no weights to adjust"),
    "custom": (("own",), "learns by its own function"),
}


@dataclass(frozen=True)
class Modules:
    experiment_generator: ExperimentGenerator
    performance_system: PerformanceSystem
    critic: critic.Critic
    generalizer: Generalizer


def build_model(rules: Rules, settings: Settings) -> Model:
    if isinstance(model := settings.model, Model):
        if settings.features is not None:
            raise ValueError("a model that is given keeps its own features")
        require_rules("the model", model.rules, rules)
        model = model if settings.weights is None else model.with_weights(settings.weights)
    else:
        options: dict[str, Any] = {"seed": settings.seed} if model == "network" else {}
        if settings.features is not None:
            if not issubclass(KINDS[model], Featured):
                raise ValueError(
                    f"the {model} model sees the squares themselves, so it takes no features"
                )
            options["features"] = settings.features
        model = KINDS[model](rules, settings.weights, **options)
    assert isinstance(model, Model)
    if settings.symmetric and not (isinstance(model, Linear) and model.twins):
        raise ValueError(
            "symmetric is for a linear model with the same named features for each colour"
        )
    return model.with_target(settings.target or "value")


def build_modules(rules: Rules, given: Settings, settings: Settings) -> Modules:
    """A setting that the user gave must be one that a chosen module takes."""
    _refuse_nonsense(given, settings)
    values = settings.given() | {"depth": settings.depth}
    values["record_trees"] = settings.critic == "treestrap" or isinstance(
        settings.critic, critic.TreeStrap
    )
    systems, role, solution = dict(_SYSTEMS), settings.experience or "", None
    if role in ("expert", "teacher"):
        values[role] = source = _source(role, values[role], rules)
        solution = source if isinstance(source, Solution) else None
        if role == "teacher" and solution is None:
            systems[role] = teachers.RecordedGames, {"rules": rules}
            if given.experiment_generator is not None:
                raise ValueError("recorded games bring their own starting boards")
    return Modules(
        _generator(settings.experiment_generator, _usual_starts(rules, settings.kind, solution)),
        _build("experience", "play", settings.performance_system or role, systems, values, given),
        _build("critic", "examples", settings.critic, CRITICS, values, given),
        _build("generalizer", "update", settings.generalizer, GENERALIZERS, values, given),
    )


def _refuse_nonsense(given: Settings, settings: Settings) -> None:
    if isinstance(name := settings.generalizer, str) and settings.kind in _CAN_FIT:
        checks.one_of("generalizer", name, GENERALIZERS)
        able, reason = _CAN_FIT[settings.kind]
        if name not in able:
            raise ValueError(
                f"the {settings.kind} model {reason}: use {' or '.join(able)}, not {name}"
            )
    if given.performance_system is not None:
        if given.experience is not None:
            raise ValueError("a performance system of your own takes the place of experience")
    elif settings.target == "move" and settings.experience == "self-play":
        raise ValueError("a policy is learned from correct moves: it needs an expert or a teacher")
    if isinstance(settings.critic, str) and (settings.critic == "moves") != (
        settings.target == "move"
    ):
        raise ValueError(
            "the critic 'moves' teaches the target 'move', and the others teach values"
        )
    if settings.critic == "treestrap" and settings.experience != "self-play":
        raise ValueError("TreeStrap learns from the learner's own searches, so it needs self-play")
    if (
        settings.critic == "outcome"
        and settings.experience == "teacher"
        and is_solver(settings.teacher)
    ):
        raise ValueError("the solver plays no games as a teacher, so there are no outcomes")
    if settings.kind == "custom" and settings.overlap:
        raise ValueError("a custom evaluator changes as it learns, so it cannot play meanwhile")


def _source(role: str, source: Any, rules: Rules) -> Any:
    """The expert as a solution or a player; the teacher as a solution or games."""
    if isinstance(source, str) and source == "solver":
        return solve(rules, SMALL_TABLES)
    if isinstance(source, Solution):
        require_rules(f"the {role}", source.rules, rules)
        return source
    if role == "expert":
        return as_player(source, rules)
    games = pdn.read(source, rules) if isinstance(source, str | os.PathLike) else source
    checks.instance("a teacher that is no solution or file", games, Iterable)
    return (
        (game.board(), game.value) if isinstance(game, pdn.Game) else game
        for game in games
        if not (isinstance(game, pdn.Game) and game.main_errors)
    )


def _usual_starts(rules: Rules, kind: str, solution: Solution | None) -> ExperimentGenerator:
    if solution is not None:
        return SolvedBoards(solution)
    if rules.size > 4:
        return _VARIED
    # A model that can learn every board needs to see them all. The others do better to favour
    # the boards that really arise.
    if kind in ("table", "patterns", "network"):
        return RandomBoards()
    return Mixture([(0.6, RandomBoards()), (0.4, RandomOpenings(0, 12))])


def _generator(choice: Any, usual: ExperimentGenerator) -> Any:
    if choice is None:
        return usual
    if isinstance(choice, str):
        checks.one_of("experiment_generator", choice, STARTS)
        return {
            "opening": RandomOpenings(most=0),
            "varied": _VARIED,
            "random": RandomBoards(),
            "errors": LargestErrors(usual if isinstance(usual, SolvedBoards) else RandomBoards()),
        }[choice]
    if hasattr(choice, "propose"):
        return choice
    if isinstance(choice, Board | Iterable):
        return GivenBoards(choice)
    raise TypeError(
        "experiment_generator must be a name, boards, or an object with the method propose()"
    )


def _arguments(kind: type) -> set[str]:
    return {field.name for field in dataclasses.fields(kind) if field.init}


def _build(
    role: str,
    method: str,
    choice: Any,
    choices: dict[str, Choice],
    values: dict[str, Any],
    given: Settings,
) -> Any:
    taken: set[str] = set()
    if isinstance(choice, str):
        checks.one_of(role, choice, choices)
        kind, fixed = choices[choice]
        taken = _arguments(kind) - set(fixed)
    elif not hasattr(choice, method):
        raise TypeError(f"{role} must be a name, or an object with the method {method}()")
    offered = set().union(*(_arguments(kind) for kind, _ in choices.values()))
    if useless := sorted((offered - taken).intersection(given.given())):
        shown = choice if isinstance(choice, str) else type(choice).__name__
        raise ValueError(f"{useless[0]} has no meaning with the {role} {shown!r}")
    if not isinstance(choice, str):
        return choice
    return kind(**fixed, **{name: values[name] for name in taken.intersection(values)})
