"""A checkers program that learns by playing itself, and a solver that says how well it learned.

Every value is from Black's side, from -100 to 100. Black moves first.
"""

from kingme import batch, learning
from kingme._core import (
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
from kingme.arena.results import MatchResult
from kingme.arena.statistics import SPRT
from kingme.hub.client import HubEngine
from kingme.learning.generalizer import DivergenceError
from kingme.learning.trainer import Run, train
from kingme.models.evaluator import Evaluator
from kingme.models.linear import Linear
from kingme.models.lookup import Patterns, Table
from kingme.models.model import Model
from kingme.models.network import Network
from kingme.models.storage import load
from kingme.outcome import Outcome
from kingme.search.engine import Engine, Found
from kingme.search.limits import Limit
from kingme.solver.entry import solve
from kingme.solver.solution import NotCoveredError, Solution
from kingme.solver.tables import Tables
from kingme.solver.verifier import VerificationError, verify
from kingme.validation.report import Report
from kingme.validation.validator import validate

__version__ = "0.1.0"

__all__ = [
    "AmbiguousMoveError",
    "Board",
    "DamagedFileError",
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
    "MatchResult",
    "Model",
    "Move",
    "Network",
    "NotCoveredError",
    "Outcome",
    "Patterns",
    "Report",
    "Rules",
    "Run",
    "SPRT",
    "Searcher",
    "Solution",
    "StopFlag",
    "Table",
    "Tables",
    "VerificationError",
    "batch",
    "features",
    "learning",
    "load",
    "match",
    "perft",
    "solve",
    "train",
    "validate",
    "verify",
]
