"""The search as users call it."""

import contextlib
import dataclasses
import threading
from collections.abc import Callable
from typing import Any

import numpy as np

from kingme import _core, batch
from kingme._core import Board, StopFlag
from kingme.models.evaluator import Evaluator, require_rules
from kingme.search import plain
from kingme.search.found import MAX_ESTIMATE, Found
from kingme.search.limits import Limit, check_limits
from kingme.solver.tables import Tables
from kingme.support import checks, parallel
from kingme.support.types import Floats, Ints, Positions

_TABLE_LINE = 20


class Engine:
    """An alpha-beta search with an evaluator. Threads that share one take turns.

    With `extensions=False` it returns exactly the plain minimax value. With `pruning=False` it
    extends captures, but looks at every move to the full depth. An evaluator that is written in
    Python always gets plain minimax, over batches of leaves.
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
        self._turn = threading.Lock()
        style = _core.Style(extensions, pruning, tuning or {})
        native = evaluator.native
        hash_bytes = max(hash_mb << 20, 1 << 16)
        self._core = None if native is None else _core.Engine(native, style, hash_bytes, threads)

    def new_game(self, seed: int | None = None) -> None:
        """Forget earlier searches. With a seed, ties between best moves are broken at random."""
        with self._turn:
            if self._core:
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
        solved = tables is not None and board in tables
        stop = stop or parallel.stop_flag()
        if self._core is None:
            if tables and solved and (moves := tables.best_moves(board)):
                found = Found(moves[:1], tables.value(board), tables.plies(board), 1, 1, True)
                return _with_table_line(found, board, tables)
            return plain.search(
                self.evaluator, board, Limit(depth, nodes, aim or seconds), stop, report
            )
        with self._turn, tables.reading() if tables else contextlib.nullcontext():
            raw = self._core.search(
                board,
                _core.Limits(1 if solved else depth, nodes, seconds, aim),
                tables.native if tables else None,
                stop,
                (lambda so_far: report(Found.of(*so_far))) if report else None,
            )
        found = Found.of(*raw)
        return _with_table_line(found, board, tables) if tables and solved else found

    def search_batch(self, positions: Positions, depth: int) -> tuple[Floats, Ints]:
        """The value of each position, and the plies to a proved end or else -1."""
        check_limits(depth, None, None)
        if self._core is None:
            boards = batch.unpack(positions, self.evaluator.rules)
            each = [self.search(board, depth) for board in boards]
            plies = [-1 if found.plies is None else found.plies for found in each]
            return np.array([found.value for found in each]), np.array(plies)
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
        line.push(tables.best_moves(line)[0])
    return dataclasses.replace(found, pv=line.moves[len(board.moves) :], proved=True)
