"""Builds the model and the four modules that a run's settings ask for."""

import dataclasses
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from kingme._core import Board, Rules
from kingme.learning.adam import Adam
from kingme.learning.critic import (
    Critic,
    OutcomeCritic,
    TemporalDifference,
    TextbookCritic,
    TreeStrap,
)
from kingme.learning.experiment_generator import (
    ExperimentGenerator,
    GivenBoards,
    Mixture,
    RandomBoards,
    RandomOpenings,
)
from kingme.learning.generalizer import LMS, Generalizer
from kingme.learning.performance_system import PerformanceSystem, SelfPlay
from kingme.learning.settings import Settings
from kingme.models.evaluator import require_rules
from kingme.models.model import Model
from kingme.models.storage import KINDS
from kingme.support import checks

# For each module, by name: its class, and the arguments that the name fixes.
CHOICES: dict[str, dict[str, tuple[type, dict[str, Any]]]] = {
    "experiment_generator": {
        "opening": (RandomOpenings, {"most": 0}),
        "varied": (
            Mixture,
            {"parts": [(0.9, RandomOpenings(0, 10)), (0.1, RandomBoards(most=5, gap=1))]},
        ),
        "random": (RandomBoards, {}),
    },
    "performance_system": {"self-play": (SelfPlay, {})},
    "critic": {
        "textbook": (TextbookCritic, {}),
        "td-lambda": (TemporalDifference, {}),
        "td-leaf": (TemporalDifference, {"leaves": True}),
        "rootstrap": (TemporalDifference, {"lam": 0.0}),
        "treestrap": (TreeStrap, {}),
        "outcome": (OutcomeCritic, {}),
    },
    "generalizer": {"lms": (LMS, {}), "adam": (Adam, {})},
}
_METHODS = {
    "experiment_generator": "propose",
    "performance_system": "play",
    "critic": "examples",
    "generalizer": "update",
}


@dataclass(frozen=True)
class Modules:
    experiment_generator: ExperimentGenerator
    performance_system: PerformanceSystem
    critic: Critic
    generalizer: Generalizer


def build_model(rules: Rules, settings: Settings) -> Model:
    if settings.features is not None and settings.model != "linear":
        raise ValueError("features can be chosen for a new linear model alone")
    if isinstance(settings.model, Model):
        model = settings.model
        require_rules("the model", model.rules, rules)
        return model if settings.weights is None else model.with_weights(settings.weights)
    options: dict[str, Any] = {"seed": settings.seed} if settings.model == "network" else {}
    if settings.features is not None:
        options["features"] = settings.features
    return KINDS[settings.model](rules, settings.weights, **options)


def build_modules(given: Settings, completed: Settings) -> Modules:
    """A setting that the user gave must be one that a chosen module takes."""
    if (completed.generalizer == "lms" and completed.kind == "network") or (
        completed.generalizer == "adam" and completed.kind != "network"
    ):
        raise ValueError("the network model is not linear in its weights: it alone needs adam")
    values = vars(completed) | {
        "record_trees": completed.critic == "treestrap" or isinstance(completed.critic, TreeStrap)
    }
    return Modules(**{role: _build(role, values, given.given()) for role in CHOICES})


def _arguments(kind: type) -> set[str]:
    return {field.name for field in dataclasses.fields(kind) if field.init}


def _build(role: str, values: dict[str, Any], given: Iterable[str]) -> Any:
    choice = values[role]
    taken: set[str] = set()
    if isinstance(choice, str):
        checks.one_of(role, choice, CHOICES[role])
        kind, fixed = CHOICES[role][choice]
        taken = (_arguments(kind) & set(values)) - set(fixed)
        defaulted = {name for name in taken if values[name] is None} - {"depth"}
        module = kind(**fixed, **{name: values[name] for name in taken - defaulted})
    elif hasattr(choice, _METHODS[role]):
        module = choice
    elif role == "experiment_generator" and isinstance(choice, Board | Iterable):
        module = GivenBoards(choice)
    else:
        raise TypeError(f"{role} must be a name, or an object with the method {_METHODS[role]}()")
    offered = set().union(*(_arguments(kind) for kind, _ in CHOICES[role].values()))
    for name in sorted((offered - taken).intersection(given)):
        shown = choice if isinstance(choice, str) else type(choice).__name__
        raise ValueError(f"{name} has no meaning with the {role.replace('_', ' ')} {shown!r}")
    return module
