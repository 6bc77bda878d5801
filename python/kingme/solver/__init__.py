"""Exact values. The solver treats endless play as a draw, and has no move limit."""
