"""The rules over whole arrays of positions, with the GIL released.

A batch is a uint32 array of shape (n, 4). Its columns are Black's pieces, White's pieces, the
kings of both, and the side to move (0 for Black, 1 for White). Square k is bit k - 1.
"""

from collections.abc import Iterable

import numpy as np

from kingme import _core
from kingme._core import (
    Board,
    Rules,
    can_capture,
    can_move,
    count_moves,
    squares,
    successors,
    unpack,
)
from kingme._core import batch_features as features
from kingme.support import checks
from kingme.support.types import Array, Ints, Positions

__all__ = [
    "BLACK",
    "KINGS",
    "TURN",
    "WHITE",
    "can_capture",
    "can_move",
    "count_moves",
    "features",
    "from_squares",
    "line",
    "mirror",
    "pack",
    "signs",
    "squares",
    "successors",
    "unpack",
]

BLACK, WHITE, KINGS, TURN = range(4)


def pack(boards: Board | Iterable[Board], rules: Rules | None = None) -> Positions:
    """The boards as a batch. They must all have the same rules: `rules`, if that is given."""
    if isinstance(boards, str) or not isinstance(boards, Board | Iterable):
        raise TypeError(f"expected a Board or several, not {type(boards).__name__}")
    listed = [boards] if isinstance(boards, Board) else list(boards)
    return _core.pack(listed, rules or getattr(next(iter(listed), None), "rules", Rules()))


def line(board: Board, rules: Rules | None = None) -> Positions:
    """Every position of the board's game, from its start to now."""
    return _core.line(board, rules or board.rules)


def mirror(positions: Positions, rules: Rules) -> Positions:
    """The board turned round and the colours swapped: the same game, with the value negated."""
    return _core.mirror(positions, rules)


def signs(positions: Positions) -> Ints:
    """+1 where Black is to move, and -1 where White is."""
    return 1 - 2 * positions[:, TURN].astype(np.int8)


def bits(words: Array) -> Array:
    """The 32 bits of each word of the last axis, lowest first, as bytes."""
    return np.unpackbits(np.ascontiguousarray(words, "<u4").view(np.uint8), -1, bitorder="little")


def from_squares(contents: Ints, turns: Ints) -> Positions:
    """The inverse of `squares`, given the side to move of each row."""
    checks.instance("contents", contents, np.ndarray)
    if contents.ndim != 2 or contents.shape[1] > 32 or np.shape(turns) != contents.shape[:1]:
        raise ValueError(
            "contents must have the shape (n, squares) and turns (n,), "
            f"not {contents.shape} and {np.shape(turns)}"
        )
    place = np.uint32(1) << np.arange(contents.shape[1], dtype=np.uint32)
    sets = [plane @ place for plane in (contents > 0, contents < 0, abs(contents) == 2)]
    return np.stack([*sets, turns], axis=1).astype(np.uint32)


def coordinates(rules: Rules) -> tuple[Ints, Ints]:
    """The row and column of each square, with Black's back row as row 0."""
    rows, places = np.divmod(np.arange(rules.squares), rules.size // 2)
    return rows, 2 * places + 1 - rows % 2


def piece_counts(positions: Positions) -> Ints:
    counts: Ints = np.bitwise_count(positions[:, BLACK] | positions[:, WHITE])
    return counts
