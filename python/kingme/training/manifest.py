"""What a run records of its settings in its output folder, and how it reads them back."""

import contextlib
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from kingme._core import DamagedFileError, Rules
from kingme.learning import choices, names
from kingme.learning.settings import MODULE_ARGUMENTS, Settings
from kingme.models.model import MODEL_FORMAT
from kingme.models.storage import KINDS
from kingme.support import files, records
from kingme.support.folder import LATEST, Folder

_SOURCES = ("teacher", "expert")
_KEPT = ("seed", "games", "seconds", "first_round_games", "round_games", "overlap", "symmetric")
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


def completed(settings: Settings) -> dict[str, Any]:
    """Every value in use, with each module as its name and its arguments."""
    modules = {role: names.name_of(role, settings[role]) for role in names.ROLES}
    values = {**settings, **modules, **settings.module_arguments()}
    return {name: x for name, x in values.items() if x is not None}


def resumed(rules: Rules, given: dict[str, Any], kept: dict[str, Any]) -> Settings:
    """A resumed run keeps the defaults that it began with, whatever this version's are."""
    fields = {name: kept[name] for name in _KEPT if name in kept}
    for role in ("critic", "generalizer"):
        if kept.get(role) in names.ROLES[role][1]:
            fields[role] = kept[role]
    if given.get("model") in ("linear", "polynomial", "rules"):
        # Version 1 records only features that were given, and the others were the model's own.
        fields["features"] = kept.get("features", KINDS[given["model"]].default_features)
    settings = choices.recipe(rules=rules, **fields | given)
    has = settings.module_arguments()
    arguments = {
        name: kept[name]
        for role, offered in MODULE_ARGUMENTS.items()
        for name in offered
        if name in kept and name in has and name not in _SOURCES and kept[name] != has[name]
        if isinstance(given.get(role, ""), str)
    }
    if arguments.keys() & {"steps", "depth", "nodes"}:  # a change of these resets others
        arguments = {n: x for n, x in has.items() if n not in _SOURCES} | arguments
    if kept.get("critic") == "rootstrap":  # version 1 records a lam that it ignored
        arguments.pop("lam", None)
    return settings.replace(**arguments)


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
            if (generalizer := settings.get("generalizer")) == {"object": "Adam"}:
                generalizer["object"] = "SOAP"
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
