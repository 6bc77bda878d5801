"""Times kingme beside its peers, in one run. See docs/speed.md."""

import platform
import random
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click

import kingme
from kingme.arena.openings import balanced

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from reference import Checkers

Work = Callable[[], float]
"""Does a job, and returns how many units that was."""

REPEATS = 5
SIX_FEATURES = kingme.Linear(kingme.Rules(), [0.2, 22.1, -21.8, 9.6, -8.7, 4.3, -4.3])
OPENINGS = balanced(kingme.Rules(), 10, seed=1)


def rate_of(work: Work) -> float:
    start = time.perf_counter()
    return work() / (time.perf_counter() - start)


def compare(title: str, unit: str, ours: Work, peers: dict[str, Work]) -> None:
    """The best of a few runs each, taken in turns so that a slow spell hits all alike."""
    entrants = {"kingme": ours, **peers}
    runs = [[rate_of(work) for work in entrants.values()] for _ in range(REPEATS)]
    rates = dict(zip(entrants, map(max, zip(*runs, strict=True)), strict=True))
    print(title)
    for name, rate in rates.items():
        ratio = "" if name == "kingme" else f"   kingme is {rates['kingme'] / rate:.2f}x"
        print(f"  {name:14}{rate:15,.0f} {unit}/s{ratio}", flush=True)


def kingme_plies(games: int = 2000) -> int:
    choose, plies = random.Random(0).choice, 0
    for _ in range(games):
        board = kingme.Board()
        while board.outcome() is None:
            board.push(choose(board.legal_moves))
            plies += 1
    return plies


def open_spiel_plies(games: int = 1000) -> int:
    """It counts each hop of a jump as a ply, which is in its favour."""
    import pyspiel

    game, choose, plies = pyspiel.load_game("checkers"), random.Random(0).choice, 0
    for _ in range(games):
        state = game.new_initial_state()
        while not state.is_terminal():
            state.apply_action(choose(state.legal_actions()))
            plies += 1
    return plies


def open_spiel_games(games: int = 1000) -> int:
    open_spiel_plies(games)
    return games


def py_draughts_plies(games: int = 100) -> int:
    from draughts import AmericanBoard

    choose, plies = random.Random(0).choice, 0
    for _ in range(games):
        board = AmericanBoard()
        while not board.game_over:
            board.push(choose(list(board.legal_moves)))
            plies += 1
    return plies


def native_perft(binary: str) -> int:
    leaves = int(subprocess.run([binary, "12"], capture_output=True, check=True).stdout)
    if leaves != 388_623_673:
        raise click.ClickException(f"{binary} counted {leaves} leaves")
    return leaves


def kingme_nodes(evaluator: kingme.Evaluator) -> int:
    engine = kingme.Engine(evaluator)
    return sum(engine.search(board, seconds=0.05).nodes for board in OPENINGS)


def py_draughts_nodes() -> int:
    from draughts import AlphaBetaEngine, AmericanBoard

    engine = AlphaBetaEngine(depth_limit=6)
    engine.get_best_move(AmericanBoard())
    return engine.nodes


def hub_nodes(seat: kingme.hub.client.HubSeat) -> int:
    nodes = 0
    seat.new_game(0)
    for board in OPENINGS:
        seat.choose(board)
        nodes += int(seat.info["nodes"])
    return nodes


def signature(evaluator: kingme.Evaluator) -> int:
    """It changes exactly when the search's behaviour does."""
    engine = kingme.Engine(evaluator)
    return sum(engine.search(board, depth=14).nodes for board in OPENINGS)


def import_milliseconds() -> float:
    program = "import time; t = time.perf_counter(); import kingme; print(time.perf_counter() - t)"
    command = [sys.executable, "-c", program]
    return 1000 * min(float(subprocess.check_output(command)) for _ in range(REPEATS))


@click.command()
@click.option("--dctl", help="A program that takes a depth and prints the perft count.")
@click.option("--cake", help="An engine that speaks Hub and reports its nodes.")
def main(dctl: str | None, cake: str | None) -> None:
    print(f"kingme {kingme.__version__}, {platform.machine()}, {kingme._core.INSTRUCTION_SET}")
    peers: dict[str, Work] = {"OpenSpiel": open_spiel_plies, "py-draughts": py_draughts_plies}
    compare("Random games from a Python loop", "plies", kingme_plies, peers)

    peers = {"dctl": partial(native_perft, dctl)} if dctl else {}
    compare("Perft 12", "leaves", lambda: kingme.perft(kingme.Board(), 12), peers)

    peers = {"py-draughts": py_draughts_nodes}
    seat = cake and kingme.HubEngine(cake).seat(kingme.Rules(), kingme.Limit(seconds=0.05), 10)
    if seat:
        peers["Cake"] = partial(hub_nodes, seat)
    compare("Search with the six features", "nodes", partial(kingme_nodes, SIX_FEATURES), peers)
    champion = kingme.load("champion")
    compare("Search with the champion", "nodes", partial(kingme_nodes, champion), {})
    if seat:
        seat.close()

    compare(
        "Training linear on 8x8 at depth 1, on 2 threads; the peer only plays at random",
        "games",
        lambda: kingme.train(games=40_000, seed=1, threads=2).history[-1].games,
        {"OpenSpiel": open_spiel_games},
    )
    compare(
        "Solving 4x4",
        "positions",
        lambda: len(kingme.solve(kingme.Rules(size=4))),
        {"plain Python": lambda: len(Checkers(4, 1).solve())},
    )
    print(f"import kingme: {import_milliseconds():.0f} ms")
    print(
        f"Signature: {signature(SIX_FEATURES)} nodes, and {signature(champion)} with the champion"
    )


if __name__ == "__main__":
    main()
