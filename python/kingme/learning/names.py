"""The modules that have names. A name means exactly the object that it makes here."""

import dataclasses
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from kingme._core import Board
from kingme.learning import critic, fitting
from kingme.learning.experiment_generator import (
    GivenBoards,
    LargestErrors,
    Mixture,
    RandomBoards,
    RandomOpenings,
)
from kingme.learning.generalizer import LMS
from kingme.learning.soap import SOAP
from kingme.support import checks

type Makers = dict[str, Callable[[], Any]]

STARTS: Makers = {
    "opening": partial(RandomOpenings, most=0),
    "varied": partial(Mixture, ((0.9, RandomOpenings(0, 10)), (0.1, RandomBoards(most=5, gap=1)))),
    "random": RandomBoards,
    "errors": LargestErrors,
}
CRITICS: Makers = {
    "textbook": critic.TextbookCritic,
    "td-lambda": critic.TemporalDifference,
    "td-leaf": partial(critic.TemporalDifference, on_leaves=True),
    "rootstrap": partial(critic.TemporalDifference, lam=0.0),
    "treestrap": critic.TreeStrap,
    "outcome": critic.OutcomeCritic,
    "moves": critic.MoveCritic,
}
GENERALIZERS: Makers = {
    "lms": LMS,
    "least-squares": fitting.LeastSquares,
    "linear-programming": fitting.LinearProgramming,
    "tree": fitting.TreeFit,
    "soap": SOAP,
    "adam": SOAP,  # which is Adam, along other axes
    "own": fitting.OwnFit,
}
ROLES: dict[str, tuple[str, Makers]] = {
    "experiment_generator": ("propose", STARTS),
    "performance_system": ("play", {}),
    "critic": ("examples", CRITICS),
    "generalizer": ("update", GENERALIZERS),
}
"""Each module's one method, and its names."""


def module_for(role: str, choice: Any) -> Any:
    method, makers = ROLES[role]
    if isinstance(choice, str) and makers:
        checks.one_of(role, choice, makers)
        return makers[choice]()
    if hasattr(choice, method) and not isinstance(choice, type):
        return choice
    if role == "experiment_generator" and isinstance(choice, Board | Iterable):
        return GivenBoards(choice)
    others = "a name, " * bool(makers) + "boards, " * (role == "experiment_generator")
    raise TypeError(
        f"{role} must be {others and f'{others}or '}an object with the method {method}()"
    )


def is_built_in(module: object) -> bool:
    return type(module).__module__.startswith("kingme.")


def arguments(module: Any) -> dict[str, Any]:
    """What a built-in module was made with. A user's own is left as it is."""
    if not (is_built_in(module) and dataclasses.is_dataclass(module)):
        return {}
    return {f.name: getattr(module, f.name) for f in dataclasses.fields(module) if f.init}


def name_of(role: str, module: Any) -> str:
    """The name of a module's kind, for messages and records."""
    if type(module) is critic.TemporalDifference:
        return "td-leaf" if module.on_leaves else "rootstrap" if module.lam == 0 else "td-lambda"
    named = (name for name, make in ROLES[role][1].items() if make is type(module))
    return next(named, type(module).__name__)
