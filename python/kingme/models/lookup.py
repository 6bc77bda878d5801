"""Models that add up table entries: `table` and `patterns`.

Both see the board from the mover's side, so a board and its mirror image with the colours swapped
share their weights.
"""

import functools
from abc import abstractmethod
from typing import ClassVar, override

import numpy as np
from numpy.typing import ArrayLike

from kingme import _core, batch
from kingme._core import Rules
from kingme.models.features import Sparse
from kingme.models.model import Model
from kingme.support import checks
from kingme.support.types import Ints, Positions

# A table is a (4, squares) array: what a piece of each kind adds to the index, on each square. The
# kinds are the mover's men, its opponent's men, the mover's kings and its opponent's kings.
_MEN_AND_KINGS = (1, 2, 3, 4)
_MEN_ONLY = (1, 2, 0, 0)


def _contents(rules: Rules, squares: Ints, digits: tuple[int, ...]) -> Ints:
    """A table with one entry for each way to fill the squares."""
    table = np.zeros((4, rules.squares), np.int64)
    table[:, squares] = np.outer(digits, (max(digits) + 1) ** np.arange(len(squares)))
    return table


def _counts(rules: Rules, *amounts: int) -> Ints:
    """A table that depends on the numbers of pieces alone."""
    return np.reshape(amounts, (4, 1)).repeat(rules.squares, axis=1)


class _Lookup(Model):
    squashed: ClassVar[bool]

    def __init__(self, rules: Rules, weights: ArrayLike | None = None) -> None:
        checks.instance("rules", rules, Rules)
        super().__init__(rules, self._layout(rules)[1], weights)

    @staticmethod
    @abstractmethod
    def _tables(rules: Rules) -> list[Ints]: ...

    @classmethod
    @functools.cache
    def _layout(cls, rules: Rules) -> tuple[_core.Layout, int]:
        """The core's form of the tables, and their total size."""
        tables = cls._tables(rules)
        plane = np.iinfo(batch.dtype(rules)).bits
        rows = np.zeros((4 * plane + 1, _core.MAX_TABLES), np.uint32)
        size = 0
        for column, table in enumerate(tables):
            rows[:, column] = [*np.pad(table, [(0, 0), (0, plane - rules.squares)]).ravel(), size]
            size += int(table.max(axis=0).sum()) + 1
        return _core.Layout(rules, rows, len(tables)), size

    @override
    def encode(self, positions: Positions) -> Sparse:
        columns = self._layout(self.rules)[0].entries(positions)
        return Sparse(columns, batch.signs(positions), self.squashed)

    @override
    def _compile(self) -> _core.Evaluator:
        return _core.lookup(self._layout(self.rules)[0], self.weights, self.squashed)


class Table(_Lookup):
    """One weight for each position."""

    kind = "table"
    squashed = False

    @staticmethod
    @override
    def _tables(rules: Rules) -> list[Ints]:
        if rules.size != 4:
            raise ValueError(
                "a table has one weight for each position, and only 4x4 has few enough: "
                "use the patterns model on larger boards"
            )
        return [_contents(rules, np.arange(rules.squares), _MEN_AND_KINGS)]


class Patterns(_Lookup):
    """Tables for overlapping 4x4 windows, for rows and for material, summed and squashed.

    The small tables learn fast and the large ones learn detail.
    """

    kind = "patterns"
    squashed = True

    @staticmethod
    @override
    def _tables(rules: Rules) -> list[Ints]:
        rows, columns = batch.coordinates(rules)
        corners = range(0, rules.size - 3, 2)
        windows = [
            np.flatnonzero(((rows - top) // 4 == 0) & ((columns - left) // 4 == 0))
            for top in corners
            for left in corners
        ]
        # On 10x10 there would be too many, and kings are rare until the board is nearly empty.
        with_kings = windows if rules.size <= 8 else []
        base = 13 if rules.size <= 8 else 21  # one more than a side's pieces
        return [
            *(_contents(rules, window, _MEN_AND_KINGS) for window in with_kings),
            *(_contents(rules, window, _MEN_ONLY) for window in windows),
            *(
                _contents(rules, np.flatnonzero(rows == row), _MEN_AND_KINGS)
                for row in range(rules.size)
            ),
            _counts(rules, 1, 0, 1, 0),
            _counts(rules, 0, 1, 0, 1),
            _counts(rules, 0, 0, 1, base),
            _counts(rules, 1, base, 1, base),
            _counts(rules, 1, base, base**2, base**3),
        ]
