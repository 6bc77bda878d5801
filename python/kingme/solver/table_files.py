"""The file of one pair of slices: a header, a checksum for each block, and the table."""

import contextlib
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, ClassVar, Self, override

import numpy as np

from kingme import _core
from kingme._core import TABLE_BLOCK, DamagedFileError, Rules
from kingme.solver.slices import Material
from kingme.support import parallel
from kingme.support.files import clear_drafts, replacing, try_writing
from kingme.support.records import rules_as_dict
from kingme.support.types import Array, PathLike

VERSION = 1
_HEADER_BYTES = 256
_LOCK = ".lock"
_PIECE = 1 << 24
WORK = "work"
_POSITIONS_A_BYTE = 60  # of a compact table, at a guess


def folder_for(rules: Rules, folder: PathLike | None) -> Path:
    """The rules' own folder, under the given one, $KINGME_CACHE or the user's cache."""
    import platformdirs

    options = "" if rules.variant == "english" else f"-{rules.variant}"
    options += "-giveaway" * rules.giveaway
    options += "" if rules.kings else "-no-kings"
    options += "" if rules.forced_capture else "-optional-capture"
    root = folder or os.environ.get("KINGME_CACHE") or platformdirs.user_cache_path("kingme")
    return Path(root).expanduser() / f"{rules.size}x{rules.size}{options}"


def require_writable(home: Path) -> None:
    """Makes the folder and tries a file in it, so that no work is done that cannot be kept."""
    try:
        home.mkdir(parents=True, exist_ok=True)
        try_writing(home / _LOCK)
    except OSError as error:
        cause = error.strerror or str(error).rpartition(": ")[2]
        raise type(error)(
            f"cannot write to the tables' folder {home} ({cause}): "
            "choose another with KINGME_CACHE or the folder option"
        ) from None


@contextlib.contextmanager
def turn_to_write(home: Path) -> Iterator[None]:
    """Waits for any other writer in this folder, and clears away what a killed one left."""
    from filelock import FileLock

    def stopped() -> bool:
        parallel.check_stop()
        return False

    with FileLock(home / _LOCK).acquire(cancel_check=stopped):
        clear_drafts(home)
        clear_drafts(home / WORK)
        yield


def remove_work(home: Path) -> None:
    shutil.rmtree(home / WORK, ignore_errors=True)


class TableFile:
    """A byte for each position: its distance to the end."""

    kind: ClassVar = 0  # the core's TableKind
    _format: ClassVar = "kingme table"
    _name: ClassVar = "{}.table"
    _seal_name: ClassVar = ".{}.seal"

    def __init__(self, folder: Path, rules: Rules, material: Material) -> None:
        self.rules, self.material, self.home = rules, material, folder
        stem = "{}m{}k-{}m{}k".format(*material)
        self.path = folder / self._name.format(stem)
        self._seal = self.path.with_name(self._seal_name.format(stem))
        self.entries = material.size(rules) * len(material.pair())

    @classmethod
    def beside(cls, file: TableFile) -> Self:
        """This kind of file for the same pair."""
        return cls(file.home, file.rules, file.material)

    @property
    def disk_bytes(self) -> int:
        """What the file takes, or is likely to."""
        return _start(size := self._expected_size()) + size

    def _expected_size(self) -> int:
        return self.entries

    def _size_in(self, length: int) -> int:
        """Of the table in a file of this length."""
        return self._expected_size()

    def _fields(self, size: int) -> dict[str, object]:
        # The rows of men at the start make no difference to an ending.
        options = {name: x for name, x in rules_as_dict(self.rules).items() if name != "rows"}
        return {"format": self._format, "version": VERSION, **options, "material": self.material}

    def _header(self, size: int) -> bytes:
        return json.dumps(self._fields(size)).encode().ljust(_HEADER_BYTES - 1) + b"\n"

    def write(self, table: Array) -> None:
        self.path.parent.mkdir(exist_ok=True)
        with replacing(self.path) as file:
            file.write(self._header(len(table)))
            file.write(_core.table_checksums(table, 0, len(table)).astype("<u8").data)
            for first in range(0, len(table), _PIECE):
                parallel.check_stop()
                file.write(table[first : first + _PIECE].data)
        self._set_seal(self._stamp())

    def attach(self, tables: _core.Tables, pair: int, open_now: bool) -> None:
        """The checksums are taken now, so another table that is copied here later is refused."""
        with self._open() as file:
            size, checksums = self._checksums(file)
        name = ascii(str(self.path))[1:-1]
        tables.fill(pair, self.path.absolute(), name, _start(size), size, checksums, open_now)

    def _open(self) -> BinaryIO:
        try:
            return self.path.open("rb", buffering=0)
        except FileNotFoundError, NotADirectoryError:
            raise FileNotFoundError(
                f"the table {self.path} is missing: kingme.solve builds it"
            ) from None

    def _checksums(self, file: BinaryIO) -> tuple[int, Array]:
        """The table's size and checksums. The file is left where the table starts."""
        size = self._size_in(os.fstat(file.fileno()).st_size)
        start = file.read(length := _start(size))
        file.seek(0)  # the header once more, in case the file was overwritten meanwhile
        if not (
            start[:_HEADER_BYTES] == self._header(size) == file.read(_HEADER_BYTES)
            and (len(start), file.seek(0, os.SEEK_END)) == (length, length + size)
        ):
            raise DamagedFileError(
                f"the table {self.path} is cut short, changed or of another version: "
                "solve again to rebuild it"
            )
        file.seek(length)
        return size, np.frombuffer(start, "<u8", offset=_HEADER_BYTES)

    def is_sound(self) -> bool:
        """Whether the file is there and whole.

        It is read through only if it was touched since it was last found whole, or if a reader
        has refused it. Readers compare each block to its checksum all the same.
        """
        try:
            with self._open() as file:
                stamp, (size, checksums) = self._stamp(), self._checksums(file)
                if self._seal.exists() and self._seal.read_bytes() == stamp:
                    return True
                for first in range(0, size, _PIECE):
                    parallel.check_stop()
                    piece, block = np.frombuffer(file.read(_PIECE), np.uint8), first // TABLE_BLOCK
                    found = _core.table_checksums(piece, block, size)
                    if not np.array_equal(found, checksums[block:][: _PIECE // TABLE_BLOCK]):
                        return False
        except FileNotFoundError, DamagedFileError:
            return False
        self._set_seal(stamp)
        return True

    def break_seal(self) -> None:
        with contextlib.suppress(OSError):
            self._seal.unlink()

    def _set_seal(self, stamp: bytes) -> None:
        with contextlib.suppress(OSError):  # tables may be shared read-only
            self._seal.write_bytes(stamp)

    def _stamp(self) -> bytes:
        status = self.path.stat()
        return b"%d %d" % (status.st_mtime_ns, status.st_ctime_ns)


class CompactFile(TableFile):
    """Runs of wins, draws and losses."""

    kind = 2
    _format = "kingme compact table"
    _name = "{}.results"
    _seal_name = ".{}.results.seal"

    @override
    def _expected_size(self) -> int:
        return 2 * TABLE_BLOCK + self.entries // _POSITIONS_A_BYTE

    @override
    def _size_in(self, length: int) -> int:
        rest = max(length - _HEADER_BYTES, 0)
        return max(rest - 8 * -(-rest // (TABLE_BLOCK + 8)), 0)

    @override
    def _fields(self, size: int) -> dict[str, object]:
        crowded = {"crowded": True} if 2 * sum(self.material) >= self.rules.squares else {}
        return super()._fields(size) | {"bytes": size} | crowded


class PlainFile(TableFile):
    """Two bits for each position. Compact tables need these only to be built or verified."""

    kind = 1
    _format = "kingme plain results"
    _name = WORK + "/{}.plain"

    @override
    def _expected_size(self) -> int:
        return -(-self.entries // 4)


def _start(size: int) -> int:
    """Where a table of this size starts in its file."""
    return _HEADER_BYTES + 8 * -(-size // TABLE_BLOCK)
