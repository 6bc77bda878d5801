"""How a game ended."""

from dataclasses import dataclass
from typing import Literal, override

WIN = 100.0


@dataclass(frozen=True)
class Outcome:
    winner: Literal["black", "white"] | None
    reason: str
    """"no moves", "repetition", "no progress" (the move limit), "few pieces" (an ending's limit),
    or why a game was forfeited."""

    @property
    def value(self) -> float:
        """+100 if Black won, -100 if White won, and 0 for a draw."""
        return {"black": WIN, "white": -WIN, None: 0.0}[self.winner]

    @override
    def __str__(self) -> str:
        return f"{self.winner.title() + ' wins' if self.winner else 'Draw'} ({self.reason})"
