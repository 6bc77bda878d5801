"""Hub's lines, positions and moves.

Hub was made for international draughts, where White moves first from the high squares. The other
games are spoken as pydraughts speaks them. An English position is turned round: its squares run
from the last to the first, and our Black is its 'W', but moves keep their standard numbers. Russian
and Brazilian moves count their squares from a1.
"""

import itertools
import re
from collections.abc import Iterator
from typing import IO

import numpy as np

from kingme import batch
from kingme._core import Board, IllegalMoveError, MalformedMoveError, Move, Rules
from kingme.pdn.dialect import Corner, Dialect, renumbered

MAX_LINE = 1 << 16
_ARGUMENT = re.compile(r'([^\s="]+)(?:\s*=\s*(?:"([^"]*)"?|([^\s"]*)))?')
_MOVE = re.compile(r"[0-9]{1,2}(?:[-x][0-9]{1,2}){1,30}")
_PIECES = "WwebB"  # from White's king to Black's


def variant_name(rules: Rules) -> str:
    """The value of the parameter `variant`. Scan set the names of the two 10x10 games."""
    if rules.variant == "international":
        return "losing" if rules.giveaway else "normal"
    return rules.variant + "-giveaway" * rules.giveaway


def _corner(rules: Rules) -> Corner:
    return Corner.BOTTOM_LEFT if rules.variant in ("russian", "brazilian") else Corner.TOP_LEFT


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


def _turned(position: str, rules: Rules) -> str:
    """So that the first mover is 'W' and starts on the high squares; or back."""
    if rules.first_mover == "white":
        return position
    return (position[0] + position[:0:-1]).translate(str.maketrans("WwBb", "BbWw"))


def format_position(board: Board) -> str:
    contents = batch.squares(batch.pack(board), board.rules)[0].tolist()
    pieces = "".join(_PIECES[piece + 2] for piece in contents)
    return _turned(board.turn[0].upper() + pieces, board.rules)


def parse_position(text: str, rules: Rules) -> Board:
    if not re.fullmatch(f"[WB][{_PIECES}]{{{rules.squares}}}", text):
        raise ValueError(
            f"a position is W or B and then {rules.squares} letters of wbWBe, not {text[:60]!r}"
        )
    text = _turned(text, rules)
    whites, blacks = (
        ",".join(
            f"{'K' * letter.isupper()}{square}"
            for square, letter in enumerate(text[1:], 1)
            if letter.lower() == colour
        )
        for colour in "wb"
    )
    return Board(f"{text[0]}:W{whites}:B{blacks}", rules)


def format_move(move: Move, rules: Rules) -> str:
    """A capture is its origin, its destination, and the pieces that it takes."""
    squares = (move.squares[0], move.squares[-1], *move.captures)
    origin, destination, *taken = (renumbered(n, _corner(rules), rules) for n in squares)
    return ("x" if taken else "-").join(map(str, (origin, destination, *sorted(taken))))


def parse_move(text: str, board: Board) -> Move:
    if not _MOVE.fullmatch(text):
        raise MalformedMoveError(f"malformed move {text[:60]!r}")
    dialect = Dialect(board.rules, _corner(board.rules))
    (ours,) = dialect.read_moves([text])
    origin, destination, *taken = map(int, re.split("[-x]", ours))
    wanted = origin, destination, tuple(sorted(taken))
    for move in board.legal_moves:
        if (move.squares[0], move.squares[-1], move.captures) == wanted:
            return move
    if taken:
        raise IllegalMoveError(f"illegal move {text!r} in {dialect.write_fen(board)}")
    try:
        return board.parse_move(ours)
    except ValueError as error:
        raise type(error)(dialect.write_message(str(error))) from None


def describe_game(board: Board) -> dict[str, object]:
    """The arguments of `pos`, with as many moves as the draw rules need."""
    start, plies = board.copy(), board.quiet_plies
    if board.rules.variant != "english":  # the limit of an ending runs on through moves of men
        plies = len([*itertools.takewhile(lambda move: not move.captures, reversed(board.moves))])
    moves = [format_move(start.pop(), board.rules) for _ in range(plies)][::-1]
    return {"pos": format_position(start)} | ({"moves": " ".join(moves)} if moves else {})
