"""Searches forward from given positions to the tables, for a strategy that keeps a promise.

It follows one move of its own side, and every reply. Whatever it has not looked at yet is hoped to
be good. Where a hope fails, retrograde analysis of all that was seen says which moves to change.
The evaluator only decides what is tried first, so it cannot make a proof wrong.
"""

from collections.abc import Callable

import numpy as np

from kingme import batch
from kingme.proof.checker import known_values
from kingme.proof.strategy import Strategy
from kingme.solver import graph
from kingme.solver.retrograde import DRAW, solve_graph
from kingme.solver.solution import mover_results
from kingme.solver.tables import Tables
from kingme.support import parallel, segments
from kingme.support.types import Array, Floats, Ints, Mask, Positions

type Guide = Callable[[Positions], Floats]
"""How much the side that has just moved into each position should like it."""

_SURE = 1e6  # the liking for a position that the tables settle
_KNOWN_BONUS = 20.0  # for a position whose replies are already being answered
_MIN_ROUND = 2000


class Finder:
    """The graph of the positions seen so far. Each array has one entry for each position."""

    def __init__(self, tables: Tables, guide: Guide, sign: int, wins: bool) -> None:
        self._tables, self._guide, self._sign, self._wins = tables, guide, sign, wins
        self._keys: Array = np.zeros(0, np.int64)
        self._by_key: Ints = np.zeros(0, np.int64)
        self._own: Mask = np.zeros(0, bool)  # whether the prover is to move
        self._settled: Mask = np.zeros(0, bool)  # by the tables, or by the end of the game
        self._bad: Mask = np.zeros(0, bool)  # known to break the promise
        self._liking: Floats = np.zeros(0, np.float32)
        self._choice: Ints = np.zeros(0, np.int64)  # the prover's move, as a place in `_edges`
        self._list: Ints = np.zeros(0, np.int64)  # which list of edges is its own, once expanded
        self._edges: Ints = np.zeros(0, np.int64)
        self._offsets: Ints = np.zeros(1, np.int64)

    def __len__(self) -> int:
        return len(self._keys)

    def establish(self, roots: Positions, limit: float = np.inf) -> bool | None:
        """Whether the promise can be kept from all the roots; None if that needs a larger graph."""
        starts = self._nodes_of(roots)
        while not self._bad[starts].any():
            if len(self) > limit:
                return None
            reached, sound = self._follow(starts)
            if sound and not (self._wins and (self._ranks(reached) == DRAW).any()):
                return True
            hopes = self._reconsider()
            if sound:
                self._break_circles(reached[self._ranks(reached) == DRAW], hopes)
        return False

    def strategy(self, roots: Positions) -> Strategy:
        """For roots that were established together."""
        reached, _ = self._follow(self._nodes_of(roots))
        ranks = self._ranks(reached) if self._wins else np.zeros(len(reached), np.int32)
        rows = np.flatnonzero(self._own[reached])
        rows = rows[self._keys[reached[rows]].argsort()]
        nodes = reached[rows]
        moves = (self._choice[nodes] - self._offsets[self._list[nodes]]).astype(np.uint8)
        return Strategy(
            self._sign, self._wins, self._keys[nodes], moves, ranks[rows].astype(np.int32)
        )

    def _nodes_of(self, positions: Positions) -> Ints:
        """Adds those that are new."""
        keys = graph.keys_of(positions)
        ordered = self._keys[self._by_key]
        new = graph.distinct(keys[~graph.find(ordered, keys)[1]] if len(self) else keys)
        places = ordered.searchsorted(new)
        self._by_key = np.insert(self._by_key, places, len(self) + np.arange(len(new)))

        added = graph.positions_of(new)
        values = known_values(self._tables, added)
        settled, bad = ~np.isnan(values), self._sign * values < 100 * self._wins
        self._keys = np.concatenate([self._keys, new])
        self._own = np.concatenate([self._own, batch.signs(added) == self._sign])
        self._settled = np.concatenate([self._settled, settled])
        self._bad = np.concatenate([self._bad, bad])
        self._liking = np.concatenate(
            [self._liking, np.where(settled, _SURE, np.nan)], dtype=np.float32
        )
        self._choice = np.concatenate([self._choice, np.full(len(new), -1)])
        self._list = np.concatenate([self._list, np.full(len(new), -1)])
        return self._by_key[np.insert(ordered, places, new).searchsorted(keys)]

    def _expand(self, nodes: Ints) -> None:
        children, offsets = batch.successors(
            graph.positions_of(self._keys[nodes]), self._tables.rules
        )
        self._list[nodes] = len(self._offsets) - 1 + np.arange(len(nodes))
        self._offsets = np.concatenate([self._offsets, offsets[1:] + len(self._edges)])
        self._edges = np.concatenate([self._edges, self._nodes_of(children)])

    def _moves(self, nodes: Ints) -> tuple[Ints, Ints]:
        """The nodes' edges, and offsets that group them."""
        lists = self._list[nodes]
        offsets = segments.offsets_of(self._offsets[lists + 1] - self._offsets[lists])
        return segments.select(self._offsets, lists), offsets

    def _choose(self, nodes: Ints) -> None:
        """Gives each node a move that is not known to be bad, or marks the node as bad."""
        edges, offsets = self._moves(nodes)
        children = self._edges[edges]
        hopeful = ~self._bad[children]
        # The guide is asked only where there is a real choice.
        sure = segments.reduce(np.logical_or, hopeful & self._settled[children], offsets, False)
        several = np.diff(segments.offsets_of(hopeful)[offsets]) > 1
        asked = (
            hopeful & (several & ~sure).repeat(np.diff(offsets)) & np.isnan(self._liking[children])
        )
        unrated = graph.distinct(children[asked])
        self._liking[unrated] = self._guide(graph.positions_of(self._keys[unrated]))

        liking = np.nan_to_num(self._liking[children])
        liking += (self._list[children] >= 0) * _KNOWN_BONUS * (not self._wins)
        self._bad[nodes] = ~segments.reduce(np.logical_or, hopeful, offsets, False)
        self._choice[nodes] = edges[segments.argmax(np.where(hopeful, liking, -np.inf), offsets)]

    def _step(self, nodes: Ints) -> tuple[Ints, Ints]:
        """Where the strategy can go from each node, and offsets."""
        edges, offsets = self._moves(nodes)
        played = (~self._own[nodes]).repeat(np.diff(offsets)) | (
            edges == self._choice[nodes].repeat(np.diff(offsets))
        )
        return self._edges[edges[played]], segments.offsets_of(played)[offsets]

    def _follow(self, starts: Ints) -> tuple[Ints, bool]:
        """The unsettled nodes that the strategy reaches, in order, and whether none is bad.

        Once one is bad it stops early, as the work may be for a line that has to be given up.
        """
        enough = len(self) + max(len(self) // 4, _MIN_ROUND)
        seen, sound, front = np.zeros(len(self), bool), True, graph.distinct(starts)
        while len(front) and (sound or len(self) < enough):
            parallel.check_stop()
            seen[front] = True
            sound = sound and not self._bad[front].any()
            front = front[~self._settled[front] & ~self._bad[front]]
            if len(unexpanded := front[self._list[front] < 0]):
                self._expand(unexpanded)
                seen = np.concatenate([seen, np.zeros(len(self) - len(seen), bool)])
            own = front[self._own[front]]
            choices = self._choice[own]
            stale = choices < 0
            stale[~stale] = self._bad[self._edges[choices[~stale]]]
            self._choose(own[stale])
            sound = sound and not self._bad[own].any()
            children, _ = self._step(front)
            front = graph.distinct(children[~seen[children]])
        return np.flatnonzero(seen & ~self._settled), sound

    def _ranks(self, reached: Ints) -> Ints:
        """How many plies the strategy takes from each reached node, or DRAW if it may circle."""
        children, offsets = self._step(reached)
        places, inside = graph.find(reached, children)
        return self._solve(
            places, offsets, inside, self._own[children], np.zeros(len(children), bool)
        )

    def _reconsider(self) -> Ints:
        """Marks every node that fails even if all hopes come true. Returns the hoped-for plies."""
        expanded = np.flatnonzero(self._list >= 0)
        edges, offsets = self._moves(expanded)
        children = self._edges[edges]
        places, inside = graph.find(expanded, children)
        plies = self._solve(places, offsets, inside, self._own[children], self._bad[children])
        results = mover_results(plies) * np.where(self._own[expanded], 1, -1)
        self._bad[expanded] = results < self._wins
        hopes = np.zeros(len(self), np.int32)
        hopes[expanded] = plies
        return hopes

    @staticmethod
    def _solve(places: Ints, offsets: Ints, inside: Mask, own: Mask, bad: Mask) -> Ints:
        """Solves a part of the graph. An edge that leaves it is won for the prover unless bad."""
        lost = len(offsets) - 1  # two more nodes: a lost one, and one that moves there
        successors = np.append(np.where(inside, places, lost + (own != bad)), lost)
        return solve_graph(successors, np.append(offsets, [offsets[-1], offsets[-1] + 1]))[:lost]

    def _break_circles(self, circling: Ints, hopes: Ints) -> None:
        """Turns these nodes to their best-liked move among those that are hoped to win sooner."""
        nodes = circling[self._own[circling] & ~self._bad[circling]]
        edges, offsets = self._moves(nodes)
        children = self._edges[edges]
        sooner = ~self._bad[children] & (hopes[children] < hopes[nodes].repeat(np.diff(offsets)))
        liking = np.where(sooner, np.nan_to_num(self._liking[children]), -np.inf)
        self._choice[nodes] = edges[segments.argmax(liking, offsets)]
