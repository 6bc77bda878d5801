"""`kingme.solve`."""

from typing import overload

from kingme._core import Rules
from kingme.solver.builder import build
from kingme.solver.solution import Solution
from kingme.solver.tables import Tables
from kingme.solver.whole_game import WholeGame
from kingme.support import checks
from kingme.support.types import PathLike


@overload
def solve(
    rules: Rules,
    max_pieces: int,
    *,
    folder: PathLike | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Tables: ...
@overload
def solve(
    rules: Rules,
    max_pieces: int | None = None,
    *,
    folder: PathLike | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Solution: ...
def solve(
    rules: Rules,
    max_pieces: int | None = None,
    *,
    folder: PathLike | None = None,
    threads: int | None = None,
    progress: bool = False,
) -> Solution:
    """The exact value of every position that can arise from the start.

    With `max_pieces`, endgame tables instead. They are kept in `folder`, or the user's cache
    folder, and only what is missing or damaged there is built.
    """
    checks.instance("rules", rules, Rules)
    if max_pieces is None:
        return WholeGame(rules)
    return build(rules, max_pieces, folder, threads, progress)
