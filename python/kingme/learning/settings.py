"""The settings of a run: one plain value, with the four modules as objects."""

import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, override

from numpy.typing import ArrayLike

from kingme.learning import names
from kingme.learning.critic import PLAIN, Critic
from kingme.learning.experiment_generator import ExperimentGenerator
from kingme.learning.generalizer import LMS, Generalizer
from kingme.learning.performance_system import PerformanceSystem, SelfPlay
from kingme.learning.teachers import AgainstExpert, RecordedGames, SolverTeacher
from kingme.models.boards import Feature, feature_name
from kingme.models.model import TARGETS, Model
from kingme.models.storage import KINDS
from kingme.support import checks

MAX_STEPS = 100_000
MODULE_ARGUMENTS = {
    "performance_system": (
        *("expert", "teacher", "noise", "depth", "nodes", "exploration", "extensions"),
        *("patience", "resign"),
    ),
    "critic": ("successor", "ending", "lam", "discount", "quiet"),
    "generalizer": ("rate", "steps", "order", "batch", "decay", "reuse", "memory", "leaves"),
}
"""The modules' arguments that can also be read and changed as settings."""

_EXPERIENCES = {
    SelfPlay: "self-play",
    AgainstExpert: "expert",
    SolverTeacher: "teacher",
    RecordedGames: "teacher",
}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Settings(Mapping[str, Any]):
    """Everything that decides a run. `kingme.train(rules, **settings)` runs it."""

    recipe: str
    """The recipe that these were changed from."""
    model: str | Model
    """A kind of model, or a model to go on from."""
    features: Sequence[Feature] | None = None
    """None for a model that has its own."""
    weights: ArrayLike | None = None
    """The starting weights. None is zero, and random for a network."""
    target: str = "value"
    """"value" learns V'. "move" learns a policy from correct moves."""
    symmetric: bool = False
    """Keep a linear model's weights for the two colours equal and opposite."""

    experiment_generator: ExperimentGenerator
    performance_system: PerformanceSystem
    critic: Critic
    generalizer: Generalizer

    games: int | None
    seconds: float | None = None
    """Training stops at whichever of the two comes first. None is no limit."""
    first_round_games: int
    round_games: int
    """The games between updates, which grow from the first number to the second."""
    overlap: bool = True
    """Whether a round is played while the one before is learned from, to keep all cores busy."""
    show_steps: int = 0
    """If not 0, the run ends after so many single updates, and keeps each in `run.steps`."""
    seed: int = 0

    def __post_init__(self) -> None:
        if not isinstance(self.model, Model):
            checks.one_of("model", self.model, KINDS)
        checks.one_of("target", self.target, TARGETS)
        checks.whole("round_games", self.round_games, 1, 100_000)
        checks.whole("first_round_games", self.first_round_games, 1, 100_000)
        checks.whole("steps", self.show_steps, 0, MAX_STEPS)
        checks.whole("seed", self.seed, 0)
        if self.games is not None or self.seconds is None:
            checks.whole("games", self.games, 1)
        if self.seconds is not None:
            checks.positive("seconds", self.seconds)
        for role in names.ROLES:
            object.__setattr__(self, role, names.module_for(role, getattr(self, role)))

    def replace(self, **changes: Any) -> Settings:
        """Other settings. A change is a field, or an argument of a module, such as `rate`."""
        if unknown := sorted(set(changes).difference(self, *MODULE_ARGUMENTS.values())):
            raise TypeError(f"there is no setting {unknown[0]!r}")
        # A limit takes the place of the other, and a round size that is given holds throughout.
        for first, second in (("games", "seconds"), ("depth", "nodes")):
            if (first in changes) != (second in changes) and (
                changes.get(first) or changes.get(second)
            ):
                changes = {first: None, second: None} | changes
        if "round_games" in changes:
            changes.setdefault("first_round_games", changes["round_games"])
        settings = dataclasses.replace(self, **{n: x for n, x in changes.items() if n in self})
        modules = {
            role: _changed(role, settings[role], {n: changes[n] for n in offered if n in changes})
            for role, offered in MODULE_ARGUMENTS.items()
        }
        has = names.arguments(modules["critic"])
        usual = PLAIN | {n: x for n, x in names.arguments(self.critic).items() if x is not None}
        if usual["lam"] == 0:  # RootStrap has no blend to hand on
            usual["lam"] = PLAIN["lam"]
        unset = {name: usual[name] for name in PLAIN if has.get(name, "") is None}
        modules["critic"] = _changed("critic", modules["critic"], unset)
        return dataclasses.replace(settings, **modules)

    __replace__ = replace

    @property
    def kind(self) -> str:
        return self.model if isinstance(self.model, str) else self.model.kind

    @property
    def experience(self) -> str:
        system = type(self.performance_system)
        return _EXPERIENCES.get(system, system.__name__)

    def module_arguments(self) -> dict[str, Any]:
        return {
            name: value
            for role, offered in MODULE_ARGUMENTS.items()
            for name, value in names.arguments(self[role]).items()
            if name in offered
        }

    def __getattr__(self, name: str) -> Any:
        """Such as `rate`: what the module really has."""
        for role, offered in MODULE_ARGUMENTS.items():
            if name in offered:
                return getattr(self[role], name)
        raise AttributeError(f"there is no setting {name!r}")

    @override
    def __getitem__(self, name: str) -> Any:
        return vars(self)[name]

    @override
    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    @override
    def __len__(self) -> int:
        return len(vars(self))

    def as_text(self) -> dict[str, str]:
        """Each setting that has a value, for a person."""
        shown = {name: str(x) for name, x in self.items() if x is not None}
        if self.features is not None:
            shown["features"] = ", ".join(map(feature_name, self.features))
        for role in names.ROLES:
            if shown[role] == object.__repr__(self[role]):
                shown[role] = type(self[role]).__name__
        return shown

    @override
    def __repr__(self) -> str:
        return "\n".join(f"{name:21}{text}" for name, text in self.as_text().items())


def _changed(role: str, module: Any, changes: dict[str, Any]) -> Any:
    has = names.arguments(module)
    changes = {name: x for name, x in changes.items() if name in has or x is not None}
    if useless := sorted(set(changes).difference(has)):
        what = "experience" if role == "performance_system" else role
        shown = _EXPERIENCES.get(type(module)) or names.name_of(role, module)
        raise ValueError(f"{useless[0]} has no meaning with the {what} {shown!r}")
    if isinstance(module, LMS) and changes.get("steps", module.steps) != module.steps:
        changes = dict.fromkeys(("rate", "batch", "decay")) | changes  # they suited other steps
    return dataclasses.replace(module, **changes) if changes else module
