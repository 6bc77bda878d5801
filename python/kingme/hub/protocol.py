"""Hub's lines, positions and moves.

Hub was made for international draughts, where White moves first from the high squares. For English
checkers a position is therefore turned round: its squares run from the last to the first, and our
Black is its 'W'. Moves keep their standard numbers. That is how pydraughts speaks it.
"""

import re
from collections.abc import Iterator
from typing import IO

import numpy as np

from kingme import batch
from kingme._core import Board, IllegalMoveError, MalformedMoveError, Move, Rules

MAX_LINE = 1 << 16
_ARGUMENT = re.compile(r'([^\s="]+)(?:\s*=\s*(?:"([^"]*)"?|([^\s"]*)))?')
_MOVE = re.compile(r"[0-9]{1,2}(?:[-x][0-9]{1,2}){1,10}")
_PIECES = "BbewW"  # from White's king to Black's


def read_lines(stream: IO[bytes]) -> Iterator[str | None]:
    """The stream's lines, with None in place of one that is too long."""
    while line := stream.readline(MAX_LINE):
        if len(line) < MAX_LINE:
            yield line.decode("utf-8-sig", "replace")
            continue
        yield None
        while line and not line.endswith(b"\n"):
            line = stream.readline(MAX_LINE)


def parse_line(line: str) -> tuple[str, dict[str, str]]:
    """The command and its arguments. A flag has the empty string as its value."""
    words = _ARGUMENT.findall(line)
    return words[0][0] if words else "", {name: quoted or bare for name, quoted, bare in words[1:]}


def _format_value(value: object) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float | np.floating):
        return np.format_float_positional(value, trim="-")  # not every engine reads 1e-05
    return " ".join(str(value).replace('"', "'").split())


def format_line(command: str, arguments: dict[str, object]) -> str:
    words = [command]
    for name, value in arguments.items():
        text = _format_value(value)
        words.append(f"{name}={text}" if re.fullmatch(r"[^\s=]+", text) else f'{name}="{text}"')
    return " ".join(words)


def format_position(board: Board) -> str:
    contents = batch.squares(batch.pack(board), board.rules)[0].tolist()
    mover = "W" if board.turn == "black" else "B"
    return mover + "".join(_PIECES[piece + 2] for piece in reversed(contents))


def parse_position(text: str, rules: Rules) -> Board:
    if not re.fullmatch(f"[WB][{_PIECES}]{{{rules.squares}}}", text):
        raise ValueError(
            f"a position is W or B and then {rules.squares} letters of wbWBe, not {text[:60]!r}"
        )
    whites, blacks = (
        ",".join(
            f"{'K' * letter.isupper()}{square}"
            for square, letter in enumerate(text[:0:-1], 1)
            if letter.lower() == colour
        )
        for colour in "bw"
    )
    return Board(f"{'B' if text[0] == 'W' else 'W'}:W{whites}:B{blacks}", rules)


def format_move(move: Move) -> str:
    """A capture is its origin, its destination, and the pieces that it takes."""
    squares = (move.squares[0], move.squares[-1], *move.captures)
    return ("x" if move.captures else "-").join(map(str, squares))


def parse_move(text: str, board: Board) -> Move:
    if not _MOVE.fullmatch(text):
        raise MalformedMoveError(f"malformed move {text[:60]!r}")
    origin, destination, *taken = map(int, re.split("[-x]", text))
    wanted = origin, destination, tuple(sorted(taken))
    for move in board.legal_moves:
        if (move.squares[0], move.squares[-1], move.captures) == wanted:
            return move
    if not taken:
        return board.parse_move(text)
    raise IllegalMoveError(f"illegal move {text!r} in {board.fen()}")


def describe_game(board: Board) -> dict[str, object]:
    """The arguments of `pos`, with as many moves as the draw rules need."""
    start = board.copy()
    moves = [format_move(start.pop()) for _ in range(board.quiet_plies)][::-1]
    return {"pos": format_position(start)} | ({"moves": " ".join(moves)} if moves else {})
