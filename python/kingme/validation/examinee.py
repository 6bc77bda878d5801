"""Whatever is being validated: an evaluator at a depth, an engine, a policy, or an agent."""

from typing import Any

import numpy as np

from kingme import batch
from kingme._core import MAX_DEPTH, Board, Move, Rules
from kingme.arena.players import ForfeitError, checked_move
from kingme.evaluator import Evaluator, UserFunctionError, name_of, require_rules
from kingme.search.choices import choices
from kingme.search.engine import Engine
from kingme.support import checks, parallel
from kingme.support.types import Floats, Mask, Positions


class Examinee:
    """With `captures`, an evaluator's captures are played out past the depth limit."""

    def __init__(self, player: Any, rules: Rules, depth: int = 1, captures: bool = False) -> None:
        checks.whole("depth", depth, 1, MAX_DEPTH)
        if isinstance(player, Engine):  # one of its own, which earlier searches have not swayed
            player = Engine(player.evaluator, **player.options)
            player.new_game(0)
        self.player, self.rules, self.depth, self.captures = player, rules, depth, captures
        self.has_values = isinstance(player, Evaluator) and player.target == "value"
        self._answers: dict[bytes, tuple[list[bool], float]] = {}
        if isinstance(player, Evaluator | Engine):
            evaluator = player.evaluator if isinstance(player, Engine) else player
            require_rules("the evaluator", evaluator.rules, rules)
        elif not callable(getattr(player, "choose", player)):
            raise TypeError(
                "expected an evaluator, an engine, a function from a board to a move, or an object "
                f"with the method choose(board); not {type(player).__name__}"
            )
        elif isinstance(own := getattr(player, "rules", None), Rules):
            require_rules("the player", own, rules)
        if depth > 1 and not (self.has_values or isinstance(player, Engine)):
            raise ValueError("a policy or an agent picks its own moves, so the depth must be 1")

    @property
    def label(self) -> str:
        if self.has_values:
            return "captures played out" if self.captures else "V' alone"
        return "the engine" if isinstance(self.player, Engine) else "its own moves"

    def estimates(self, positions: Positions) -> Floats:
        """An engine's are those of its search. NaN for a player that has only moves."""
        if isinstance(self.player, Engine):
            return np.array([self._answer(position)[1] for position in positions])
        if not self.has_values:
            return np.full(len(positions), np.nan)
        evaluator: Evaluator = self.player
        return evaluator.after_captures(positions)[0] if self.captures else evaluator(positions)

    def choices(self, positions: Positions) -> Mask:
        """For each move of the positions, whether the player may pick it."""
        if isinstance(self.player, Evaluator):
            return choices(self.player, positions, self.depth, self.captures)
        return np.array([x for position in positions for x in self._answer(position)[0]], bool)

    def _answer(self, position: Positions) -> tuple[list[bool], float]:
        """Each position is asked once, so that a player that uses chance is still one player."""
        if (key := position.tobytes()) not in self._answers:
            parallel.check_stop()
            (board,) = batch.unpack(position[None], self.rules)
            move, value = self._ask(board) if board.legal_moves else (None, np.nan)
            place = None if move is None else board.index_of(move)
            count = batch.count_moves(position[None], self.rules)[0]
            self._answers[key] = [i == place for i in range(count)], value
        return self._answers[key]

    def _ask(self, board: Board) -> tuple[Move | None, float]:
        if isinstance(self.player, Engine):
            found = self.player.search(board, self.depth)
            return found.move, found.value
        choose, who = getattr(self.player, "choose", self.player), name_of(self.player)
        try:
            return checked_move(board, choose(board.copy())), np.nan
        except Exception as error:
            what = error if isinstance(error, ForfeitError) else f"failed: {error!r}"
            raise UserFunctionError(f"the agent {who!r} {what}, in {board.fen()}") from error
