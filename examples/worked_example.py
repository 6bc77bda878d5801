"""The lecture's worked example: one 4x4 game, and the LMS update after every ply.

The lecture's first mover is "red". That is Black here.
"""

import itertools

import kingme
from kingme.learning import LMS, Replay, TextbookCritic
from kingme.support.types import Floats

boards = itertools.count()


def show(errors: Floats, weights: Floats) -> None:
    numbers = ", ".join(f"{weight:g}" for weight in weights)
    print(f"b{next(boards)}  error {errors[0]:5g}  weights {numbers}")


kingme.train(
    kingme.Rules(size=4, kings=False, forced_capture=False),
    features=["black_pieces", "white_pieces"],
    weights=[-10, 75, -60],
    games=1,
    experiment_generator="opening",
    performance_system=Replay("1-3 7-5 2-4 5x2 3-5 8x3"),
    critic=TextbookCritic(successor="next", ending="final-board"),
    generalizer=LMS(rate=0.1, steps="plain", order="sequential", on_update=show),
)
