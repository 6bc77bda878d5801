"""Mitchell's four modules, and the loop that joins them.

    experiment generator -> performance system -> critic -> generalizer
       starting boards          traces            examples     new V'

Each is a protocol with one method. Pass any object that has it to `kingme.train`.
"""

from kingme.learning.critic import (
    Critic,
    MoveCritic,
    OutcomeCritic,
    TemporalDifference,
    TextbookCritic,
    TreeStrap,
)
from kingme.learning.experiment_generator import (
    ExperimentGenerator,
    GivenBoards,
    LargestErrors,
    Mixture,
    RandomBoards,
    RandomOpenings,
    SolvedBoards,
)
from kingme.learning.fitting import LeastSquares, LinearProgramming, TreeFit
from kingme.learning.generalizer import LMS, DivergenceError, Examples, Generalizer
from kingme.learning.performance_system import PerformanceSystem, SelfPlay
from kingme.learning.run import Point, Run
from kingme.learning.settings import Settings
from kingme.learning.soap import SOAP
from kingme.learning.teachers import AgainstExpert, RecordedGames, Replay, SolverTeacher
from kingme.learning.traces import Traces
from kingme.models.features import Dense, Sparse

__all__ = [
    "LMS",
    "SOAP",
    "AgainstExpert",
    "Critic",
    "Dense",
    "DivergenceError",
    "Examples",
    "ExperimentGenerator",
    "Generalizer",
    "GivenBoards",
    "LargestErrors",
    "LeastSquares",
    "LinearProgramming",
    "Mixture",
    "MoveCritic",
    "OutcomeCritic",
    "PerformanceSystem",
    "Point",
    "RandomBoards",
    "RandomOpenings",
    "RecordedGames",
    "Replay",
    "Run",
    "SelfPlay",
    "Settings",
    "SolvedBoards",
    "SolverTeacher",
    "Sparse",
    "TemporalDifference",
    "TextbookCritic",
    "Traces",
    "TreeFit",
    "TreeStrap",
]
