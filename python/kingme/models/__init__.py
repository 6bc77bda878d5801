"""Representations of V': what turns a board into a value."""
