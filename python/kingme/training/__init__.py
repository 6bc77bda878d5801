"""What a run needs around the learning loop: pipelining, progress, checkpoints and its files."""
