"""Runs jobs on several threads, so that Ctrl-C or an error stops all of them at once."""

import contextlib
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from types import TracebackType
from typing import Self

from kingme._core import StopFlag
from kingme.support import checks, resources

_thread = threading.local()


def stop_flag() -> StopFlag | None:
    """The flag that says this thread's work is no longer wanted, if it has one."""
    return getattr(_thread, "stop", None)


@contextlib.contextmanager
def stopped_by(flag: StopFlag) -> Iterator[None]:
    """Lets `flag` stop this thread's work, as Ctrl-C stops the main thread's."""
    outer, _thread.stop = stop_flag(), flag
    try:
        yield
    finally:
        _thread.stop = outer


def check_stop() -> None:
    """Long Python loops call this, since Ctrl-C reaches only the main thread."""
    flag = stop_flag()
    if flag is not None and flag.is_set():
        raise KeyboardInterrupt


def pauses(seconds: float) -> Iterator[float]:
    """Splits a wait into short ones, between which the work can be stopped."""
    deadline = time.monotonic() + seconds
    while (left := deadline - time.monotonic()) > 0:
        check_stop()
        yield min(left, 0.1)


def result_of[Result](future: Future[Result]) -> Result:
    """A wait that can be stopped."""
    while not future.done():
        check_stop()
        with contextlib.suppress(TimeoutError):
            future.exception(0.1)
    return future.result()


def thread_count(threads: int | None) -> int:
    """`threads`, or the number of cores that this process may use."""
    if threads is None:
        return min(resources.cores(), 256)
    checks.whole("threads", threads, 1, 256)
    return threads


class ThreadPool:
    """A number of threads, of which the caller's is one."""

    def __init__(self, threads: int | None) -> None:
        self.size = thread_count(threads)
        self._stop = StopFlag()
        self._pool = ThreadPoolExecutor(
            max(self.size - 1, 1), "kingme", lambda: setattr(_thread, "stop", self._stop)
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._stop.set()
        self._pool.shutdown(cancel_futures=True)

    def map[Item, Result](
        self, job: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """The results in order. The other threads start now, and the caller joins them when it
        asks for a result that is not ready."""
        if self.size == 1:
            return map(job, items)
        queue = list(items)
        return self._collect(job, queue, [self._pool.submit(job, item) for item in queue])

    @staticmethod
    def _collect[Item, Result](
        job: Callable[[Item], Result], items: list[Item], futures: list[Future[Result]]
    ) -> Iterator[Result]:
        unclaimed = 0
        for wanted in range(len(items)):
            while not futures[wanted].done() and unclaimed < len(items):
                if futures[unclaimed].cancel():
                    futures[unclaimed] = Future()
                    futures[unclaimed].set_result(job(items[unclaimed]))
                unclaimed += 1
            yield result_of(futures[wanted])
            futures[wanted] = Future()  # frees the result
            unclaimed = max(unclaimed, wanted + 1)
