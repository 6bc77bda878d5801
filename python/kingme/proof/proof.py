"""A proof: what it says of a board, how it plays, and its file."""

from collections.abc import Sequence
from typing import Any, Self, override

import numpy as np

from kingme import batch
from kingme._core import Board, Move, Rules
from kingme.proof import checker
from kingme.proof.strategy import Strategy
from kingme.solver.entry import solve
from kingme.solver.solution import NotCoveredError
from kingme.solver.tables import Tables
from kingme.solver.verifier import VerificationError
from kingme.support import checks
from kingme.support.files import Format
from kingme.support.records import rules_as_dict
from kingme.support.types import PathLike

PROOF_FORMAT = Format("proof", version=1, max_bytes=1 << 32)
_ARRAYS: dict[str, type[np.integer]] = {"keys": np.int64, "moves": np.uint8, "ranks": np.int32}


class Proof:
    """The value of the start and of each first move, with strategies that secure them.

    It is not a full solution. Each strategy bounds the value of the boards that it can meet, and a
    value is known only where both sides' bounds agree, or the tables have it.
    """

    def __init__(self, tables: Tables, strategies: Sequence[Strategy]) -> None:
        self.rules, self.tables, self.strategies = tables.rules, tables, list(strategies)

    def __len__(self) -> int:
        """The number of moves in the strategies."""
        return sum(len(strategy.keys) for strategy in self.strategies)

    def bounds(self, board: Board) -> tuple[float, float]:
        """The least and the most that the board is worth to Black: (-100, 100) if unknown."""
        checks.instance("board", board, Board)
        position = batch.pack(board, self.rules)
        if board in self.tables:
            return (self.tables.value(board),) * 2
        secured = {1: -100.0, -1: -100.0}
        for strategy in self.strategies:
            if checker.holds(strategy, self.tables, position)[0]:
                secured[strategy.sign] = max(secured[strategy.sign], float(strategy.promise))
        return secured[1], 0.0 - secured[-1]

    def value(self, board: Board) -> float:
        low, high = self.bounds(board)
        if low != high:
            raise NotCoveredError(
                f"{board.fen()} is not covered: the proof shows only that its value is from "
                f"{low:.0f} to {high:.0f}"
            )
        return low

    def __contains__(self, board: Board) -> bool:
        return len(set(self.bounds(board))) == 1

    def first_moves(self) -> dict[str, float]:
        """The value after each first move."""
        moves = sorted(Board(rules=self.rules).legal_moves)
        return {str(move): self.value(Board(None, self.rules, [move])) for move in moves}

    def choose(self, board: Board) -> Move:
        """A move that secures the start's value, in any game that it has played from the start."""
        if board in self.tables:
            return self.tables.choose(board)
        for strategy in sorted(self.strategies, key=lambda strategy: not strategy.wins):
            if len(strategy.keys):
                places, found = strategy.find(batch.pack(board, self.rules))
                if found[0]:
                    return board.legal_moves[int(strategy.moves[places[0]])]
        raise NotCoveredError(f"{board.fen()} is not covered: no strategy of the proof meets it")

    def check(self) -> int:
        """Checks every move, and returns their number. Raises VerificationError."""
        for strategy in self.strategies:
            checker.check(strategy, self.tables)
        try:
            self.value(Board(rules=self.rules))
            self.first_moves()
        except NotCoveredError as error:
            raise VerificationError(f"the proof is not complete: {error}") from None
        return len(self)

    def save(self, path: PathLike) -> None:
        header = {
            "rules": rules_as_dict(self.rules),
            "max_pieces": self.tables.max_pieces,
            "strategies": [[strategy.sign, strategy.wins] for strategy in self.strategies],
        }
        arrays = {
            f"{name}{i}": getattr(strategy, name)
            for i, strategy in enumerate(self.strategies)
            for name in _ARRAYS
        }
        PROOF_FORMAT.write(path, header, arrays)

    @classmethod
    def load(cls, path: PathLike, folder: PathLike | None = None, **building: Any) -> Self:
        """Reads a proof and checks it. Its tables are built in `folder` if they are missing."""
        with PROOF_FORMAT.read(path) as (header, arrays):
            rules, strategies = Rules(**header["rules"]), []
            checks.whole("max_pieces", header["max_pieces"], 2, 12)
            for i, (sign, wins) in enumerate(header["strategies"]):
                keys, moves, ranks = (
                    arrays[f"{n}{i}"].astype(kind, casting="safe") for n, kind in _ARRAYS.items()
                )
                if (
                    rules.size >= 8
                    or sign not in (1, -1)
                    or not keys.shape == moves.shape == ranks.shape == (keys.size,)
                ):
                    raise ValueError(f"strategy {i} is malformed")
                strategies.append(Strategy(sign, bool(wins), keys, moves, ranks))
        proof = cls(solve(rules, header["max_pieces"], folder=folder, **building), strategies)
        proof.check()
        return proof

    @override
    def __repr__(self) -> str:
        return f"<proof for {self.rules}: {len(self):,} moves>"
