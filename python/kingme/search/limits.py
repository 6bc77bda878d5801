"""What stops a search."""

from dataclasses import dataclass

from kingme._core import MAX_DEPTH
from kingme.support import checks


@dataclass(frozen=True)
class Limit:
    """What may be spent on one move. The search stops at the first of these that it reaches."""

    depth: int | None = None
    nodes: int | None = None
    seconds: float | None = None

    def __post_init__(self) -> None:
        check_limits(self.depth, self.nodes, self.seconds)


def check_limits(depth: int | None, nodes: int | None, seconds: float | None) -> None:
    if depth is None and nodes is None and seconds is None:
        raise ValueError("a search needs a limit: depth, nodes or seconds")
    if depth is not None:
        checks.whole("depth", depth, 1, MAX_DEPTH)
    if nodes is not None:
        checks.whole("nodes", nodes, 1)
    if seconds is not None:
        checks.positive("seconds", seconds)
