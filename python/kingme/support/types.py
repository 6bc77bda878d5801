"""Names for the kinds of array and path that the package passes around."""

import os
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Positions: TypeAlias = NDArray[np.uint32]
Floats: TypeAlias = NDArray[np.floating[Any]]
Ints: TypeAlias = NDArray[np.integer[Any]]
Mask: TypeAlias = NDArray[np.bool_]
Seeds: TypeAlias = NDArray[np.uint64]
Array: TypeAlias = NDArray[Any]
PathLike: TypeAlias = str | os.PathLike[str]
