"""Generalizers that fit all of their recent examples at once, rather than step by step."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, override

import numpy as np

from kingme.learning.examples import Examples
from kingme.models.custom import RawBoards
from kingme.models.features import Dense, Features, Sparse
from kingme.models.tree import MAX_LEVELS, Questions, nodes_of
from kingme.outcome import WIN
from kingme.support import checks, extras, parallel
from kingme.support.types import Array, Floats


@dataclass
class _Fit(ABC):
    memory: int = 30_000
    """The most examples that are kept: the newest, or a random share of a larger round."""
    state: dict[str, Array] = field(default_factory=dict, init=False, repr=False, compare=False)
    passes: ClassVar[int] = 1

    def __post_init__(self) -> None:
        checks.whole("memory", self.memory, 1)

    def update(
        self, weights: Floats, examples: Examples, random: np.random.Generator, progress: float = 0
    ) -> Floats:
        # A round never takes more than half of the memory, so that the fit does not jump about.
        examples = examples[random.permutation(len(examples))[: -(-self.memory // 2)]]
        successors = (
            None
            if examples.successors is None
            else self._remember("successors", examples.successors)
        )
        kept = Examples(
            self._remember("features", examples.features),
            self._extend("targets", examples.fixed_targets),
            successors,
        )
        for _ in range(self.passes if successors is not None else 1):
            parallel.check_stop()
            if len(kept):
                weights = self._fit(
                    weights, kept.features, kept.training_values(weights).clip(-WIN, WIN)
                )
        return weights

    def _extend(self, name: str, rows: Array) -> Array:
        self.state[name] = np.concatenate([self.state.get(name, rows[:0]), rows])[-self.memory :]
        return self.state[name]

    def _remember(self, name: str, features: Any) -> Features:
        if isinstance(features, Dense | Questions):
            return type(features)(self._extend(f"{name}-matrix", features.matrix))
        arrays = {
            key: value for key, value in vars(features).items() if isinstance(value, np.ndarray)
        }
        kept: Features = replace(
            features, **{k: self._extend(f"{name}-{k}", v) for k, v in arrays.items()}
        )
        return kept

    @abstractmethod
    def _fit(self, weights: Floats, features: Features, targets: Floats) -> Floats: ...


@dataclass
class LeastSquares(_Fit):
    """The weights with the least squared error."""

    passes: ClassVar[int] = 4

    @override
    def _fit(self, weights: Floats, features: Features, targets: Floats) -> Floats:
        if isinstance(features, Dense):
            x = features.matrix
            # Solved for the change, so that a weight with no evidence stays as it is.
            change: Floats = np.linalg.lstsq(x.T @ x, (targets - x @ weights) @ x, rcond=1e-12)[0]
            return weights + change
        table = _as_table(features)
        touched, sums = table.weigh(targets, scratch := np.zeros(len(weights)))
        weights = weights.copy()
        weights[touched] = sums / table.uses(scratch)
        return weights


def _as_table(features: Features) -> Sparse:
    if not isinstance(features, Sparse) or features.squashed or features.columns.shape[1] != 1:
        raise ValueError("this algorithm needs dense features, or a table")
    return features


@dataclass
class LinearProgramming(_Fit):
    """The least error under a piecewise linear loss, by SciPy's HiGHS.

    The loss follows the squared error through a few knots. The plain absolute error would fit the
    median, which is a draw nearly everywhere.
    """

    knots: ClassVar[Floats] = np.array([0, 1, 4, 15, 50, 150, 1e6])
    most_rows: ClassVar[int] = 1000

    @override
    def _fit(self, weights: Floats, features: Features, targets: Floats) -> Floats:
        extras.require("scipy", "linear programming")
        from scipy import optimize, sparse

        # Examples with the same features become one row, with their mean target.
        if isinstance(features, Dense):
            keys = features.matrix @ np.random.default_rng(0).random(len(weights))
            _, firsts, groups = np.unique(keys, return_index=True, return_inverse=True)
            used, x = np.arange(len(weights)), sparse.csr_array(features.matrix[firsts])
            rows = np.sort(np.random.default_rng(0).permutation(len(firsts))[: self.most_rows])
        else:
            table = _as_table(features)
            used, groups = np.unique(table.columns[:, 0], return_inverse=True)
            x, targets = sparse.eye_array(len(used), format="csr"), targets * table.signs
            rows = np.arange(len(used))
        counts = np.bincount(groups)
        errors = (np.bincount(groups, targets) / counts - x @ weights[used])[rows]

        # x . change + the pieces above - the pieces below = error
        slopes = np.minimum(self.knots[:-1] + self.knots[1:], 500)
        piece_costs = np.tile(np.outer(slopes, counts[rows]).ravel(), 2)
        widths = np.tile(np.diff(self.knots).repeat(len(rows)), 2)
        pieces = [sign * sparse.eye_array(len(rows)) for sign in (1, -1) for _ in slopes]
        found = optimize.linprog(
            np.concatenate([np.full(2 * len(used), 1e-3), piece_costs]),
            A_eq=sparse.hstack([x[rows], -x[rows], *pieces]),
            b_eq=errors,
            bounds=np.stack(
                [np.zeros(2 * len(used) + len(widths)), np.append([1e6] * 2 * len(used), widths)], 1
            ),
        )
        if found.x is None:
            raise ArithmeticError(f"linear programming failed: {found.message}")
        weights = weights.copy()
        weights[used] += found.x[: len(used)] - found.x[len(used) : 2 * len(used)]
        return weights


@dataclass
class TreeFit(_Fit):
    """Grows the decision tree anew, with scikit-learn."""

    leaves: int = 32
    """The most rules."""
    least_share: ClassVar[float] = 1 / 750
    """Of the examples, for one rule. A rule for a few boards holds the luck of one game, and the
    player then steers for it."""

    @override
    def __post_init__(self) -> None:
        super().__post_init__()
        checks.whole("leaves", self.leaves, 2, 2**MAX_LEVELS)

    @override
    def _fit(self, weights: Floats, features: Features, targets: Floats) -> Floats:
        extras.require("sklearn", "the rules model")
        from sklearn.tree import DecisionTreeRegressor

        if not isinstance(features, Questions):
            raise ValueError("a tree is grown for the rules model alone")
        learner = DecisionTreeRegressor(
            max_depth=MAX_LEVELS,
            max_leaf_nodes=self.leaves,
            min_samples_leaf=self.least_share,
            random_state=0,
        )
        tree = learner.fit(features.matrix, targets).tree_
        weights = np.zeros_like(weights)
        waiting = [(0, 0)]
        for theirs, ours in waiting:
            if tree.children_left[theirs] < 0:
                nodes_of(weights)[1, ours] = tree.value[theirs, 0, 0]
            else:
                nodes_of(weights)[:, ours] = tree.feature[theirs], tree.threshold[theirs]
                waiting += [
                    (tree.children_left[theirs], 2 * ours + 1),
                    (tree.children_right[theirs], 2 * ours + 2),
                ]
        return weights


@dataclass
class OwnFit:
    """Hands each round's examples to a custom evaluator's `learn`."""

    def update(
        self, weights: Floats, examples: Examples, random: np.random.Generator, progress: float = 0
    ) -> Floats:
        examples = examples[random.permutation(len(examples))]
        if not isinstance(raw := examples.features, RawBoards):
            raise ValueError("the generalizer 'own' is for a custom evaluator")
        raw.model.teach(raw.positions, examples.training_values(weights).clip(-WIN, WIN))
        return weights
