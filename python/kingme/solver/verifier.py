"""Checks every stored value against its successors' values, with none of the builder's logic.

Values that pass are right: each win and loss has a chain of falling distances that ends in a lost
final board, and what remains can be neither.
"""

import numpy as np

from kingme import batch
from kingme.solver.retrograde import DRAW
from kingme.solver.solution import Solution
from kingme.solver.tables import Tables
from kingme.support import parallel, segments
from kingme.support.progress import bar
from kingme.support.types import Positions

_CHUNK = 1 << 15
_FAR = 1 << 14


class VerificationError(ValueError):
    """A table or a proof is wrong."""


def check_positions(solution: Solution, positions: Positions) -> int:
    children, offsets = batch.successors(positions, solution.rules)
    plies = solution.distances(children)
    # For the mover: a fast win above a slow one, then a draw, then a slow loss above a fast one.
    merits = np.where(plies & 1, plies + 1 - _FAR, _FAR - 1 - plies) * (plies != DRAW)
    best = segments.reduce(
        np.maximum, merits, offsets, _FAR - 1 if solution.rules.giveaway else -_FAR
    )
    expected = np.where(best == 0, DRAW, _FAR - abs(best))
    stored = solution.distances(positions)
    if len(wrong := np.flatnonzero(stored != expected)):
        fen = batch.unpack(positions[wrong[:1]], solution.rules)[0].fen()
        raise VerificationError(
            f"{fen} is stored as {stored[wrong[0]]} plies from the end, but its successors make "
            f"it {expected[wrong[0]]} (-1 is a draw)"
        )
    return len(positions)


def verify(solution: Solution, threads: int | None = None, progress: bool = False) -> int:
    """Returns how many stored values were checked, or raises VerificationError."""
    if not isinstance(solution, Tables):
        return check_positions(solution, solution.positions())

    tables = solution

    def check(piece: tuple[int, int]) -> int:
        nonlocal tables
        if tables.native.is_full():  # they are larger than memory, and the early blocks are done
            tables = Tables(tables.rules, tables.max_pieces, tables.folder)
        pair, first = piece
        indices = np.arange(first, min(first + _CHUNK, tables.files[pair].entries))
        return check_positions(tables, tables.native.positions(pair, indices))

    total = 0
    with (
        parallel.ThreadPool(threads) as pool,
        bar("verifying", len(solution) // 2, progress) as meter,
    ):
        for pair, file in enumerate(solution.files):
            for count in pool.map(check, ((pair, i) for i in range(0, file.entries, _CHUNK))):
                total += count
                meter.update(count)
    return total
