"""The best lines of a position, and the mistakes of a game."""

from kingme.analysis.analyst import Review, annotate, best_lines, review_game

__all__ = ["Review", "annotate", "best_lines", "review_game"]
