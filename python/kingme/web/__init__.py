"""The board in the browser. Each page holds its own game, so the server keeps none."""
