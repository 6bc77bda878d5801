"""The boards that a match's games start from."""

import random

from kingme._core import Board, Rules
from kingme.models.linear import material
from kingme.search.engine import Engine
from kingme.solver.whole_game import WholeGame, is_small
from kingme.support import checks

_PLIES = {4: (0, 2), 6: (2, 5), 8: (5, 8), 10: (5, 8)}
# A solution vouches for long openings too, and small games need the variety.
_MOST_SOLVED_PLIES = 12


def balanced(rules: Rules, count: int, seed: int, *, solved: bool = True) -> list[Board]:
    """A few random moves from the start, after which neither side can win a piece soon.

    Where the game is small enough to solve, and unless `solved` is false, they also keep the exact
    value of the start. The boards differ, as far as the board's size allows.
    """
    checks.whole("count", count, 1)
    chance = random.Random(seed)
    judge = Engine(material(rules), hash_mb=0)
    solution = WholeGame(rules) if solved and is_small(rules) else None
    fewest, most = _PLIES[rules.size]

    def is_fair(board: Board) -> bool:
        if solution and solution.value(board) != solution.value(Board(rules=rules)):
            return False
        return abs(judge.search(board, 6).value) < 5 and not board.outcome()

    found: dict[str, Board] = {}
    failures = 0
    while len(found) < count and failures < 200:
        board = Board(rules=rules)
        for _ in range(chance.randint(fewest, _MOST_SOLVED_PLIES if solution else most)):
            if not board.outcome():
                board.push(chance.choice(board.legal_moves))
        failures += 1
        if board.fen() not in found and is_fair(board):
            found[board.fen()], failures = board, 0
    boards = list(found.values()) or [Board(rules=rules)]
    return [boards[i % len(boards)].copy() for i in range(count)]
