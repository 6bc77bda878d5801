"""Endgame tables on disk, opened for look-up."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, override

import numpy as np

from kingme import _core, batch
from kingme._core import MAX_TABLE_SIDE, DamagedFileError, Rules
from kingme.solver.slices import Material, most_a_side, pairs
from kingme.solver.solution import Solution
from kingme.solver.table_files import TableFile, folder_for
from kingme.support import checks, resources, segments
from kingme.support.types import Ints, PathLike, Positions

MAX_EXPORT = 200_000_000


def plan(rules: Rules, max_pieces: int, folder: PathLike | None) -> list[TableFile]:
    """The files of these tables."""
    checks.instance("rules", rules, Rules)
    checks.whole("max_pieces", max_pieces, 2, 32)
    home = folder_for(rules, folder)
    return [TableFile(home, rules, material) for material in pairs(rules, max_pieces)]


class Tables(Solution):
    """Every position with both colours on the board, up to `max_pieces` pieces in all, and no
    more pieces a side than a game starts with.

    This opens tables that are already built, and reads them only as they are used. What it
    has read stays in memory, up to `memory` bytes or else half of what is free. `kingme.solve`
    builds what is missing or damaged.
    """

    def __init__(
        self,
        rules: Rules,
        max_pieces: int,
        folder: PathLike | None = None,
        *,
        memory: int | None = None,
        before: Material | None = None,
    ) -> None:
        self.files = plan(rules, max_pieces, folder)
        if before is not None:  # the builder needs one pair, and those that it can lead to
            self.files = [file for file in self.files if before.leads_to(file.material)]
        self.rules = rules
        self.max_pieces = min(max_pieces, 2 * most_a_side(rules))
        checks.whole("max_pieces", self.max_pieces, 2, 12 if rules.size == 6 else MAX_TABLE_SIDE)
        if memory is None:
            memory = resources.free_memory() // 2
        checks.whole("memory", memory, 0, 1 << 62)
        self.native = _core.Tables(rules, [file.material for file in self.files], memory)
        self._starts = segments.offsets_of(np.array([file.entries for file in self.files]))
        for number, file in enumerate(self.files):
            if file.material != before:
                # Each of a build's threads has its own tables, and reads few of their files.
                file.attach(self.native, number, open_now=before is None)

    @property
    def folder(self) -> Path:
        return self.files[0].path.parent.parent.absolute()

    @property
    def placements(self) -> dict[int, int]:
        """For each number of pieces, the positions with either one side to move."""
        counts: Counter[int] = Counter()
        for file in self.files:
            counts[sum(file.material)] += file.entries
        return dict(counts)

    @override
    def __len__(self) -> int:
        return 2 * int(self._starts[-1])

    @override
    def positions(self, numbers: Ints | None = None) -> Positions:
        if numbers is None and len(self) > MAX_EXPORT:
            raise ValueError(f"{len(self):,} positions are too many to list: ask for a sample")
        entries, turned = np.divmod(np.arange(len(self)) if numbers is None else numbers, 2)
        if len(entries) and not 0 <= entries.min() <= entries.max() < self._starts[-1]:
            raise IndexError(f"positions are numbered from 0 to {len(self) - 1}")
        pairs = (self._starts.searchsorted(entries, "right") - 1).astype(np.uint16)
        order = pairs.argsort(kind="stable")
        positions = np.empty((len(entries), 4), batch.dtype(self.rules))
        for pair, rows in enumerate(np.split(order, np.bincount(pairs).cumsum())[:-1]):
            positions[rows] = self.native.positions(pair, entries[rows] - self._starts[pair])
        # The tables hold Black to move. White to move is the mirror image.
        positions[turned == 1] = batch.mirror(positions[turned == 1], self.rules)
        return positions

    @override
    def _probe(self, positions: Positions) -> Ints:
        with self.reading():
            return self.native.probe(positions)

    @contextlib.contextmanager
    def reading(self) -> Iterator[None]:
        """Damage that shows while the core reads makes the next `solve` read the files through."""
        try:
            yield
        except DamagedFileError:
            for file in self.files:
                file.break_seal()
            raise

    @override
    def _scope(self) -> str:
        side = min(most_a_side(self.rules), self.max_pieces - 1)
        return f"up to {self.max_pieces} pieces, with 1 to {side} a side"

    @override
    def __reduce__(self) -> tuple[Any, ...]:
        return Tables, (self.rules, self.max_pieces, self.folder)

    @override
    def __repr__(self) -> str:
        return f"<tables of {self.rules}: up to {self.max_pieces} pieces, {len(self):,} positions>"
