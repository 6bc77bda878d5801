"""Runs a match: pairs of games with the colours swapped, several at a time."""

import contextlib
import os
import queue
import secrets
from collections.abc import Iterable, Sequence
from typing import Any

from kingme._core import Board, Move, Rules
from kingme.arena import openings as opening_books
from kingme.arena.players import ForfeitError, Player, RandomMover, Searcher, Seat, UserPlayer
from kingme.arena.results import MatchResult, PlayedGame
from kingme.arena.statistics import SPRT
from kingme.models.evaluator import Evaluator, require_rules
from kingme.models.linear import material
from kingme.models.storage import load
from kingme.outcome import Outcome
from kingme.search.engine import Engine
from kingme.search.limits import Limit
from kingme.support import checks, parallel
from kingme.support.progress import bar
from kingme.support.types import PathLike

DEFAULT_GAMES = 200
DEFAULT_LIMIT = Limit(depth=6)


def as_player(given: Any, rules: Rules) -> Player:
    """A player from a baseline's name, a model's name or file, an evaluator, or any mover."""
    if isinstance(given, Player):
        return given
    if isinstance(given, str | os.PathLike):
        if given == "random":
            return RandomMover()
        evaluator = material(rules) if given == "material" else load(given)
        return Searcher(evaluator, label=os.fspath(given))
    if isinstance(given, Engine):
        return Searcher(given.evaluator, options=given.options)
    if isinstance(given, Evaluator):
        return Searcher(given)
    if callable(getattr(given, "choose", given)):
        return UserPlayer(given)
    raise TypeError(
        "a player is a name, an evaluator, an engine, a function from a board to a move, or an "
        f"object with the method choose(board); not {type(given).__name__}"
    )


def match(
    first: Any,
    second: Any,
    rules: Rules | None = None,
    *,
    games: int | None = None,
    openings: PathLike | Iterable[Board] | None = None,
    depth: int | None = None,
    nodes: int | None = None,
    seconds: float | None = None,
    sprt: SPRT | None = None,
    timeout: float = 10,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> MatchResult:
    """Play each opening twice, with the colours swapped.

    Without `openings`, balanced ones are generated; without `games`, each given opening is played
    once with each colour. `depth`, `nodes` and `seconds` limit each move. A player that raises,
    moves illegally or is `timeout` seconds late forfeits that game.
    """
    rules = rules or rules_of(first, second)
    players = as_player(first, rules), as_player(second, rules)
    limit = DEFAULT_LIMIT if depth is nodes is seconds is None else Limit(depth, nodes, seconds)
    checks.positive("timeout", timeout)
    seed = secrets.randbelow(2**31) if seed is None else seed
    checks.whole("seed", seed, 0)
    starts = _starts(openings, games, rules, seed)
    result = MatchResult((players[0].name, players[1].name), seed, sprt)
    # A player with several threads gets the machine to itself.
    alone = any(player.threads > 1 for player in players)
    tables = 1 if alone else min(parallel.thread_count(threads), len(starts))

    with contextlib.ExitStack() as stack:
        free: queue.SimpleQueue[list[Seat]] = queue.SimpleQueue()
        for _ in range(tables):
            seats = (contextlib.closing(player.seat(rules, limit, timeout)) for player in players)
            free.put([stack.enter_context(seat) for seat in seats])

        def play_pair(number: int) -> list[PlayedGame]:
            seats, pair_seed = free.get(), (seed * 1_000_003 + number) % 2**63
            try:
                return [
                    play_game(seats, result.names, starts[number], first_is_black, pair_seed)
                    for first_is_black in (True, False)
                ]
            finally:
                free.put(seats)

        crew = stack.enter_context(parallel.Crew(tables))
        meter = stack.enter_context(bar("match", len(starts), progress))
        for pair in crew.map(play_pair, range(len(starts))):
            result.add(pair)
            meter.update()
            if result.verdict:
                break
    return result


def rules_of(*given: Any) -> Rules:
    """The rules of the first player that has some."""
    for player in given:
        if isinstance(player, str | os.PathLike) and player not in ("random", "material"):
            return load(player).rules
        if isinstance(rules := getattr(getattr(player, "evaluator", player), "rules", None), Rules):
            return rules
    return Rules()


def _starts(
    openings: PathLike | Iterable[Board] | None, games: int | None, rules: Rules, seed: int
) -> list[Board]:
    if games is not None:
        checks.whole("games", games, 2, 10_000_000)
        if games % 2:
            raise ValueError(f"games must be even, since each opening is played twice; not {games}")
    if openings is None:
        return opening_books.balanced(rules, (games or DEFAULT_GAMES) // 2, seed)
    from_file = isinstance(openings, str | os.PathLike)
    boards = opening_books.read(openings, rules) if from_file else list(openings)
    if not boards:
        raise ValueError("there must be at least one opening")
    for board in boards:
        checks.instance("an opening", board, Board)
        require_rules("an opening", board.rules, rules)
    return [boards[i % len(boards)] for i in range(games // 2 if games else len(boards))]


def play_game(
    seats: Sequence[Seat], names: Sequence[str], opening: Board, first_is_black: bool, seed: int
) -> PlayedGame:
    board = opening.copy()
    cpu, moves, forfeited = [0.0, 0.0], [0, 0], False
    side = 0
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
            _make(board, move)
    except ForfeitError as error:
        black_lost = (side == 0) == first_is_black
        outcome = Outcome("white" if black_lost else "black", f"{names[side]} {error}")
        forfeited = True
    return PlayedGame(
        board, outcome, first_is_black, forfeited, (cpu[0], cpu[1]), (moves[0], moves[1])
    )


def _make(board: Board, move: object) -> None:
    if not isinstance(move, Move | str):
        raise ForfeitError(f"returned a {type(move).__name__}, not a move")
    try:
        board.push(move)
    except ValueError as error:
        raise ForfeitError(f"gave a bad move: {error}") from None
