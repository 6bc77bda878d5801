"""Plays games between two players."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass

from kingme._core import Board, Rules
from kingme.arena.players import ForfeitError, Player, Seat, checked_move
from kingme.arena.results import PlayedGame
from kingme.outcome import Outcome
from kingme.search.limits import Limit
from kingme.support import parallel


@dataclass(frozen=True)
class PairPlayer:
    """Plays some openings, each given with its seed, once with each colour."""

    players: tuple[Player, Player]
    rules: Rules
    limit: Limit
    timeout: float

    def __call__(self, openings: Sequence[tuple[Board, int]]) -> list[list[PlayedGame]]:
        with contextlib.ExitStack() as stack:
            seats = [
                stack.enter_context(
                    contextlib.closing(player.seat(self.rules, self.limit, self.timeout))
                )
                for player in self.players
            ]
            return [
                [
                    self._game(seats, board.copy(), first_is_black, seed)
                    for first_is_black in (True, False)
                ]
                for board, seed in openings
            ]

    def _game(
        self, seats: Sequence[Seat], board: Board, first_is_black: bool, seed: int
    ) -> PlayedGame:
        cpu, moves, side = [0.0, 0.0], [0, 0], 0
        try:
            for side in (0, 1):
                seats[side].new_game(2 * seed + side)
            while (outcome := board.outcome()) is None:
                parallel.check_stop()
                side = int((board.turn == "black") != first_is_black)
                before = seats[side].cpu_seconds()
                move = seats[side].choose(board)
                cpu[side] += seats[side].cpu_seconds() - before
                moves[side] += 1
                board.push(checked_move(board, move))
        except ForfeitError as error:
            black_lost = (side == 0) == first_is_black
            outcome = Outcome(
                "white" if black_lost else "black", f"{self.players[side].name} {error}"
            )
        return PlayedGame(board, outcome, first_is_black, (cpu[0], cpu[1]), (moves[0], moves[1]))
