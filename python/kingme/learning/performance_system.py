"""The performance system plays games out with the current V', and gives their traces."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from kingme import _core, batch
from kingme._core import Board, Move
from kingme.learning.traces import Traces
from kingme.models.evaluator import Evaluator
from kingme.search.limits import check_limits
from kingme.support import checks, parallel
from kingme.support.types import Positions, Seeds


class PerformanceSystem(Protocol):
    def play(self, evaluator: Evaluator, starts: Positions, seeds: Seeds) -> Traces:
        """One game from each start. Several threads call this at once, each with some of a
        round's games, so a game must depend on its own start and seed alone."""
        ...


@dataclass(frozen=True)
class SelfPlay:
    """The learner plays both sides. Ties between best moves are broken at random."""

    depth: int | None = 1
    nodes: int | None = None
    exploration: float = 0.1
    """The chance of a random move in place of the best."""
    extensions: bool = False
    """Whether to search as the engine does, rather than by plain minimax."""
    patience: int = 80
    """A game is left unfinished after this many plies with no capture and no man moved."""
    record_trees: bool = False

    def __post_init__(self) -> None:
        check_limits(self.depth, self.nodes, None)
        checks.between("exploration", self.exploration, 0, 1)
        checks.whole("patience", self.patience, 1, 80)

    def play(self, evaluator: Evaluator, starts: Positions, seeds: Seeds) -> Traces:
        assert evaluator.native is not None
        arrays = _core.play(
            evaluator.native,
            starts,
            seeds,
            _core.Style(self.extensions, pruning=True),
            _core.Limits(self.depth, self.nodes),
            self.exploration,
            self.patience,
            self.record_trees,
            parallel.stop_flag(),
        )
        return Traces(**arrays)


def traces_of(games: Iterable[tuple[Board, float]], evaluator: Evaluator) -> Traces:
    """The traces of games that are already played: each a board with its moves, and its result."""
    rules = evaluator.rules
    lines, results = [], []
    for board, result in games:
        lines.append(batch.line(board, rules))
        results.append(result)
    lengths = np.array([len(line) - 1 for line in lines])
    successors = np.concatenate([line[1:] for line in lines])
    successor_results = np.full(len(successors), np.nan, np.float32)
    successor_results[lengths.cumsum()[lengths > 0] - 1] = np.array(results)[lengths > 0]
    estimated = np.isnan(successor_results)
    return Traces(
        boards=np.concatenate([line[:-1] for line in lines]),
        successors=successors,
        successor_results=successor_results,
        values=np.where(estimated, evaluator.values(successors), successor_results),
        leaves=successors,
        leaf_is_estimate=estimated,
        explored=np.zeros(len(successors), bool),
        lengths=lengths,
        finals=np.array([line[-1] for line in lines]),
        results=np.array(results, np.float32),
        tree_boards=successors[:0],
        tree_values=np.zeros(0, np.float32),
        tree_bounds=np.zeros(0, np.int8),
    )


class Replay:
    """Makes the given moves from each start, in place of choosing moves."""

    def __init__(self, moves: str | Iterable[str | Move]) -> None:
        self.moves = moves.split() if isinstance(moves, str) else list(moves)

    def play(self, evaluator: Evaluator, starts: Positions, seeds: Seeds) -> Traces:
        games = []
        for start in batch.unpack(starts, evaluator.rules):
            board = Board(start.fen(), evaluator.rules, self.moves)
            outcome = board.outcome()
            games.append((board, outcome.value if outcome else np.nan))
        return traces_of(games, evaluator)
