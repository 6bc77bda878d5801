"""Writes strict PDN 3.0."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from kingme._core import Board, Move
from kingme.pdn import results, tags, variants
from kingme.pdn.dialect import Dialect, with_players_swapped
from kingme.pdn.game import Game, Line, Note
from kingme.support import checks
from kingme.support.files import replacing
from kingme.support.types import PathLike

_WIDTH = 80


def write(target: PathLike | IO[Any], games: Iterable[Game | Board]) -> None:
    """Write games, or boards with their moves, to a path (atomically) or an open file."""
    if isinstance(target, str | os.PathLike):
        with replacing(target) as file:
            write(file, games)
        return
    for game in games:
        text = dumps(game) + "\n"
        target.write(text if isinstance(target, io.TextIOBase) else text.encode(errors="replace"))


def dumps(game: Game | Board) -> str:
    """One game. One with `main_errors` is refused, since its later moves would be lost."""
    game = Game.from_board(game) if isinstance(game, Board) else game
    checks.instance("a game", game, Game)
    board = game.checked().start()
    dialect = game.dialect
    written = results.respelt(game.tags, game.rules) | variants.tags_of(dialect)
    if "FEN" in written:
        written["FEN"] = dialect.write_fen(board)
    if dialect.swaps_colours:
        written = with_players_swapped(written)
    lines = [tags.dumps(name, value) for name, value in written.items()]
    lines.append("")
    for word in [*_words(game, board, first_ply(board), dialect), "*"]:
        if lines[-1] and len(lines[-1]) + len(word) >= _WIDTH:
            lines.append("")
        lines[-1] += f" {word}" if lines[-1] else word
    return "\n".join(lines) + "\n"


def short_form(move: Move, board: Board, dialect: Dialect) -> str:
    """A capture names its landings only where another has the same two ends."""
    squares = move.squares
    ends = squares[0], squares[-1]
    whole = (
        len(squares) == 2
        or sum((m.squares[0], m.squares[-1]) == ends for m in board.legal_moves) > 1
    )
    return dialect.write_move(move, whole)


def first_ply(start: Board) -> int:
    """White has the move number, but in English archives it is whoever moves first."""
    return int(start.rules.variant != "english" and start.turn == "black")


def move_number(ply: int) -> str:
    """`ply` counts from 0."""
    return f"{ply // 2 + 1}{'...' if ply % 2 else '.'}"


def _mark(note: Note) -> str:
    return note.mark if re.fullmatch(r"[!?]{1,9}|\([!?]{1,9}\)", note.mark) else ""


def _annotations(note: Note) -> list[str]:
    """A mark that PDN does not have, such as "+-", becomes a comment."""
    for nag in note.nags:
        checks.whole("a NAG", nag, 0, 99_999)
    texts = note.comments if _mark(note) == note.mark else [note.mark, *note.comments]
    comments = (" ".join(text.replace("}", ")").replace("\0", " ").split()) for text in texts)
    return [*(f"${nag}" for nag in note.nags), *(f"{{{comment}}}" for comment in comments)]


def _words(line: Line, board: Board, ply: int, dialect: Dialect) -> Iterator[str]:
    plain = Note()
    yield from _annotations(line.notes.get(0, plain))
    for made, move in enumerate(line.moves, 1):
        note = line.notes.get(made, plain)
        number = f"{move_number(ply)} " if made == 1 or ply % 2 == 0 else ""
        yield number + short_form(move, board, dialect) + _mark(note)
        yield from _annotations(note)
        for variation in note.variations:
            if words := list(_words(variation, Board(board.fen(), board.rules), ply, dialect)):
                words[0] = "(" + words[0]
                words[-1] += ")"
                yield from words
        board.push(move)
        ply += 1
