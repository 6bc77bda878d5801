"""The best that a representation can do when it is told the exact values."""

import numpy as np
from threadpoolctl import threadpool_limits

from kingme.learning.adam import Adam
from kingme.learning.generalizer import LMS, Examples, Generalizer
from kingme.models.features import Dense, Sparse
from kingme.models.model import Model
from kingme.support.types import Floats, Positions

_PASSES = 20
_NETWORK_SAMPLES = 1_000_000


def best_fit(model: Model, positions: Positions, values: Floats) -> Model:
    """Least squares: exact for dense features and the table, and by descent for the others."""
    features = model.encode(positions)
    if isinstance(features, Dense):
        return model.with_weights(np.linalg.lstsq(features.matrix, values)[0])
    generalizer: Generalizer
    weights, passes = model.weights, _PASSES
    if not isinstance(features, Sparse):
        reuse = _NETWORK_SAMPLES / passes / len(values)
        generalizer = Adam(reuse=reuse, memory=len(values), window=1, batch=256)
    elif features.squashed:
        generalizer = LMS(rate=0.1 if len(values) > 5000 else 1, steps="adaptive", batch=256)
    else:
        generalizer, passes = LMS(rate=1, batch=len(values)), 1
    random = np.random.default_rng(0)
    with threadpool_limits(1, "blas"):
        for done in range(passes):
            weights = generalizer.update(weights, Examples(features, values), random, done / passes)
    return model.with_weights(weights)
