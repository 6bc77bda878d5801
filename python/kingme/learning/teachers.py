"""Experience other than self-play: an expert opponent, a solver's answers, and recorded games."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, override

import numpy as np

from kingme import batch, pdn
from kingme._core import Board, Move, Rules
from kingme.arena.players import ForfeitError, checked_move
from kingme.arena.referee import as_player
from kingme.evaluator import Evaluator, require_rules
from kingme.learning import lockstep
from kingme.learning.performance_system import SelfPlay
from kingme.learning.traces import Traces
from kingme.outcome import WIN
from kingme.search.choices import draw_one
from kingme.search.limits import Limit
from kingme.solver.solution import Solution
from kingme.support import checks, segments
from kingme.support.types import Floats, Ints, PathLike, Positions, Seeds

_EXPERT_LIMIT = Limit(depth=4)
_EXPERT_TIMEOUT = 60


def _chances(seeds: Seeds, first: int, count: int) -> Floats:
    """Rows of numbers from 0 to 1: those from `first` on of each seed's own stream (SplitMix64)."""
    steps = np.arange(first + 1, first + count + 1, dtype=np.uint64)[:, None]
    mixed = seeds + steps * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> 27) * np.uint64(0x94D049BB133111EB)
    uniform: Floats = (mixed >> 11) * 2.0**-53
    return uniform


def correct_moves(solution: Solution, positions: Positions, chances: Floats) -> Ints:
    """For each position, the place of a random one of the moves that keep its exact value."""
    children, offsets = batch.successors(positions, solution.rules)
    correct = solution.values(children) == solution.values(positions).repeat(np.diff(offsets))
    return draw_one(correct, offsets, chances) - offsets[:-1]


@dataclass(frozen=True)
class AgainstExpert:
    """The learner takes a random colour, and learns from both sides' moves."""

    expert: Any
    """A solution, or anything that can play in a match."""
    depth: int = 1
    exploration: float = 0.1

    def __post_init__(self) -> None:
        Limit(self.depth)
        checks.between("exploration", self.exploration, 0, 1)

    def play(self, evaluator: Evaluator, starts: Positions, seeds: Seeds) -> Traces:
        settings = SelfPlay(self.depth, exploration=self.exploration).core_settings(evaluator)
        arguments = evaluator, starts, seeds, settings
        if isinstance(solution := self.expert, Solution):
            return lockstep.play(
                *arguments,
                lambda boards, ties: correct_moves(
                    solution, batch.pack(boards, solution.rules), ties
                ),
            )
        player = as_player(self.expert, evaluator.rules)

        def ask(boards: list[Board], _: Floats) -> Ints:
            return np.array([b.index_of(checked_move(b, seat.choose(b))) for b in boards])

        with contextlib.closing(
            player.seat(evaluator.rules, _EXPERT_LIMIT, _EXPERT_TIMEOUT)
        ) as seat:
            try:
                seat.new_game(int(seeds[0]))
                return lockstep.play(*arguments, ask)
            except ForfeitError as error:
                raise ValueError(f"the expert {player.name!r} {error}") from None


@dataclass(frozen=True)
class SolverTeacher:
    """No games are played: each "game" is one board, with its exact value and a correct move."""

    teacher: Solution
    noise: float = 0.0
    """The share of values and of moves that are replaced by random ones."""

    def __post_init__(self) -> None:
        checks.between("noise", self.noise, 0, 1)

    def play(self, evaluator: Evaluator, starts: Positions, seeds: Seeds) -> Traces:
        rules = evaluator.rules
        going = batch.can_move(starts, rules)
        boards = starts[going]
        tie, noise_draw, wild = _chances(seeds[going], 0, 3)
        children, offsets = batch.successors(boards, rules)
        noisy = noise_draw < self.noise
        anywhere = (wild * np.diff(offsets)).astype(np.intp)
        moves = np.where(noisy, anywhere, correct_moves(self.teacher, boards, tie))
        successors = children[offsets[:-1] + moves]
        ends = batch.final_values(successors, rules)
        finals, results = starts.copy(), batch.final_values(starts, rules)
        finals[going], results[going] = successors, ends
        return Traces.without_trees(
            boards=boards,
            successors=successors,
            successor_results=ends,
            values=np.where(noisy, WIN * (np.floor(3 * tie) - 1), self.teacher.values(boards)),
            explored=np.zeros(len(boards), bool),
            taught=np.ones(len(boards), bool),
            lengths=going.astype(np.int64),
            finals=finals,
            results=results,
        )


def traces_of(lines: list[Positions], results: Floats, evaluator: Evaluator) -> Traces:
    """The traces of games that are already played: every position of each, and its result."""
    lengths = np.array([len(line) - 1 for line in lines])
    successors = np.concatenate([line[1:] for line in lines])
    ends = np.full(len(successors), np.nan, np.float32)
    ends[lengths.cumsum()[lengths > 0] - 1] = results[lengths > 0]
    return Traces.without_trees(
        boards=np.concatenate([line[:-1] for line in lines]),
        successors=successors,
        successor_results=ends,
        values=np.where(np.isnan(ends), evaluator.values(successors), ends),
        explored=np.zeros(len(successors), bool),
        taught=np.ones(len(successors), bool),
        lengths=lengths,
        finals=np.array([line[-1] for line in lines]),
        results=results,
    )


def _result(board: Board) -> float:
    outcome = board.outcome()
    return outcome.value if outcome else np.nan


class Replay:
    """Makes the given moves from each start, in place of choosing moves."""

    def __init__(self, moves: str | Iterable[str | Move]) -> None:
        self.moves = moves.split() if isinstance(moves, str) else list(moves)

    @override
    def __repr__(self) -> str:
        return f"Replay({' '.join(map(str, self.moves))!r})"

    def play(self, evaluator: Evaluator, starts: Positions, seeds: Seeds) -> Traces:
        rules = evaluator.rules
        boards = [Board(start.fen(), rules, self.moves) for start in batch.unpack(starts, rules)]
        return traces_of([*map(batch.line, boards)], np.array([*map(_result, boards)]), evaluator)


@dataclass
class RecordedGames:
    """A random one of the given games in place of each start.

    The teacher is a PDN file, or games: each one from PDN, a Board with its moves, or that and its
    result from Black's side. Games with errors are left out.
    """

    teacher: PathLike | Iterable[pdn.Game | Board | tuple[Board, float]]
    rules: Rules = field(repr=False)
    noise: float = 0.0
    """The share of results and of moves that are replaced by random ones."""

    def __post_init__(self) -> None:
        checks.between("noise", self.noise, 0, 1)
        lines, results = [], []
        for board, result in self._games():
            lines.append(batch.line(board, self.rules))
            results.append(result)
        if not any(len(line) > 1 for line in lines):
            raise ValueError("there are no recorded moves to learn from")
        self.positions, self.results = np.concatenate(lines), np.array(results)
        self.offsets = segments.offsets_of(np.array([*map(len, lines)]))

    def _games(self) -> Iterator[tuple[Board, float]]:
        games: Iterable[pdn.Game | Board | tuple[Board, float]]
        if isinstance(self.teacher, str | os.PathLike):
            games = _of_variant(pdn.read(self.teacher, self.rules), self.rules)
        else:
            checks.instance("a teacher that is no solution or file", self.teacher, Iterable)
            games = self.teacher = list(self.teacher)
        for game in games:
            if not isinstance(game, pdn.Game):
                yield (game, _result(game)) if isinstance(game, Board) else game
            elif not game.main_errors:
                yield game.board(), game.value

    @override
    def __getstate__(self) -> dict[str, Any]:
        """A worker needs the arrays alone."""
        return vars(self) | ({"teacher": []} if isinstance(self.teacher, list) else {})

    @override
    def __repr__(self) -> str:
        shown = f"<{len(self.results):,} games>" if isinstance(self.teacher, list) else self.teacher
        return f"RecordedGames({shown}, noise={self.noise})"

    def play(self, evaluator: Evaluator, starts: Positions, seeds: Seeds) -> Traces:
        which, noise_draw, wild = _chances(seeds, 0, 3)
        games = (which * len(self.results)).astype(np.intp)
        results = np.where(
            noise_draw < self.noise, WIN * (np.floor(3 * wild) - 1), self.results[games]
        )
        lines = [self.positions[self.offsets[i] : self.offsets[i + 1]] for i in games]
        traces = traces_of(lines, results, evaluator)
        if self.noise:
            plies = np.concatenate(
                [np.arange(length, dtype=np.uint64) for length in traces.lengths]
            )
            noise_draw, wild = _chances(seeds.repeat(traces.lengths) ^ plies, 3, 2)
            children, offsets = batch.successors(traces.boards, evaluator.rules)
            anywhere = children[offsets[:-1] + (wild * np.diff(offsets)).astype(np.intp)]
            traces.successors[noise_draw < self.noise] = anywhere[noise_draw < self.noise]
        return traces


def _of_variant(games: Iterable[pdn.Game], rules: Rules) -> Iterator[pdn.Game]:
    """An archive may mix the variants. One that has only others is an error."""
    other, found = rules, False
    for game in games:
        if (game.rules.variant, game.rules.giveaway) == (rules.variant, rules.giveaway):
            found = True
            yield game
        else:
            other = game.rules
    if not found:
        require_rules("the file of games", other, rules)
