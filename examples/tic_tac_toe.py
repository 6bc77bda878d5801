"""Another game through kingme's solver and generalizer, which see nothing but arrays.

A board is nine characters. Values are from X's side, and X moves first.
"""

import numpy as np

from kingme.learning import LMS, Examples, Sparse
from kingme.solver.retrograde import DRAW, solve_graph
from kingme.support.types import Floats

LINES = ["012", "345", "678", "036", "147", "258", "048", "246"]
EXPLORATION = 0.5


def is_won(board: str) -> bool:
    return any({board[int(i)] for i in line} in ({"X"}, {"O"}) for line in LINES)


def x_to_move(board: str) -> bool:
    return board.count(".") % 2 == 1


def moves(board: str) -> list[str]:
    mark = "X" if x_to_move(board) else "O"
    free = [] if is_won(board) else [i for i in range(9) if board[i] == "."]
    return [board[:i] + mark + board[i + 1 :] for i in free]


# The graph of the game.
numbers = {"." * 9: 0}
boards, children = list(numbers), []
for board in boards:
    for after in moves(board):
        if after not in numbers:
            numbers[after] = len(boards)
            boards.append(after)
    children.append([numbers[after] for after in moves(board)])
signs = np.array([1 if x_to_move(board) else -1 for board in boards])
results = np.array([np.nan if moves(b) else -100.0 * is_won(b) for b in boards]) * signs

# The solver.
offsets = np.cumsum([0, *map(len, children)])
plies = solve_graph(np.concatenate([c for c in children if c]), offsets, drawn=results == 0)


def best_moves(weights: Floats, node: int) -> list[int]:
    options = children[node]
    values = signs[node] * np.where(np.isnan(results[options]), weights[options], results[options])
    return [options[i] for i in np.flatnonzero(values == values.max())]


def table_features(nodes: list[int]) -> Sparse:
    return Sparse(np.array(nodes)[:, None], np.ones(len(nodes)))


def learn(rounds: int = 250, games: int = 200) -> Floats:
    """The four modules. The learner never sees the solver."""
    weights, random, generalizer = np.zeros(len(boards)), np.random.default_rng(0), LMS(1, batch=32)
    for _ in range(rounds):
        seen, successors = [], []
        for node in random.integers(len(boards), size=games):  # the experiment generator
            while children[node]:  # the performance system
                seen.append(node)
                successors.append(best_moves(weights, node)[0])
                node = (
                    random.choice(children[node])
                    if random.random() < EXPLORATION
                    else successors[-1]
                )
        examples = Examples(
            table_features(seen), results[successors], table_features(successors)
        )  # the critic
        weights = generalizer.update(weights, examples, random)
    return weights


def can_lose(weights: Floats, side: int, node: int = 0) -> bool:
    """Against any play at all, and however the learner breaks its ties."""
    if not children[node]:
        return bool(side * results[node] < 0)
    options = best_moves(weights, node) if signs[node] == side else children[node]
    return any(can_lose(weights, side, option) for option in options)


print(f"{len(boards):,} positions; the start is {'a draw' if plies[0] == DRAW else 'decided'}")
for name, weights in [("before", np.zeros(len(boards))), ("after", learn())]:
    print(
        f"{name} learning it can lose as X: {can_lose(weights, 1)}, as O: {can_lose(weights, -1)}"
    )
