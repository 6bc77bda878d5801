"""The file of one pair of slices: a header, a checksum for each block, and a byte a position."""

import contextlib
import json
import mmap
import os
from pathlib import Path

import numpy as np

from kingme import _core
from kingme._core import TABLE_BLOCK, DamagedFileError, Rules
from kingme.solver.slices import Material
from kingme.support.files import replacing
from kingme.support.records import rules_as_dict
from kingme.support.types import Array, PathLike

VERSION = 1
_HEADER_BYTES = 256


def folder_for(rules: Rules, folder: PathLike | None) -> Path:
    """The rules' own folder, under the given one, $KINGME_CACHE or the user's cache."""
    import platformdirs

    options = "" if rules.kings else "-no-kings"
    options += "" if rules.forced_capture else "-optional-capture"
    root = folder or os.environ.get("KINGME_CACHE") or platformdirs.user_cache_path("kingme")
    return Path(root).expanduser() / f"{rules.size}x{rules.size}{options}"


class TableFile:
    def __init__(self, folder: Path, rules: Rules, material: Material) -> None:
        self.material = material
        self.path = folder / "{}m{}k-{}m{}k.table".format(*material)
        self._seal = self.path.with_name(f".{self.path.stem}.seal")
        self.entries = material.size(rules) * len(material.pair())
        self._blocks = -(-self.entries // TABLE_BLOCK)
        self.bytes = _HEADER_BYTES + 8 * self._blocks + self.entries
        # The rows of men at the start make no difference to an ending.
        options = {name: value for name, value in rules_as_dict(rules).items() if name != "rows"}
        header = {"format": "kingme table", "version": VERSION, **options, "material": material}
        self._header = json.dumps(header).encode().ljust(_HEADER_BYTES - 1) + b"\n"

    def write(self, plies: Array) -> None:
        with replacing(self.path) as file:
            file.write(self._header)
            file.write(_core.table_checksums(plies).astype("<u8").data)
            for first in range(0, len(plies), 1 << 24):
                file.write(plies[first : first + (1 << 24)].data)
        self._set_seal()

    def map(self) -> tuple[Array, Array]:
        """The plies and the checksums, which the core compares as it first reads each block."""
        if not self.path.exists():
            raise FileNotFoundError(f"the table {self.path} is missing: kingme.solve builds it")
        with self.path.open("rb") as file:
            if file.read(_HEADER_BYTES) != self._header or file.seek(0, 2) != self.bytes:
                raise DamagedFileError(
                    f"the table {self.path} is cut short, changed or of another version: "
                    "solve again to rebuild it"
                )
            memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        checksums = np.frombuffer(memory, "<u8", self._blocks, _HEADER_BYTES)
        return np.frombuffer(memory, np.uint8, offset=self.bytes - self.entries), checksums

    def is_sound(self) -> bool:
        """Whether the file is there and whole.

        It is read through only if it was touched since it was last found whole, or if a reader
        has refused it. Readers compare each block to its checksum all the same.
        """
        try:
            plies, checksums = self.map()
        except FileNotFoundError, DamagedFileError:
            return False
        if self._seal.exists() and self._seal.read_bytes() == self._stamp():
            return True
        if not np.array_equal(_core.table_checksums(plies), checksums):
            return False
        self._set_seal()
        return True

    def break_seal(self) -> None:
        with contextlib.suppress(OSError):
            self._seal.unlink()

    def _set_seal(self) -> None:
        with contextlib.suppress(OSError):  # tables may be shared read-only
            self._seal.write_bytes(self._stamp())

    def _stamp(self) -> bytes:
        status = self.path.stat()
        return b"%d %d" % (status.st_mtime_ns, status.st_ctime_ns)
