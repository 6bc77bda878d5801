"""Times 10x10 draughts beside its peers, in one run. See docs/speed.md."""

import io
from functools import partial

import click

import kingme
import run
from kingme.arena.openings import balanced
from timing import Work, compare

RULES = kingme.Rules(variant="international")
PERFT_10 = 258_935_682  # with routes kept apart


def compare_search(scan: str | None) -> None:
    """On 0.05 seconds a position, with patterns that are trained now."""
    patterns = kingme.train(RULES, model="patterns", games=1000, seed=1).evaluator
    boards = balanced(RULES, 10, seed=1)
    seat = scan and kingme.HubEngine(scan, params={"book": False}).seat(
        RULES, kingme.Limit(seconds=0.05), 10
    )
    peers: dict[str, Work] = {"Scan": partial(run.hub_nodes, seat, boards)} if seat else {}
    compare("Search with patterns", "nodes", partial(run.kingme_nodes, patterns, boards), peers)
    if seat:
        seat.close()


def compare_reading() -> None:
    games = kingme.match("material", "random", rules=RULES, games=300, depth=1, seed=1).games
    texts = [kingme.pdn.dumps(game.board) for game in games]
    text = "\n".join(texts)
    compare(
        "Reading PDN, with every move checked",
        "games",
        lambda: sum(not game.errors for game in kingme.pdn.read(io.StringIO(text))),
        {"py-draughts": partial(run.py_draughts_games, texts, "StandardBoard")},
    )


@click.command()
@click.option("--dctl", help="A program that takes a depth and prints the 10x10 perft count.")
@click.option("--scan", help="An engine that speaks Hub and reports its nodes.")
def main(dctl: str | None, scan: str | None) -> None:
    compare(
        "Random games from a Python loop",
        "plies",
        partial(run.kingme_plies, 2000, RULES),
        {"py-draughts": partial(run.py_draughts_plies, 100, "StandardBoard")},
    )
    peers: dict[str, Work] = {"dctl": partial(run.native_perft, dctl, 10, PERFT_10)} if dctl else {}
    compare("Perft 10", "leaves", lambda: kingme.perft(kingme.Board(None, RULES), 10), peers)
    compare_reading()
    compare_search(scan)


if __name__ == "__main__":
    main()
