"""`kingme.solve`."""

from typing import Any, overload

from kingme._core import Rules
from kingme.solver.builder import build
from kingme.solver.solution import Solution
from kingme.solver.tables import Tables
from kingme.solver.whole_game import WholeGame, is_small
from kingme.support import checks, cluster
from kingme.support.types import PathLike

SMALL_TABLES = 4


@overload
def solve(
    rules: Rules,
    max_pieces: int,
    *,
    folder: PathLike | None = None,
    threads: int | None = None,
    executor: Any = None,
    progress: bool = False,
) -> Tables: ...
@overload
def solve(
    rules: Rules,
    max_pieces: int | None = None,
    *,
    folder: PathLike | None = None,
    threads: int | None = None,
    executor: Any = None,
    progress: bool = False,
) -> Solution: ...
def solve(
    rules: Rules,
    max_pieces: int | None = None,
    *,
    folder: PathLike | None = None,
    threads: int | None = None,
    executor: Any = None,
    progress: bool = False,
) -> Solution:
    """The exact value of every position that can arise from the start.

    With `max_pieces`, endgame tables instead. They are kept in `folder`, or the user's cache
    folder, and only what is missing or damaged there is built. An executor's workers must see the
    same folder.
    """
    checks.instance("rules", rules, Rules)
    if max_pieces is None:
        return WholeGame(rules)
    return build(rules, max_pieces, folder, cluster.workers(threads, executor), progress)


def ground_truth(rules: Rules, max_pieces: int | None = None, **options: Any) -> Solution:
    """The whole game where that is small, and otherwise endgame tables."""
    return solve(
        rules, SMALL_TABLES if max_pieces is None and not is_small(rules) else max_pieces, **options
    )
