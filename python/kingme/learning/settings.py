"""Every setting of a training run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from kingme._core import Board
from kingme.learning.critic import Critic
from kingme.learning.experiment_generator import ExperimentGenerator
from kingme.learning.generalizer import Generalizer
from kingme.learning.performance_system import PerformanceSystem
from kingme.models.boards import Feature
from kingme.models.model import TARGETS, Model
from kingme.models.storage import KINDS
from kingme.support import checks

EXPERIENCES = ("self-play", "expert", "teacher")


@dataclass(frozen=True, kw_only=True)
class Settings:
    """The keyword arguments of `kingme.train`. None means the default for the other choices.

    A setting under a module is an argument of that module's class, and is described there.
    """

    model: str | Model = "linear"
    """A kind of model, or a model to go on from."""
    target: str | None = None
    """"value" learns V'. "move" learns a policy from correct moves."""
    features: Sequence[Feature] | None = None
    weights: ArrayLike | None = None
    """The starting weights. They are zero by default, and random for a network."""
    symmetric: bool | None = None
    """Keep a linear model's weights for the two colours equal and opposite."""
    textbook: bool | None = None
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

    experience: str | None = None
    """Chooses a built-in performance system."""
    performance_system: PerformanceSystem | None = None
    expert: Any = None
    """"solver", a solution, or anything that can play in a match."""
    teacher: Any = None
    """"solver", a solution, a PDN file, or recorded games."""
    noise: float | None = None
    depth: int | None = None
    nodes: int | None = None
    exploration: float | None = None
    extensions: bool | None = None
    patience: int | None = None
    resign: float | None = None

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
    memory: int | None = None
    leaves: int | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.model, Model):
            checks.one_of("model", self.model, KINDS)
        for name, choices in [("target", TARGETS), ("experience", EXPERIENCES)]:
            if getattr(self, name) is not None:
                checks.one_of(name, getattr(self, name), choices)
        for name, span in {"games": (1,), "seed": (0,), "round_games": (1, 100_000)}.items():
            if getattr(self, name) is not None:
                checks.whole(name, getattr(self, name), *span)
        if self.seconds is not None:
            checks.positive("seconds", self.seconds)

    @property
    def kind(self) -> str:
        return self.model if isinstance(self.model, str) else self.model.kind

    def given(self) -> dict[str, Any]:
        """The settings that are not None."""
        return {name: value for name, value in vars(self).items() if value is not None}
