"""Plumbing that knows nothing of checkers."""
