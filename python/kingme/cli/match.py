"""`kingme match`."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import click

import kingme
from kingme import SPRT, HubEngine, Limit, MatchResult, Rules, Searcher
from kingme.arena.players import Player
from kingme.arena.referee import as_player, rules_of
from kingme.cli import common

_LIMITS: dict[str, click.ParamType[Any]] = {
    "depth": click.INT,
    "nodes": click.INT,
    "seconds": click.FLOAT,
}
_ENGINE_OPTIONS: dict[str, click.ParamType[Any]] = {
    "threads": click.INT,
    "hash_mb": click.INT,
    "extensions": click.BOOL,
    "pruning": click.BOOL,
    "tables": click.INT,
}
_MOST_TUNING = 2**31 - 1


@contextlib.contextmanager
def _blaming(option: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, click.BadParameter) as error:
        raise ValueError(f"{option}: {error}") from None


def _pairs(settings: str) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for item in settings.replace(",", " ").split():
        key, equals, value = item.partition("=")
        if not key or not equals:
            raise ValueError(f"expected NAME=VALUE, not {item!r}")
        if key in pairs:
            raise ValueError(f"{key} is given twice")
        pairs[key] = value
    return pairs


def _take(pairs: dict[str, str], kinds: dict[str, click.ParamType[Any]]) -> dict[str, Any]:
    """Removes the settings that `kinds` names, and gives them converted."""
    taken = {}
    for key in [key for key in pairs if key in kinds]:
        with _blaming(key):
            taken[key] = kinds[key](pairs.pop(key))
    return taken


def _player(side: str, name: str, settings: str, rules: Rules, folder: Path | None) -> Player:
    if name.startswith("hub:"):
        with _blaming(side.upper()):
            player: Player = HubEngine(name.removeprefix("hub:"))
    else:
        player = as_player(name, rules)
    with _blaming(f"--{side}"):
        return _configured(player, settings, rules, folder) if settings else player


def _configured(player: Player, settings: str, rules: Rules, folder: Path | None) -> Player:
    pairs = _pairs(settings)
    limit = Limit(**limits) if (limits := _take(pairs, _LIMITS)) else None
    if isinstance(player, HubEngine):
        return HubEngine(player.command, limit, pairs)
    if not isinstance(player, Searcher):
        raise ValueError(f"the player {player.name} takes no settings")
    options = _take(pairs, _ENGINE_OPTIONS)
    if tuning := _take(pairs, dict.fromkeys(pairs, click.INT)):
        # Clamped to what the core can be handed, so that it states the setting's own range.
        options["tuning"] = {key: max(-1, min(n, _MOST_TUNING)) for key, n in tuning.items()}
    pieces = options.pop("tables", None)
    if options:  # a bad one fails here, before any tables are built
        kingme.Engine(player.evaluator, **options)
    if pieces is not None:
        with _blaming("tables"):
            options["tables"] = common.ground_truth(rules, pieces, folder, None)
    return Searcher(player.evaluator, limit, options, f"{player.name} ({settings})")


@click.command()
@click.argument("first")
@click.argument("second")
@common.rules_options
@click.option("--games", type=int, help="An even number.  [default: 200, or two for each opening]")
@click.option("--openings", type=common.FILE, help="A file of openings.  [default: generated]")
@click.option("--depth", type=int, help="Of each search.  [default: 6, if there is no other limit]")
@click.option("--nodes", type=int, help="For each move.")
@click.option("--seconds", type=float, help="For each move.")
@click.option(
    "--first", "first_settings", default="", metavar="NAME=VALUE,...", help="FIRST's own settings."
)
@click.option("--second", "second_settings", default="", metavar="NAME=VALUE,...", help="SECOND's.")
@click.option(
    "--sprt",
    type=(float, float),
    metavar="ELO0 ELO1",
    help="Stop once one is accepted. In logistic Elo, as the result is.",
)
@click.option("--timeout", default=10.0, help="Seconds that a move may be late before a forfeit.")
@common.seed_option
@common.folder_option
@click.option("--pdn", "pdn_path", type=common.FILE, help="Write the games to this new file.")
@common.work_options
@common.json_option
def match(
    first: str,
    second: str,
    rules: Rules | None,
    first_settings: str,
    second_settings: str,
    sprt: tuple[float, float] | None,
    folder: Path | None,
    pdn_path: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Play pairs of games with the colours swapped.

    A player is a model file, "champion", "material", "random", or "hub:COMMAND" for an outside
    engine. Its own settings are depth, nodes and seconds; then threads, hash_mb, extensions,
    pruning and tables (a number of pieces) for a model, or an outside engine's parameters.
    """
    files = common.check_output(pdn_path, output=settings["output"], resume=settings["resume"])
    rules = rules or rules_of(*(name for name in (first, second) if not name.startswith("hub:")))
    with _blaming("--sprt"):
        test = SPRT(*sprt) if sprt else None

    def report(result: MatchResult) -> None:
        try:
            files.write(pdn_path, result.save_pdn)
        finally:
            common.emit(as_json, result.as_dict(), f"{result}\nseed {result.seed}")

    try:
        result = kingme.match(
            _player("first", first, first_settings, rules, folder),
            _player("second", second, second_settings, rules, folder),
            rules,
            sprt=test,
            progress=common.show_progress(),
            **settings,
        )
    except BaseException as stop:
        if isinstance(so_far := getattr(stop, "result", None), MatchResult) and so_far.games:
            report(so_far)
            if settings["output"]:
                stop.add_note("Add --resume to go on")
        raise
    report(result)
