"""How training spreads over threads and Dask workers, and what a round costs the learner."""

import logging
import pickle
import time
from functools import partial

import numpy as np
from distributed import Client, LocalCluster
from threadpoolctl import threadpool_limits

import kingme
from kingme.learning.experiment_generator import draw_seeds
from timing import compare

GAMES = {"linear": 40_000, "patterns": 20_000, "network": 3000}


def games(model: str, **where: object) -> int:
    return kingme.train(model=model, games=GAMES[model], seed=1, **where).history[-1].games


def one_round(kind: str, depth: int) -> None:
    random = np.random.default_rng(0)
    model = (
        kingme.load("champion")
        if kind == "network"
        else kingme.train(model=kind, games=2000).evaluator
    )
    settings = kingme.recipe(kind, depth=depth)
    starts = settings.experiment_generator.propose(model, settings.round_games, random)
    with threadpool_limits(1):
        for _ in range(2):  # the first pass sets the generalizer up
            start = time.perf_counter()
            traces = settings.performance_system.play(
                model, starts, draw_seeds(random, len(starts))
            )
            played = time.perf_counter()
            model.with_weights(
                settings.generalizer.update(
                    model.weights, settings.critic.examples(traces, model), random, 0
                )
            )
            playing, learning = played - start, time.perf_counter() - played
    print(
        f"  {kind:9} depth {depth}: {len(starts)} games, {len(pickle.dumps(model)):,} bytes out, "
        f"{len(pickle.dumps(traces)):,} back; play {1000 * playing:.0f} ms, "
        f"learn {1000 * learning:.0f} ms; one learner feeds {playing / learning:.1f} workers"
    )


def main() -> None:
    for model in GAMES:
        one_thread = {"one thread": partial(games, model, threads=1)}
        compare(
            f"{model} on two threads",
            "games",
            partial(games, model, threads=2),
            one_thread,
            repeats=2,
        )
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
        "silence_logs": logging.CRITICAL,
    }
    with LocalCluster(**options) as cluster, Client(cluster) as client:
        kingme.train(games=100, executor=client)  # the workers import kingme
        two_threads = {"two threads": partial(games, "patterns", threads=2)}
        compare(
            "patterns on two Dask workers",
            "games",
            partial(games, "patterns", executor=client),
            two_threads,
            repeats=2,
        )
    print("One round")
    for kind, depth in [
        ("linear", 1),
        ("patterns", 3),
        ("patterns", 6),
        ("network", 3),
        ("network", 8),
    ]:
        one_round(kind, depth)


if __name__ == "__main__":
    main()
