"""Many training runs, compared against the exact values."""
