"""Ragged lists as one array and offsets: list i is items[offsets[i]:offsets[i + 1]]."""

import numpy as np

from kingme.support.types import Array, Ints, Mask


def offsets_of(lengths: Ints | Mask) -> Ints:
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def owners(offsets: Ints) -> Ints:
    """The list that each item is in."""
    return np.repeat(np.arange(len(offsets) - 1), offsets[1:] - offsets[:-1])


def select(offsets: Ints, lists: Ints) -> Ints:
    """Where the items of the given lists are."""
    starts = offsets[lists]
    lengths = offsets[lists + 1] - starts
    shifts = np.repeat(starts + lengths - lengths.cumsum(), lengths)
    places: Ints = shifts + np.arange(len(shifts))
    return places


def reduce(operation: np.ufunc, items: Array, offsets: Ints, empty: float) -> Array:
    """One result for each list, and `empty` for a list with no items."""
    filled = offsets[1:] > offsets[:-1]
    results = np.full(len(filled), empty, items.dtype)
    results[filled] = operation.reduceat(items, offsets[:-1][filled])
    return results


def argmax(items: Array, offsets: Ints) -> Ints:
    """Where the first largest item of each list is. Empty lists are left out."""
    largest = reduce(np.maximum, items, offsets, 0).repeat(np.diff(offsets))
    places = np.flatnonzero(items == largest)
    return places[places.searchsorted(offsets[:-1][offsets[1:] > offsets[:-1]])]
