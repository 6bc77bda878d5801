"""The engine's search for an evaluator that is written in Python: plain minimax, ever deeper."""

import math
import time
from collections.abc import Callable

from kingme import batch
from kingme._core import MAX_DEPTH, Board, Move, StopFlag
from kingme.models.evaluator import Evaluator
from kingme.outcome import WIN
from kingme.search.found import Found
from kingme.search.limits import Limit
from kingme.search.minimax import Minimax, plies_to_end


class _OutOfTimeError(Exception):
    pass


def search(
    evaluator: Evaluator,
    board: Board,
    limit: Limit,
    stop: StopFlag | None,
    report: Callable[[Found], None] | None,
) -> Found:
    deadline = time.perf_counter() + (limit.seconds or math.inf)

    def check() -> None:
        spent = minimax.nodes >= (limit.nodes or math.inf) or time.perf_counter() >= deadline
        if spent or (stop is not None and stop.is_set()):
            raise _OutOfTimeError

    minimax = Minimax(evaluator)
    only_depth = not (limit.nodes or limit.seconds or stop or report)
    last = limit.depth or MAX_DEPTH
    for depth in range(last if only_depth else 1, last + 1):
        try:
            found = _to_depth(minimax, board, depth)
        except _OutOfTimeError:
            break
        minimax.check = check  # now that there is a move to return
        if report:
            report(found)
        if found.proved:
            break
    return found


def _to_depth(minimax: Minimax, board: Board, depth: int) -> Found:
    line, pv = board.copy(), list[Move]()
    best = 0.0
    while len(pv) < depth and line.outcome() is None:
        moves = line.legal_moves
        scores = minimax.move_scores(batch.pack(line), depth - len(pv))[2]
        for i, move in enumerate(moves):  # the draw rules count for the move itself
            line.push(move)
            if (outcome := line.outcome()) and not outcome.winner:
                scores[i] = 0
            line.pop()
        best = best if pv else float(scores.max())
        pv.append(moves[int(scores.argmax())])
        line.push(pv[-1])
    plies = plies_to_end(best)
    value = best if plies is None else math.copysign(WIN, best)
    return Found.of(pv, value if board.turn == "black" else -value, plies, depth, minimax.nodes)
