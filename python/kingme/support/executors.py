"""Runs jobs through any `concurrent.futures` executor."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from typing import Any

from kingme.support import parallel


class ClusterError(OSError):
    """The cluster cannot do the work: its scheduler or its workers are gone, or do not fit."""


class Cluster:
    """Like a ThreadPool, except that the caller takes no jobs."""

    def __init__(self, executor: Any, size: int) -> None:
        self._executor, self._size = executor, size
        self._unfinished: dict[int, deque[Any]] = {}

    @property
    def size(self) -> int:
        return self._size

    def map[Item, Result](
        self, job: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """The results in order. The work starts now."""
        queue = deque(items)
        futures = deque(self._submit(job, queue) if queue else ())
        self._unfinished[id(futures)] = futures

        def collect() -> Iterator[Result]:
            while queue:
                result = self._first_result(job, queue, futures)
                del queue[0], futures[0]
                yield result
            del self._unfinished[id(futures)]

        return collect()

    def cancel(self) -> None:
        for futures in self._unfinished.values():
            for future in futures:
                self._drop(future)

    def _submit(self, job: Callable[[Any], Any], items: deque[Any]) -> list[Any]:
        try:
            return [self._executor.submit(job, item) for item in items]
        except BrokenExecutor as error:
            raise _broken(error) from error

    def _first_result(
        self, job: Callable[[Any], Any], items: deque[Any], futures: deque[Any]
    ) -> Any:
        try:
            return parallel.result_of(futures[0])
        except BrokenExecutor as error:
            raise _broken(error) from error

    def _drop(self, future: Any) -> None:
        future.cancel()


def _broken(error: BrokenExecutor) -> ClusterError:
    return ClusterError(f"the executor is broken: {error}")
