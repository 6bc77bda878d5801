"""A checkers program that learns by playing itself, and a solver that says how well it learned.

Every value is from Black's side, from -100 to 100. Black moves first.
"""

from kingme import analysis, batch, learning, pdn, rl
from kingme._core import (
    FEATURE_NAMES,
    VARIANTS,
    AmbiguousMoveError,
    Board,
    DamagedFileError,
    IllegalMoveError,
    InvalidFenError,
    MalformedMoveError,
    Move,
    Rules,
    StopFlag,
    features,
    perft,
)
from kingme.arena.players import Searcher
from kingme.arena.referee import match
from kingme.arena.results import MatchInterrupted, MatchResult
from kingme.arena.statistics import SPRT
from kingme.evaluator import Evaluator, UserFunctionError
from kingme.hub.client import HubEngine
from kingme.learning.choices import recipe
from kingme.learning.generalizer import DivergenceError
from kingme.models.boards import Boards
from kingme.models.custom import Custom
from kingme.models.linear import Linear, Polynomial
from kingme.models.lookup import Patterns, Table
from kingme.models.model import Model
from kingme.models.network import Network
from kingme.models.storage import load
from kingme.models.tree import DecisionRules
from kingme.outcome import Outcome
from kingme.proof.proof import Proof
from kingme.proof.prover import prove
from kingme.search.engine import Engine
from kingme.search.found import Found
from kingme.search.limits import Limit
from kingme.solver.entry import solve
from kingme.solver.solution import NotCoveredError, Solution
from kingme.solver.tables import Tables
from kingme.solver.verifier import VerificationError, verify
from kingme.studies.result import Study
from kingme.studies.runner import study
from kingme.support.cluster import ClusterError
from kingme.training.entry import train
from kingme.training.run import Run, TrainingInterrupted
from kingme.validation.report import Report
from kingme.validation.validator import validate
from kingme.version import __version__

__all__ = [
    "FEATURE_NAMES",
    "SPRT",
    "VARIANTS",
    "AmbiguousMoveError",
    "Board",
    "Boards",
    "ClusterError",
    "Custom",
    "DamagedFileError",
    "DecisionRules",
    "DivergenceError",
    "Engine",
    "Evaluator",
    "Found",
    "HubEngine",
    "IllegalMoveError",
    "InvalidFenError",
    "Limit",
    "Linear",
    "MalformedMoveError",
    "MatchInterrupted",
    "MatchResult",
    "Model",
    "Move",
    "Network",
    "NotCoveredError",
    "Outcome",
    "Patterns",
    "Polynomial",
    "Proof",
    "Report",
    "Rules",
    "Run",
    "Searcher",
    "Solution",
    "StopFlag",
    "Study",
    "Table",
    "Tables",
    "TrainingInterrupted",
    "UserFunctionError",
    "VerificationError",
    "__version__",
    "analysis",
    "batch",
    "features",
    "learning",
    "load",
    "match",
    "pdn",
    "perft",
    "prove",
    "recipe",
    "rl",
    "solve",
    "study",
    "train",
    "validate",
    "verify",
]
