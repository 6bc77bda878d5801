"""The files that a piece of work will write: tried before it starts, and never another's."""

from collections.abc import Callable, Iterable
from pathlib import Path

from kingme.support import files, stops
from kingme.support.folder import LATEST, OWN_FILES, WRITTEN
from kingme.support.types import PathLike


class Destinations:
    """Fails now if a file cannot be written, or would destroy another. None is no file.

    The `output` folder remembers what `write` wrote, so that work resumed there may write the same
    files again, as long as they are unchanged. Any other that exists must be in `replaceable`.
    """

    def __init__(
        self,
        paths: Iterable[PathLike | None],
        output: PathLike | None = None,
        resume: bool = False,
        replaceable: Iterable[PathLike | None] = (),
    ) -> None:
        self._output = None if output is None else files.real(output)
        if output is not None:
            files.try_folder(output)
        spared = {files.real(path) for path in replaceable if path is not None}
        seen: dict[Path, PathLike] = {}
        for path in paths:
            if path is None:
                continue
            if (target := files.real(path)) in seen:
                raise ValueError(f"{seen[target]} and {path} are one file: give each its own name")
            seen[target] = path
            self._try(path, target)
            if target in spared or not target.exists():
                continue
            if not (resume and self._is_own(target)):
                raise FileExistsError(f"{path} exists: choose another name, or remove it first")

    def _try(self, path: PathLike, target: Path) -> None:
        if (output := self._output) is not None:
            own = target.parent == output and target.name.casefold() in OWN_FILES
            if own or output.is_relative_to(target):
                raise ValueError(f"the output folder needs {path} itself: choose another name")
            if output.is_relative_to(target.parent):
                target.parent.mkdir(parents=True, exist_ok=True)
        files.try_writing(path)

    def _is_own(self, target: Path) -> bool:
        digest = files.digest(target)
        if digest in self._written():
            return True
        # A copy of the folder's model is no loss, whoever wrote it.
        latest = self._output and self._output / LATEST
        return latest is not None and latest.exists() and files.digest(latest) == digest

    def _written(self) -> list[str]:
        """Digests and not paths, so that the folder and the files can be moved."""
        if self._output is None or not (record := self._output / WRITTEN).exists():
            return []
        return record.read_text("ascii", "replace").split()

    def write(self, path: PathLike | None, save: Callable[[Path], object]) -> None:
        """Calls `save(path)`, if there is a path. A stop waits until the file is whole."""
        if path is None:
            return
        with stops.uninterrupted():
            save(Path(path))
            self.adopt(path)

    def adopt(self, path: PathLike) -> None:
        """Notes the file, as it is now, as this work's own."""
        if self._output is not None:
            digests = dict.fromkeys([*self._written(), files.digest(path)])
            files.write_text(self._output / WRITTEN, "".join(f"{x}\n" for x in digests))
