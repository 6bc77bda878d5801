"""The experiment generator proposes the boards that games start from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol, override

import numpy as np

from kingme import _core, batch
from kingme._core import Board
from kingme.evaluator import Evaluator, require_rules
from kingme.outcome import WIN
from kingme.search.minimax import Minimax
from kingme.solver.solution import Solution
from kingme.support import checks
from kingme.support.types import Positions, Seeds


class ExperimentGenerator(Protocol):
    def propose(self, evaluator: Evaluator, count: int, random: np.random.Generator) -> Positions:
        """A batch of `count` starting boards for the learner's current V'."""
        ...


def draw_seeds(random: np.random.Generator, count: int) -> Seeds:
    return random.integers(2**64, size=count, dtype=np.uint64)


@dataclass(frozen=True)
class RandomOpenings:
    """The board after `fewest` to `most` random plies from the opening."""

    fewest: int = 0
    most: int = 12

    def __post_init__(self) -> None:
        checks.whole("fewest", self.fewest, 0, 1000)
        checks.whole("most", self.most, self.fewest, 1000)

    def propose(self, evaluator: Evaluator, count: int, random: np.random.Generator) -> Positions:
        starts = batch.pack(Board(rules=evaluator.rules)).repeat(count, axis=0)
        plies = random.integers(self.fewest, self.most + 1, count)
        return _core.random_walks(starts, evaluator.rules, plies, draw_seeds(random, count))


@dataclass(frozen=True)
class RandomBoards:
    """Men and kings on random squares, with either side to move.

    Each side has at least one piece, and at most `most` or as many as it starts a game with.
    The sides differ by no more than `gap` pieces.
    """

    most: int = 12
    gap: int = 12

    def __post_init__(self) -> None:
        checks.whole("most", self.most, 1)
        checks.whole("gap", self.gap, 0)

    def propose(self, evaluator: Evaluator, count: int, random: np.random.Generator) -> Positions:
        rules = evaluator.rules
        most = min(self.most, rules.rows * rules.size // 2)
        # The larger of two draws, since more pieces can stand in many more ways.
        blacks, whites = random.integers(1, most + 1, (2, 2, count, 1)).max(axis=0)
        whites = whites.clip(blacks - self.gap, blacks + self.gap)
        ranks = random.random((count, rules.squares)).argsort(axis=1)
        contents = np.where(ranks < blacks, 1, np.where(ranks < blacks + whites, -1, 0))
        if rules.kings:
            rows, _ = batch.coordinates(rules)
            on_king_row = rows == np.where(contents > 0, rules.size - 1, 0)
            crowned = random.random(contents.shape) < random.random((count, 1))
            contents *= 1 + (crowned | on_king_row)
        return batch.from_squares(contents, random.integers(2, size=count))


class GivenBoards:
    """A random one of the given boards."""

    def __init__(self, boards: Board | Iterable[Board]) -> None:
        listed = [boards] if isinstance(boards, Board) else list(boards)
        self.positions = batch.pack(listed)
        if not listed:
            raise ValueError("there must be at least one starting board")
        self.rules = listed[0].rules

    @override
    def __repr__(self) -> str:
        return f"GivenBoards(<{len(self.positions):,} boards>)"

    def propose(self, evaluator: Evaluator, count: int, random: np.random.Generator) -> Positions:
        require_rules("a starting board", self.rules, evaluator.rules)
        return self.positions[random.integers(len(self.positions), size=count)]


@dataclass(frozen=True)
class Mixture:
    """Boards from several generators, each with its share."""

    parts: Sequence[tuple[float, ExperimentGenerator]]

    def propose(self, evaluator: Evaluator, count: int, random: np.random.Generator) -> Positions:
        shares = np.array([share for share, _ in self.parts])
        counts = random.multinomial(count, shares / shares.sum()).tolist()
        boards = [
            generator.propose(evaluator, wanted, random)
            for wanted, (_, generator) in zip(counts, self.parts, strict=True)
        ]
        return random.permutation(np.concatenate(boards))


@dataclass(frozen=True)
class SolvedBoards:
    """Boards drawn evenly from those that a solution covers."""

    solution: Solution

    def propose(self, evaluator: Evaluator, count: int, random: np.random.Generator) -> Positions:
        return self.solution.positions(random.integers(len(self.solution), size=count))


@dataclass(frozen=True)
class LargestErrors:
    """The boards on which V' most disagrees with its own search, among a few times as many."""

    source: ExperimentGenerator = RandomBoards()
    candidates: int = 3
    depth: int = 2

    def propose(self, evaluator: Evaluator, count: int, random: np.random.Generator) -> Positions:
        boards = self.source.propose(evaluator, self.candidates * count, random)
        searched = Minimax(evaluator).scores(boards, self.depth).clip(-WIN, WIN)
        errors = abs(searched * batch.signs(boards) - evaluator.values(boards))
        errors[~batch.can_move(boards, evaluator.rules)] = -1  # no game starts from these
        return np.asarray(boards[(-errors).argsort(kind="stable")[:count]])
