"""What a run records of its settings in its output folder, and how it reads them back."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from kingme._core import DamagedFileError, Rules
from kingme.learning.settings import Settings
from kingme.models.model import MODEL_FORMAT
from kingme.support import files, records
from kingme.support.folder import LATEST, Folder

_SOURCES = ("teacher", "expert")
_ALWAYS_COMPLETED = (
    *("model", "target", "seed", "round_games", "overlap", "experience", "exploration"),
    *("critic", "generalizer", "rate", "batch", "decay"),
)


def source_files(settings: Mapping[str, Any]) -> dict[str, str]:
    """The files that a run reads, by the setting that names each."""
    return {
        name: os.fspath(source)
        for name in _SOURCES
        if isinstance(source := settings.get(name), str | os.PathLike)
        and source != "solver"
        and Path(source).is_file()
    }


def source_digests(settings: Mapping[str, Any]) -> dict[str, str]:
    return {
        f"the {name} file's checksum": files.digest(path)[:16]
        for name, path in source_files(settings).items()
    }


def listed(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Games or boards that can be gone through only once could not be recorded and used too."""
    return {
        name: list(x) if isinstance(x, Iterator) and not hasattr(x, "propose") else x
        for name, x in settings.items()
    }


def recorded(folder: Folder) -> tuple[Rules, dict[str, Any], dict[str, Any]]:
    """Of the run being resumed: its rules, the settings given, and those with their defaults.

    Objects are left out, since they must be passed again.
    """
    assert folder.earlier is not None
    with folder.reading():
        settings, completed = folder.earlier["settings"], folder.earlier["completed"]
        rules = Rules(**settings["rules"])
        given, defaults = (
            {name: x for name, x in part.items() if records.is_plain(x)}
            for part in (settings, completed)
        )
        if folder.earlier["version"] == 1:
            _cross_check(folder, settings, completed)
            Settings(**defaults)
    return rules, given, defaults


def _cross_check(folder: Folder, settings: dict[str, Any], completed: dict[str, Any]) -> None:
    """Format version 1 has no checksum, but it says most things twice."""
    given = {name: x for name, x in settings.items() if name != "rules"}
    limits = (
        "seconds" if "seconds" in completed else "games",
        "nodes" if "nodes" in completed else "depth",
    )
    for name in (*_ALWAYS_COMPLETED, *given, *limits):
        if completed[name] != given.get(name, completed[name]):
            raise ValueError(f"it gives two values for {name}")
    trained_for = settings["rules"]
    with (
        contextlib.suppress(FileNotFoundError, DamagedFileError),  # the run can do without it
        MODEL_FORMAT.read(folder.path / LATEST) as (header, _),
    ):
        trained_for = header["rules"]
    if found := records.difference(trained_for, settings["rules"]):
        raise ValueError("its {0} is {2}, but that of the run's model is {1}".format(*found))
