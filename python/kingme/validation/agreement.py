"""How often a player picks the moves of recorded games."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, override

import numpy as np

from kingme import batch
from kingme._core import Rules
from kingme.models.linear import Linear
from kingme.pdn import Game
from kingme.support import segments
from kingme.validation.examinee import Examinee
from kingme.validation.grading import wilson


@dataclass(frozen=True)
class Agreement:
    rate: float
    """Over the recorded moves that were not forced, with ties shared evenly."""
    interval: tuple[float, float]
    """95%, taking the moves as independent."""
    zero_rate: float
    """The same for the evaluator that is zero everywhere."""
    moves: int
    games: int
    skipped: int
    """Games with errors, or of other rules."""
    depth: int

    def as_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    @override
    def __str__(self) -> str:
        return (
            f"Picks {self.rate:.1%} ({self.interval[0]:.1%} to {self.interval[1]:.1%}) of "
            f"{self.moves:,} recorded choices in {self.games:,} games at depth {self.depth}; "
            f"the zero evaluator picks {self.zero_rate:.1%}. Games left out: {self.skipped}"
        )


def agreement(player: Any, games: Iterable[Game], rules: Rules, depth: int) -> Agreement:
    examinees = Examinee(player, rules, depth), Examinee(Linear(rules), rules, depth)
    shares, moves, used, skipped = np.zeros(2), 0, 0, 0
    for game in games:
        if game.main_errors or game.rules != rules:
            skipped += 1
            continue
        line = batch.line(game.board())
        free = np.flatnonzero(batch.count_moves(line[:-1], rules) > 1)
        children, offsets = batch.successors(line[free], rules)
        owners = segments.owners(offsets)
        recorded = (children == line[free + 1][owners]).all(axis=1)
        for i, examinee in enumerate(examinees):
            picked = examinee.choices(line[free])
            shares[i] += (
                np.bincount(owners, picked & recorded) / np.bincount(owners, picked)
            ).sum()
        moves, used = moves + len(free), used + 1
    if not moves:
        raise ValueError(f"there is no recorded choice to compare with, under {rules}")
    rate, zero_rate = (shares / moves).tolist()
    return Agreement(rate, wilson(rate, moves), zero_rate, moves, used, skipped, depth)
