"""The boards that a match's games start from."""

import random

from kingme._core import Board, Rules
from kingme.models.linear import material
from kingme.search.engine import Engine
from kingme.support import checks

_PLIES = {4: (0, 2), 6: (2, 5), 8: (5, 8)}


def balanced(rules: Rules, count: int, seed: int) -> list[Board]:
    """A few random moves from the start, after which neither side can win a piece soon.

    The boards differ, as far as the board's size allows.
    """
    checks.whole("count", count, 1)
    chance = random.Random(seed)
    judge = Engine(material(rules), hash_mb=0)
    found: dict[str, Board] = {}
    failures = 0
    while len(found) < count and failures < 200:
        board = Board(rules=rules)
        for _ in range(chance.randint(*_PLIES[rules.size])):
            if moves := board.legal_moves:
                board.push(chance.choice(moves))
        failures += 1
        if board.fen() not in found and abs(judge.search(board, 6).value) < 5:
            found[board.fen()], failures = board, 0
    boards = list(found.values()) or [Board(rules=rules)]
    return [boards[i % len(boards)].copy() for i in range(count)]
