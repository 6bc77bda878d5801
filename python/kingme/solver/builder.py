"""Builds endgame tables, one pair of slices at a time, on all cores."""

import contextlib
import functools
import itertools
import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import override

import numpy as np

from kingme._core import Rules
from kingme.solver.compression import compress
from kingme.solver.king_games import KingGames
from kingme.solver.retrograde import retrograde
from kingme.solver.slices import Material
from kingme.solver.table_files import (
    CompactFile,
    PlainFile,
    TableFile,
    remove_work,
    require_writable,
    turn_to_write,
)
from kingme.solver.tables import Tables, plan
from kingme.support import parallel, resources
from kingme.support.cluster import Workers
from kingme.support.progress import bar
from kingme.support.types import Array, Ints, PathLike

_CHUNK = 1 << 16
_ONE_MOVE = 256  # the high half of a 16-bit state: see `retrograde`
_STORED_DRAW = 255
_WORKING_BYTES = 2
_READ_BYTES = 128 << 20  # the most that one job keeps of the tables that its moves lead to
_POSITIONS_PER_CORE_SECOND = 6e6
_RESULTS_READ_BYTES = 1 << 30
_RESULTS_PER_CORE_SECOND = 16e6
_QUICK_SECONDS = 30  # of one core
_FLYING_KINGS_COST = 2.5  # they have many more moves

# How much the mover wants a move out of the pair, by the plies that it leaves the opponent:
# a slow loss above a fast one, then a draw, then a slow win, then a fast one. A draw is -1.
_DRAWING, _BEST = 256, 512
_PREFERENCE = np.array([p + 1 if p % 2 else _BEST - p for p in range(255)] + [_DRAWING], np.uint16)


class TooLargeError(ValueError):
    """The tables would not fit in memory or on disk."""


@dataclass(frozen=True)
class Estimate:
    positions: int
    disk_bytes: int
    memory_bytes: int
    threads: int
    seconds: float

    @override
    def __str__(self) -> str:
        time = f"{self.seconds:.0f} s" if self.seconds < 120 else f"{self.seconds / 60:,.0f} min"
        return (
            f"{self.positions:,} positions to solve: about {time}, "
            f"{_size(self.disk_bytes)} of disk and {_size(self.memory_bytes)} of memory"
        )


def _size(count: int) -> str:
    return f"{count / 1e6:,.0f} MB" if count < 1e9 else f"{count / 1e9:,.1f} GB"


def _memory_for(file: TableFile) -> int:
    if isinstance(file, PlainFile):
        matrices = KingGames.memory_for(file.rules, file.material)
        return file.entries * 11 // 20 + matrices + min(file.entries, _RESULTS_READ_BYTES)
    return file.entries * _WORKING_BYTES + min(4 * file.entries, _READ_BYTES)


def _core_seconds(files: Sequence[TableFile]) -> float:
    return sum(
        file.entries
        * (_FLYING_KINGS_COST if file.rules.kings_fly else 1)
        / (_RESULTS_PER_CORE_SECOND if isinstance(file, PlainFile) else _POSITIONS_PER_CORE_SECOND)
        for file in files
    )


def estimate(missing: Sequence[TableFile], threads: int) -> Estimate:
    """What building these files takes, with as many of the threads as memory allows."""
    sizes = sorted((_memory_for(file) for file in missing), reverse=True)
    needs = list(itertools.accumulate(sizes[:threads]))
    memory = resources.free_memory()
    threads = max(sum(need <= memory for need in needs), 1)
    plain = [file for file in missing if isinstance(file, PlainFile)]
    disk = sum(file.disk_bytes for file in [*missing, *map(CompactFile.beside, plain)])
    positions = sum(file.entries for file in missing)
    seconds = _core_seconds(missing) / threads
    guess = Estimate(positions, disk, needs[threads - 1], threads, seconds)
    free = shutil.disk_usage(next(p for p in missing[0].path.absolute().parents if p.exists())).free
    if guess.memory_bytes > memory or disk > free:
        raise TooLargeError(
            f"these tables need {_size(disk)} of disk and {_size(guess.memory_bytes)} of memory, "
            f"but {_size(free)} and {_size(memory)} are free: ask for fewer pieces"
        )
    return guess


def is_quick(files: list[TableFile]) -> bool:
    """Whether the files are there, or can be built while a person waits."""
    return _core_seconds(_work_for(files, _exists)) <= _QUICK_SECONDS


def _planned(
    rules: Rules, max_pieces: int, folder: PathLike | None, distances: bool | None
) -> list[TableFile]:
    files = plan(rules, max_pieces, folder)
    wanted = is_quick(files) if distances is None else distances
    return files if wanted else [*map(CompactFile.beside, files)]


def files_to_build(
    rules: Rules, max_pieces: int, folder: PathLike | None, distances: bool | None = True
) -> list[TableFile]:
    """Those that are missing or damaged. Raises if they would not fit, or could not be written."""
    return _missing(_planned(rules, max_pieces, folder, distances))


def _missing(files: list[TableFile]) -> list[TableFile]:
    if absent := _work_for(files, _exists):
        estimate(absent, 1)
    if missing := [file for file in files if not file.is_sound()]:
        require_writable(files[0].home)
    return missing


def _exists(file: TableFile) -> bool:
    return file.path.exists()


def _work_for(files: list[TableFile], is_there: Callable[[TableFile], bool]) -> list[TableFile]:
    """The files to solve. A compact one comes from a plain one, as do all that it leads to."""
    missing = [file for file in files if not is_there(file)]
    if not isinstance(files[0], CompactFile):
        return missing
    return [
        plain
        for file in files
        if any(other.material.leads_to(file.material) for other in reversed(missing))
        and (not is_there(plain := PlainFile.beside(file)) or file in missing)
    ]


def build(
    rules: Rules,
    max_pieces: int,
    folder: PathLike | None,
    workers: contextlib.AbstractContextManager[Workers],
    progress: bool,
    distances: bool | None = True,
) -> Tables:
    """Builds the files that are missing or damaged, and opens the tables."""
    files = _planned(rules, max_pieces, folder, distances)
    complete(files, workers, progress)
    return Tables(rules, max_pieces, folder, kind=type(files[0]))


def complete(
    files: list[TableFile], workers: contextlib.AbstractContextManager[Workers], progress: bool
) -> None:
    if _missing(files):
        with turn_to_write(files[0].home), workers as pool:
            # Another build may have done the work meanwhile.
            if work := _work_for(files, TableFile.is_sound):
                solve_files(work, pool, progress)
            if isinstance(files[0], CompactFile):
                remove_work(files[0].home)


def solve_files(missing: Sequence[TableFile], pool: Workers, progress: bool) -> None:
    """Each plain file's compact one is written too, unless that is sound."""
    build_file = _build_results if isinstance(missing[0], PlainFile) else _build_distances
    folder = missing[0].home.parent.absolute()
    job = functools.partial(build_file, missing[0].rules, folder)
    guess = estimate(missing, pool.size)
    if progress or guess.seconds > 10:
        print(guess, file=sys.stderr)
    with contextlib.ExitStack() as stack:
        if isinstance(pool, parallel.ThreadPool) and guess.threads < pool.size:
            pool = stack.enter_context(parallel.ThreadPool(guess.threads))
        meter = stack.enter_context(bar("solving", guess.positions, progress))
        missing = sorted(missing, key=lambda file: (file.material.stage, -file.entries))
        for _, files in itertools.groupby(missing, lambda file: file.material.stage):
            for entries in pool.map(job, [file.material for file in files]):
                meter.update(entries)


def _build_results(rules: Rules, folder: PathLike, material: Material) -> int:
    memory = min(_RESULTS_READ_BYTES, resources.free_memory() // 4)
    reopen = functools.partial(
        Tables, rules, sum(material), folder, memory=memory, before=material, kind=PlainFile
    )
    tables, games = reopen(), KingGames(rules, material)

    def follow_exits(plain: Array, first: int, last: int) -> None:
        nonlocal tables
        if tables.native.is_full():
            tables = reopen()
        with tables.reading():
            games.native.follow_exits(tables.native, plain, first, last)

    plain = games.solve(follow_exits)
    file = PlainFile(tables.files[0].home, rules, material)
    if not (compact := CompactFile.beside(file)).is_sound():
        compact.write(compress(functools.partial(games.native.runs, plain), file.entries))
    file.write(plain)
    return file.entries


def _build_distances(rules: Rules, folder: PathLike, material: Material) -> int:
    reopen = functools.partial(
        Tables, rules, sum(material), folder, memory=_READ_BYTES, before=material
    )
    tables = reopen()
    number = [file.material for file in tables.files].index(material)
    file = tables.files[number]
    state = np.empty(file.entries, np.uint16)
    for part, indices in chunks(len(state)):
        if tables.native.is_full():  # the moves of later positions lead to other blocks
            tables = reopen()
        with tables.reading():
            state[part] = _first_state(*tables.native.exits(number, indices))
    retrograde(state, lambda indices: tables.native.predecessors(number, indices))
    file.write(_stored(state))
    return file.entries


def chunks(count: int) -> Iterator[tuple[slice, Ints]]:
    """The indices below `count`, a cache-sized piece at a time."""
    for first in range(0, count, _CHUNK):
        parallel.check_stop()
        yield slice(first, first + _CHUNK), np.arange(first, min(first + _CHUNK, count))


def _first_state(stays: Ints, owners: Ints, plies: Ints) -> Array:
    """What the moves that leave the pair say of each position."""
    best = np.zeros(len(stays), np.uint16)
    np.maximum.at(best, owners, _PREFERENCE.take(plies))
    # A drawing exit is one move that will never be known to lose, and `best` says just that.
    return np.where(best > _DRAWING, _BEST + 1 - best, best + stays * _ONE_MOVE)


def _stored(state: Array) -> Array:
    """The bytes of one file."""
    stored = state.view(np.uint8)[: len(state)]  # in place: each byte lands behind the reading
    for part, _ in chunks(len(state)):
        stored[part] = np.minimum(state[part], _STORED_DRAW)
    return stored
