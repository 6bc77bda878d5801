"""Finds the moves that a line of texts means: in numbers or algebraic, whole or hop by hop."""

import itertools
import re
from typing import NamedTuple

from kingme import _core, batch
from kingme._core import Board, Move, Rules
from kingme.pdn.dialect import Dialect, file_and_rank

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


def _along_path(board: Board, text: str) -> Move | None:
    """The capture that takes just the pieces on the path that `text` draws."""
    rules = board.rules
    numbers, names = range(1, rules.squares + 1), Dialect(rules, algebraic=True)
    known = {name: n for n in numbers for name in (str(n), names.name(n))}
    path = [known.get(name.lstrip("0"), 0) for name in _SQUARE.findall(text.lower())]
    if len(path) < 3 or not all(path):
        return None
    squares = {file_and_rank(n, rules): n for n in numbers}
    passed = []
    for (x, y), (to_x, to_y) in itertools.pairwise(file_and_rank(n, rules) for n in path):
        if not (steps := abs(to_x - x)) or steps != abs(to_y - y):
            return None
        dx, dy = (to_x - x) // steps, (to_y - y) // steps
        passed += [squares[x + i * dx, y + i * dy] for i in range(1, steps + 1)]
    contents = batch.squares(batch.pack(board), rules)[0]
    taken = tuple(sorted(n for n in passed if contents[n - 1] and n != path[0]))
    wanted = path[0], path[-1], taken
    fits = (m for m in board.legal_moves if (m.squares[0], m.squares[-1], m.captures) == wanted)
    return next(fits, None) if taken and set(taken).isdisjoint(path) else None


def _past_other_landings(board: Board, texts: list[str], reading: Reading) -> Reading:
    """A flying king that goes straight on may be written as landing anywhere on its way."""
    moves: list[Move] = []
    more, at, error, _ = reading
    while error and len(more) == at:
        board = Board(board.fen(), board.rules, more)
        if (move := _along_path(board, texts[len(moves) + at])) is None:
            break
        board.push(move)
        moves += [*more, move]
        more, at, error = _core.resolve_line(board, texts[len(moves) :])
    return Reading(moves + more, len(moves) + at, error)


def _read_whole(board: Board, texts: list[str], black_below: bool) -> Reading:
    if not black_below:
        reading = Reading(*_core.resolve_line(board, texts))
        is_settled = not reading.error or board.rules.variant == "english"
        return reading if is_settled else _past_other_landings(board, texts, reading)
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
    may_turn = rules.variant == "english" and is_algebraic(texts)
    board, black_below = orient(fen, rules, texts) if may_turn else (Board(fen, rules), False)
    reading = read_moves(board, texts, black_below)
    if reading.error:
        raise ValueError(reading.error)
    return Board(board.fen(), rules, reading.moves)
