"""Reads a user's file of openings."""

import re
from collections.abc import Iterator
from pathlib import Path

from kingme import pdn
from kingme._core import Board, Rules
from kingme.evaluator import require_rules
from kingme.pdn import hints, notation, spellings
from kingme.support.files import as_text
from kingme.support.types import PathLike

MAX_FILE_BYTES = 1 << 24
_MAX_LINE = 5000
_FEN = re.compile(spellings.FEN)
_MOVE = re.compile(
    rf"(?<![\w:/-])K?(?!{spellings.RESULT})"
    rf"(\d\d?(?:(?:[-xX]| [-xX] )\d\d?)+|{spellings.ALGEBRAIC_MOVE})(?![\w:/-])"
)
# What may stand between two moves: move numbers, marks and the signs that part columns.
_BETWEEN = re.compile(rf"(?:{spellings.MOVE_NUMBER}|[\s,;|\"'!?*.()])*+")
# What a spreadsheet makes of a move in a cell of its own.
_DATE = re.compile(
    r"(?<![\w-])(?:\d\d?-{0}|{0}-\d\d?)(?![\w-])".format(
        "(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)"
    )
)
_COMMENT = re.compile(r"\s*#(?![A-Z]{2}|N/A)")  # but not a spreadsheet's #REF! in another column
_RESULT = re.compile(rf"(?<![\w-]){spellings.RESULT}")
_REMARK = re.compile(r"\{[^}]*\}|(?<=\s)#\s.*")
# A line, or a table's row with line breaks in a quoted cell.
_ROW = re.compile(r'(?:(?<![^,;\t\n])"(?:[^"]|""){0,5000}+"(?![^,;\t\n])|[^\n])*+\n')
_BARRED = re.compile(r"\bbarred\b", re.IGNORECASE)


def read(path: PathLike, rules: Rules | None = None) -> list[Board]:
    """A text file or table with one opening a line: moves from the start, a FEN, or both.

    Other columns, titles above the first opening, `#` comments and lines marked "barred" are
    passed over. A .pdn file gives the board at the end of each game.
    """
    if Path(path).suffix.lower() == ".pdn":
        return [_end_of(game, path, rules) for game in pdn.read(path, rules)]
    if Path(path).stat().st_size > MAX_FILE_BYTES:
        raise ValueError(f"{path} is over the limit of {MAX_FILE_BYTES:,} bytes for openings")
    boards = []
    with as_text(Path(path).open("rb")) as file:
        text = spellings.plain_signs(file.read())
    for number, line in _rows(text):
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


def _end_of(game: pdn.Game, path: PathLike, rules: Rules | None) -> Board:
    require_rules(f"an opening in {path}", game.rules, rules or game.rules)
    return game.checked().board()


def _rows(text: str) -> Iterator[tuple[int, str]]:
    """Each with the number of its first line."""
    number = 1
    for row in _ROW.finditer("\n".join(text.splitlines()) + "\n"):
        yield number, row[0].replace("\n", " ").rstrip()
        number += row[0].count("\n")


def _opening(line: str, rules: Rules | None) -> Board | None:
    if len(line) > _MAX_LINE:
        raise ValueError(f"it is longer than {_MAX_LINE} characters")
    line = _REMARK.sub(" ", line.replace("\xa0", " "))
    fen = _FEN.search(line)
    parts = _MOVE.split(line[fen.end() if fen else 0 :])
    moves, gaps = parts[1::2], parts[::2]
    if fen and (_MOVE.search(line, 0, fen.start()) or _FEN.search(line, fen.end())):
        raise ValueError("expected one FEN, and any moves after it")
    for gap in gaps[1:-1]:
        if not _BETWEEN.fullmatch(gap):
            raise ValueError(f"expected a move, not {gap.strip()[:60]!r}: put remarks after a #")
    for gap in (gaps[0], gaps[-1]):
        if slip := spellings.BROKEN_MOVE.search(_RESULT.sub("", gap)) or _DATE.search(gap):
            raise ValueError(f"expected a move such as 11-15, not {slip[0]!r}")
    if not fen and not moves:
        return None
    start, rules = fen[0] if fen else None, rules or Rules()
    try:
        return notation.play(start, rules, moves)
    except ValueError as error:
        raise ValueError(hints.with_hint(str(error), start, moves, rules)) from None
