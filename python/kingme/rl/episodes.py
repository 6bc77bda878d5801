"""What the environments share: how a game starts, what it pays, and how it is reported."""

from collections.abc import Mapping
from typing import Any, Literal

from kingme._core import Board, Rules
from kingme.outcome import Outcome
from kingme.support import checks

type Options = Mapping[str, Any] | None
type Side = Literal["black", "white"]

OTHER: dict[str, Side] = {"black": "white", "white": "black"}


def sides(rules: Rules) -> tuple[str, str]:
    """The side that moves first, and then the other."""
    return rules.first_mover, OTHER[rules.first_mover]


def fen_option(options: Options) -> Any:
    """What the options of `reset` give as "fen", which is the only one."""
    if options is None:
        return None
    checks.instance("options", options, Mapping)
    for name in options:
        checks.one_of("an option of reset", name, ["fen"])
    return options.get("fen")


def start(fen: str | None, rules: Rules) -> Board:
    if fen is not None:
        checks.instance("fen", fen, str)
    board = Board(fen, rules)
    if outcome := board.outcome():
        raise ValueError(f"the game is already over in {board.fen()}: {outcome}")
    return board


def reward(outcome: Outcome, side: str) -> float:
    return 0.0 if outcome.winner is None else 1.0 if outcome.winner == side else -1.0


def ending(board: Board, forfeit: Outcome | None = None) -> dict[str, Any]:
    """The `info` of a game: empty while it goes on."""
    outcome = forfeit or board.outcome()
    if outcome is None:
        return {}
    return {"winner": outcome.winner, "reason": outcome.reason, "fen": board.fen()}


def render(board: Board, mode: str | None) -> str | None:
    if mode == "human":
        print(board, end="\n\n")
        return None
    return str(board)
