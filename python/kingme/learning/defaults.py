"""The default of each setting. Later layers override earlier ones."""

import dataclasses
import secrets
from typing import Any

from kingme._core import Rules
from kingme.learning.settings import Settings
from kingme.models.linear import Linear
from kingme.models.model import Model

type Layer = dict[str, Any]

_COMMON: Layer = {
    "target": "value",
    "experience": "self-play",
    "games": 20_000,
    "round_games": 250,
    "overlap": True,
    "depth": 1,
    "exploration": 0.1,
    "critic": "textbook",
    "generalizer": "lms",
    "rate": 0.5,
    "batch": 256,
    "decay": 0.99,
}
# Play in Python pays for each ply of a batch, whatever its size.
_IN_PYTHON: Layer = {"round_games": 1000}
_SEARCHING: Layer = {
    "critic": "td-lambda",
    "lam": 0.85,
    "discount": 0.998,
    "quiet": True,
    "extensions": True,
    "exploration": 0.02,
    "patience": 16,
    "resign": 82,
}
# 4x4 is validated by plain minimax on every board, so every board must be learned.
_SEARCHING_4X4: Layer = {
    "critic": "td-lambda",
    "lam": 0.5,
    "discount": 0.95,
    "depth": 2,
    "exploration": 0.2,
    "reuse": 6,
}
_BY_MODEL: dict[str, Layer] = {
    "polynomial": _IN_PYTHON | {"generalizer": "least-squares"},
    "rules": _IN_PYTHON | {"generalizer": "tree", "round_games": 500},
    # A successor that was best under older weights may not be now, and a table would keep such an
    # error alive round a drawn cycle. The value that the move was chosen by has no such fault.
    "table": {"games": 100_000, "critic": "rootstrap", "rate": 1.0, "decay": 0.9},
    "patterns": {
        "steps": "adaptive",
        "rate": 0.03,
        "batch": 1024,
        "decay": 0.5,
        "round_games": 1000,
    },
    "network": {"generalizer": "adam", "rate": 0.004, "batch": 2048, "round_games": 200},
    "custom": _IN_PYTHON | {"generalizer": "own", "overlap": False},
}
_ON_4X4: dict[str, Layer] = {
    "patterns": {"games": 40_000, "rate": 0.3, "batch": 256, "round_games": 250},
    "network": {"batch": 512},
}
# Long games give examples enough for fewer, larger steps, which cost less.
_LINEAR_ON_8X8: Layer = {"round_games": 500, "batch": 512, "rate": 1.0}
_TEXTBOOK: Layer = {
    "games": 200,
    "symmetric": False,
    "round_games": 1,
    "overlap": False,
    "experiment_generator": "opening",
    "exploration": 0.0,
    "critic": "textbook",
    "rate": 0.1,
    "steps": "plain",
    "batch": 1,
    "decay": 0.0,
}
_GAMES_A_SECOND = 500


def _by_budget(settings: Settings) -> Layer:
    """A short run needs many cheap examples. A long one gains more from better examples."""
    seconds = settings.seconds or (settings.games or 0) / _GAMES_A_SECOND
    depth = 3 + sum(seconds >= enough for enough in (100, 400, 1200))
    return {"depth": depth, "reuse": 3 * (depth - 2)}


def _by_experience(settings: Settings) -> Layer:
    target = settings.target or (
        settings.model.target if isinstance(settings.model, Model) else "value"
    )
    experience = settings.experience or "self-play"
    if settings.experience is None and (
        settings.teacher is not None or settings.expert is not None
    ):
        experience = "expert" if settings.teacher is None else "teacher"
    elif settings.experience is None and target == "move" and settings.performance_system is None:
        experience = "teacher"
    layer: Layer = {"target": target, "experience": experience}
    if experience == "expert":
        layer |= _IN_PYTHON | {"expert": "solver", "games": 10_000, "round_games": 500, "depth": 1}
    if experience == "teacher":
        layer |= {"teacher": "solver", "critic": "rootstrap", "quiet": False, "discount": 1.0}
        layer |= {"games": 100_000, "round_games": 2000}
        if not is_solver(settings.teacher):
            layer |= {"critic": "outcome", "games": 20_000, "round_games": 250}
    return layer | ({"critic": "moves"} if target == "move" else {})


def is_solver(source: object) -> bool:
    return (
        source is None
        or (isinstance(source, str) and source == "solver")
        or hasattr(source, "best_moves")
    )


def complete(settings: Settings, rules: Rules) -> Settings:
    """The settings, with a default in place of each None that has one."""
    kind = settings.kind
    defaults: Layer = _COMMON | _BY_MODEL.get(kind, {}) | {"seed": secrets.randbelow(2**31)}
    if kind == "linear" and rules.size == 8:
        defaults |= _LINEAR_ON_8X8
    features = getattr(settings.model, "features", settings.features) or ()
    if callable(features) or any(map(callable, features)):
        defaults |= _IN_PYTHON
    if kind in ("patterns", "network"):
        defaults |= _SEARCHING_4X4 if rules.size == 4 else _SEARCHING | _by_budget(settings)
    if settings.critic in ("textbook", "outcome"):  # results are all that these learn from
        defaults |= {"patience": 80, "resign": 100}
    if not rules.forced_capture and "quiet" in defaults:
        defaults["quiet"] = False  # a capture may be declined, so every board needs a value
    if rules.size == 4:
        defaults |= _ON_4X4.get(kind, {})
    if settings.model == "linear" and settings.weights is None and rules.size > 4:
        # The least lopsidedness decides every tie, and one colour then walks into each exchange
        # of threats, where the opponent strikes first.
        defaults["symmetric"] = Linear(rules, None, settings.features).twins is not None
    if settings.generalizer == "linear-programming":
        defaults |= {"games": 20_000, "round_games": 1000}
    defaults |= _by_experience(settings)
    if settings.successor or settings.ending:
        defaults["critic"] = "textbook"
    if settings.textbook:
        defaults |= _TEXTBOOK
    if settings.seconds is not None:
        del defaults["games"]
    if settings.depth is not None or settings.nodes is not None:
        defaults |= {"depth": None, "nodes": None}
    if settings.games is not None:  # a short run still gets a curve, and learns from its own play
        defaults["round_games"] = min(defaults["round_games"], -(-settings.games // 20))
    elif settings.seconds is not None and kind in ("patterns", "network") and rules.size > 4:
        expected = settings.seconds * _GAMES_A_SECOND
        defaults["round_games"] = int(min(defaults["round_games"], max(expected // 20, 20)))
    return dataclasses.replace(settings, **defaults | settings.given())
