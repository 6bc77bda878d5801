"""Whatever is being validated: an evaluator with a search depth, a policy, or an outside agent."""

from typing import Any

import numpy as np

from kingme import batch
from kingme._core import MAX_DEPTH, Rules
from kingme.arena.players import ForfeitError, checked_move
from kingme.models.evaluator import Evaluator, UserFunctionError, name_of, require_rules
from kingme.search.choices import choices
from kingme.support import checks, parallel
from kingme.support.types import Floats, Mask, Positions


class Examinee:
    def __init__(self, player: Any, rules: Rules, depth: int) -> None:
        checks.whole("depth", depth, 1, MAX_DEPTH)
        self.player, self.rules, self.depth = player, rules, depth
        self.has_values = isinstance(player, Evaluator) and player.target == "value"
        if isinstance(player, Evaluator):
            require_rules("the evaluator", player.rules, rules)
        elif not callable(getattr(player, "choose", player)):
            raise TypeError(
                "expected an evaluator, a function from a board to a move, or an object with the "
                f"method choose(board); not {type(player).__name__}"
            )
        if depth > 1 and not self.has_values:
            raise ValueError("a policy or an agent picks its own moves, so the depth must be 1")

    def estimates(self, positions: Positions) -> Floats:
        """NaN for a player that has only moves."""
        if not self.has_values:
            return np.full(len(positions), np.nan)
        values: Floats = self.player.values(positions)
        return values

    def choices(self, positions: Positions) -> Mask:
        """For each move of the positions, whether the player may pick it."""
        if isinstance(self.player, Evaluator):
            return choices(self.player, positions, self.depth)
        choose, who = getattr(self.player, "choose", self.player), name_of(self.player)
        picked: list[bool] = []
        for board in batch.unpack(positions, self.rules):
            parallel.check_stop()
            try:
                move = board.legal_moves and checked_move(board, choose(board.copy()))
            except Exception as error:
                what = error if isinstance(error, ForfeitError) else f"failed: {error!r}"
                raise UserFunctionError(f"the agent {who!r} {what}, in {board.fen()}") from error
            picked += [legal == move for legal in board.legal_moves]
        return np.array(picked, bool)
