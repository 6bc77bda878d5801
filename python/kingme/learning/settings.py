"""Every setting of a training run, and the default of each for each model."""

import dataclasses
import secrets
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from kingme._core import Board, Rules
from kingme.learning.critic import Critic
from kingme.learning.experiment_generator import ExperimentGenerator
from kingme.learning.generalizer import Generalizer
from kingme.learning.performance_system import PerformanceSystem
from kingme.models.model import Model
from kingme.models.storage import KINDS
from kingme.support import checks


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The keyword arguments of `kingme.train`. None means the default for the model and board."""

    model: str | Model = "linear"
    """A kind of model, or a model to go on from."""
    features: Sequence[str] | None = None
    weights: ArrayLike | None = None
    """The starting weights. They are zero by default, and random for a network."""
    textbook: bool = False
    """Make the defaults those of the rule exactly as taught."""

    games: int | None = None
    seconds: float | None = None
    """With `games` too, training stops at whichever comes first."""
    seed: int | None = None
    round_games: int | None = None
    """How many games are played between updates."""
    overlap: bool | None = None
    """Whether a round is played while the one before is learned from, to keep all cores busy."""

    experiment_generator: str | ExperimentGenerator | Iterable[Board] | None = None

    performance_system: str | PerformanceSystem = "self-play"
    depth: int | None = None
    nodes: int | None = None
    exploration: float | None = None
    extensions: bool | None = None
    patience: int | None = None

    critic: str | Critic | None = None
    successor: str | None = None
    ending: str | None = None
    lam: float | None = None
    discount: float | None = None
    quiet: bool | None = None

    generalizer: str | Generalizer | None = None
    rate: float | None = None
    steps: str | None = None
    order: str | None = None
    batch: int | None = None
    decay: float | None = None
    reuse: float | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.model, Model):
            checks.one_of("model", self.model, KINDS)
        for name, low, high in [
            ("games", 1, 2**63 - 1),
            ("seed", 0, 2**63 - 1),
            ("round_games", 1, 100_000),
        ]:
            if getattr(self, name) is not None:
                checks.whole(name, getattr(self, name), low, high)
        if self.seconds is not None:
            checks.positive("seconds", self.seconds)

    @property
    def kind(self) -> str:
        return self.model if isinstance(self.model, str) else self.model.kind

    def given(self) -> dict[str, Any]:
        """The settings that are not None."""
        return {name: value for name, value in vars(self).items() if value is not None}

    def completed(self, rules: Rules) -> "Settings":
        """These settings, with a default in place of each None that has one."""
        defaults = {**_COMMON, **_BY_MODEL[self.kind], "seed": secrets.randbelow(2**31)}
        if rules.size == 4:
            defaults |= {"experiment_generator": "random", **_ON_4X4.get(self.kind, {})}
        if self.textbook:
            defaults |= _TEXTBOOK
        if self.seconds is not None:
            del defaults["games"]
        if self.depth is not None or self.nodes is not None:
            defaults |= {"depth": None, "nodes": None}
        return dataclasses.replace(self, **{**defaults, **self.given()})


_COMMON: dict[str, Any] = {
    "games": 20_000,
    "round_games": 250,
    "overlap": True,
    "experiment_generator": "varied",
    "depth": 1,
    "exploration": 0.1,
    "extensions": False,
    "patience": 80,
    "critic": "textbook",
    "successor": "next",
    "ending": "result",
    "lam": 0.7,
    "discount": 1.0,
    "quiet": False,
    "generalizer": "lms",
    "steps": "normalised",
    "order": "shuffled",
}
_SEARCHING = {
    "critic": "td-lambda",
    "extensions": True,
    "patience": 24,
    "discount": 0.998,
    "quiet": True,
    "exploration": 0.03,
}
_BY_MODEL: dict[str, dict[str, Any]] = {
    "linear": {"rate": 0.5, "batch": 256, "decay": 0.99},
    "table": {"games": 100_000, "rate": 1.0, "batch": 256, "decay": 0.5},
    "patterns": _SEARCHING
    | {"depth": 3, "steps": "adaptive", "rate": 0.03, "batch": 1024, "decay": 0.5},
    "network": _SEARCHING
    | {"depth": 5, "generalizer": "adam", "rate": 0.004, "batch": 2048, "decay": 0.99, "reuse": 4},
}
_EVERY_BOARD = {"depth": 4, "quiet": False, "discount": 1.0, "exploration": 0.2, "lam": 0.0}
_ON_4X4: dict[str, dict[str, Any]] = {"patterns": _EVERY_BOARD, "network": _EVERY_BOARD}
_TEXTBOOK = {
    "games": 200,
    "round_games": 1,
    "overlap": False,
    "experiment_generator": "opening",
    "exploration": 0.0,
    "critic": "textbook",
    "rate": 0.1,
    "steps": "plain",
    "batch": 1,
    "decay": 0.0,
}
