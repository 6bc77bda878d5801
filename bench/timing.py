"""Compares rates of work."""

import time
from collections.abc import Callable

type Work = Callable[[], float]
"""Does a job, and returns how many units that was."""

REPEATS = 3


def rate_of(work: Work) -> float:
    start = time.perf_counter()
    return work() / (time.perf_counter() - start)


def compare(
    title: str, unit: str, ours: Work, peers: dict[str, Work], repeats: int = REPEATS
) -> None:
    """The best of a few runs each, taken in turns so that a slow spell hits all alike."""
    entrants = {"kingme": ours, **peers}
    runs = [[rate_of(work) for work in entrants.values()] for _ in range(repeats)]
    rates = dict(zip(entrants, map(max, zip(*runs, strict=True)), strict=True))
    print(title)
    for name, rate in rates.items():
        ratio = "" if name == "kingme" else f"   kingme is {rates['kingme'] / rate:.2f}x"
        print(f"  {name:22}{rate:15,.0f} {unit}/s{ratio}", flush=True)
