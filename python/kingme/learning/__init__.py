"""Mitchell's four modules, and the loop that joins them.

    experiment generator -> performance system -> critic -> generalizer
       starting boards          traces            examples     new V'

Each is a protocol with one method. Pass any object that has it to `kingme.train`.
"""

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
from kingme.learning.generalizer import LMS, DivergenceError, Examples, Generalizer
from kingme.learning.performance_system import PerformanceSystem, Replay, SelfPlay
from kingme.learning.settings import Settings
from kingme.learning.traces import Traces
from kingme.learning.trainer import Point, Run
from kingme.models.features import Dense, Sparse

__all__ = [
    "LMS",
    "Adam",
    "Critic",
    "Dense",
    "DivergenceError",
    "Examples",
    "ExperimentGenerator",
    "Generalizer",
    "GivenBoards",
    "Mixture",
    "OutcomeCritic",
    "PerformanceSystem",
    "Point",
    "RandomBoards",
    "RandomOpenings",
    "Replay",
    "Run",
    "SelfPlay",
    "Settings",
    "Sparse",
    "TemporalDifference",
    "TextbookCritic",
    "Traces",
    "TreeStrap",
]
