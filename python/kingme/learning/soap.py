"""The network's generalizer: SOAP, on a memory of recent examples.

The steps are Adam's, taken along the principal axes of each layer's gradients. A board's inputs
are strongly correlated, and this learns more from each example.
"""

from dataclasses import dataclass, field

import numpy as np

from kingme.learning.examples import Examples
from kingme.models.network import Pass, Planes, layers_of
from kingme.outcome import WIN
from kingme.support import checks, parallel
from kingme.support.types import Array, Floats

_MOMENTUM, _SMOOTHING = 0.9, 0.995
_WARM_UP_STEPS = 30
_SAMPLE_EVERY, _TURN_EVERY, _FIRST_TURN = 4, 200, 20
_WEIGHT_DECAY, _WEIGHT_LIMIT = 0.01, 4.0
_TINY = 1e-12  # keeps the statistics of unused weights out of the slow subnormal range


@dataclass
class SOAP:
    """Descends the cross-entropy between V' and V_train, both read as chances to win."""

    rate: float = 0.004
    batch: int = 2048
    decay: float = 0.99
    """The share of the rate that is gone by the end of training."""
    reuse: float = 6
    """How many times an example is learned from, on average."""
    memory: int = 15_000_000
    """The most examples that are kept, at 20 bytes each, or 36 on 10x10."""
    window: float = 0.5
    """Examples are drawn from this share of all so far, the newest: old targets were poorer."""
    state: dict[str, Array] = field(default_factory=dict, init=False, repr=False, compare=False)
    _records: Array = field(
        default_factory=lambda: np.zeros(0), init=False, repr=False, compare=False
    )

    def __post_init__(self) -> None:
        checks.positive("rate", self.rate)
        checks.whole("batch", self.batch, 1, 1 << 16)
        checks.between("decay", self.decay, 0, 1)
        checks.positive("reuse", self.reuse)
        checks.whole("memory", self.memory, 1)
        checks.between("window", self.window, 0, 1)

    def update(
        self, weights: Floats, examples: Examples, random: np.random.Generator, progress: float = 0
    ) -> Floats:
        if not isinstance(examples.features, Planes):
            raise ValueError("SOAP trains the network model alone")
        record = np.dtype([("words", examples.features.words.dtype, 4), ("target", np.float32)])
        if not self.state:
            self.state = {"records": np.zeros(0, record), "counts": np.zeros(2, np.int64)}
        if not len(self._records):
            self._records = np.zeros(self.memory, record)  # takes memory only as it is filled
            self._records[: len(self.state["records"])] = self.state["records"]
        records, (seen, step) = self._records, self.state["counts"].tolist()
        planes, targets = examples.features, examples.training_values(weights)
        places = (seen + np.arange(len(planes))) % self.memory
        records["words"][places] = planes.words
        records["target"][places] = (targets * planes.signs / WIN).clip(-1, 1)
        seen += len(planes)
        self.state["records"] = records[:seen]

        weights = weights.copy()
        span = min(max(int(seen * self.window), len(planes), 1), self.memory)
        while step * self.batch < seen * self.reuse:
            parallel.check_stop()
            drawn = records.take((seen - 1 - random.integers(span, size=self.batch)) % self.memory)
            forward = Pass(weights, drawn["words"])
            gradient = forward.gradient(drawn["target"] - forward.output)
            rate = self.rate * (1 - self.decay * progress) * min((step + 1) / _WARM_UP_STEPS, 1)
            weights *= 1 - rate * _WEIGHT_DECAY
            for depth, (layer, slopes) in enumerate(
                zip(layers_of(weights), layers_of(gradient), strict=True)
            ):
                layer += rate * self._direction(f"layer{depth}", slopes, step)
            weights.clip(-_WEIGHT_LIMIT, _WEIGHT_LIMIT, out=weights)
            step += 1
        self.state["counts"][:] = seen, step
        return weights

    def _direction(self, name: str, slopes: Floats, step: int) -> Floats:
        """The step for one layer, which has a matrix for each head."""
        heads, inputs, outputs = slopes.shape
        if heads > 1:  # each takes its own step and one that all share, so a rare head learns too
            slopes = np.concatenate([slopes, slopes.sum(axis=0, keepdims=True)])
        if step == 0:
            self.state[f"{name}-moments"] = np.zeros((2, *slopes.shape), np.float32)
            for side, size in (("in", inputs), ("out", outputs)):
                self.state[f"{name}-{side}"] = np.stack([np.eye(size, dtype=np.float32)] * 2)
        wide = slopes.transpose(1, 0, 2).reshape(inputs, -1)
        left = _axes(self.state[f"{name}-in"], wide, step)
        right = _axes(self.state[f"{name}-out"], slopes.reshape(-1, outputs).T, step)
        turned = _TINY + left.T @ slopes @ right
        mean, square = self.state[f"{name}-moments"]
        mean += (1 - _MOMENTUM) * (turned - mean)
        square += (1 - _SMOOTHING) * (turned * turned - square)
        steps = mean / (np.sqrt(square) + 1e-4) * (1 - _SMOOTHING ** (step + 1)) ** 0.5
        direction: Floats = left @ (steps[:-1] + steps[-1] if heads > 1 else steps) @ right.T
        return direction


def _axes(state: Floats, samples: Floats, step: int) -> Floats:
    """Follows the covariance of the columns of `samples`, and returns its eigenvectors."""
    covariance, axes = state
    if step % _SAMPLE_EVERY == 0:
        covariance += 0.02 * (samples @ samples.T + _TINY - covariance)
    if step in (0, _FIRST_TURN):
        axes[:] = np.linalg.eigh(covariance)[1][:, ::-1]
    elif step % _TURN_EVERY == 0:
        # One step of power iteration keeps each axis in its place, where Adam's moments expect it.
        turned, triangle = np.linalg.qr(covariance @ axes + 1e-6 * axes)
        axes[:] = turned * np.where(triangle.diagonal() < 0, -1, 1)
    return np.asarray(axes)
