"""Plumbing: checks, files, threads and clusters."""
