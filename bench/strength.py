"""The matches behind docs/strength.md: critics for equal CPU time, and the search's steps."""

import click

import kingme

CRITICS = ("textbook", "outcome", "rootstrap", "treestrap", "td-leaf", "td-lambda")
# The engine options that turn each step off.
WITHOUT = {
    "extensions and pruning": {"extensions": False},
    "all pruning": {"pruning": False},
    "late-move reductions": {
        "tuning": dict.fromkeys(
            ["reduction_base", "reduction_scale", "reduction_history", "reduction_offer"], 0
        )
    },
    "futility and shallow probes": {"tuning": {"futility_depth": 0, "probe_depth": 100}},
    "offers ordered last": {"tuning": {"offer_penalty": 0}},
    "reducing unhashed nodes": {"tuning": {"unhashed_depth": 100}},
    "aspiration windows": {"tuning": {"aspiration_window": 0}},
}


def show(label: str, result: kingme.MatchResult) -> None:
    low, high = result.score_interval
    print(
        f"{label:30}{result.score:7.1%} ({low:.1%} to {high:.1%}) in {len(result.games)} games",
        flush=True,
    )


@click.group()
def main() -> None:
    pass


@main.command()
@click.option("--seconds", default=5.0)
@click.option("--games", default=400)
def critics(seconds: float, games: int) -> None:
    """Each critic trains for the same time, and then plays the champion, which gets fewer nodes."""
    champion = kingme.Searcher(kingme.load("champion"), kingme.Limit(nodes=50))
    for model in ("patterns", "network"):
        for critic in CRITICS:
            settings = {"model": model, "critic": critic, "seconds": seconds, "seed": 1}
            learned = kingme.train(
                round_games=50 if critic == "treestrap" else None, **settings
            ).evaluator
            show(
                f"{model}, {critic}",
                kingme.match(learned, champion, games=games, nodes=300, seed=1),
            )


@main.command()
@click.option("--nodes", default=2000)
@click.option("--games", default=1000)
def steps(nodes: int, games: int) -> None:
    """The whole search against itself with one step turned off."""
    champion = kingme.load("champion")
    for step, options in WITHOUT.items():
        rival = kingme.Searcher(champion, options=options)
        show(f"without {step}", kingme.match(champion, rival, games=games, nodes=nodes, seed=2))


if __name__ == "__main__":
    main()
