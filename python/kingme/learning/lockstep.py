"""Plays a batch of games one ply at a time, for the players that the core cannot run itself."""

from collections.abc import Callable

import numpy as np

from kingme import _core, batch
from kingme.learning.traces import Traces
from kingme.models.evaluator import Evaluator
from kingme.outcome import WIN
from kingme.search.choices import best_of_each, draw_one, move_scores
from kingme.search.minimax import DECIDED
from kingme.support.types import Array, Floats, Ints, Positions, Seeds

Opponent = Callable[[_core.Games, Ints, Positions, Floats], Ints]
"""Given the games, which of them it moves in, their positions and a chance from 0 to 1 for each,
returns each move's place in the list of legal moves."""


def chances(seeds: Seeds, first: int, count: int) -> Floats:
    """Rows of numbers from 0 to 1: those from `first` on of each seed's own stream (SplitMix64)."""
    steps = np.arange(first + 1, first + count + 1, dtype=np.uint64)[:, None]
    mixed = seeds + steps * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ mixed >> 30) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ mixed >> 27) * np.uint64(0x94D049BB133111EB)
    uniform: Floats = (mixed >> 11) * 2.0**-53
    return uniform


def play(
    evaluator: Evaluator,
    starts: Positions,
    seeds: Seeds,
    depth: int,
    exploration: float,
    opponent: Opponent | None = None,
) -> Traces:
    """The evaluator plays both sides by plain minimax, or a random side against `opponent`."""
    games = _core.Games(starts, evaluator.rules)
    finals = starts.copy()
    going = batch.count_moves(starts, evaluator.rules) > 0
    results = np.where(going, np.nan, -WIN * batch.signs(starts)).astype(np.float32)
    active = np.flatnonzero(going)
    plies: list[tuple[Array, ...]] = []
    while len(active) or not plies:
        boards = finals[active]
        tie, whim, wild = chances(seeds[active], 3 * len(plies), 3)
        children, offsets, scores = move_scores(evaluator, boards, depth)
        firsts = offsets[:-1]
        best = draw_one(best_of_each(scores, offsets), offsets, tie)
        taught = (boards[:, batch.TURN] == seeds[active] & 1) & (opponent is not None)
        if opponent and taught.any():
            best[taught] = firsts[taught] + opponent(
                games, active[taught], boards[taught], tie[taught]
            )
        anywhere = firsts + (wild * np.diff(offsets)).astype(np.intp)
        played = np.where((whim < exploration) & ~taught, anywhere, best)

        explored = played != best
        ends = games.push(active, best - firsts)
        results[active] = ends
        games.pop(active[explored])
        results[active[explored]] = games.push(active[explored], (played - firsts)[explored])
        values = scores[best] * batch.signs(boards)
        plies.append((active, boards, children[best], ends, values, explored, taught))
        finals[active] = children[played]
        active = active[np.isnan(results[active])]

    game_of, *columns = map(np.concatenate, zip(*plies, strict=True))
    order = game_of.astype(np.min_scalar_type(len(starts))).argsort(kind="stable")
    boards, successors, ends, values, explored, taught = (c.take(order, axis=0) for c in columns)
    values = np.where(abs(values) >= DECIDED, WIN * np.sign(values), values)
    return Traces.without_trees(
        boards=boards,
        successors=successors,
        successor_results=ends,
        values=np.where(np.isnan(ends), values, ends),
        explored=explored,
        taught=taught,
        lengths=np.bincount(game_of, minlength=len(starts)),
        finals=finals,
        results=results,
    )
