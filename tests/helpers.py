import itertools
import json
import random
import subprocess
import sys
from pathlib import Path

from click.testing import CliRunner

import kingme
from kingme.cli import main
from reference import Checkers

ROOT = Path(__file__).parent.parent
SMALL = kingme.Rules(size=4)
KINGME = [sys.executable, "-m", "kingme"]
ALL_RULES = [
    kingme.Rules(size, rows, kings, forced)
    for size in (4, 6, 8)
    for rows, kings, forced in itertools.product(range(1, size // 2), (True, False), (True, False))
]


def random_games(rules, games, seed=0):
    """Each board of some random games, with the reference's history of the same game."""
    game, chance = Checkers.like(rules), random.Random(seed)
    for _ in range(games):
        board, history = kingme.Board(rules=rules), [game.start()]
        yield board, history
        while board.outcome() is None:
            text, position = chance.choice(sorted(game.moves(history[-1]).items()))
            board.push(text)
            history.append(position)
            yield board, history


def run(*arguments, **options):
    """The command, in a process of its own."""
    command = [*KINGME, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


def call(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


def figures(line):
    result = call(f"{line} --json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)
