"""Plays games between two players."""

import contextlib
import itertools
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from kingme._core import Board, Rules
from kingme.arena.players import ForfeitError, Player, Seat, checked_move
from kingme.arena.results import PlayedGame
from kingme.outcome import Outcome
from kingme.search.limits import Limit
from kingme.support import cluster, parallel

type Opening = tuple[Board, int]
type Pair = list[PlayedGame]

_MOST_QUEUED = 4096


@dataclass(frozen=True)
class PairPlayer:
    """Plays some openings, each given with its seed, once with each colour."""

    players: tuple[Player, Player]
    rules: Rules
    limit: Limit
    timeout: float

    def __call__(self, openings: Sequence[Opening]) -> list[Pair]:
        with contextlib.ExitStack() as stack:
            seats = self.seats(stack)
            return [self.play(seats, opening) for opening in openings]

    def seats(self, stack: contextlib.ExitStack) -> list[Seat]:
        """A seat for each player, which `stack` closes."""
        return [
            stack.enter_context(
                contextlib.closing(player.seat(self.rules, self.limit, self.timeout))
            )
            for player in self.players
        ]

    def play(self, seats: Sequence[Seat], opening: Opening) -> Pair:
        board, seed = opening
        is_black = self.rules.first_mover == "black"  # the first player is the first mover first
        return [self._game(seats, board.copy(), black, seed) for black in (is_black, not is_black)]

    def _names(self, seats: Sequence[Seat]) -> tuple[str, str]:
        given = [player.name for player in self.players]
        first, second = (seat.announced or name for seat, name in zip(seats, given, strict=True))
        if first == second and given[0] != given[1]:  # two builds of one engine
            return f"{first} ({given[0]})", f"{second} ({given[1]})"
        return first, second

    def _game(
        self, seats: Sequence[Seat], board: Board, first_is_black: bool, seed: int
    ) -> PlayedGame:
        cpu, moves, side = [0.0, 0.0], [0, 0], 0
        names = self._names(seats)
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
            outcome = Outcome("white" if black_lost else "black", f"{names[side]} {error}")
        return PlayedGame(
            board, outcome, first_is_black, (cpu[0], cpu[1]), (moves[0], moves[1]), names
        )


@contextlib.contextmanager
def playing(
    player: PairPlayer, openings: Sequence[Opening], threads: int | None, executor: Any
) -> Iterator[Iterator[Pair]]:
    """The pairs in order, several of them being played at a time."""
    with contextlib.ExitStack() as seating, cluster.workers(threads, executor) as workers:
        if executor is None:
            # One pair a job, so that a stop loses only the pairs in play. A thread keeps its seats.
            thread = threading.local()

            def play(opening: Opening) -> Pair:
                if not hasattr(thread, "seats"):
                    thread.seats = player.seats(seating)
                return player.play(thread.seats, opening)

            batches = itertools.batched(openings, _MOST_QUEUED, strict=False)
            yield itertools.chain.from_iterable(workers.map(play, batch) for batch in batches)
            return
        # A job elsewhere starts its own engines, so fast games go several to a job.
        share = min(-(-len(openings) // (4 * workers.size)), 16) or 1
        size = 1 if (player.limit.seconds or 0) >= 0.005 else share
        jobs = itertools.batched(openings, size, strict=False)
        yield itertools.chain.from_iterable(workers.map(player, jobs))
