"""The other side of a single-agent environment."""

import threading
from typing import Any, Self, override

import numpy as np

from kingme._core import Board, Move, Rules
from kingme.arena.players import ForfeitError, RandomMover, Seat, checked_move
from kingme.arena.referee import as_player
from kingme.evaluator import UserFunctionError
from kingme.search.limits import Limit

_TIMEOUT = 60


class Opponent:
    """Any player of a match. Each move is seeded afresh, and no search is kept for the next, so
    copies of an environment can share one opponent and still play alike."""

    def __init__(self, player: Any, rules: Rules, limit: Limit) -> None:
        self._player, self._rules, self._limit = as_player(player, rules), rules, limit
        self._is_random = isinstance(self._player, RandomMover)
        self._turn = threading.Lock()
        self._seat: Seat | None = None
        self._seated()  # so that a player for other rules is refused now

    def _seated(self) -> Seat:
        self._seat = self._seat or self._player.seat(self._rules, self._limit, _TIMEOUT)
        return self._seat

    def choose(self, board: Board, random: np.random.Generator) -> Move:
        if self._is_random:  # seeding a seat would take longer than the rest of a step
            moves = board.legal_moves
            return moves[int(random.random() * len(moves))]
        with self._turn:
            try:
                seat = self._seated()
                seat.new_game(int(random.integers(2**31)))
                return checked_move(board, seat.choose(board))
            except ForfeitError as error:
                who = f"the opponent {self._player.name!r}"
                raise UserFunctionError(f"{who} {error}, in {board.fen()}") from error

    def close(self) -> None:
        """A copy that plays on takes a new seat."""
        with self._turn:
            if self._seat:
                self._seat.close()
            self._seat = None

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    @override
    def __reduce__(self) -> tuple[Any, ...]:
        return Opponent, (self._player, self._rules, self._limit)
