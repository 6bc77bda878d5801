"""Plays an outside engine that speaks Hub."""

import contextlib
import os
import queue
import shlex
import subprocess
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from kingme._core import Board, Move, Rules
from kingme.arena.players import ForfeitError, Player, Seat
from kingme.hub import protocol
from kingme.search.limits import Limit
from kingme.support import parallel

_START_SECONDS = 30


@dataclass(frozen=True)
class HubEngine(Player):
    """A program to start, as a command line or a list of words. No shell is involved."""

    command: str | Sequence[str]
    limit: Limit | None = None
    params: Mapping[str, object] = field(default_factory=dict)
    """Sent with `set-param`."""

    @property
    def words(self) -> list[str]:
        if isinstance(self.command, str):
            return [word.strip('"') for word in shlex.split(self.command, posix=os.name != "nt")]
        return list(map(str, self.command))

    @property
    def name(self) -> str:
        if not self.words:
            raise ValueError("an engine's command must not be empty")
        return Path(self.words[0]).stem

    def identity(self) -> object:
        return [self.words, self.limit and vars(self.limit), dict(self.params)]

    def seat(self, rules: Rules, limit: Limit, timeout: float) -> Seat:
        seat = HubSeat(self, self.limit or limit, timeout)
        try:
            seat.start()
        except ForfeitError as error:
            raise ValueError(f"the engine {self.name} did not start: it {error}") from None
        return seat


class _Connection:
    """A running engine. Threads do the reading and writing, so that neither can block a match."""

    def __init__(self, words: list[str]) -> None:
        import psutil

        self.errors = psutil.Error
        pipe = subprocess.PIPE
        self.process = psutil.Popen(words, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
        self.family: list[psutil.Process] = [self.process]
        self.lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        self.orders: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        for job in (self._read, self._write):
            threading.Thread(target=job, daemon=True).start()

    def _read(self) -> None:
        with self.process.stdout as output:
            for line in protocol.read_lines(output):
                self.lines.put(line or "")
        self.lines.put(None)

    def _write(self) -> None:
        with contextlib.suppress(OSError), self.process.stdin as commands:
            while (text := self.orders.get()) is not None:
                commands.write(text.encode() + b"\n")
                commands.flush()

    def find_family(self) -> None:
        """The engine may be a child of a script."""
        with contextlib.suppress(self.errors):
            self.family = [self.process, *self.process.children(recursive=True)]

    def cpu_seconds(self) -> float:
        seconds = 0.0
        for process in self.family:
            with contextlib.suppress(self.errors):
                seconds += sum(process.cpu_times()[:2])
        return seconds

    def close(self, grace: float) -> None:
        import psutil

        self.find_family()
        self.orders.put("quit")
        self.orders.put(None)
        for process in psutil.wait_procs(self.family, grace)[1]:
            with contextlib.suppress(psutil.Error):
                process.kill()
        self.process.wait()


class HubSeat(Seat):
    """An engine that fails is stopped, and started again for the next game."""

    def __init__(self, engine: HubEngine, limit: Limit, timeout: float) -> None:
        self._engine, self._limit, self._timeout = engine, limit, timeout
        self._connection: _Connection | None = None
        self.info: dict[str, str] = {}
        """What the engine's `info` lines last said."""

    def start(self) -> None:
        self._connection = _Connection(self._engine.words)
        patience = min(3 * self._timeout, _START_SECONDS)
        self._ask(["hub"], "wait", patience)
        params = [
            protocol.format_line("set-param", {"name": name, "value": value})
            for name, value in self._engine.params.items()
        ]
        self._ask([*params, "init"], "ready", patience)
        self._connection.find_family()

    def new_game(self, seed: int) -> None:
        if self._connection is None:
            self.start()
        self._ask(["new-game", "ping"], "pong", self._timeout)

    def choose(self, board: Board) -> Move:
        limit = self._limit
        levels = {"depth": limit.depth, "nodes": limit.nodes, "move-time": limit.seconds}
        orders = [
            protocol.format_line("pos", protocol.describe_game(board)),
            *(f"level {name}={level}" for name, level in levels.items() if level is not None),
            "go think",
        ]
        answer = self._ask(orders, "done", (limit.seconds or 0) + self._timeout)
        try:
            return protocol.parse_move(answer.get("move", ""), board)
        except ValueError as error:
            raise ForfeitError(f"gave a bad move: {error}") from None

    def _ask(self, orders: list[str], wanted: str, seconds: float) -> dict[str, str]:
        assert self._connection is not None
        self._connection.orders.put("\n".join(orders))
        try:
            for pause in parallel.pauses(seconds):
                with contextlib.suppress(queue.Empty):
                    if (line := self._connection.lines.get(timeout=pause)) is None:
                        raise ForfeitError("crashed or quit")
                    command, arguments = protocol.parse_line(line)
                    if command == wanted:
                        return arguments
                    if command == "info":
                        self.info = arguments
            raise ForfeitError(f"did not answer {wanted!r} within {seconds:g} seconds")
        except BaseException:
            self.close(grace=0)
            raise

    def cpu_seconds(self) -> float:
        return self._connection.cpu_seconds() if self._connection else 0.0

    def close(self, grace: float = 0.2) -> None:
        if self._connection is not None:
            self._connection.close(grace)
            self._connection = None
