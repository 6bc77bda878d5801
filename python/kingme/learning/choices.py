"""Turns a user's design choices into settings, and refuses those that make no sense."""

import dataclasses
import secrets
from typing import Any

from kingme._core import Rules
from kingme.arena.referee import as_player
from kingme.evaluator import require_rules
from kingme.learning import critic, fitting, names, teachers
from kingme.learning.experiment_generator import LargestErrors, RandomBoards, SolvedBoards
from kingme.learning.generalizer import LMS
from kingme.learning.performance_system import SelfPlay
from kingme.learning.recipes import RECIPES, WORKED_EXAMPLE_RULES
from kingme.learning.settings import MODULE_ARGUMENTS, Settings
from kingme.learning.soap import SOAP
from kingme.models.featured import Featured
from kingme.models.linear import Linear
from kingme.models.model import Model
from kingme.models.storage import KINDS
from kingme.solver.entry import SMALL_TABLES, solve
from kingme.solver.solution import Solution
from kingme.support import checks

EXPERIENCES = ("self-play", "expert", "teacher")
CHOICES = (
    *(field.name for field in dataclasses.fields(Settings)),
    *(name for offered in MODULE_ARGUMENTS.values() for name in offered),
    "experience",
    "textbook",
)
"""The keyword arguments of `recipe`."""
_FOR_SUMS = (LMS, fitting.LeastSquares, fitting.LinearProgramming)
# The algorithms that can fit each model, and why the others cannot.
_CAN_FIT: dict[str, tuple[tuple[type, ...], str]] = {
    "linear": (_FOR_SUMS, "is a weighted sum"),
    "polynomial": (_FOR_SUMS, "is a weighted sum"),
    "table": (_FOR_SUMS, "is a weighted sum"),
    "patterns": ((LMS,), "squashes a sum of millions of weights"),
    "network": ((SOAP,), "is not linear in its weights"),
    "rules": ((fitting.TreeFit,), "has no weights to adjust"),
    "custom": ((fitting.OwnFit,), "learns by its own function"),
}


def default_rules(choices: dict[str, Any]) -> Rules:
    base = choices.get("recipe")
    if getattr(base, "recipe", base) == "worked-example":
        return WORKED_EXAMPLE_RULES
    return getattr(choices.get("model") or getattr(base, "model", None), "rules", Rules())


def recipe(
    recipe: str | Settings | None = None, rules: Rules | None = None, **choices: Any
) -> Settings:
    """The settings that `kingme.train` uses for these arguments: a recipe, and the changes to it.

    The recipe is a name or earlier settings. By default it is the one of the model's name.
    """
    rules = rules or default_rules(choices | {"recipe": recipe})
    checks.instance("rules", rules, Rules)
    choices = {name: x for name, x in choices.items() if x is not None}
    if isinstance(choices.get("steps"), int):
        choices["show_steps"] = choices.pop("steps")
    if choices.pop("textbook", False):
        if recipe not in (None, "textbook"):
            raise ValueError("textbook is a recipe, so leave out the other")
        recipe = "textbook"
    settings = _with_model(recipe, rules, choices)
    settings = _with_experience(settings, rules, choices)
    return _fitted_together(settings.replace(**choices), rules, choices)


def _with_model(base: str | Settings | None, rules: Rules, choices: dict[str, Any]) -> Settings:
    """The recipe, with another generalizer only if its own cannot fit the chosen model."""
    model = choices.get("model", "linear")
    if not isinstance(model, Model):
        checks.one_of("model", model, KINDS)
    kind = model if isinstance(model, str) else model.kind
    usual = RECIPES.get(kind, RECIPES["linear"])(rules)
    if not isinstance(base, Settings):
        checks.one_of("recipe", base or usual.recipe, RECIPES)
        base = RECIPES[base or usual.recipe](rules).replace(seed=secrets.randbelow(2**31))
    if "model" not in choices or model is base.model:
        return base
    if not _can_fit(base.generalizer, kind):
        base = base.replace(generalizer=usual.generalizer)
    if isinstance(model, Model) or kind != base.kind:
        base = base.replace(features=None, weights=None, symmetric=False)
    return base.replace(target=model.target) if isinstance(model, Model) else base


def _with_experience(settings: Settings, rules: Rules, choices: dict[str, Any]) -> Settings:
    """An expert or a teacher takes the place of self-play, with the critic that suits it."""
    is_policy = choices.get("target", settings.target) == "move"
    if is_policy and names.is_built_in(settings.critic):
        settings = settings.replace(critic=critic.MoveCritic())
    if "performance_system" in choices:
        if "experience" in choices:
            raise ValueError("a performance system of your own takes the place of experience")
        return settings
    implied = [role for role in ("teacher", "expert") if role in choices]
    implied += ["teacher"] * (is_policy and settings.experience == "self-play")
    if (role := choices.pop("experience", next(iter(implied), None))) is None:
        return settings
    checks.one_of("experience", role, EXPERIENCES)
    if role == "self-play":
        is_already = settings.experience == role
        return settings if is_already else settings.replace(performance_system=SelfPlay())
    source = choices.pop(role, "solver")
    if isinstance(source, str) and source == "solver":
        source = solve(rules, SMALL_TABLES)
    if is_solution := isinstance(source, Solution):
        require_rules(f"the {role}", source.rules, rules)
        settings = settings.replace(experiment_generator=SolvedBoards(source))
        if choices.get("experiment_generator") in ("errors", LargestErrors(RandomBoards())):
            choices["experiment_generator"] = LargestErrors(SolvedBoards(source))
    changes: dict[str, Any]
    if role == "expert":
        expert = source if is_solution else as_player(source, rules)
        exploration = getattr(settings.performance_system, "exploration", 0.1)
        system = teachers.AgainstExpert(expert, exploration=exploration)
        changes = {"performance_system": system, "games": 10_000, "round_games": 500}
    elif is_solution:
        changes = {
            "performance_system": teachers.SolverTeacher(source),
            "critic": critic.TemporalDifference(0.0, 1.0, quiet=False),
        }
        changes |= {"games": 100_000, "round_games": 2000}
    elif "experiment_generator" in choices:
        raise ValueError("recorded games bring their own starting boards")
    else:
        games = teachers.RecordedGames(source, rules, choices.pop("noise", 0.0))
        changes = {"performance_system": games, "critic": critic.OutcomeCritic(1.0, quiet=False)}
        changes |= {"games": 20_000, "round_games": 250}
    if settings.recipe == "textbook":
        changes = {"performance_system": changes["performance_system"]}
    if is_policy:
        changes.pop("critic", None)
    return settings.replace(**changes, first_round_games=settings.first_round_games)


def _fitted_together(settings: Settings, rules: Rules, chosen: dict[str, Any]) -> Settings:
    """What follows from the choices. It gives way to whatever was chosen."""
    model, system = build_model(rules, settings), settings.performance_system
    follows: dict[str, Any] = {}
    if isinstance(model, Featured) and isinstance(settings.model, str):
        settings = settings.replace(features=model.features)
    can_be_symmetric = isinstance(model, Linear) and model.twins is not None
    if "weights" in chosen or not can_be_symmetric or not names.is_built_in(settings.generalizer):
        follows["symmetric"] = False
    if settings.kind == "custom" or hasattr(system, "state"):
        follows["overlap"] = False
    needs_results = isinstance(settings.critic, critic.TextbookCritic | critic.OutcomeCritic)
    is_recipes_play = isinstance(system, SelfPlay) and "performance_system" not in chosen
    if needs_results and is_recipes_play and "critic" in chosen:
        follows |= {"patience": SelfPlay.patience, "resign": SelfPlay.resign}
    is_usual_round = not chosen.keys() & {"round_games", "first_round_games"}
    if settings.recipe == "linear" and is_usual_round and model.native is None:
        # Play in Python pays for each ply of a round, whatever its size.
        follows |= {"first_round_games": 20, "round_games": 1000}
    if settings.show_steps:
        follows |= {"round_games": 1, "overlap": False, "symmetric": False}
        follows |= {"batch": 1} if type(settings.generalizer) is LMS else {}
    settings = settings.replace(**{name: x for name, x in follows.items() if name not in chosen})
    if isinstance(settings.critic, critic.TreeStrap) and isinstance(system, SelfPlay):
        settings = settings.replace(
            performance_system=dataclasses.replace(system, record_trees=True)
        )
    if settings.symmetric and not can_be_symmetric:
        raise ValueError(
            "symmetric is for a linear model with the same named features for each colour"
        )
    _refuse_nonsense(settings)
    return settings


def _can_fit(generalizer: Any, kind: str) -> bool:
    own = not names.is_built_in(generalizer) or kind not in _CAN_FIT
    return own or isinstance(generalizer, _CAN_FIT[kind][0])


def _refuse_nonsense(settings: Settings) -> None:
    system, judge = settings.performance_system, settings.critic
    if not _can_fit(settings.generalizer, settings.kind):
        able, reason = _CAN_FIT[settings.kind]
        others = " or ".join(names.name_of("generalizer", make()) for make in able)
        name = names.name_of("generalizer", settings.generalizer)
        raise ValueError(f"the {settings.kind} model {reason}: use {others}, not {name}")
    teaches_moves = isinstance(judge, critic.MoveCritic)
    if teaches_moves and isinstance(system, SelfPlay):
        raise ValueError("a policy is learned from correct moves: it needs an expert or a teacher")
    if names.is_built_in(judge) and teaches_moves != (settings.target == "move"):
        raise ValueError(
            "the critic 'moves' teaches the target 'move', and the others teach values"
        )
    has_no_trees = names.is_built_in(system) and not isinstance(system, SelfPlay)
    if isinstance(judge, critic.TreeStrap) and has_no_trees:
        raise ValueError("TreeStrap learns from the learner's own searches, so it needs self-play")
    if isinstance(judge, critic.OutcomeCritic) and isinstance(system, teachers.SolverTeacher):
        raise ValueError("the solver plays no games as a teacher, so there are no outcomes")
    if settings.overlap and (settings.kind == "custom" or hasattr(system, "state")):
        raise ValueError(
            "overlap cannot be used where the evaluator or the player changes in place"
        )
    if settings.show_steps and settings.kind not in ("linear", "polynomial"):
        raise ValueError("steps can be shown for a weighted sum of features: linear or polynomial")


def build_model(rules: Rules, settings: Settings) -> Model:
    """The hypothesis that a run starts from."""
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
    quiet = bool(getattr(settings.critic, "quiet", False))
    return model.with_target(settings.target).with_quiet(quiet)
