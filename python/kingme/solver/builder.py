"""Builds endgame tables, one pair of slices at a time, on all cores."""

import itertools
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from kingme._core import Rules
from kingme.solver.retrograde import DRAW, retrograde
from kingme.solver.slices import leads_to
from kingme.solver.table_files import TableFile
from kingme.solver.tables import Tables, plan
from kingme.support import parallel
from kingme.support.progress import bar
from kingme.support.types import Array, Ints, PathLike

_CHUNK = 1 << 16
_ONE_MOVE = 256  # the high half of a 16-bit state: see `retrograde`
_STORED_DRAW = 255
_WORKING_BYTES = 2
_POSITIONS_PER_CORE_SECOND = 4e6

# How much the mover wants a move out of the pair, by the plies that it leaves the opponent:
# a slow loss above a fast one, then a draw, then a slow win, then a fast one.
_DRAWING, _BEST = 256, 512
_PREFERENCE = np.array([p + 1 if p % 2 else _BEST - p for p in range(255)] + [_DRAWING], np.uint16)
assert _PREFERENCE[DRAW] == _DRAWING


class TooLargeError(ValueError):
    """The tables would not fit in memory or on disk."""


@dataclass(frozen=True)
class Estimate:
    positions: int
    disk_bytes: int
    memory_bytes: int
    threads: int

    @property
    def seconds(self) -> float:
        return self.positions / _POSITIONS_PER_CORE_SECOND / self.threads

    def __str__(self) -> str:
        time = f"{self.seconds:.0f} s" if self.seconds < 120 else f"{self.seconds / 60:,.0f} min"
        return (
            f"{self.positions:,} positions to solve: about {time}, "
            f"{_size(self.disk_bytes)} of disk and {_size(self.memory_bytes)} of memory"
        )


def _size(count: int) -> str:
    return f"{count / 1e6:,.0f} MB" if count < 1e9 else f"{count / 1e9:,.1f} GB"


def estimate(missing: list[TableFile], threads: int) -> Estimate:
    """What building these files takes, with as many of the threads as memory allows."""
    import psutil

    sizes = sorted((file.entries * _WORKING_BYTES for file in missing), reverse=True)
    needs = list(itertools.accumulate(sizes[:threads]))
    memory = psutil.virtual_memory().available
    threads = max(sum(need <= memory for need in needs), 1)
    disk = sum(file.bytes for file in missing)
    guess = Estimate(sum(file.entries for file in missing), disk, needs[threads - 1], threads)
    free = shutil.disk_usage(next(p for p in missing[0].path.absolute().parents if p.exists())).free
    if guess.memory_bytes > memory or disk > free:
        raise TooLargeError(
            f"these tables need {_size(disk)} of disk and {_size(guess.memory_bytes)} of memory, "
            f"but {_size(free)} and {_size(memory)} are free: ask for fewer pieces"
        )
    return guess


def build(
    rules: Rules, max_pieces: int, folder: PathLike | None, threads: int | None, progress: bool
) -> Tables:
    """Builds the files that are missing or damaged, and opens the tables."""
    from filelock import FileLock

    files = plan(rules, max_pieces, folder)
    threads = parallel.thread_count(threads)
    if absent := [file for file in files if not file.path.exists()]:
        estimate(absent, threads)
    if not (missing := [file for file in files if not file.is_sound()]):
        return Tables(rules, max_pieces, folder)

    home = files[0].path.parent
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / ".lock"):
        # Another build may have done the work meanwhile, or have been killed in the middle of it.
        for draft in home.glob(".*.part"):
            draft.unlink()
        if missing := [file for file in missing if not file.is_sound()]:
            guess = estimate(missing, threads)
            if progress:
                print(guess, file=sys.stderr)
            tables = Tables(rules, max_pieces, folder, empty=True)
            with tables.reading(), bar("solving", guess.positions, progress) as meter:
                _fill(tables, {file.material for file in missing}, guess.threads, meter.update)
    return Tables(rules, max_pieces, folder)


def _fill(
    tables: Tables, missing: set[object], threads: int, advance: Callable[[int], object]
) -> None:
    files = tables.files
    done = [threading.Event() for _ in files]
    failed = threading.Event()

    def make(number: int) -> None:
        try:
            if files[number].material in missing:
                for earlier in range(number):
                    if leads_to(files[number].material, files[earlier].material):
                        while not done[earlier].wait(0.1):
                            parallel.check_stop()
                if failed.is_set():
                    return
                files[number].write(solve_pair(tables, number))
                advance(files[number].entries)
            tables.attach(number)
        except BaseException:
            failed.set()
            raise
        finally:
            done[number].set()

    with parallel.Crew(threads) as crew:
        list(crew.map(make, range(len(files))))


def chunks(count: int) -> Iterator[tuple[slice, Ints]]:
    """The indices below `count`, a cache-sized piece at a time."""
    for first in range(0, count, _CHUNK):
        parallel.check_stop()
        yield slice(first, first + _CHUNK), np.arange(first, min(first + _CHUNK, count))


def solve_pair(tables: Tables, number: int) -> Array:
    """The bytes of one file. Every pair that its moves lead to must be attached."""
    state = np.empty(tables.files[number].entries, np.uint16)
    for part, indices in chunks(len(state)):
        stays, owners, plies = tables.native.exits(number, indices)
        best = np.zeros(len(indices), np.uint16)
        np.maximum.at(best, owners, _PREFERENCE.take(plies))
        # A drawing exit is one move that will never be known to lose, and `best` says just that.
        state[part] = np.where(best > _DRAWING, _BEST + 1 - best, best + stays * _ONE_MOVE)

    retrograde(state, lambda indices: tables.native.predecessors(number, indices))

    stored = state.view(np.uint8)[: len(state)]  # in place: each byte lands behind the reading
    for part, _ in chunks(len(state)):
        stored[part] = np.minimum(state[part], _STORED_DRAW)
    return stored
