"""A feature, an evaluator and a critic of your own, with no C++ build."""

import numpy as np
from sklearn.neural_network import MLPRegressor

import kingme
from kingme.learning import Examples, Traces
from kingme.support.types import Floats

rules = kingme.Rules(size=4)
solution = kingme.solve(rules)


def show(name: str, evaluator: kingme.Evaluator) -> None:
    print(
        f"{name}: {kingme.validate(evaluator, solution, fit=False).optimal_rate:.1%} optimal moves"
    )


def double_corners(boards: kingme.Boards) -> Floats:
    """Who holds squares 1, 3, 6 and 8, where a king is hard to trap."""
    return np.sign(boards.squares[:, [0, 2, 5, 7]]).sum(axis=1)


show("feature", kingme.train(rules, features=["textbook", double_corners], seed=1).evaluator)

net = MLPRegressor(
    hidden_layer_sizes=(64,), learning_rate_init=0.003, batch_size=64, random_state=0
)


def inputs(boards: kingme.Boards) -> Floats:
    return boards.features(kingme.FEATURE_NAMES) / 2


def predict(boards: kingme.Boards) -> Floats:
    return 100 * net.predict(inputs(boards)) if hasattr(net, "coefs_") else np.zeros(len(boards))


def learn(boards: kingme.Boards, targets: Floats) -> None:
    net.partial_fit(inputs(boards), targets / 100)


evaluator = kingme.Custom(rules, predict, learn)
show("evaluator", kingme.train(model=evaluator, games=10_000, seed=1).evaluator)
print("it opens", kingme.Engine(evaluator).search(kingme.Board(rules=rules), depth=6).move)


class FromResults:
    """A critic that trains every board toward its game's result."""

    def examples(self, traces: Traces, model: kingme.Model) -> Examples:
        results = traces.results.repeat(traces.lengths)
        finished = ~np.isnan(results)  # some recipes leave dull games unfinished
        return Examples(model.encode(traces.boards[finished]), results[finished])


show("critic", kingme.train(rules, critic=FromResults(), seed=1).evaluator)
