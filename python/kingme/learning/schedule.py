"""How many games each round has, and when a run is over."""

import math
import time
from dataclasses import dataclass, field

import numpy as np


@dataclass
class Schedule:
    """A round has a quarter as many games as all before it, within the two sizes.

    Each round has its own random streams, so a run has no random state beyond its seed.
    """

    games: int | None
    seconds: float | None = None
    first_round_games: int = 1
    round_games: int = 1
    seed: int = 0
    started: int = 0
    """The games that have begun."""
    learned: int = 0
    """The games that have been learned from."""
    start_time: float = field(default_factory=time.perf_counter)

    def elapsed(self) -> float:
        return time.perf_counter() - self.start_time

    def progress(self) -> float:
        by_games = self.learned / (self.games or math.inf)
        return min(max(by_games, self.elapsed() / (self.seconds or math.inf)), 1.0)

    def is_done(self) -> bool:
        return self.learned == self.started and not self._next_size()

    def start_round(self) -> tuple[int, np.random.Generator]:
        """The number of games, which is 0 once only those under way are left."""
        count, random = self._next_size(), np.random.default_rng([self.seed, self.started, 0])
        self.started += count
        return count, random

    def random_for_learning(self) -> np.random.Generator:
        return np.random.default_rng([self.seed, self.learned, 1])

    def finish_round(self, games: int) -> None:
        self.learned += games

    def _next_size(self) -> int:
        if self.started and self.progress() == 1:
            return 0
        size = min(max(self.started // 4, self.first_round_games), self.round_games)
        return min(size, self.games - self.started) if self.games else size
