"""The value of the start of a game that is too large to solve whole, with a proof."""
