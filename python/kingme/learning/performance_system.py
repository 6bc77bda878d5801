"""The performance system plays games out with the current V', and gives their traces."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from kingme import _core
from kingme.evaluator import Evaluator
from kingme.learning import lockstep
from kingme.learning.traces import Traces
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
    """Nine games in ten are left unfinished after this many quiet plies..."""
    resign: float = 100
    """...or once a search value is beyond this, since the rest would teach little."""
    record_trees: bool = False

    def __post_init__(self) -> None:
        check_limits(self.depth, self.nodes, None)
        checks.between("exploration", self.exploration, 0, 1)
        checks.whole("patience", self.patience, 1, 80)
        checks.between("resign", self.resign, 0, 100)

    def core_settings(self, evaluator: Evaluator) -> _core.PlaySettings:
        return _core.PlaySettings(
            _core.SearchOptions(evaluator.rules, self.extensions, True, evaluator.quiet),
            _core.Limits(self.depth, self.nodes),
            self.exploration,
            self.patience,
            self.resign,
            self.record_trees,
        )

    def play(self, evaluator: Evaluator, starts: Positions, seeds: Seeds) -> Traces:
        settings = self.core_settings(evaluator)
        if evaluator.native is None:
            return lockstep.play(evaluator, starts, seeds, settings)
        arrays = _core.play(evaluator.native, starts, seeds, settings, parallel.stop_flag())
        parallel.check_stop()
        return Traces(**arrays, taught=np.zeros(len(arrays["boards"]), bool))
