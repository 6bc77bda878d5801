"""Makes one game of its tokens, with every move checked."""

import re

from kingme._core import Board, Rules
from kingme.pdn import notation, spellings, tags, variants
from kingme.pdn.draft import Draft, first_doubt, read_line
from kingme.pdn.game import VALUES, Game, Line, Problem
from kingme.pdn.tokens import Token

_STANDARD = Rules()
_FAULTS = {
    "bad_tag": "malformed tag {!r}",
    "close": "{!r} closes a parenthesis, but none is open",
    "piece_list": '{!r} looks like a set-up: write it as a tag such as [FEN "B:W21,K22:B9,10"]',
}


def build_game(tokens: list[Token], rules: Rules | None) -> Game:
    """`rules` are the caller's, for a game whose tags name none."""
    game = Game(rules=rules or _STANDARD)
    lines, body = {}, []
    for token in tokens:
        if token.kind == "tag":
            name, value = tags.read(token.match)
            game.tags[name], lines[name] = value, token.line
        else:
            body.append(token)
    draft = read_line(iter(body), game.errors, None)
    _read_others(draft, game, lines)
    if "FEN" not in game.tags and (missing := _missing_set_up(draft, game)):
        game.errors.append(Problem(lines.get("SetUp", tokens[0].line), missing))
    if doubt := first_doubt(draft):
        del draft.texts[doubt[0] :]
        game.errors.append(doubt[1])

    is_named = bool(game.tags.get("GameType", "").strip())
    blamed = "Variant"
    try:
        is_online = variants.names_english(game.tags)
        blamed = "GameType"
        if is_named:
            game.rules = variants.rules_of(game.tags)
        else:
            game.tags |= variants.tags_of(game.rules)
        blamed = "FEN"
        board, black_below = _start(game, draft.texts, is_online)
    except ValueError as error:
        game.errors.append(Problem(lines.get(blamed, tokens[0].line), _with_hint(str(error))))
    else:
        _check(draft, board, game, game.errors, black_below)
        if not (is_named or is_online or rules or game.errors):
            _refuse_algebraic(draft, game)
    game.errors.sort(key=lambda problem: problem.line)
    return game


def _refuse_algebraic(draft: Draft, game: Game) -> None:
    """Most algebraic games are not English, and their results are from White's side."""
    if notation.is_algebraic(draft.texts):
        message = (
            f"{max(draft.texts)!r} may be a move of another game, such as Russian draughts: "
            'if it is English checkers, add the tag [GameType "21"]'
        )
        game.errors.append(Problem(draft.line_of(0), message))
        game.moves, game.notes = [], {}


def _read_others(draft: Draft, game: Game, lines: dict[str, int]) -> None:
    """Takes the set-up and the result from wherever they are written."""
    if not game.tags.get("FEN", "").strip():
        game.tags.pop("FEN", None)
        for name in ("SetUp", "Position"):
            if name in game.tags and re.match(spellings.FEN, game.tags[name]):
                game.tags["FEN"], lines["FEN"] = game.tags[name], lines[name]
    if stated := game.tags.get("Result"):
        game.tags["Result"] = spellings.standard_result(stated) or stated
    closing = []
    for index, token in draft.others:
        if token.kind == "result":
            _set_result(game, token.text, token.line)
        elif token.kind == "setup":
            game.tags["FEN"] = token.match["fen"] or token.match["bare_fen"]
            lines["FEN"] = token.line
        elif token.kind in _FAULTS:
            game.errors.append(Problem(token.line, _FAULTS[token.kind].format(token.text[:60])))
        elif token.kind == "word" and index == len(draft.texts):
            closing.append(token)
    if closing and closing[0].text[0].isalpha():  # such as "Drawn." or "White wins"
        _set_result(game, " ".join(word.text for word in closing), closing[0].line)


def _missing_set_up(draft: Draft, game: Game) -> str | None:
    if game.tags.get("SetUp") == "1":
        return "the SetUp tag announces a set-up, but there is no FEN tag"
    for comment in draft.notes[0].comments if 0 in draft.notes else ():
        if re.fullmatch(spellings.FEN, comment.rstrip(".")):
            return _FAULTS["piece_list"].format(comment[:60])
    return None


def _set_result(game: Game, text: str, line: int) -> None:
    if not (result := spellings.standard_result(text)):
        return
    stated = game.tags.get("Result", "").strip()
    if stated in ("", "*", "?"):
        game.tags["Result"] = result
    elif VALUES.get(stated, stated) != VALUES.get(result, result):
        message = f"the result is given both as {stated[:30]!r} and as {text!r}"
        game.errors.append(Problem(line, message))


def _start(game: Game, texts: list[str], is_online: bool) -> tuple[Board, bool]:
    """The first board, and whether Black's back row is rank 1. Normalises the FEN tag."""
    fen = game.tags.get("FEN")
    if notation.is_algebraic(texts) or (fen and notation.is_algebraic_fen(fen)):
        board, black_below = notation.orient(fen, game.rules, texts)
        if fen and is_online and not black_below:
            # The site calls its first mover White, and gives results from that side.
            board, black_below = notation.with_colours_swapped(board), True
            sides = {"Black": "White", "White": "Black"}
            game.tags = {sides.get(name, name): value for name, value in game.tags.items()}
    else:
        board, black_below = Board(fen, game.rules), False
    if fen:
        game.tags["FEN"] = board.fen()
    return board, black_below


def _with_hint(message: str) -> str:
    if re.search(r"square 0?(3[3-9]|4[0-9]|50) is not on the board", message):
        return f"{message} (this may be international draughts, not English checkers)"
    if "is a light square" in message:
        return f"{message} (this may be chess, not English checkers)"
    if re.search(r"illegal move '[a-h]", message):
        return f"{message} (this may be another game, such as Russian draughts)"
    if re.match(r"ply 1: illegal move '[23][0-9]-", message) and Board().fen() in message:
        return (
            f"White moves first, as in international draughts and not English checkers: {message}"
        )
    return message


def _check(
    draft: Draft, board: Board, line: Line, errors: list[Problem], black_below: bool
) -> bool:
    """Fills `line` with the moves from `board` on, and says whether it has them all."""
    line.moves, failed_at, error, plies = notation.read_moves(board, draft.texts, black_below)

    def ply_of(index: int) -> int:
        return plies[index] if plies and index < len(plies) else index

    for index, note in draft.notes.items():
        if index > len(draft.texts) or (ply := ply_of(index)) > len(line.moves):
            continue
        if (earlier := line.notes.setdefault(ply, note)) is not note:  # of an earlier hop
            earlier.mark = note.mark or earlier.mark
            earlier.nags += note.nags
            earlier.comments += note.comments
    if error:
        message = f"ply {ply_of(failed_at) + 1}: {error}"
        if isinstance(line, Game):
            errors.append(Problem(draft.line_of(failed_at), _with_hint(message)))
        else:
            message = f"in the variation ({draft.as_comment[:40]}), {message}"
            errors.append(Problem(draft.line_of(failed_at), message, in_variation=True))
    made = 0
    for index, inner in draft.branches:
        # A variation that comes before any move is another first move.
        if (ply := max(ply_of(index), 1)) > len(line.moves) or index > len(draft.texts):
            if not error and index == 0:
                line.note(0).comments.append(inner.as_comment)
            continue
        for move in line.moves[made : ply - 1]:
            board.push(move)
        made = ply - 1
        variation = Line()
        if _check(inner, Board(board.fen(), board.rules), variation, errors, black_below):
            line.note(ply).variations.append(variation)
        else:  # its words are kept
            line.note(ply).comments.append(inner.as_comment)
    return not error
