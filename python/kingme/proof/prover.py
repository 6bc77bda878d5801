"""`kingme.prove`."""

import contextlib
from pathlib import Path

import numpy as np

from kingme import batch
from kingme._core import Board, DamagedFileError, Rules
from kingme.evaluator import Evaluator
from kingme.proof.finder import Finder, Guide
from kingme.proof.proof import Proof
from kingme.search.engine import Engine
from kingme.solver.entry import solve
from kingme.solver.table_files import folder_for, require_writable, turn_to_write
from kingme.solver.tables import Tables
from kingme.solver.verifier import VerificationError
from kingme.support import checks, parallel, resources
from kingme.support.progress import bar
from kingme.support.types import Floats, PathLike, Positions
from kingme.training.entry import train

type Claim = tuple[int, bool]
"""A side's sign, and whether it wins or only does not lose."""

DEFAULT_PIECES = 8
_GUIDE_GAMES = 30_000
_GUIDE_DEPTH = 8
_GUIDE_CHUNK = 256
_FIRST_ROOM = 20_000
_BYTES_A_NODE = 300


def prove(
    rules: Rules,
    *,
    max_pieces: int = DEFAULT_PIECES,
    evaluator: Evaluator | None = None,
    folder: PathLike | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Proof:
    """The value of the start and of each first move, on a 6x6 or 4x4 board.

    It builds tables of `max_pieces` pieces, learns an evaluator unless one is given, searches
    forward to the tables, and checks the result. The proof is kept beside the tables, and is
    checked again whenever it is read.
    """
    checks.instance("rules", rules, Rules)
    if rules.size >= 8:
        raise ValueError("this board is too large to prove: ask for endgame tables with max_pieces")
    tables = solve(rules, max_pieces, folder=folder, threads=threads, progress=progress)
    if kept := kept_proof(rules, max_pieces=max_pieces, folder=folder):
        return kept
    require_writable(folder_for(rules, folder))

    if evaluator is None:
        games = _GUIDE_GAMES if rules.rows > 1 else 1000
        evaluator = train(
            rules,
            model="patterns",
            threads=threads,
            progress=progress,
            games=games,
            depth=4,
            seed=0,
        ).evaluator
    start = batch.pack(Board(rules=rules))
    roots = [*batch.successors(start, rules)[0][:, None], start]
    with parallel.ThreadPool(threads) as pool, bar("proving", len(roots), progress) as meter:
        guide = _guide(evaluator, tables, pool)
        finders = {
            (sign, wins): Finder(tables, guide, sign, wins)
            for wins in (False, True)
            for sign in (1, -1)
        }
        secured: dict[tuple[int, bool], list[Positions]] = {claim: [start[:0]] for claim in finders}
        for root in roots:
            for claim in _settle(root, finders):
                secured[claim].append(root)
            meter.update()
        strategies = [
            finders[claim].strategy(np.concatenate(roots)) for claim, roots in secured.items()
        ]
    proof = Proof(tables, strategies)
    proof.check()
    with turn_to_write(folder_for(rules, folder)):
        proof.save(_path(rules, max_pieces, folder))
    return proof


def _path(rules: Rules, max_pieces: int, folder: PathLike | None) -> Path:
    return folder_for(rules, folder) / f"start-{rules.rows}-rows-{max_pieces}-pieces.proof"


def kept_proof(
    rules: Rules, *, max_pieces: int = DEFAULT_PIECES, folder: PathLike | None = None
) -> Proof | None:
    """The proof that `prove` has left, if it is there and passes the check."""
    with contextlib.suppress(FileNotFoundError, DamagedFileError, VerificationError):
        if (kept := Proof.load(_path(rules, max_pieces, folder), folder)).rules == rules:
            return kept
    return None


def _settle(root: Positions, finders: dict[Claim, Finder]) -> list[Claim]:
    """The claims that together fix one position's value: a win, or that neither side loses.

    A false claim can take far longer to refute than the true one takes to prove, so they take
    turns, with ever more room.
    """
    waiting, proved, room = list(finders), [], _FIRST_ROOM
    while room * _BYTES_A_NODE < resources.free_memory():
        for sign, wins in list(waiting):
            if (sign, wins) not in waiting:
                continue
            finder = finders[sign, wins]
            result = finder.establish(root, len(finder) + room)
            if result is None:
                continue
            waiting.remove((sign, wins))
            if result and wins:
                return [(sign, wins)]
            if result:
                proved.append((sign, wins))
                waiting = [claim for claim in waiting if claim != (-sign, True)]
            if len(proved) == 2:
                return proved
        room *= 2
    raise MemoryError("the proof needs more memory than is free: try a larger max_pieces")


def _guide(evaluator: Evaluator, tables: Tables, pool: parallel.ThreadPool) -> Guide:
    def rate(positions: Positions) -> Floats:
        values, plies = Engine(evaluator, tables=tables, hash_mb=1).search_batch(
            positions, _GUIDE_DEPTH
        )
        values = -values * batch.signs(positions)
        # Fewer pieces and fewer replies make for a smaller proof, and so does a faster win.
        replies = batch.count_moves(positions, tables.rules)
        liking: Floats = values - 6.0 * batch.piece_counts(positions) - 2.0 * replies
        liking += np.where(plies >= 0, np.sign(values) * (400 - plies), 0)
        return liking

    def guide(positions: Positions) -> Floats:
        parts = [positions[i : i + _GUIDE_CHUNK] for i in range(0, len(positions), _GUIDE_CHUNK)]
        return np.concatenate([np.zeros(0), *pool.map(rate, parts)])

    return guide
