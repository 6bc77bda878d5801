"""What a match found."""

import hashlib
import itertools
import math
from dataclasses import dataclass, field
from typing import Any, Self, override

from kingme import pdn
from kingme._core import Board, Rules
from kingme.arena import statistics
from kingme.arena.statistics import SPRT
from kingme.outcome import WIN, Outcome
from kingme.search.limits import Limit
from kingme.support.types import PathLike


@dataclass(frozen=True)
class PlayedGame:
    board: Board
    """The final board, with all the moves."""
    outcome: Outcome
    first_is_black: bool
    cpu_seconds: tuple[float, float]
    """Of the first player and the second."""
    moves_made: tuple[int, int]
    names: tuple[str, str] | None = None
    """Of the first player and the second. An outside engine's is known only once it runs."""

    @property
    def forfeited(self) -> bool:
        return self.board.outcome() is None

    @property
    def course(self) -> dict[str, str]:
        """The starting position and the moves."""
        return {"fen": self.board.start_fen, "moves": " ".join(map(str, self.board.moves))}

    def as_record(self) -> dict[str, Any]:
        return vars(self) | {"board": self.course, "outcome": vars(self.outcome)}

    @classmethod
    def from_record(cls, record: dict[str, Any], rules: Rules) -> Self:
        board = Board(record["board"]["fen"], rules, record["board"]["moves"].split())
        cpu, moves = tuple(record["cpu_seconds"]), tuple(record["moves_made"])
        names = tuple(record.get("names") or ()) or None
        return cls(board, Outcome(**record["outcome"]), record["first_is_black"], cpu, moves, names)

    @property
    def points(self) -> float:
        """For the first player: 1, 1/2 or 0."""
        return 0.5 + self.outcome.value / WIN * (0.5 if self.first_is_black else -0.5)


class _DistinctPairs:
    """Listing a game's moves is slow, so only pairs that end alike are compared move for move."""

    def __init__(self) -> None:
        self._first_by_ending: dict[object, list[PlayedGame]] = {}
        self._others: set[bytes] = set()

    def add(self, pair: list[PlayedGame]) -> None:
        ending = tuple((game.board.fen(), game.moves_made) for game in pair)
        first = self._first_by_ending.setdefault(ending, pair)
        if first is not pair and (digest := self._digest(pair)) != self._digest(first):
            self._others.add(digest)

    @staticmethod
    def _digest(pair: list[PlayedGame]) -> bytes:
        return hashlib.sha256(repr([game.course for game in pair]).encode()).digest()

    def __len__(self) -> int:
        return len(self._first_by_ending) + len(self._others)


@dataclass
class MatchResult:
    """Everything is from the first player's side.

    Intervals are 95%, over pairs of games. They and the sequential test take the number of distinct
    pairs as the size of the sample.
    """

    names: tuple[str, str]
    seed: int
    sprt: SPRT | None = None
    games: list[PlayedGame] = field(default_factory=list, repr=False)
    pairs: list[int] = field(default_factory=lambda: [0] * 5)
    """How many pairs earned 0, 1/2, 1, 1 1/2 and 2 points."""
    limits: tuple[Limit | None, Limit | None] = (None, None)
    """What limited each player's search. None for one that takes no limit."""
    _distinct: _DistinctPairs = field(default_factory=_DistinctPairs, repr=False, compare=False)

    def add(self, pair: list[PlayedGame]) -> None:
        # The slow steps come first, so that Ctrl-C leaves the counts in step with each other.
        self._distinct.add(pair)
        self.pairs[round(2 * sum(game.points for game in pair))] += 1
        self.games += pair
        self.names = pair[0].names or self.names

    @property
    def distinct_pairs(self) -> int:
        """The pairs that do not repeat an earlier one move for move."""
        return min(len(self._distinct), sum(self.pairs))

    @property
    def _sample(self) -> list[float]:
        return statistics.discounted(self.pairs, self.distinct_pairs)

    def _count(self, points: float) -> int:
        return sum(game.points == points for game in self.games)

    @property
    def wins(self) -> int:
        return self._count(1)

    @property
    def draws(self) -> int:
        return self._count(0.5)

    @property
    def losses(self) -> int:
        return self._count(0)

    @property
    def score(self) -> float:
        """The share of the points, with a draw worth half. NaN before any game has ended."""
        return (self.wins + self.draws / 2) / len(self.games) if self.games else math.nan

    @property
    def score_interval(self) -> tuple[float, float]:
        return statistics.score_interval(self._sample) if self.games else (0.0, 1.0)

    @property
    def elo(self) -> float:
        return statistics.elo_of(self.score) if self.games else math.nan

    @property
    def elo_interval(self) -> tuple[float, float]:
        low, high = map(statistics.elo_of, self.score_interval)
        return low, high

    @property
    def verdict(self) -> str | None:
        """The sequential test's "H1" or "H0", if it reached one."""
        return self.sprt.verdict(self._sample) if self.sprt and self.games else None

    @property
    def forfeits(self) -> list[str]:
        return [game.outcome.reason for game in self.games if game.forfeited]

    @property
    def cpu_per_move(self) -> tuple[float, float]:
        """The processor seconds that each player really used for a move, forced ones included."""
        first, second = (
            sum(game.cpu_seconds[side] for game in self.games)
            / max(sum(game.moves_made[side] for game in self.games), 1)
            for side in (0, 1)
        )
        return first, second

    def save_pdn(self, path: PathLike) -> None:
        def record(number: int, game: PlayedGame) -> pdn.Game:
            black, white = self.names if game.first_is_black else self.names[::-1]
            tags = {
                "Round": str(number),
                "Black": black,
                "White": white,
                "Termination": game.outcome.reason,
            }
            return pdn.Game.from_board(game.board, tags, game.outcome)

        pdn.write(path, itertools.starmap(record, enumerate(self.games, 1)))

    def as_dict(self) -> dict[str, Any]:
        """The figures, for JSON. An infinite Elo is None."""
        plain = "names seed wins draws losses pairs distinct_pairs score_interval cpu_per_move"
        score, elo, low, high = (
            x if math.isfinite(x) else None for x in (self.score, self.elo, *self.elo_interval)
        )
        return {name: getattr(self, name) for name in plain.split()} | {
            "games": len(self.games),
            "limits": [limit and vars(limit) for limit in self.limits],
            "score": score,
            "elo": elo,
            "elo_interval": [low, high],
            "sprt": self.sprt and vars(self.sprt) | {"scale": "logistic"},
            "verdict": self.verdict,
            "forfeits": self.forfeits,
        }

    def _limits_in_words(self) -> str:
        first, second = self.limits
        if first and first == second:
            return f", both at {_in_words(first)}"
        sides = zip(self.names, self.limits, strict=True)
        return "".join(f", {name} at {_in_words(limit)}" for name, limit in sides if limit)

    @override
    def __str__(self) -> str:
        title = f"{self.names[0]} against {self.names[1]}"
        if not self.games:
            return f"{title}: no pair of games was finished"
        (low, high), (elo_low, elo_high) = self.score_interval, self.elo_interval
        first_cpu, second_cpu = self.cpu_per_move
        repeats = "; the interval counts only those" * (self.distinct_pairs < sum(self.pairs))
        lines = [
            f"{title}: {self.wins} wins, {self.draws} draws, "
            f"{self.losses} losses in {len(self.games)} games",
            f"score {self.score:.1%} ({low:.1%} to {high:.1%}), "
            f"Elo {self.elo:+.0f} ({elo_low:+.0f} to {elo_high:+.0f}){self._limits_in_words()}",
            f"distinct pairs of games: {self.distinct_pairs} of {sum(self.pairs)}{repeats}",
            f"CPU time a move: {1000 * first_cpu:.2f} ms against {1000 * second_cpu:.2f} ms",
        ]
        if self.sprt:
            elo0, elo1 = f"{self.sprt.elo0:+g}", f"{self.sprt.elo1:+g}"
            found = {"H1": f"accepts Elo {elo1}", "H0": f"accepts Elo {elo0}", None: "undecided"}
            lines.append(f"SPRT: {found[self.verdict]} (logistic Elo, {elo0} against {elo1})")
        forfeits = self.forfeits
        lines += [
            f"forfeited {forfeits.count(why)}: {why}" for why in list(dict.fromkeys(forfeits))[:10]
        ]
        return "\n".join(lines)


def _in_words(limit: Limit) -> str:
    layouts = {"depth": "depth {}", "nodes": "{:,} nodes", "seconds": "{:g} s a move"}
    return " or ".join(layouts[name].format(n) for name, n in vars(limit).items() if n)


class MatchInterrupted(KeyboardInterrupt):
    """Ctrl-C or SIGTERM stopped a match. `result` holds the pairs so far."""

    def __init__(self, result: MatchResult) -> None:
        super().__init__()
        self.result = result
