"""What the page can ask. Each public method takes the fields of a request, and returns JSON."""

import io
import itertools
import re
from typing import Any

from kingme import batch, pdn
from kingme._core import VARIANTS, Board, Rules
from kingme.analysis.analyst import in_play, in_words, title_of, verdict
from kingme.evaluator import require_rules
from kingme.models.linear import Linear
from kingme.models.model import Model
from kingme.pdn.reader import read_typed
from kingme.search.engine import Engine
from kingme.support import checks
from kingme.support.records import rules_as_dict
from kingme.web.learners import Learner, Learners
from kingme.web.opponents import Opponents

type Json = dict[str, Any]
_MAX_PLIES = 5000
_MAX_GAMES = 2000
_VALUE_NODES = 60_000


def _board(game: Json) -> Board:
    checks.whole("the number of moves", len(game["moves"]), 0, _MAX_PLIES)
    return Board(game["fen"], Rules(**game["rules"]), game["moves"])


class Api:
    CALLS = ("setup", "choices", "position", "move", "why", "load", "save", "learn", "learning")

    def __init__(self, opponents: Opponents, defaults: Json) -> None:
        self._opponents, self._defaults = opponents, defaults
        self.learners = Learners()

    def _model(self, name: str, rules: Rules) -> Model:
        if not name.startswith("learner-"):
            return self._opponents.model(name, rules)
        model = self.learners[name].trainer.model
        require_rules("the learner", model.rules, rules)
        return model

    def setup(self) -> Json:
        """What the command line chose, and the usual board size of each variant."""
        return self._defaults | {"variants": [(v, Rules(variant=v).size) for v in VARIANTS]}

    def choices(self, rules: Json) -> Json:
        """Who plays by these rules, and what the page must know to show them."""
        chosen = Rules(**rules)
        rows, columns = batch.coordinates(chosen)
        return {
            "rules": rules_as_dict(chosen)
            | {"variant": chosen.variant, "giveaway": chosen.giveaway},
            "first": chosen.first_mover,
            "places": [*zip(rows.tolist(), columns.tolist(), strict=True)],
            "example": str(min(Board(rules=chosen).legal_moves)),
            "models": self._opponents.names(chosen),
            "levels": self._opponents.levels(chosen),
        }

    def position(self, game: Json, goes_on: bool = False) -> Json:
        """`goes_on` says that later moves are recorded, so nobody claimed a draw here."""
        board = _board(game)
        outcome = None if goes_on else board.outcome()
        return {
            "fen": board.fen(),
            "turn": board.turn,
            "last": str(board.moves[-1]) if board.moves else None,
            "squares": batch.squares(batch.pack(board), board.rules)[0].tolist(),
            "legal": [
                {"text": str(move), "squares": move.squares, "captures": sorted(move.captures)}
                for move in ([] if outcome else board.legal_moves)
            ],
            "plies_left": board.plies_left,
            "outcome": outcome and str(outcome),
        }

    def move(self, game: Json, model: str, level: str) -> Json:
        board = in_play(_board(game))
        return {"move": str(self._opponents.choose(board, self._model(model, board.rules), level))}

    def why(self, game: Json, model: str, goes_on: bool = False) -> Json:
        """The board's value by search, and the learned and the exact value after each move."""
        board = in_play(_board(game)) if goes_on else _board(game)
        evaluator = self._model(model, board.rules)
        tables = self._opponents.tables(board.rules)
        judge = evaluator if evaluator.target == "value" else self._model("textbook", board.rules)
        found = Engine(judge, tables=tables, hash_mb=1).search(board, nodes=_VALUE_NODES)
        rows: list[Json] = []
        for move in [] if board.outcome() else board.legal_moves:
            board.push(move)
            exact = self._opponents.exact(board)
            rows.append(
                {
                    "move": str(move),
                    "learned": evaluator(board),
                    "exact": exact and in_words(exact[0], plies=exact[1]),
                    "shares": self._shares(evaluator, board),
                }
            )
            board.pop()
        rows.sort(key=lambda row: row["learned"], reverse=board.turn == "black")
        return {"value": found.value, "verdict": verdict(found), "moves": rows}

    @staticmethod
    def _shares(model: Model, board: Board) -> list[tuple[str, float]]:
        """Each feature's term of the sum. For other models, what each piece adds by being there."""
        position = batch.pack(board)
        if isinstance(model, Linear):
            terms = model.encode(position).matrix[0] * model.weights
            return list(zip(model.named_weights, terms.tolist(), strict=True))
        squares = batch.squares(position, board.rules)[0].nonzero()[0]
        without = position.repeat(len(squares), axis=0)
        without[:, : batch.TURN] &= ~(1 << squares[:, None]).astype(position.dtype)
        gains = model(board) - model.values(without)
        return [
            (f"piece on {s + 1}", gain)
            for s, gain in zip(squares.tolist(), gains.tolist(), strict=True)
        ]

    def load(self, text: str, rules: Json) -> Json:
        """`text` is PDN, or else a FEN or bare moves for these rules."""
        games: list[pdn.Game] = []
        own = Rules(**rules)
        # An archive that names no rules is of a standard game, whatever the page's board is.
        is_archive = re.search(r'\[(?!FEN)\w+\s*["“]', text, re.IGNORECASE)
        standard = Rules(variant=own.variant, giveaway=own.giveaway)
        for chosen in dict.fromkeys([standard if is_archive else own, standard, Rules()]):
            found = list(itertools.islice(read_typed(text, chosen), _MAX_GAMES + 1))
            if not any(game.main_errors for game in found):
                games = found
                break
            games = games or found
        if not games:
            raise ValueError("there is no game or FEN in this text")
        if len(games) > _MAX_GAMES:
            raise ValueError(f"the page takes at most {_MAX_GAMES:,} games at a time")
        return {"games": [*map(_game_as_json, games)]}

    def save(self, game: Json, tags: dict[str, str], source: str | None) -> Json:
        """`source` is the PDN that was loaded. Its notes are kept as far as the moves follow it."""
        record = pdn.Game.from_board(_board(game), tags)
        if loaded := source and next(pdn.read(io.StringIO(source)), None):
            pairs = zip(loaded.moves, record.moves, strict=False)
            shared = sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs))
            record.notes = {ply: note for ply, note in loaded.notes.items() if ply <= shared}
            record.tags = loaded.tags | (
                {} if loaded.moves == record.moves else {"Result": record.tags["Result"]}
            )
        return {"pdn": pdn.dumps(record)}

    def learn(self, rules: Json, kind: str, games: int) -> Json:
        chosen = Rules(**rules)
        truth = self._opponents.ground_truth(chosen)
        return {"name": self.learners.add(Learner(chosen, kind, games, truth))}

    def learning(self, name: str, stop: bool = False) -> Json:
        if stop:
            self.learners[name].stop.set()
        return self.learners[name].status()


def _game_as_json(game: pdn.Game) -> Json:
    return {
        "title": title_of(game),
        "rules": rules_as_dict(game.rules),
        "fen": game.tags.get("FEN"),
        "moves": [*map(str, game.moves)],
        "comments": {ply: " ".join(note.comments) for ply, note in game.notes.items()},
        "errors": [*map(str, game.errors)],
        "source": None if game.main_errors else pdn.dumps(game),
    }
