"""The rules over whole arrays of positions, with the GIL released.

A batch is a uint32 array of shape (n, 4). Its columns are Black's pieces, White's pieces, the
kings of both, and the side to move (0 for Black, 1 for White). Square k is bit k - 1. On 10x10
the array is uint64.
"""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from kingme import _core
from kingme._core import (
    Board,
    Rules,
    action_masks,
    can_capture,
    can_move,
    count_moves,
    squares,
    successors,
    unpack,
)
from kingme._core import batch_actions as actions
from kingme._core import batch_features as features
from kingme._core import batch_planes as planes
from kingme.outcome import WIN
from kingme.support import checks
from kingme.support.types import Array, Floats, Ints, Positions

__all__ = [
    "BLACK",
    "KINGS",
    "TURN",
    "WHITE",
    "action_masks",
    "actions",
    "can_capture",
    "can_move",
    "count_moves",
    "features",
    "final_values",
    "from_grid",
    "from_planes",
    "from_squares",
    "grid",
    "line",
    "mirror",
    "pack",
    "planes",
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


def dtype(rules: Rules) -> type[np.uint32 | np.uint64]:
    return np.uint64 if rules.size > 8 else np.uint32


def keys(positions: Positions) -> Array:
    """One item for each row, to sort and to search by."""
    return np.ascontiguousarray(positions).view(f"V{4 * positions.itemsize}").ravel()


def final_values(positions: Positions, rules: Rules) -> Floats:
    """The result where the side to move has no move, and NaN elsewhere."""
    for_mover = WIN if rules.giveaway else -WIN
    return np.where(can_move(positions, rules), np.nan, for_mover * signs(positions))


def bits(words: Array) -> Array:
    """The bits of each word of the last axis, lowest first, as bytes."""
    return np.unpackbits(np.ascontiguousarray(words).view(np.uint8), -1, bitorder="little")


def from_squares(contents: Ints, turns: Ints) -> Positions:
    """The inverse of `squares`, given the side to move of each row."""
    checks.instance("contents", contents, np.ndarray)
    if contents.ndim != 2 or contents.shape[1] > 50 or np.shape(turns) != contents.shape[:1]:
        raise ValueError(
            "contents must have the shape (n, squares) and turns (n,), "
            f"not {contents.shape} and {np.shape(turns)}"
        )
    word = np.uint64 if contents.shape[1] > 32 else np.uint32
    place = word(1) << np.arange(contents.shape[1], dtype=word)
    sets = [np.dot(plane, place) for plane in (contents > 0, contents < 0, abs(contents) == 2)]
    return np.stack([*sets, np.asarray(turns).astype(word)], axis=1)


def from_planes(planes: ArrayLike, turns: ArrayLike, rules: Rules) -> Positions:
    """The inverse of `planes`, given the side to move of each row: 0 for Black, 1 for White."""
    planes, turns = np.asarray(planes), np.asarray(turns)
    if planes.shape[1:] != (4, rules.squares) or turns.shape != planes.shape[:1]:
        raise ValueError(
            f"planes must have the shape (n, 4, {rules.squares}) and turns (n,), "
            f"not {planes.shape} and {turns.shape}"
        )
    if not (np.isin(planes, (0, 1)).all() and np.isin(turns, (0, 1)).all()):
        raise ValueError("planes and turns must hold only 0 and 1")
    if (planes.sum(axis=1) > 1).any():
        raise ValueError("a square is in more than one plane")
    seen = from_squares(np.array([1, -1, 2, -2]) @ planes.astype(int), np.zeros(len(turns), int))
    return np.where(turns[:, None], mirror(seen, rules), seen)


def grid(per_square: ArrayLike, rules: Rules) -> Array:
    """(..., squares) as (..., size, size), for a convolution. Square 1 is in row 0, and the light
    squares are 0."""
    per_square = np.asarray(per_square)
    if per_square.shape[-1:] != (rules.squares,):
        raise ValueError(f"expected the shape (..., {rules.squares}), not {per_square.shape}")
    spread = np.zeros((*per_square.shape[:-1], rules.size, rules.size), per_square.dtype)
    spread[..., *coordinates(rules)] = per_square
    return spread


def from_grid(spread: ArrayLike, rules: Rules) -> Array:
    """The inverse of `grid`."""
    spread = np.asarray(spread)
    if spread.shape[-2:] != (rules.size, rules.size):
        raise ValueError(
            f"expected the shape (..., {rules.size}, {rules.size}), not {spread.shape}"
        )
    return spread[..., *coordinates(rules)]


@cache
def coordinates(rules: Rules) -> tuple[Ints, Ints]:
    """The row and column of each square, with Black's back row as row 0."""
    rows, places = np.divmod(np.arange(rules.squares), rules.size // 2)
    columns = 2 * places + (rows + 1 + rules.mirrored) % 2
    rows.flags.writeable = columns.flags.writeable = False
    return rows, columns


def piece_counts(positions: Positions) -> Ints:
    counts: Ints = np.bitwise_count(positions[:, BLACK] | positions[:, WHITE])
    return counts
