"""Makes SIGTERM the same stop as Ctrl-C, and holds both off while the work so far is saved."""

import contextlib
import math
import signal
import threading
import time
from collections.abc import Callable, Iterator
from types import FrameType

type Handler = Callable[[int, FrameType | None], None]

_REPEAT_SECONDS = 5


@contextlib.contextmanager
def _handling(number: signal.Signals, handler: Handler) -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():  # signals reach no other
        yield
        return
    before = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)


class Termination:
    """A handler of SIGTERM."""

    def __init__(self) -> None:
        self.received = False
        self._raised_at = -math.inf

    def __call__(self, number: int, frame: FrameType | None) -> None:
        # `timeout` and job schedulers signal a process and then its group: that is one stop.
        if time.monotonic() - self._raised_at > _REPEAT_SECONDS:
            self.received, self._raised_at = True, time.monotonic()
            raise KeyboardInterrupt("stopped by SIGTERM")


@contextlib.contextmanager
def sigterm_as_interrupt() -> Iterator[Termination]:
    """SIGTERM raises KeyboardInterrupt here, unless the program has its own use for it."""
    termination = Termination()
    with contextlib.ExitStack() as stack:
        if signal.getsignal(signal.SIGTERM) == signal.SIG_DFL:
            stack.enter_context(_handling(signal.SIGTERM, termination))
        yield termination


@contextlib.contextmanager
def uninterrupted() -> Iterator[None]:
    """Ctrl-C and SIGTERM wait for the end of the block, which must be short."""
    waiting: list[int] = []
    with contextlib.ExitStack() as stack:
        for number in (signal.SIGINT, signal.SIGTERM):
            if callable(signal.getsignal(number)):
                stack.enter_context(_handling(number, lambda got, _: waiting.append(got)))
        yield
    if waiting:
        signal.raise_signal(waiting[0])
