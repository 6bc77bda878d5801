"""The book's performance measure: the share of games won against a fixed opponent."""

import numpy as np

from kingme import batch
from kingme._core import Board
from kingme.evaluator import Evaluator
from kingme.learning import lockstep
from kingme.learning.experiment_generator import draw_seeds
from kingme.learning.performance_system import SelfPlay
from kingme.support.types import Floats, Ints


def share_won(evaluator: Evaluator, games: int) -> float:
    """At depth 1 from the opening, against random moves, with each colour in turn."""
    rules = evaluator.rules

    def at_random(boards: list[Board], chances: Floats) -> Ints:
        return np.asarray(chances * batch.count_moves(batch.pack(boards, rules), rules), np.intp)

    # A seed's last bit says that the opponent is White.
    is_black = np.arange(games, dtype=np.uint64) % 2
    seeds = draw_seeds(np.random.default_rng(0), games) << 1 | is_black
    starts = batch.pack(Board(rules=rules)).repeat(games, axis=0)
    settings = SelfPlay(exploration=0).core_settings(evaluator)
    results = lockstep.play(evaluator, starts, seeds, settings, at_random).results
    return float(np.where(is_black, results > 0, results < 0).mean())
