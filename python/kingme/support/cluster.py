"""Runs jobs through a Dask client, or any `concurrent.futures` executor."""

import concurrent.futures
import contextlib
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from threadpoolctl import threadpool_limits

from kingme.support import extras, parallel

_ATTEMPTS = 5


class ClusterError(OSError):
    """The cluster cannot do the work: its scheduler or its workers are gone, or do not fit."""


def _call[Item, Result](job: Callable[[Item], Result], item: Item) -> Result:
    return job(item)


class Cluster:
    """Like a Crew, except that the caller takes no jobs."""

    def __init__(self, executor: Any, size: int) -> None:
        self._executor, self._size = executor, size
        self._is_dask = hasattr(executor, "scatter")
        self._unfinished: dict[int, list[Any]] = {}

    @property
    def size(self) -> int:
        return max(sum(self._executor.nthreads().values()), 1) if self._is_dask else self._size

    def map[Item, Result](
        self, job: Callable[[Item], Result], items: Iterable[Item]
    ) -> Iterator[Result]:
        """The job, with the weights that it holds, travels once to each Dask worker."""
        queue = list(items)
        futures = self._submit(job, queue)
        self._unfinished[id(futures)] = futures
        return self._collect(job, queue, futures)

    def _submit[Item, Result](self, job: Callable[[Item], Result], items: list[Item]) -> list[Any]:
        if not self._is_dask:
            return [self._executor.submit(job, item) for item in items]
        try:
            sent = self._executor.scatter([job], broadcast=True, hash=False)[0]
        except OSError, KeyError, RuntimeError:  # a worker died, or none has come yet
            sent = job
        return [self._executor.submit(_call, sent, item, pure=False) for item in items]

    def _collect[Item, Result](
        self, job: Callable[[Item], Result], items: list[Item], futures: list[Any]
    ) -> Iterator[Result]:
        for place in range(len(items)):
            for attempt in range(1, _ATTEMPTS + 1):
                try:
                    result = futures[0].result()
                    break
                except concurrent.futures.CancelledError:  # every worker that held the job died
                    if attempt == _ATTEMPTS:
                        raise
                    futures[:] = self._submit(job, items[place:])
            del futures[0]
            yield result
        del self._unfinished[id(futures)]

    def cancel(self) -> None:
        for futures in self._unfinished.values():
            for future in futures:
                future.cancel()


type Workers = parallel.Crew | Cluster


@contextlib.contextmanager
def workers(threads: int | None, executor: Any) -> Iterator[Workers]:
    """Local threads, or `executor`: a Dask client, its scheduler's address, or an Executor."""
    with contextlib.ExitStack() as stack:
        # One BLAS thread: the cores are busy already, and sums must not depend on their number.
        stack.enter_context(threadpool_limits(1, "blas"))
        if executor is None:
            yield stack.enter_context(parallel.Crew(threads))
            return
        if isinstance(executor, str):
            extras.require("distributed", "a cluster")
            from distributed import Client

            executor = stack.enter_context(Client(executor, timeout=10, set_as_default=False))  # type: ignore[no-untyped-call]
        elif not hasattr(executor, "submit"):
            raise TypeError(
                f"executor must be a Dask client or an Executor, not {type(executor).__name__}"
            )
        cluster = Cluster(executor, parallel.thread_count(threads))
        stack.callback(cluster.cancel)
        yield cluster
