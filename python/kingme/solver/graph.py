"""Finds every position that can be reached, on the boards whose positions fit in one word."""

from collections.abc import Callable

import numpy as np

from kingme.support.types import Array, Ints, Positions

_SHIFTS = np.array([0, 18, 36, 54])
_PLACES = 1 << _SHIFTS
type Expand = Callable[[Positions], tuple[Positions, Ints]]


def keys_of(positions: Positions) -> Array:
    """One number for each position of a 4x4 or 6x6 board."""
    keys: Array = positions @ _PLACES
    return keys


def positions_of(keys: Array) -> Positions:
    return np.asarray((keys[:, None] >> _SHIFTS) & (1 << 18) - 1, np.uint32)


def distinct(keys: Array) -> Array:
    """The keys in order, once each. np.unique takes several times as long."""
    keys = np.sort(keys)
    return np.concatenate([keys[:1], keys[1:][keys[1:] != keys[:-1]]])


def find(known: Array, keys: Array) -> tuple[Ints, Array]:
    """Where each key is in the sorted array `known`, and whether it is there at all."""
    places = known.searchsorted(keys)
    return places, known.take(places, mode="clip") == keys


def explore(start: Positions, expand: Expand) -> tuple[Array, Ints, Ints]:
    """The sorted keys of all that `expand` leads to, and their graph: successors and offsets."""
    known = new = distinct(keys_of(start))
    while len(new):
        reached = keys_of(expand(positions_of(new))[0])
        new = distinct(reached[~find(known, reached)[1]])
        known = np.sort(np.concatenate([known, new]), kind="stable")
    children, offsets = expand(positions_of(known))
    return known, known.searchsorted(keys_of(children)), offsets
