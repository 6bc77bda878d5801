"""Searches every move of a position, or every position of a game."""

import copy
import dataclasses
from dataclasses import dataclass
from typing import Any

from kingme._core import Board, Move, StopFlag
from kingme.outcome import WIN
from kingme.pdn import Game, Line
from kingme.pdn.dialect import Dialect
from kingme.pdn.writer import first_ply, move_number
from kingme.search.engine import Engine
from kingme.search.found import Found
from kingme.search.limits import Limit

DEFAULT_LIMIT = Limit(nodes=150_000)
# The points of value that a move must give away to earn each mark.
MARKS = {"??": 60, "?": 30, "?!": 15}
_LINE_PLIES = 8


def in_words(value: float, proved: bool = True, plies: int | None = None) -> str:
    if not proved:
        return f"{value:+.1f}" if abs(value) < 99.9 else f"{value:+.2f}"
    length = "" if plies is None else f" in {plies} {'ply' if plies == 1 else 'plies'}"
    return "draw" if value == 0 else f"{'Black' if value > 0 else 'White'} wins{length}"


def verdict(found: Found) -> str:
    return in_words(found.value, found.proved, found.plies)


def found_as_dict(found: Found) -> dict[str, Any]:
    return vars(found) | {"pv": [*map(str, found.pv)]}


def _merit(found: Found, board: Board) -> float:
    """For the side to move. A faster win and a slower loss come first."""
    value = found.value if board.turn == "black" else -found.value
    return value if found.plies is None else value + value / WIN * (1000 - found.plies)


def after_move(
    engine: Engine, board: Board, move: Move, limit: Limit, stop: StopFlag | None = None
) -> Found:
    """The search of one move, as if it were the only one."""
    after = board.copy()
    after.push(move)
    found = engine.search(after, **vars(limit), stop=stop)
    plies = None if found.plies is None else found.plies + 1
    return dataclasses.replace(found, pv=[move, *found.pv], plies=plies)


def best_lines(engine: Engine, board: Board, limit: Limit = DEFAULT_LIMIT) -> list[Found]:
    """A line for each legal move, the best first. `limit` is for each."""
    lines = [after_move(engine, board, move, limit) for move in sorted(board.legal_moves)]
    return sorted(lines, key=lambda found: -_merit(found, board))


@dataclass(frozen=True)
class Review:
    """One move of a game."""

    board: Board
    """Before the move."""
    played: Found
    best: Found
    dialect: Dialect | None = None
    """The notation of the game's file."""

    @property
    def loss(self) -> float:
        """The value that the move gave away."""
        change = self.best.value - self.played.value
        return max(change if self.board.turn == "black" else -change, 0)

    @property
    def mark(self) -> str:
        return next((mark for mark, loss in MARKS.items() if self.loss >= loss), "")

    def as_dict(self) -> dict[str, Any]:
        lines = {"played": found_as_dict(self.played), "best": found_as_dict(self.best)}
        return {"fen": self.board.fen(), **lines, "loss": self.loss, "mark": self.mark}


def review_game(engine: Engine, game: Game, limit: Limit = DEFAULT_LIMIT) -> list[Review]:
    """From the last move back, so that what is found late in the game is known earlier in it."""
    board, reviews = game.board(), []
    engine.new_game()
    later = engine.search(in_play(board), **vars(limit))
    for _ in game.moves:
        move = board.pop()
        here = in_play(board)
        plies = None if later.plies is None else later.plies + 1
        best = played = dataclasses.replace(later, pv=[move, *later.pv], plies=plies)
        if (
            len(board.legal_moves) > 1
            and (rival := engine.search(here, **vars(limit)).move) != move
        ):
            # The two moves are compared by searches of the same size.
            assert rival is not None
            best = max(
                played, after_move(engine, here, rival, limit), key=lambda f: _merit(f, here)
            )
        reviews.append(Review(board.copy(), played, best, game.dialect))
        later = best
    return reviews[::-1]


def in_play(board: Board) -> Board:
    """People play on in positions that the rules would let them call drawn."""
    return Board(board.fen(), board.rules) if board.outcome() else board


def _written(found: Found, game: Game) -> str:
    """The verdict, with the colours as the game's file has them."""
    swaps = game.dialect.swaps_colours
    return verdict(dataclasses.replace(found, value=-found.value) if swaps else found)


def annotate(game: Game, reviews: list[Review]) -> Game:
    """A copy with the mistakes marked. The game's own marks, comments and variations are kept."""
    game = copy.deepcopy(game)
    for ply, review in enumerate(reviews, 1):
        if review.mark:
            note = game.note(ply)
            note.mark = note.mark or review.mark
            move = game.dialect.write_move(review.best.pv[0])
            note.comments.append(f"kingme: {_written(review.played, game)}; {move} was better")
            note.variations.append(better := Line(review.best.pv[:_LINE_PLIES]))
            better.note(len(better.moves)).comments.append(_written(review.best, game))
    return game


def move_label(reviews: list[Review], index: int) -> str:
    """Such as "12... 22-18?"."""
    review, number = reviews[index], move_number(first_ply(reviews[0].board) + index)
    return f"{number} {line_text(review.played, review.dialect, 1)}{review.mark}"


def line_text(found: Found, dialect: Dialect | None = None, plies: int = _LINE_PLIES) -> str:
    return " ".join(map(dialect.write_move if dialect else str, found.pv[:plies]))


def title_of(game: Game) -> str:
    sides = ["Black", "White"] if game.rules.first_mover == "black" else ["White", "Black"]
    players = " against ".join(f"{game.tags.get(side) or '?'} ({side})" for side in sides)
    return ", ".join(filter(None, (players, game.tags.get("Event"), game.tags.get("Result"))))


def with_lines(game: Game, lines: list[Found]) -> Game:
    """A copy of a game with no moves, with the best line as its moves, and the others beside."""
    game = copy.deepcopy(game)
    for place, found in enumerate(lines):
        line = Line() if place else game
        line.moves = found.pv[:_LINE_PLIES]
        line.note(1).comments.append(f"kingme: {_written(found, game)}")
        if place:
            game.note(1).variations.append(line)
    return game
