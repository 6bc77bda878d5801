"""A small neural network. The core runs it in integers, and this is the form that is trained."""

import itertools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Self, override

import numpy as np
from numpy.typing import ArrayLike

from kingme import _core, batch
from kingme._core import NETWORK_HEADS, NETWORK_WIDTHS, Rules
from kingme.models.features import Rows, pick
from kingme.models.model import Model
from kingme.outcome import WIN
from kingme.support import checks
from kingme.support.types import Array, Floats, Ints, Positions

# A layer is a matrix with a row for each input, and a last row of biases. These follow the first.
_SHAPES = [(inputs + 1, outputs) for inputs, outputs in itertools.pairwise(NETWORK_WIDTHS)]
_SIZES = [rows * columns for rows, columns in _SHAPES]
_HEADS_SIZE = NETWORK_HEADS * sum(_SIZES)
_SUM_LIMIT = 32  # past this, the core's 16-bit sums wrap round
# By the bytes in a word of the planes.
_PIECES_PER_HEAD = {
    4: _core.pieces_per_head(Rules()),
    8: _core.pieces_per_head(Rules(variant="international")),
}


def _size(rules: Rules) -> int:
    """The first layer has an input for each bit of four words."""
    return (4 * np.iinfo(batch.dtype(rules)).bits + 1) * NETWORK_WIDTHS[0] + _HEADS_SIZE


def layers_of(weights: Floats) -> list[Floats]:
    """Views of the first layer, and of each later one as a stack with one matrix for each head."""
    heads = weights[-_HEADS_SIZE:].reshape(NETWORK_HEADS, -1)
    return [weights[:-_HEADS_SIZE].reshape(1, -1, NETWORK_WIDTHS[0])] + [
        heads[:, end - size : end].reshape(-1, *shape)
        for end, size, shape in zip(itertools.accumulate(_SIZES), _SIZES, _SHAPES, strict=True)
    ]


def _named_parts(weights: Floats, rules: Rules) -> Iterator[tuple[str, Floats]]:
    """Views of the weights under PyTorch's names, each matrix with a row for each output.

    The first has an axis for the planes and one for the squares, without those that a small board
    lacks.
    """
    (first,), *later = layers_of(weights)
    yield "first.weight", first[:-1].T.reshape(first.shape[1], 4, -1)[..., : rules.squares]
    yield "first.bias", first[-1]
    for head in range(NETWORK_HEADS):
        for depth, layer in enumerate(later):
            yield f"heads.{head}.{depth}.weight", layer[head, :-1].T
            yield f"heads.{head}.{depth}.bias", layer[head, -1]


def _flat(part: Floats) -> Floats:
    return part.reshape(len(part), -1) if part.ndim > 2 else part


def _largest_sum(weight: Floats, bias: Floats, pieces: int) -> float:
    """A bound on the size of the first layer's sums, with up to `pieces` pieces a side."""
    reaches = []
    for sign in (1, -1):
        best = np.maximum(sign * weight[:, :2], sign * weight[:, 2:]).clip(0)  # a man or a king
        reaches.append((sign * bias + np.sort(best)[..., -pieces:].sum(axis=(1, 2))).max())
    return float(max(reaches))


def _block(words: Array) -> tuple[Ints, Floats]:
    """The inputs among these two planes that any board has, and every board's bits for them."""
    used = np.flatnonzero(batch.bits(np.bitwise_or.reduce(words, keepdims=True)))
    return used, batch.bits(words).take(used, axis=1).astype(np.float32)


class Pass:
    """One run of a batch through the network, kept so that its gradient can be taken."""

    def __init__(self, weights: Floats, planes: Array) -> None:
        pieces = np.bitwise_count(planes[:, 0] | planes[:, 1] | planes[:, 2] | planes[:, 3])
        heads = ((pieces.astype(np.int8) - 1) // _PIECES_PER_HEAD[planes.itemsize]).clip(
            0, NETWORK_HEADS - 1
        )
        self._order = heads.argsort(kind="stable")
        edges = [0, *np.bincount(heads, minlength=NETWORK_HEADS).cumsum().tolist()]
        self._by_head = list(itertools.starmap(slice, itertools.pairwise(edges)))
        (self._first,), *self._later = layers_of(weights)
        self._sums = [self._first_sums(planes.take(self._order, axis=0))]
        self._inputs: list[Floats] = []
        for layer in self._later:
            signal = self._sums[-1].clip(0, 1)
            sums = np.empty((len(signal), layer.shape[2]), np.float32)
            for matrix, rows in zip(layer, self._by_head, strict=True):
                np.matmul(signal[rows], matrix[:-1], out=sums[rows])
                sums[rows] += matrix[-1]
            self._inputs.append(signal)
            self._sums.append(sums)
        self.output = np.empty(len(planes), np.float32)
        """The mover's value, from -1 to 1."""
        self.output[self._order] = np.tanh(self._sums[-1][:, 0])

    def _first_sums(self, planes: Array) -> Floats:
        """This layer is most of the work, and most boards have no king, so kings go apart."""
        self._crowned = np.flatnonzero(planes[:, 2] | planes[:, 3])
        self._men, self._men_bits = _block(planes[:, :2].copy())
        self._kings, self._king_bits = _block(planes[self._crowned, 2:])
        self._kings += len(self._first) // 2
        sums: Floats = self._men_bits @ self._first[self._men]
        sums[self._crowned] += self._king_bits @ self._first[self._kings]
        sums += self._first[-1]
        return sums

    def gradient(self, errors: Floats) -> Floats:
        """For each weight, the sum of error * d(output before the tanh) / d(weight)."""
        gradient = np.zeros(self._first.size + _HEADS_SIZE, np.float32)
        (first,), *later = layers_of(gradient)
        blame = errors.take(self._order)[:, None]
        ones = np.ones(len(blame), np.float32)
        for depth, slopes in reversed(list(enumerate(later))):
            signal = self._inputs[depth]
            earlier = np.empty_like(signal)
            for matrix, slope, rows in zip(self._later[depth], slopes, self._by_head, strict=True):
                np.matmul(signal[rows].T, blame[rows], out=slope[:-1])
                np.matmul(ones[rows], blame[rows], out=slope[-1])
                np.dot(blame[rows], matrix[:-1].T, out=earlier[rows])
            earlier *= signal == self._sums[depth]  # a clipped unit passes nothing back
            blame = earlier
        first[self._men] = self._men_bits.T @ blame
        first[self._kings] = self._king_bits.T @ blame[self._crowned]
        first[-1] = ones @ blame
        return gradient


@dataclass(frozen=True)
class Planes:
    """The network's inputs as four words: the men and the kings of the mover and the other."""

    words: Array
    signs: Ints

    def __len__(self) -> int:
        return len(self.signs)

    def __getitem__(self, rows: Rows) -> Planes:
        return Planes(pick(self.words, rows), pick(self.signs, rows))

    def predict(self, weights: Floats) -> Floats:
        values: Floats = WIN * Pass(weights, self.words).output * self.signs
        return values


class Network(Model):
    """Without `weights`, it starts from random ones that `seed` fixes."""

    kind = "network"
    weight_limit = 16

    def __init__(self, rules: Rules, weights: ArrayLike | None = None, seed: int = 0) -> None:
        checks.instance("rules", rules, Rules)
        size = _size(rules)
        if weights is None:
            random = np.random.default_rng(seed)
            weights = np.zeros(size, np.float32)
            for layer in layers_of(weights):
                layer[:] = random.normal(0, 0.7 * layer.shape[1] ** -0.5, layer.shape[1:])
                layer[:, -1] = 0.2 if layer.shape[2] > 1 else 0
        super().__init__(rules, size, weights)

    @classmethod
    def from_arrays(cls, rules: Rules, arrays: Mapping[str, ArrayLike]) -> Self:
        """The inverse of `to_arrays`. It takes the `state_dict()` of a module on the CPU."""
        checks.instance("arrays", arrays, Mapping)
        weights = np.zeros(_size(rules))
        parts = dict(_named_parts(weights, rules))
        for name in arrays:
            if name not in parts:
                raise ValueError(f"the network has no array named {name!r}")
        for name, part in parts.items():
            if name not in arrays:
                raise ValueError(f"the array {name!r} is missing")
            array, shape = np.asarray(arrays[name]), _flat(part).shape
            if array.shape != shape:
                raise ValueError(f"{name} must have the shape {shape}, not {array.shape}")
            part[:] = array.reshape(part.shape)
        network = cls(rules, weights)
        pieces = rules.rows * rules.size // 2
        reach = _largest_sum(parts["first.weight"], parts["first.bias"], pieces)
        if reach >= _SUM_LIMIT:
            raise ValueError(
                f"a sum in the first layer could reach {reach:.3g}, and the search holds only "
                f"those below {_SUM_LIMIT}: train with weight decay, or clip that layer's weights"
            )
        return network

    def to_arrays(self) -> dict[str, Floats]:
        """Copies of the weights, named and shaped as in PyTorch: see docs/rl.md."""
        return {name: _flat(part).copy() for name, part in _named_parts(self.weights, self.rules)}

    @override
    def encode(self, positions: Positions) -> Planes:
        return Planes(_core.mover_planes(positions, self.rules), batch.signs(positions))

    @override
    def _compile(self) -> _core.Evaluator:
        return _core.network(self.rules, self.weights)
