"""Figures and self-contained HTML pages. The figures need the `study` extra."""
