"""Runs jobs through a Dask client.

The client's blocking calls can wait for ever, so none is used. Each call is started on the client's
event loop, and the wait for it keeps watch on the scheduler and the workers.
"""

import asyncio
import contextlib
import logging
import pkgutil
import sys
import time
import uuid
from collections import deque
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import CancelledError, Future, wait
from typing import Any, override

from distributed import Client, KilledWorker
from distributed.utils import silence_logging_cmgr

from kingme.support import parallel
from kingme.support.executors import Cluster, ClusterError

CONNECT_SECONDS = 10.0
SILENT_SCHEDULER_SECONDS = 60.0
NO_WORKER_SECONDS = 60.0
_WATCH_SECONDS = 0.25
_CLOSE_SECONDS = 0.5
_ATTEMPTS = 5
# Asked for by name, which works on a worker with any version of kingme.
_VERSION = "kingme:__version__"


@contextlib.contextmanager
def connect(address: str) -> Iterator[Client]:
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except OSError as error:
        raise ClusterError(f"no Dask scheduler answers at {address}") from error
    try:
        yield client
    finally:
        # A scheduler that is gone says no goodbye, and the client would log a traceback for it.
        with contextlib.suppress(OSError), silence_logging_cmgr(logging.CRITICAL):
            client.close(_CLOSE_SECONDS)  # type: ignore[no-untyped-call]


def _require_version(worker: str, found: object, wanted: str) -> None:
    if found != wanted:
        has = f"no kingme ({found})" if isinstance(found, Exception) else f"kingme {found}"
        raise ClusterError(f"{worker} has {has}: install kingme {wanted} on every worker")


def _run_job[Item, Result](version: str, job: Callable[[Item], Result], item: Item) -> Result:
    """A worker that has only just joined can be given a task before it is checked."""
    _require_version("a Dask worker", pkgutil.resolve_name(_VERSION), version)
    return job(item)


class DaskCluster(Cluster):
    """A job, with the weights that it holds, travels once to each worker."""

    def __init__(self, client: Client) -> None:
        super().__init__(client, 1)
        self._version = pkgutil.resolve_name(_VERSION)
        self._name = f"the Dask scheduler at {getattr(client.scheduler, 'address', 'its address')}"
        self._checked: set[str] = set()
        self._empty_since: float | None = None

    @property
    @override
    def size(self) -> int:
        return max(sum(self._workers().values()), 1)

    @override
    def _submit(self, job: Callable[[Any], Any], items: deque[Any]) -> list[Any]:
        sent = self._send(job)
        with self._blaming_the_scheduler():
            submit = self._executor.submit
            return [submit(_run_job, self._version, sent, item, pure=False) for item in items]

    @override
    def _first_result(
        self, job: Callable[[Any], Any], items: deque[Any], futures: deque[Any]
    ) -> Any:
        for attempt in range(_ATTEMPTS):
            if attempt:
                futures.clear()
                futures.extend(self._submit(job, items))
            call = self._start(futures[0].result)
            try:
                while not wait([call], _WATCH_SECONDS).done:
                    self._check(self._workers())
            finally:
                call.cancel()
            try:
                return call.result()
            except CancelledError:  # every worker that held the job died
                continue
            except KilledWorker as error:
                raise ClusterError(
                    f"Dask workers died while they ran a job, the last at "
                    f"{error.last_worker.address}: see if they ran out of memory or time"
                ) from error
            except Exception:
                self._check(self._workers())  # the cause may be the scheduler, or another version
                raise
        raise ClusterError(
            f"Dask workers died with a job {_ATTEMPTS} times: see if they ran out of memory or time"
        )

    @override
    def _drop(self, future: Any) -> None:
        future.release()  # cancels it, without a wait for the scheduler

    def _send(self, job: Callable[[Any], Any]) -> Any:
        """A future for the job, which each worker now holds.

        Dask's own broadcast never ends if a worker dies meanwhile, so each gets its own copy.
        """
        failure: object = None
        for _ in range(_ATTEMPTS):
            data = {f"kingme-job-{uuid.uuid4().hex}": job}
            copies = self._ask_each(
                self._wait_for_workers(),
                lambda worker, data=data: self._executor.scatter(data, workers=[worker]),  # type: ignore[misc]
            )
            for copy in copies.values():
                if not isinstance(copy, Exception):
                    return copy.popitem()[1]
                failure = copy
            if isinstance(failure, TypeError):  # the job cannot be pickled
                raise failure
        raise ClusterError(f"no Dask worker could take the job: {failure or 'they died'}")

    def _wait_for_workers(self) -> list[str]:
        if not (workers := self._workers()):
            with self._blaming_the_scheduler():
                demand = self._executor.submit(int, pure=False)  # an adaptive cluster grows for it
            while not (workers := self._workers()):
                time.sleep(_WATCH_SECONDS)
            demand.release()
        self._check(workers)
        return list(workers)

    def _check(self, workers: dict[str, int]) -> None:
        """Refuses workers with another version of kingme."""
        answers = self._ask_each(
            [worker for worker in workers if worker not in self._checked],
            lambda worker: self._executor.run(pkgutil.resolve_name, _VERSION, workers=[worker]),
        )
        for worker, answer in answers.items():
            if isinstance(answer, ImportError | dict):
                found = answer[worker] if isinstance(answer, dict) else answer
                _require_version(f"the Dask worker at {worker}", found, self._version)
        self._checked.update(workers)

    def _ask_each(self, workers: list[str], ask: Callable[[str], Awaitable[Any]]) -> dict[str, Any]:
        """Each worker's answer or error. Those that leave meanwhile are left out."""
        calls = {worker: self._start(ask, worker) for worker in workers}
        try:
            while wait(calls.values(), _WATCH_SECONDS).not_done:
                for worker in calls.keys() - self._workers().keys():
                    calls.pop(worker).cancel()
        finally:
            for call in calls.values():
                call.cancel()
        return {
            worker: call.exception() or call.result()
            for worker, call in calls.items()
            if not call.cancelled()
        }

    def _workers(self) -> dict[str, int]:
        """The threads of each worker. Raises if the scheduler is gone, or the workers stay away."""
        call = self._start(self._executor.nthreads)
        try:
            for pause in parallel.pauses(SILENT_SCHEDULER_SECONDS):
                self._require_connection()
                if wait([call], pause).done:
                    break
            else:
                raise ClusterError(
                    f"{self._name} has not answered for {SILENT_SCHEDULER_SECONDS:g} s"
                )
        finally:
            call.cancel()
        try:
            workers: dict[str, int] = call.result()
        except Exception as error:
            raise self._lost() from error
        if workers:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = time.monotonic()
            limit = f" for {NO_WORKER_SECONDS:g} s" if self._checked else ""
            print(f"Waiting{limit}: {self._name} has no workers.", file=sys.stderr)
        # The first may spend hours in a batch queue, and no work is at stake until it comes.
        elif self._checked and time.monotonic() > self._empty_since + NO_WORKER_SECONDS:
            raise ClusterError(
                f"every worker has left {self._name}, and none has come in {NO_WORKER_SECONDS:g} s"
            )
        return workers

    def _start(self, method: Callable[..., Awaitable[Any]], *arguments: Any) -> Future[Any]:
        async def call() -> Any:
            return await method(*arguments)  # on their own loop, a client's methods do not block

        self._require_connection()
        return asyncio.run_coroutine_threadsafe(call(), self._executor.loop.asyncio_loop)

    @contextlib.contextmanager
    def _blaming_the_scheduler(self) -> Iterator[None]:
        try:
            yield
        except Exception:
            self._require_connection()
            raise

    def _require_connection(self) -> None:
        if self._executor.status != "running":
            raise self._lost()

    def _lost(self) -> ClusterError:
        return ClusterError(f"the connection to {self._name} is lost")
