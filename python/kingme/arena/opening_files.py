"""Reads a user's file of openings."""

import re
from pathlib import Path

from kingme import pdn
from kingme._core import Board, Rules
from kingme.support.files import as_text
from kingme.support.types import PathLike

MAX_FILE_BYTES = 1 << 24
_MAX_LINE = 5000
_FEN = re.compile(r"\b[BW] ?: ?[BW][-\dK, ]*: ?[BW](?: ?,? ?K?\d+(?:-\d+)?)*", re.IGNORECASE)
_MOVE = re.compile(r"(?<![\w-])\d\d?(?:[-x]\d\d?)+(?![\w-])", re.IGNORECASE)
_COMMENT = re.compile(r"\s*#(?![A-Z]{2}|N/A)")  # but not a spreadsheet's #REF! in another column
_BARRED = re.compile(r"\bbarred\b", re.IGNORECASE)


def read(path: PathLike, rules: Rules | None = None) -> list[Board]:
    """A text file or table with one opening a line: moves from the start, a FEN, or both.

    Other columns, titles above the first opening, `#` comments and lines marked "barred" are
    passed over. A .pdn file gives the board at the end of each game.
    """
    if Path(path).suffix.lower() == ".pdn":
        return [game.checked().board() for game in pdn.read(path, rules)]
    if Path(path).stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes for openings")
    boards = []
    with as_text(Path(path).open("rb")) as file:
        text = pdn.tokens.plain_signs(file.read())
    for number, line in enumerate(text.splitlines(), 1):
        if _COMMENT.match(line) or _BARRED.search(line) or not re.search(r"\w", line):
            continue
        try:
            if board := _opening(line, rules):
                boards.append(board)
            elif boards:
                raise ValueError(f"expected moves or a FEN, not {line[:60]!r}")
        except ValueError as error:
            raise ValueError(f"{path}, line {number}: {error}") from None
    if not boards:
        raise ValueError(
            f"{path} holds no openings: expected UTF-8 text, with moves or a FEN on each line"
        )
    return boards


def _opening(line: str, rules: Rules | None) -> Board | None:
    if len(line) > _MAX_LINE:
        raise ValueError(f"it is longer than {_MAX_LINE} characters")
    fen = _FEN.search(line)
    moves = _MOVE.findall(line, fen.end() if fen else 0)
    return Board(fen[0] if fen else None, rules, moves) if fen or moves else None
