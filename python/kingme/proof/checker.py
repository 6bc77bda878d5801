"""Checks strategies move by move, with nothing but the rules and the tables.

A strategy that is closed under every reply cannot lose, even where play goes round in circles.
That is why a proof holds strategies, and not the scores of a search.
"""

import numpy as np

from kingme import batch
from kingme.proof.strategy import Strategy
from kingme.solver.graph import positions_of
from kingme.solver.tables import Tables
from kingme.solver.verifier import VerificationError
from kingme.support import parallel, segments
from kingme.support.types import Floats, Ints, Mask, Positions

_CHUNK = 1 << 16
_NO_LIMIT = np.iinfo(np.int32).max


def known_values(tables: Tables, positions: Positions) -> Floats:
    """The value where the game is over or the tables have it, and NaN elsewhere."""
    values, covered = batch.final_values(positions, tables.rules), tables.covers(positions)
    values[covered] = tables.values(positions[covered])
    return values


def holds(
    strategy: Strategy, tables: Tables, positions: Positions, below: Ints | None = None
) -> Mask:
    """Whether the promise holds in each position, given that the strategy itself is sound.

    With `below`, the strategy's own positions count only if their rank is lower.
    """
    below = np.full(len(positions), _NO_LIMIT) if below is None else below
    values = known_values(tables, positions)
    known, kept = ~np.isnan(values), strategy.sign * values >= strategy.promise

    own = ~known & (batch.signs(positions) == strategy.sign)
    if len(strategy.keys):
        places, found = strategy.find(positions[own])
        falls = strategy.ranks.take(places, mode="clip") < below[own]
        kept[own] = found & (falls | (not strategy.wins))

    if (theirs := ~known & ~own).any():
        replies, offsets = batch.successors(positions[theirs], tables.rules)
        answered = holds(strategy, tables, replies, below[theirs].repeat(np.diff(offsets)))
        kept[theirs] = segments.reduce(np.logical_and, answered, offsets, True)
    return kept


def check(strategy: Strategy, tables: Tables) -> None:
    """Raises VerificationError unless every move of the strategy keeps its promise."""
    for first in range(0, len(strategy.keys), _CHUNK):
        parallel.check_stop()
        part = slice(first, first + _CHUNK)
        positions, moves = positions_of(strategy.keys[part]), strategy.moves[part]
        children, offsets = batch.successors(positions, tables.rules)
        sound = (
            (batch.signs(positions) == strategy.sign) & (moves >= 0) & (moves < np.diff(offsets))
        )
        if sound.all():
            sound = holds(strategy, tables, children[offsets[:-1] + moves], strategy.ranks[part])
        if not sound.all():
            fen = batch.unpack(positions[~sound][:1], tables.rules)[0].fen()
            raise VerificationError(f"the proof's move in {fen} does not keep its promise")
