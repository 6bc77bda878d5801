"""Runs a match: pairs of games with the colours swapped, several at a time."""

import itertools
import os
import secrets
import zlib
from collections.abc import Iterable
from typing import Any

from kingme._core import Board, Rules
from kingme.arena import opening_files
from kingme.arena import openings as opening_books
from kingme.arena.pairs import PairPlayer
from kingme.arena.players import Player, RandomMover, Searcher, UserPlayer
from kingme.arena.results import MatchResult, PlayedGame
from kingme.arena.statistics import SPRT
from kingme.models.evaluator import Evaluator, require_rules
from kingme.models.linear import material
from kingme.models.storage import load
from kingme.search.engine import Engine
from kingme.search.limits import Limit
from kingme.support import checks, cluster
from kingme.support.folder import claim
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
    executor: Any = None,
    output: PathLike | None = None,
    resume: bool = False,
    progress: bool = False,
) -> MatchResult:
    """Play each opening twice, with the colours swapped.

    Without `openings`, balanced ones are generated; without `games`, each given opening is played
    once with each colour. `depth`, `nodes` and `seconds` limit each move. A player that raises,
    moves illegally or is `timeout` seconds late forfeits that game. With `output`, each pair is
    recorded in that folder as it ends, and `resume=True` goes on from there.
    """
    rules = rules or rules_of(first, second)
    players = as_player(first, rules), as_player(second, rules)
    limit = DEFAULT_LIMIT if depth is nodes is seconds is None else Limit(depth, nodes, seconds)
    checks.positive("timeout", timeout)
    if any(player.threads > 1 for player in players):
        threads = 1  # such a player gets the machine to itself

    with claim(output, "match", resume) as folder, cluster.workers(threads, executor) as workers:
        if seed is None:
            seed = (
                folder.earlier["settings"]["seed"]
                if folder and folder.earlier
                else secrets.randbelow(2**31)
            )
        checks.whole("seed", seed, 0)
        starts = _starts(openings, games, rules, seed)
        result = MatchResult((players[0].name, players[1].name), seed, sprt)
        if folder:
            book = zlib.crc32(" ".join(board.fen() for board in starts).encode())
            record = {
                "players": [player.identity() for player in players],
                "rules": rules,
                "seed": seed,
            }
            folder.begin(record | vars(limit) | {"games": 2 * len(starts), "openings": book})
            for pair in folder.finished():
                result.add([PlayedGame.from_record(game, rules) for game in pair])

        todo = [(board, (seed * 1_000_003 + i) % 2**62) for i, board in enumerate(starts)]
        todo = [] if result.verdict else todo[sum(result.pairs) :]
        # A job starts its own engines, so fast games go several to a job.
        size = 1 if (seconds or 0) >= 0.005 else min(-(-len(todo) // (4 * workers.size)), 16) or 1
        jobs = (todo[i : i + size] for i in range(0, len(todo), size))
        played = workers.map(PairPlayer(players, rules, limit, timeout), jobs)
        with bar("match", len(todo), progress) as meter:
            for pair in itertools.chain.from_iterable(played):
                result.add(pair)
                if folder:
                    folder.finish([game.as_record() for game in pair])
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
    if isinstance(openings, str | os.PathLike):
        openings = opening_files.read(openings, rules)
    boards = list(openings)
    if not boards:
        raise ValueError("there must be at least one opening")
    for board in boards:
        checks.instance("an opening", board, Board)
        require_rules("an opening", board.rules, rules)
    return [boards[i % len(boards)] for i in range(games // 2 if games else len(boards))]
