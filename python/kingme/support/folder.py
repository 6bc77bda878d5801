"""The output folder of a run, a match or a study: who may write there, and how it resumes."""

import contextlib
import json
import os
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import kingme
from kingme._core import DamagedFileError
from kingme.support.files import write_text
from kingme.support.records import describe
from kingme.support.types import PathLike

VERSION = 1
_MANIFEST, _JOURNAL, _LOCK = "run.json", "finished.jsonl", ".lock"


class Folder:
    def __init__(self, path: PathLike, kind: str, resume: bool) -> None:
        self.path, self._format = Path(path), f"kingme {kind}"
        self.earlier: dict[str, Any] | None = None
        """What the run that is being resumed recorded, if there was one."""
        manifest = self.path / _MANIFEST
        if not manifest.exists():
            if any(not entry.name.startswith(".") for entry in self.path.iterdir()):
                raise FileExistsError(f"{path} holds other files: choose an empty or a new folder")
        elif not resume:
            raise FileExistsError(f"{path} holds a run: resume it, or choose another folder")
        else:
            try:
                self.earlier = earlier = json.loads(manifest.read_bytes())
                found = earlier["format"], earlier["version"], type(earlier["settings"])
            except (ValueError, KeyError, TypeError) as error:
                raise DamagedFileError(f"cannot read {manifest}: {error!r}") from None
            if found != (self._format, VERSION, dict):
                raise DamagedFileError(
                    f"{manifest} is not a {self._format} of format version {VERSION}"
                )

    def begin(self, settings: dict[str, Any], **notes: Any) -> None:
        """Records the settings, or makes sure that they are those of the run being resumed."""
        now = describe(settings)
        if self.earlier is None:
            head = {"format": self._format, "version": VERSION, "kingme": kingme.__version__}
            write_text(
                self.path / _MANIFEST,
                json.dumps(head | {"settings": now} | describe(notes), indent=2),
            )
            return
        for name in sorted({*now, *self.earlier["settings"]}):
            if (was := self.earlier["settings"].get(name)) != now.get(name):
                raise ValueError(
                    f"cannot resume {self.path}: {name} was {was!r:.200} there, "
                    f"and is {now.get(name)!r:.200} here"
                )

    def finished(self) -> list[Any]:
        """The journal's records. A last line that a kill cut short is dropped."""
        journal = self.path / _JOURNAL
        whole = journal.read_bytes().rpartition(b"\n") if journal.exists() else (b"", b"", b"")
        if whole[2]:
            os.truncate(journal, len(whole[0] + whole[1]))
        try:
            lines = [json.loads(line) for line in whole[0].splitlines()]
            if any(line["crc"] != _crc(line["record"]) for line in lines):
                raise ValueError("a line was changed")
        except (ValueError, KeyError, TypeError) as error:
            raise DamagedFileError(f"cannot read {journal}: {error}") from None
        return [line["record"] for line in lines]

    def finish(self, record: Any) -> None:
        with (self.path / _JOURNAL).open("a", encoding="ascii") as journal:
            journal.write(json.dumps({"crc": _crc(record), "record": record}) + "\n")


def _crc(record: Any) -> int:
    return zlib.crc32(json.dumps(record).encode())


@contextlib.contextmanager
def claim(path: PathLike | None, kind: str, resume: bool) -> Iterator[Folder | None]:
    """The folder, for this process alone. Resuming a folder with no run in it starts one."""
    if path is None:
        if resume:
            raise ValueError("resume needs the output folder")
        yield None
        return
    import filelock

    Path(path).mkdir(parents=True, exist_ok=True)
    try:
        lock = filelock.FileLock(Path(path, _LOCK)).acquire(timeout=0)
    except filelock.Timeout:
        raise FileExistsError(f"another run is using {path}") from None
    with lock:
        folder = Folder(path, kind, resume)
        for draft in folder.path.glob(".*.part"):
            draft.unlink()
        yield folder
