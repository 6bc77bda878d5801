"""Progress bars, on standard error."""

import functools
import threading
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tqdm import tqdm


@functools.cache
def _bar_class() -> type[tqdm[Any]]:
    from tqdm import tqdm

    # tqdm's own lock is one of multiprocessing, which fixes the start method and starts a process.
    kind: type[tqdm[Any]] = type("Bar", (tqdm,), {"monitor_interval": 0})
    kind.set_lock(threading.RLock())
    return kind


def bar(label: str, total: float, show: bool) -> tqdm[Any]:
    layout = "{l_bar}{bar}| {elapsed}<{remaining}{postfix}"
    return _bar_class()(
        desc=label, total=total, disable=not show, leave=False, miniters=0, bar_format=layout
    )
