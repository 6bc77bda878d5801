"""Splits a stream of tokens into games."""

import contextlib
import io
import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from kingme._core import Rules
from kingme.pdn.builder import build_game
from kingme.pdn.game import Game, PdnError
from kingme.pdn.tokens import ALGEBRAIC, MOVE, Token, scan
from kingme.support.files import as_text
from kingme.support.types import PathLike

_TWO_MOVES = re.compile(rf"{MOVE.pattern}[!?]*\s+(?:[0-9]+\.+\s*)?{MOVE.pattern}")

MAX_NESTING = 100
MAX_TOKENS = 100_000
MAX_GAME_CHARACTERS = 5_000_000


def read(source: PathLike | IO[Any], rules: Rules | None = None) -> Iterator[Game]:
    """The games of a file, one at a time. `source` is a path, or a file open as text or bytes.

    What is wrong with a game goes into its `errors`, and reading goes on. `rules` are for games
    that have no GameType tag.
    """
    with contextlib.ExitStack() as stack:
        file: Any = source
        if isinstance(source, str | os.PathLike):
            file = stack.enter_context(Path(source).open("rb"))
        if isinstance(file.read(0), bytes):
            file = as_text(file)
            stack.callback(_detach, file)
        try:
            for tokens in _games(scan(file)):
                yield build_game(tokens, rules or Rules())
        except PdnError as error:
            raise PdnError(f"{getattr(file, 'name', 'the PDN')}: {error}") from None


def _detach(wrapper: io.TextIOWrapper) -> None:
    """Leaves the caller's file open."""
    if not wrapper.closed:
        wrapper.detach()


def _is_title(line: str) -> bool:
    """Words before a game are a title, unless moves follow them on their line."""
    return not _TWO_MOVES.search(line) and not ALGEBRAIC.search(line)


def _is_play(token: Token) -> bool:
    pattern = {"moves": MOVE, "word": ALGEBRAIC}.get(token.kind)
    return token.kind == "setup" or bool(pattern and pattern.search(token.text))


def _games(tokens: Iterator[Token]) -> Iterator[list[Token]]:
    """A game ends with its result, or where the next one's tags begin."""
    game: list[Token] = []
    names: set[str] = set()
    began = in_moves = ended = False
    depth = size = title_line = 0
    for token in tokens:
        kind = token.kind
        is_tag = kind in ("tag", "bad_tag")
        name = (token.match["name"] or "").lower()
        if ended:  # a comment right after the result is still this game's
            over = kind != "comment" or token.line > game[-1].line + 1
        else:
            over = began and is_tag and (in_moves or name in names)
        if over:
            yield game
            game, names, depth, size = [], set(), 0, 0
            began = in_moves = ended = False

        if kind == "setup" and in_moves and depth == 0:  # it goes on as a game with the same tags
            yield game
            game = [earlier for earlier in game if earlier.kind == "tag"]
        if not began and not is_tag and depth == 0:
            if (
                kind in ("word", "close")
                and token.line != title_line
                and _is_title(token.rest_of_line)
            ):
                title_line = token.line
            if token.line == title_line or kind in ("star", "mark"):
                continue
        if is_tag:
            names.add(name)
            began, depth = True, 0
        elif kind == "open":
            depth += 1
        elif kind == "close":
            depth = max(depth - 1, 0)
        elif depth == 0 and _is_play(token):
            began = in_moves = True
        elif depth == 0 and kind in ("result", "star"):
            began = ended = True
        game.append(token)
        size += token.match.end() - token.match.start()
        if depth > MAX_NESTING:
            raise PdnError(f"line {token.line}: over the limit of {MAX_NESTING} nested parentheses")
        if len(game) > MAX_TOKENS or size > MAX_GAME_CHARACTERS:
            raise PdnError(
                f"line {token.line}: a game is over the limit of {MAX_TOKENS:,} items or "
                f"{MAX_GAME_CHARACTERS:,} characters"
            )
    if began:
        yield game
