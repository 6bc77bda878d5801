"""The search as users call it."""

import contextlib
import dataclasses
import math
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import numpy as np

from kingme import _core
from kingme._core import Board, StopFlag
from kingme.evaluator import Evaluator, require_rules
from kingme.search.found import MAX_ESTIMATE, Found
from kingme.search.limits import check_limits
from kingme.solver.tables import Tables
from kingme.support import checks, parallel
from kingme.support.types import Floats, Ints, Positions

_TABLE_LINE = 20
_FINDING_SHARE = 0.5  # of a move's time, for the way to a conversion


class Engine:
    """An alpha-beta search with an evaluator. Threads that share one take turns.

    With `extensions=False` it returns exactly the plain minimax value. With `pruning=False` it
    extends captures, but looks at every move to the full depth. An evaluator that is written in
    Python gets the same search, on one thread, and is called on batches of leaves.
    """

    def __init__(
        self,
        evaluator: Evaluator,
        threads: int = 1,
        *,
        tables: Tables | None = None,
        extensions: bool = True,
        pruning: bool = True,
        hash_mb: int = 16,
        tuning: dict[str, int] | None = None,
    ) -> None:
        if not isinstance(evaluator, Evaluator):
            hint = ": wrap a function in kingme.Custom" * callable(evaluator)
            raise TypeError(f"expected an evaluator, not {type(evaluator).__name__}{hint}")
        if evaluator.target != "value":
            raise ValueError("a policy has no values to search with: call its choose(board)")
        checks.whole("threads", threads, 1, 256)
        checks.whole("hash_mb", hash_mb, 0, 1 << 16)
        for name, number in (tuning or {}).items():
            checks.whole(name, number, 0, 2**31 - 1)  # the core knows each one's own range
        if tables is not None:
            checks.instance("tables", tables, Tables)
            require_rules("the table", tables.rules, evaluator.rules)
        self.evaluator, self.tables = evaluator, tables
        self.options: dict[str, Any] = {
            "threads": threads,
            "tables": tables,
            "extensions": extensions,
            "pruning": pruning,
            "hash_mb": hash_mb,
            "tuning": tuning,
        }
        self._turn = threading.RLock()  # so that a call from within a search gets the core's error
        numbers = {name.replace("probe_", "probcut_"): x for name, x in (tuning or {}).items()}
        options = _core.SearchOptions(
            evaluator.rules, extensions, pruning, evaluator.quiet, numbers
        )
        hash_bytes = max(hash_mb << 20, 1 << 16)
        self._core = _core.Engine(evaluator.for_search(), options, hash_bytes, threads)

    def new_game(self, seed: int | None = None) -> None:
        """Forget earlier searches. With a seed, ties between best moves are broken at random."""
        with self._turn:
            self._core.new_game(seed)

    def search(
        self,
        board: Board,
        depth: int | None = None,
        *,
        nodes: int | None = None,
        seconds: float | None = None,
        aim: float | None = None,
        stop: StopFlag | None = None,
        report: Callable[[Found], None] | None = None,
    ) -> Found:
        """Search until the first of the limits is reached.

        `aim` is for play on a clock: the search takes about that long, less on an easy move and
        none on a forced one, and never more than `seconds`. Another thread can end the search by
        setting `stop`. `report` is called as each depth is finished.
        """
        checks.instance("board", board, Board)
        require_rules("the evaluator", self.evaluator.rules, board.rules)
        check_limits(depth, nodes, seconds)
        if aim is not None:
            checks.positive("aim", aim)
        if outcome := board.outcome():
            return Found([], outcome.value, 0 if outcome.winner else None, 0, 0, proved=True)
        tables = self.tables

        def run(limits: _core.Limits, tell: Callable[[Found], None] | None) -> Found:
            with self._turn, tables.reading() if tables else contextlib.nullcontext():
                raw = self._core.search(
                    board,
                    limits,
                    tables.native if tables else None,
                    stop or parallel.stop_flag(),
                    (lambda so_far: tell(Found.of(*so_far))) if tell else None,
                )
            return Found.of(*raw)

        limits = _core.Limits(depth, nodes, seconds, aim)
        if tables is None or board not in tables:
            return run(limits, report)
        began = time.monotonic()
        found, plies = run(_core.Limits(1), None), tables.plies(board)
        if not tables.has_distances and tables.value(board) and not found.proved:
            allowed = _FINDING_SHARE * min(seconds or math.inf, aim or math.inf)
            if not _finds_the_way(tables, board, began + allowed, stop):
                # A search keeps the win, and sees the nearer conversions.
                left = [x and x * (1 - _FINDING_SHARE) for x in (seconds, aim)]
                return run(_core.Limits(depth, nodes, *left), report)
            found = _with_conversion(found, board, tables)
            if report:
                report(found)
            return found
        if found.proved or plies is None:
            found = _with_table_line(found, board, tables)
            if report:
                report(found)
            return found
        # The tables' win runs into a draw rule, but a search may find one that does not.
        tell = (lambda so_far: report(_faded(so_far, board, plies))) if report else None
        return _faded(run(limits, tell), board, plies)

    def search_batch(self, positions: Positions, depth: int) -> tuple[Floats, Ints]:
        """The value of each position, and the plies to a proved end or else -1."""
        check_limits(depth, None, None)
        tables = self.tables
        with self._turn, tables.reading() if tables else contextlib.nullcontext():
            values, ends = self._core.search_each(
                positions,
                _core.Limits(depth),
                tables.native if tables else None,
                parallel.stop_flag(),
            )
        return np.where(ends < 0, values.clip(-MAX_ESTIMATE, MAX_ESTIMATE), values), ends


def _with_table_line(found: Found, board: Board, tables: Tables) -> Found:
    line = board.copy()
    line.push(found.pv[0])
    for _ in range(min(found.plies or 1, _TABLE_LINE) - 1):
        if line.outcome():  # a draw by rule, which the winner would have gone round
            line.pop()
            break
        line.push(tables.best_moves(line)[0])
    return dataclasses.replace(found, pv=line.moves[len(board.moves) :], proved=True)


def _finds_the_way(tables: Tables, board: Board, deadline: float, stop: StopFlag | None) -> bool:
    def give_up() -> bool:
        return time.monotonic() > deadline or bool(stop and stop.is_set())

    if deadline == math.inf:
        return tables.knows_the_way(board, give_up)
    if tables.knows_the_way(board, lambda: True):
        return True
    # On a thread of its own, since one step of a large ending can outlast the clock.
    pool = ThreadPoolExecutor(1)
    abandoned = threading.Event()
    try:
        work = pool.submit(
            tables.knows_the_way, board.copy(), lambda: abandoned.is_set() or give_up()
        )
        for pause in parallel.pauses(deadline - time.monotonic()):
            if wait([work], pause).done:
                return work.result()
        return False
    finally:
        abandoned.set()
        pool.shutdown(wait=False)


def _with_conversion(found: Found, board: Board, tables: Tables) -> Found:
    """A win without a distance is not proved, since a draw rule might cut it short."""
    choice = None
    for move in tables.best_moves(board) if found.value else ():
        after = board.copy()
        after.push(move)
        if (outcome := after.outcome()) and outcome.winner == board.turn:
            return dataclasses.replace(found, pv=[move], value=outcome.value, plies=1, proved=True)
        if choice is None and not outcome and not _can_claim_draw(after, found.value):
            choice = move
    return found if choice is None else dataclasses.replace(found, pv=[choice])


def _can_claim_draw(board: Board, value: float) -> bool:
    """Whether the side to move is the losing one, and has a move that draws by rule."""
    if (value > 0) == (board.turn == "black"):
        return False
    for move in board.legal_moves:
        board.push(move)
        outcome = board.outcome()
        board.pop()
        if outcome and not outcome.winner:
            return True
    return False


def _faded(found: Found, board: Board, plies: int) -> Found:
    """A win that is not proved counts for the share of it that comes before the move limit."""
    share = min(board.plies_left / plies, 1)
    return found if found.proved else dataclasses.replace(found, value=found.value * share)
