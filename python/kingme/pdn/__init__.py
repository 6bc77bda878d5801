"""Portable Draughts Notation 3.0."""

from kingme.pdn.game import Game, Line, Note, PdnError, Problem
from kingme.pdn.reader import read
from kingme.pdn.writer import dumps, write

__all__ = ["Game", "Line", "Note", "PdnError", "Problem", "dumps", "read", "write"]
