"""Makes one game of its tokens, with every move checked."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from kingme import _core
from kingme._core import Board, Rules
from kingme.pdn import variants
from kingme.pdn.game import Game, Line, Note, Problem
from kingme.pdn.tokens import ALGEBRAIC, MOVE, Token

_SPELLINGS = {name.lower(): name for name in ("FEN", "SetUp", "GameType", "RuleOptions")}
_SPELLINGS |= {
    name.lower(): name for name in ("Event", "Site", "Date", "Round", "Black", "White", "Result")
}
_FORCED_MOVE_NAG = 7


@dataclass
class _Draft:
    """A line as it is written, before its moves are checked."""

    texts: list[str] = field(default_factory=list)
    runs: list[Token] = field(default_factory=list)
    notes: dict[int, Note] = field(default_factory=dict)
    branches: list[tuple[int, _Draft]] = field(default_factory=list)
    written: list[str] = field(default_factory=list)
    is_prose: bool = False

    @property
    def note(self) -> Note:
        return self.notes.setdefault(len(self.texts), Note())

    def comment(self, text: str) -> None:
        if text := " ".join(text.split()):
            self.note.comments.append(text)

    def line_of(self, ply: int) -> int:
        lines = (
            run.line + run.text.count("\n", 0, move.start())
            for run in self.runs
            for move in MOVE.finditer(run.text)
        )
        return list(lines)[ply]


def build_game(tokens: list[Token], rules: Rules) -> Game:
    game = Game(rules=rules)
    lines = {}
    for token in tokens:
        if token.kind == "tag":
            name, strict, loose = token.match.group("name", "strict", "loose")
            name = _SPELLINGS.get(name.lower(), name[0].upper() + name[1:])
            game.tags[name] = (loose if strict is None else strict).replace('\\"', '"')
            lines[name] = token.line
    draft = _read_line(iter(tokens), game, None)
    if not game.tags.get("FEN", "").strip():
        game.tags.pop("FEN", None)
    blamed = "GameType"
    try:
        if game.tags.get("GameType", "").strip():
            game.rules = variants.rules_of(game.tags)
        else:
            game.tags |= variants.tags_of(rules)
        blamed = "FEN"
        board = game.start()
    except ValueError as error:
        game.errors.append(Problem(lines.get(blamed, tokens[0].line), _with_hint(str(error))))
        return game
    if "FEN" in game.tags:
        game.tags["FEN"] = board.fen()
    _check(draft, board, game, game.errors)
    game.errors.sort(key=lambda problem: problem.line)
    return game


def _with_hint(message: str) -> str:
    if re.search(r"square 0?(3[3-9]|4[0-9]|50) is not on the board", message):
        return f"{message} (this may be international draughts, not English checkers)"
    if re.match(r"ply 1: illegal move '[23][0-9]-", message) and Board().fen() in message:
        return (
            f"White moves first, as in international draughts and not English checkers: {message}"
        )
    return message


def _read_line(tokens: Iterator[Token], game: Game, opening: Token | None) -> _Draft:
    """Up to the parenthesis that closes `opening`, or else to the end."""
    draft, after_word = _Draft(), False
    for token in tokens:
        kind, text = token.kind, token.text
        if kind == "close" and opening:
            return draft
        if kind == "open":
            text = _branch(draft, _read_line(tokens, game, token))
        elif kind == "moves":
            draft.texts += MOVE.findall(text)
            draft.runs.append(token)
        elif kind == "comment":
            draft.comment(text[1:].removesuffix("}"))
            if not text.endswith("}"):
                game.errors.append(Problem(token.line, "a comment is never closed"))
        elif kind == "mark":
            draft.note.mark = text.strip("()") if draft.note.mark else text
        elif kind == "nag":
            draft.note.nags.append(_FORCED_MOVE_NAG if text == "*" else int(text[1:]))
        elif opening:
            draft.is_prose = True
        elif kind != "tag":
            _outside_parentheses(token, draft, game, after_word)
        after_word = kind == "word"
        if opening:
            draft.written.append(token.match[0].removesuffix(token.text) + text)
    if opening:
        game.errors.append(Problem(opening.line, "a parenthesis is never closed"))
    return draft


def _branch(draft: _Draft, inner: _Draft) -> str:
    """Parentheses hold a variation, or else prose, even if that mentions moves and results."""
    written = "".join(inner.written)
    if inner.is_prose or not inner.texts:
        draft.comment(written.replace("{", "").replace("}", ""))
    else:
        draft.branches.append((len(draft.texts), inner))
    return f"({written})"


def _outside_parentheses(token: Token, draft: _Draft, game: Game, after_word: bool) -> None:
    kind, text = token.kind, token.text
    problem = None
    if kind == "result" and game.tags.get("Result", "").strip() in ("", "*", "?"):
        game.tags["Result"] = "".join(text.split()).replace("½", "1/2")
    elif kind == "setup":
        game.tags["FEN"] = token.match["fen"]
    elif kind == "bad_tag":
        problem = f"malformed tag {text[:60]!r}"
    elif kind == "close":
        problem = "a parenthesis closes, but none is open"
    elif kind == "word" and ALGEBRAIC.match(text):
        problem = (
            None
            if game.errors
            else f"{text[:20]!r} is a move of another game, such as Russian draughts"
        )
    elif kind == "word" and after_word and draft.note.comments:
        draft.note.comments[-1] += f" {text.replace('}', ')')}"
    elif kind == "word" and not text.strip(".").isdigit():  # a bare number is a move number
        draft.comment(text.replace("}", ")"))
    if problem:
        game.errors.append(Problem(token.line, problem))


def _check(draft: _Draft, board: Board, line: Line, errors: list[Problem]) -> None:
    """Fills `line` with the moves from `board` on."""
    line.moves, failed_at, error = _core.resolve_line(board, draft.texts)
    if error:
        errors.append(
            Problem(draft.line_of(failed_at), _with_hint(f"ply {failed_at + 1}: {error}"))
        )
    line.notes = {ply: note for ply, note in draft.notes.items() if ply <= len(line.moves)}
    made = 0
    for ply, inner in draft.branches:
        # A variation that comes before any move is another first move.
        if (ply := max(ply, 1)) > len(line.moves):
            if not error:
                line.note(0).comments.append(
                    " ".join("".join(inner.written).replace("}", ")").split())
                )
            continue
        for move in line.moves[made : ply - 1]:
            board.push(move)
        made = ply - 1
        line.note(ply).variations.append(variation := Line())
        _check(inner, Board(board.fen(), board.rules), variation, errors)
