"""The critic turns traces into training examples. A move made to explore never gives a target."""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from kingme import batch
from kingme.learning.examples import Examples
from kingme.learning.traces import Traces
from kingme.models.features import Picked, pick
from kingme.models.model import Model
from kingme.outcome import WIN
from kingme.support import checks, segments
from kingme.support.types import Floats, Mask, Positions

SUCCESSORS = ("next", "same-side")
ENDINGS = ("result", "final-board")
PLAIN = {"lam": 0.7, "discount": 1.0, "quiet": False}
"""An argument that is left as None is the recipe's, or else this."""


class Critic(Protocol):
    def examples(self, traces: Traces, model: Model) -> Examples:
        """What the model should learn from these games."""
        ...


@dataclass(frozen=True)
class TextbookCritic:
    """V_train(b) = V'(Successor(b)), with the newest weights."""

    successor: str = "next"
    """"next": the very next board, as in the lecture. "same-side": the next board on which the
    same side is to move, as in the book."""
    ending: str = "result"
    """Where the game ends first. "result": train toward the true result. "final-board": train
    toward V' of the final board, and then that board toward the result, as in the lecture."""

    def __post_init__(self) -> None:
        checks.one_of("successor", self.successor, SUCCESSORS)
        checks.one_of("ending", self.ending, ENDINGS)

    def examples(self, traces: Traces, model: Model) -> Examples:
        boards, successors, results = traces.boards, traces.successors, traces.successor_results
        if self.successor == "same-side":
            # The reply to the best move is known only where that move was played.
            replied = traces.continues()
            plies = np.flatnonzero(replied | ~np.isnan(results))
            later = plies + replied[plies]
            boards, successors, results = (
                pick(boards, plies),
                pick(successors, later),
                results[later],
            )
        if self.ending == "final-board":
            ends = np.flatnonzero(~np.isnan(results))
            # Both of a game's last two boards may lead to its final board, which counts once.
            repeated = (successors[ends[:-1]] == successors[ends[1:]]).all(axis=1)
            ends = np.delete(ends, np.flatnonzero(repeated & (np.diff(ends) == 1)))
            boards = np.insert(boards, ends + 1, successors[ends], axis=0)
            successors = np.insert(successors, ends + 1, successors[ends], axis=0)
            results = np.insert(np.full_like(results, np.nan), ends + 1, results[ends])
        # Most successors are the next row's board, and need no encoding of their own.
        differs = np.not_equal(np.roll(boards, -1, axis=0), successors, order="C")
        apart = np.flatnonzero(differs.view(np.uint32))  # a row's four flags at once
        rows = np.roll(np.arange(len(boards)), -1)
        rows[apart] = np.arange(len(apart)) + len(boards)
        both = model.encode(np.concatenate([boards, pick(successors, apart)]))
        return Examples(
            both[: len(boards)],
            results,
            Picked(both, rows),
            weights=model.weights,
            boards=boards,
            successor_boards=successors,
        )


def _number(critic: Critic, name: str) -> float:
    given: float | None = getattr(critic, name)
    return PLAIN[name] if given is None else given


def _look_ahead(own: Floats, carried: Floats) -> Floats:
    """Solves g[t] = own[t] + carried[t] * g[t + 1], doubling the reach at each pass."""
    own, carried, reach = own.copy(), carried.copy(), 1
    while reach < len(own) and carried.max() > 1e-6:
        own[:-reach] += carried[:-reach] * own[reach:]
        carried[:-reach] *= carried[reach:]
        reach *= 2
    return own


def _fixed(
    model: Model, boards: Positions, targets: Floats, keep: Mask, quiet: bool | None
) -> Examples:
    if quiet:
        keep = keep & ~batch.can_capture(boards, model.rules)
    boards = pick(boards, keep)
    return Examples(model.encode(boards), targets[keep], boards=boards)


@dataclass(frozen=True)
class TemporalDifference:
    """TD(lambda): the target is a blend of the values that later searches of the game found.

    With `lam=0` the target is the board's own search value, which is RootStrap. With `on_leaves`,
    the board that is trained is the end of the best line, which is TD-Leaf.
    """

    lam: float | None = None
    discount: float | None = None
    """What a value keeps for each ply that it lies ahead. Under 1, a faster win is worth more."""
    on_leaves: bool = False
    quiet: bool | None = None
    """Whether to leave out boards with a capture to make, which the engine never estimates."""

    def __post_init__(self) -> None:
        checks.between("lam", _number(self, "lam"), 0, 1)
        checks.between("discount", _number(self, "discount"), 0, 1)

    def examples(self, traces: Traces, model: Model) -> Examples:
        carried = np.float32(_number(self, "lam")) * traces.continues()
        own = (1 - carried) * traces.values.clip(-WIN, WIN)
        discount = _number(self, "discount")
        targets = _look_ahead(discount * own, discount * carried)
        if self.on_leaves:
            return _fixed(model, traces.leaves, targets, traces.leaf_is_estimate, self.quiet)
        return _fixed(model, traces.boards, targets, np.ones(len(targets), bool), self.quiet)


@dataclass(frozen=True)
class TreeStrap:
    """Trains the inner nodes of every search too, toward the bounds that it proved for them."""

    discount: float | None = None
    quiet: bool | None = None

    def __post_init__(self) -> None:
        checks.between("discount", _number(self, "discount"), 0, 1)

    def examples(self, traces: Traces, model: Model) -> Examples:
        broken = (
            traces.tree_bounds * (traces.tree_values - model.estimates(traces.tree_boards)) >= 0
        )
        return _fixed(
            model,
            np.concatenate([traces.boards, traces.tree_boards]),
            _number(self, "discount")
            * np.concatenate([traces.values, traces.tree_values]).clip(-WIN, WIN),
            np.concatenate([np.ones(len(traces.boards), bool), broken]),
            self.quiet,
        )


@dataclass(frozen=True)
class OutcomeCritic:
    """Trains toward the game's result, on the boards after its last exploring move."""

    discount: float | None = None
    quiet: bool | None = None

    def __post_init__(self) -> None:
        checks.between("discount", _number(self, "discount"), 0, 1)

    def examples(self, traces: Traces, model: Model) -> Examples:
        plies = np.arange(len(traces.boards))
        stops = np.flatnonzero(~traces.continues())
        last = stops[stops.searchsorted(plies)]
        targets = traces.successor_results[last] * _number(self, "discount") ** (last - plies + 1)
        return _fixed(model, traces.boards, targets, ~np.isnan(targets), self.quiet)


@dataclass(frozen=True)
class MoveCritic:
    """For a policy: the taught move should score `margin` above the position's other moves.

    Only differences matter, so each position's targets keep the mean of its present scores.
    """

    margin: float = 50.0

    def examples(self, traces: Traces, model: Model) -> Examples:
        lessons = traces.taught & (batch.count_moves(traces.boards, model.rules) > 1)
        children, offsets = batch.successors(traces.boards[lessons], model.rules)
        owners = segments.owners(offsets)
        taught = (children == traces.successors[lessons][owners]).all(axis=1)
        lead = -self.margin * batch.signs(children) * taught
        level = np.bincount(owners, model.values(children) - lead) / np.diff(offsets)
        targets = (lead + level[owners]).clip(-WIN, WIN)
        return Examples(model.encode(children), targets, boards=children)
