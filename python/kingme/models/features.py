"""The feature vectors of a batch of boards: all that a generalizer sees of them."""

from dataclasses import dataclass, replace
from typing import Any, Protocol, Self, override

import numpy as np
from numpy.typing import ArrayLike

from kingme.outcome import WIN
from kingme.support.types import Array, Floats, Ints

type Rows = slice | Array


class Features(Protocol):
    def __len__(self) -> int: ...

    def __getitem__(self, rows: Rows) -> Self: ...

    def predict(self, weights: Floats) -> Floats:
        """V' of each row."""
        ...


def pick(array: Array, rows: Rows) -> Array:
    """array[rows], by NumPy's fastest way."""
    if isinstance(rows, slice):
        return array[rows]
    return array.compress(rows, axis=0) if rows.dtype == bool else array.take(rows, axis=0)


class Matrix(np.ndarray[tuple[Any, ...], np.dtype[np.floating[Any]]]):
    """An array with one row of numbers for each board, and x0 = 1 first.

    A choice of rows is of the same kind. Anything else that is made of it is a plain array.
    """

    def __new__(cls, matrix: ArrayLike) -> Self:
        array = np.asarray(matrix, np.float64)
        if array.ndim != 2:
            raise ValueError(f"features need a row for each board, not the shape {array.shape}")
        return array.view(cls)

    @property
    def matrix(self) -> Floats:
        return self.view(np.ndarray)

    @override
    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice) or (isinstance(key, np.ndarray) and key.ndim == 1):
            return pick(self.matrix, key).view(type(self))
        return self.matrix[key]

    @override
    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array.view(np.ndarray)


class Dense(Matrix):
    """V' is the weighted sum of a row."""

    def predict(self, weights: Floats) -> Floats:
        values: Floats = self.matrix @ weights
        return values

    def squared_lengths(self) -> Floats:
        lengths: Floats = np.einsum("ij,ij->i", self.matrix, self.matrix)
        return lengths

    def weigh(self, amounts: Floats, scratch: Floats) -> tuple[Rows, Floats]:
        """Which weights the rows touch, and for each the sum of amount * x.

        `scratch` is a zero for each weight, and is left as it was found.
        """
        return slice(None), amounts @ self.matrix

    def uses(self, scratch: Floats) -> Floats | int:
        """For each weight that `weigh` names, the number of rows that touch it."""
        return len(self)


@dataclass(frozen=True)
class Picked:
    """Rows of other features, which are not copied until some of them are wanted."""

    source: Features
    rows: Ints

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, rows: Rows) -> Any:
        return self.source[pick(self.rows, rows)]

    def predict(self, weights: Floats) -> Floats:
        return self.source.predict(weights).take(self.rows)


@dataclass(frozen=True)
class Sparse:
    """Rows that are 0 except in a few columns, where they are all +1 or all -1."""

    columns: Ints
    signs: Ints
    squashed: bool = False
    """Whether V' is 100 tanh(w . x / 100) rather than w . x."""

    def __len__(self) -> int:
        return len(self.signs)

    def __getitem__(self, rows: Rows) -> Sparse:
        return replace(self, columns=pick(self.columns, rows), signs=pick(self.signs, rows))

    def predict(self, weights: Floats) -> Floats:
        sums: Floats = np.einsum("ij->i", weights.take(self.columns)) * self.signs
        return WIN * np.tanh(sums / WIN) if self.squashed else sums

    def squared_lengths(self) -> int:
        return int(self.columns.shape[1])

    def weigh(self, amounts: Floats, scratch: Floats) -> tuple[Rows, Floats]:
        """As for Dense. A weight may be named several times, each time with its whole sum."""
        touched = self.columns.ravel()
        signed = (amounts * self.signs).astype(scratch.dtype, copy=False)
        np.add.at(scratch, touched, signed.repeat(self.columns.shape[1]))
        sums = scratch.take(touched)
        scratch[touched] = 0
        return touched, sums

    def uses(self, scratch: Floats) -> Floats | int:
        return self.weigh(self.signs.astype(scratch.dtype), scratch)[1]
