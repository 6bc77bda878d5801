"""Writes strict PDN 3.0."""

import io
import os
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from kingme._core import Board, Move
from kingme.pdn import variants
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
    """One game. One with errors is refused, since its later moves would be lost."""
    game = Game.from_board(game) if isinstance(game, Board) else game
    checks.instance("a game", game, Game)
    lines = []
    for name, value in (game.checked().tags | variants.tags_of(game.rules) | game.tags).items():
        if not re.fullmatch(r"\w{1,50}", name):
            raise ValueError(f"a tag's name is one word, not {name!r}")
        escaped = re.sub(r"[\r\n]+", " ", str(value)).replace('"', '\\"')
        lines.append(f'[{name} "{escaped}"]')
    board = game.start()
    lines.append("")
    for word in [*_words(game, board, 0), "*"]:
        if lines[-1] and len(lines[-1]) + len(word) >= _WIDTH:
            lines.append("")
        lines[-1] += f" {word}" if lines[-1] else word
    return "\n".join(lines) + "\n"


def short_form(move: Move, board: Board) -> str:
    """A capture names its landings only where another has the same two ends."""
    ends = move.squares[0], move.squares[-1]
    if (
        len(move.squares) == 2
        or sum((m.squares[0], m.squares[-1]) == ends for m in board.legal_moves) > 1
    ):
        return str(move)
    return "{}x{}".format(*ends)


def move_number(ply: int) -> str:
    """`ply` counts from 0. As in checkers archives, whoever moves first has the number."""
    return f"{ply // 2 + 1}{'...' if ply % 2 else '.'}"


def _annotations(note: Note) -> list[str]:
    comments = (" ".join(comment.replace("}", ")").split()) for comment in note.comments)
    return [*(f"${nag}" for nag in note.nags), *(f"{{{comment}}}" for comment in comments)]


def _words(line: Line, board: Board, ply: int) -> Iterator[str]:
    plain = Note()
    yield from _annotations(line.notes.get(0, plain))
    for made, move in enumerate(line.moves, 1):
        note = line.notes.get(made, plain)
        number = f"{move_number(ply)} " if made == 1 or ply % 2 == 0 else ""
        yield number + short_form(move, board) + note.mark
        yield from _annotations(note)
        for variation in note.variations:
            words = list(_words(variation, Board(board.fen(), board.rules), ply)) or [""]
            words[0] = "(" + words[0]
            words[-1] += ")"
            yield from words
        board.push(move)
        ply += 1
