"""Spreads a round's games over the workers, to be played while the round before is learned."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from kingme import batch
from kingme.evaluator import Evaluator
from kingme.learning.performance_system import PerformanceSystem, SelfPlay
from kingme.learning.traces import Traces
from kingme.support.cluster import Cluster, Workers
from kingme.support.types import Positions, Seeds

_PYTHON_PART = 500
_QUICK_PART = 125  # fewer games of one ply take less time to play than to hand over


@dataclass(frozen=True)
class _Play:
    """What every part of a round shares."""

    system: PerformanceSystem
    evaluator: Evaluator

    def __call__(self, part: tuple[Positions, Seeds]) -> Traces:
        traces = self.system.play(self.evaluator, *part)
        if not isinstance(traces, Traces) or len(traces) != len(part[0]):
            raise ValueError(
                f"the performance system {type(self.system).__name__!r} must return Traces with "
                "one game for each start"
            )
        return traces


class Pipeline:
    """A performance system. With `overlap`, each call starts its games and returns those of the
    call before, so they were played with weights that are one round old."""

    def __init__(self, system: PerformanceSystem, workers: Workers, overlap: bool) -> None:
        self._system, self._workers, self._overlap = system, workers, overlap
        self.under_way: tuple[Evaluator, Positions, Seeds] | None = None
        """What it takes to start the unfinished games again."""
        self.parts: Iterable[Traces] = ()

    def play(self, evaluator: Evaluator, starts: Positions, seeds: Seeds) -> Traces:
        earlier = self.parts
        self.start(evaluator, starts, seeds)
        if not self._overlap:
            earlier, self.parts, self.under_way = [*earlier, *self.parts], (), None
        parts = list(earlier)
        if len(parts) > 1:
            return Traces.join(parts)
        return parts[0] if parts else Traces.empty(batch.dtype(evaluator.rules))

    def start(self, evaluator: Evaluator, starts: Positions, seeds: Seeds) -> None:
        self.under_way, self.parts = None, ()
        if len(starts):
            ends = self._part_ends(evaluator, len(starts))
            parts = zip(np.split(starts, ends), np.split(seeds, ends), strict=True)
            self.parts = self._workers.map(_Play(self._system, evaluator), parts)
            self.under_way = evaluator, starts, seeds

    def _part_ends(self, evaluator: Evaluator, count: int) -> list[int]:
        """Where to cut a round into jobs."""
        if not isinstance(self._system, SelfPlay) or evaluator.native is None:
            # Python's arithmetic may depend on the batch, so its parts never depend on the workers.
            return list(range(_PYTHON_PART, count, _PYTHON_PART))
        # Ever smaller parts let all the workers finish together.
        size = self._workers.size
        smallest = max(count // (size * (3 if isinstance(self._workers, Cluster) else 24)), 4)
        if self._system.depth == 1:
            smallest = max(smallest, _QUICK_PART)
        ends = [0]
        while size > 1 and (left := count - ends[-1]) >= 2 * smallest:
            ends.append(ends[-1] + max(left // (2 * size), smallest))
        return ends[1:]
