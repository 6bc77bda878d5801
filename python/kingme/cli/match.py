"""`kingme match`."""

from pathlib import Path
from typing import Any

import click

import kingme
from kingme import SPRT, HubEngine, Limit, Rules, Searcher
from kingme.arena.players import Player
from kingme.arena.referee import as_player, rules_of
from kingme.cli import common

_LIMITS = {"depth": int, "nodes": int, "seconds": float}
_ENGINE_OPTIONS: dict[str, Any] = {
    "threads": int,
    "hash_mb": int,
    "extensions": click.BOOL,
    "pruning": click.BOOL,
}


def _player(name: str, settings: str, rules: Rules, folder: Path | None) -> Player:
    pairs = dict(item.partition("=")[::2] for item in settings.replace(",", " ").split())
    limits = {key: kind(pairs.pop(key)) for key, kind in _LIMITS.items() if key in pairs}
    limit = Limit(**limits) if limits else None
    if name.startswith("hub:"):
        return HubEngine(name.removeprefix("hub:"), limit, pairs)
    player = as_player(name, rules)
    if not settings:
        return player
    if not isinstance(player, Searcher):
        raise ValueError(f"the player {name} takes no settings")
    options: dict[str, Any] = {}
    for key, value in pairs.items():
        if key == "tables":
            options[key] = common.ground_truth(rules, int(value), folder, None)
        elif key in _ENGINE_OPTIONS:
            options[key] = _ENGINE_OPTIONS[key](value)
        else:
            options.setdefault("tuning", {})[key] = int(value)
    return Searcher(player.evaluator, limit, options, f"{name} ({settings})")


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
@click.option("--sprt", type=(float, float), metavar="ELO0 ELO1", help="Stop once one is accepted.")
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
    common.check_output(pdn_path)
    rules = rules or rules_of(*(name for name in (first, second) if not name.startswith("hub:")))
    result = kingme.match(
        _player(first, first_settings, rules, folder),
        _player(second, second_settings, rules, folder),
        rules,
        sprt=SPRT(*sprt) if sprt else None,
        progress=common.show_progress(),
        **settings,
    )
    if pdn_path:
        result.save_pdn(pdn_path)
    common.emit(as_json, result.as_dict(), f"{result}\nseed {result.seed}")
