"""Finds the moves that a line of texts means: in numbers or algebraic, whole or hop by hop."""

import re
from typing import NamedTuple

from kingme import _core, batch
from kingme._core import Board, Move, Rules

_SQUARE = re.compile(r"[a-h][1-8]|[0-9]+", re.IGNORECASE)
_NAME = re.compile(r"[a-h][1-8]", re.IGNORECASE)
_NAME_IN_FEN = re.compile(r"(?<=[BWRK,]) ?[a-h][1-8]", re.IGNORECASE)


class Reading(NamedTuple):
    moves: list[Move]
    """As many as are certain."""
    failed_at: int
    """The index of the text that `error` is about."""
    error: str
    plies: list[int] | None = None
    """Where hops were joined: for each count of texts, the count of moves begun."""

    @property
    def reach(self) -> float:
        return self.failed_at if self.error else float("inf")


def is_algebraic(texts: list[str]) -> bool:
    return max(texts, default="")[:1].isalpha()


def is_algebraic_fen(fen: str) -> bool:
    return bool(_NAME_IN_FEN.search(fen))


def _turned(text: str, size: int, names: re.Pattern[str] = _NAME) -> str:
    """With each algebraic square named from the other side of the board."""
    signs = "abcdefgh"[:size], "12345678"[:size]
    table = str.maketrans("".join(signs), "".join(run[::-1] for run in signs))
    return names.sub(lambda name: name[0].lower().translate(table), text)


def _read_whole(board: Board, texts: list[str], black_below: bool) -> Reading:
    if not black_below:
        return Reading(*_core.resolve_line(board, texts))
    turned = [_turned(text, board.rules.size) for text in texts]
    moves, at, error = _core.resolve_line(board, turned)
    if error:  # it should name the squares as they were written
        error = _turned(error, board.rules.size, re.compile(r"(?<![A-Z])[a-h][1-8]"))
    return Reading(moves, at, error)


def read_moves(board: Board, texts: list[str], black_below: bool = False) -> Reading:
    """`black_below` puts Black's back row on rank 1."""
    plain = _read_whole(board, texts, black_below)
    if not plain.error:
        return plain
    # No move starts where the last one ended, so a text that does is a further hop.
    joined: list[str] = []
    plies, end = [0], None
    for text in texts:
        first, *rest = _SQUARE.findall(text.lower())
        if first.lstrip("0") == end:
            joined[-1] += "x" + "x".join(rest)
        else:
            joined.append(text)
        end = rest[-1].lstrip("0")
        plies.append(len(joined))
    moves, at, error, _ = _read_whole(board, joined, black_below)
    hops = Reading(moves, plies.index(at + 1) - 1 if error else 0, error, plies)
    return hops if hops.reach > plain.reach else plain


def orient(fen: str | None, rules: Rules, texts: list[str]) -> tuple[Board, bool]:
    """The first board of an algebraic line, and whether Black is below. The moves tell."""
    board = Board(fen, rules)
    usual = read_moves(board, texts)
    if fen and is_algebraic_fen(fen):
        other = Board(_turned(fen, rules.size, _NAME_IN_FEN), rules)
        if usual.error and not read_moves(other, texts, black_below=True).error:
            return other, True
        return board, False
    turned = read_moves(board, texts, black_below=True)
    if not usual.error and not turned.error and usual.moves != turned.moves:
        raise ValueError(
            f"{texts[0]!r} may be {usual.moves[0]} or {turned.moves[0]}, as the ranks may count "
            "from either side: write the FEN and the moves both in numbers or both in letters"
        )
    return board, turned.reach >= usual.reach


def with_colours_swapped(board: Board) -> Board:
    return batch.unpack(batch.mirror(batch.pack(board), board.rules), board.rules)[0]


def play(fen: str | None, rules: Rules, texts: list[str]) -> Board:
    """The board after a line. Raises ValueError unless every move is certain."""
    board, black_below = (
        orient(fen, rules, texts) if is_algebraic(texts) else (Board(fen, rules), False)
    )
    reading = read_moves(board, texts, black_below)
    if reading.error:
        raise ValueError(reading.error)
    return Board(board.fen(), rules, reading.moves)
