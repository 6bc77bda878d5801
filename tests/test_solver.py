import numpy as np
import pytest

import kingme
from helpers import SMALL
from kingme import Board, Rules, batch
from kingme.solver.retrograde import DRAW, solve_graph
from reference import Checkers


@pytest.mark.parametrize(
    ("kings", "forced", "counts", "start"),
    [
        (True, True, (500, 1558, 351), (0, None)),
        (True, False, (973, 2678, 651), (0, None)),
        (False, True, (55, 0, 59), (-100, 8)),
        (False, False, (80, 0, 81), (-100, 8)),
    ],
)
def test_4x4(kings, forced, counts, start):
    rules = Rules(4, kings=kings, forced_capture=forced)
    solution, game = kingme.solve(rules), Checkers.like(rules)
    positions = solution.positions()
    for_mover = solution.values(positions) * batch.signs(positions)
    assert len(solution) == sum(counts)
    assert tuple((for_mover == value).sum() for value in (100, 0, -100)) == counts
    assert (solution.value(Board(rules=rules)), solution.plies(Board(rules=rules))) == start
    expected = {game.fen(position): plies for position, plies in game.solve().items()}
    assert {b.fen(): solution.plies(b) for b in batch.unpack(positions, rules)} == expected
    assert kingme.verify(solution) == len(solution)


def test_best_moves(solution):
    assert sorted(map(str, solution.best_moves(Board(rules=SMALL)))) == ["1-4", "2-4"]
    assert solution.value(Board(rules=SMALL, moves=["1-3"])) == -100
    for board in batch.unpack(solution.sample(300), SMALL):
        if plies := solution.plies(board):
            board.push(solution.best_moves(board)[0])
            assert solution.plies(board) == plies - 1


def test_any_graph():
    # 0 <-> 1 is a cycle, 2 is lost, 3 can win or join the cycle, 4 must go to 3, 5 is a drawn end.
    successors, offsets = np.array([1, 0, 0, 2, 3, 5]), np.array([0, 1, 2, 2, 4, 5, 5, 6])
    drawn = np.arange(7) == 5
    assert solve_graph(successors, offsets, drawn).tolist() == [DRAW, DRAW, 0, 1, 2, DRAW, DRAW]


def test_what_it_cannot_answer(solution):
    with pytest.raises(ValueError, match="max_pieces"):
        kingme.solve(Rules())
    with pytest.raises(kingme.NotCoveredError, match="B:W8:B1,2,3 is not covered"):
        solution.value(Board("B:W8:B1,2,3", SMALL))
    with pytest.raises(ValueError, match="size=8"):
        solution.value(Board())
