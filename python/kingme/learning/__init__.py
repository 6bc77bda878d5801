"""Mitchell's four modules, and the loop that joins them.

    experiment generator -> performance system -> critic -> generalizer
       starting boards          traces            examples     new V'

`loop.py` is the loop, and `recipes.py` has the defaults. Each module is a protocol with
one method. Pass any object that has it to `kingme.train`.
"""

from kingme.learning.choices import recipe
from kingme.learning.critic import (
    Critic,
    MoveCritic,
    OutcomeCritic,
    TemporalDifference,
    TextbookCritic,
    TreeStrap,
)
from kingme.learning.examples import Examples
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
from kingme.learning.generalizer import LMS, DivergenceError, Generalizer
from kingme.learning.history import Point
from kingme.learning.loop import learn
from kingme.learning.performance_system import PerformanceSystem, SelfPlay
from kingme.learning.recipes import RECIPES
from kingme.learning.schedule import Schedule
from kingme.learning.settings import Settings
from kingme.learning.soap import SOAP
from kingme.learning.steps import Step
from kingme.learning.teachers import AgainstExpert, RecordedGames, Replay, SolverTeacher
from kingme.learning.traces import Traces
from kingme.models.features import Dense, Sparse

__all__ = [
    "LMS",
    "RECIPES",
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
    "Schedule",
    "SelfPlay",
    "Settings",
    "SolvedBoards",
    "SolverTeacher",
    "Sparse",
    "Step",
    "TemporalDifference",
    "TextbookCritic",
    "Traces",
    "TreeFit",
    "TreeStrap",
    "learn",
    "recipe",
]
