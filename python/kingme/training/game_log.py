"""The games of a run, on their way to a PDN file."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import BinaryIO

from kingme import pdn
from kingme._core import Board
from kingme.support import files
from kingme.support.destinations import Destinations
from kingme.support.folder import GAMES, Folder
from kingme.support.types import PathLike


class GameLog:
    """With an output folder the games are gathered there, so that a resumed run has each once."""

    def __init__(self, file: BinaryIO, path: PathLike | None, destinations: Destinations) -> None:
        self._file, self._path, self._destinations = file, path, destinations
        self.size = file.seek(0, os.SEEK_END)
        """In bytes, of the rounds that were written whole."""

    def add(self, games: Iterable[Board]) -> None:
        pdn.write(self._file, games)
        self._file.flush()
        self.size = self._file.tell()

    def sync(self) -> None:
        os.fsync(self._file.fileno())

    def rewind(self, size: int) -> None:
        """Forgets the games after a checkpoint, which are about to be played again."""
        self.size = self._file.seek(min(size, self.size))
        self._file.truncate()

    def publish(self) -> None:
        self._destinations.write(self._path, self._copy_to)

    def _copy_to(self, path: Path) -> None:
        self.rewind(self.size)
        self._file.seek(0)
        with files.replacing(path) as file:
            shutil.copyfileobj(self._file, file)


@contextlib.contextmanager
def open_log(
    path: PathLike | None, folder: Folder | None, resume: bool
) -> Iterator[GameLog | None]:
    """Fails now if `path` cannot be written. A run that has begun to gather games goes on."""
    gathering = folder is not None and folder.earlier is not None and (folder.path / GAMES).exists()
    if path is None and not gathering:
        yield None
        return
    # A folder of format version 1 knows nothing of the games that its run wrote.
    unrecorded = folder and folder.earlier and folder.earlier["version"] == 1 and not gathering
    replaceable = not resume or (unrecorded and _holds_games(path))
    destinations = Destinations(
        [path], folder.path if folder else None, resume, [path] * bool(replaceable)
    )
    if folder is None:
        with tempfile.TemporaryFile(dir=files.real(path or "").parent) as scratch:
            yield GameLog(scratch, path, destinations)
        return
    if not gathering:
        with files.replacing(folder.path / GAMES) as start:
            if resume and path is not None and _holds_games(path):
                with Path(path).open("rb") as earlier:
                    shutil.copyfileobj(earlier, start)
                destinations.adopt(path)
    with (folder.path / GAMES).open("r+b") as file:
        yield GameLog(file, path, destinations)


def _holds_games(path: PathLike | None) -> bool:
    if path is None or not Path(path).is_file():
        return False
    with Path(path).open("rb") as file:
        return file.read(1) in (b"", b"[")
