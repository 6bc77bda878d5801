"""The tags that say which game is played."""

import re
from collections.abc import Mapping

from kingme._core import Rules

_OPTIONS_TAG = "RuleOptions"
_OTHER_GAMES = {
    0: "chess",
    1: "Chinese chess",
    20: "international draughts",
    22: "Italian draughts",
    23: "American pool checkers",
    24: "Spanish draughts",
    25: "Russian draughts",
    26: "Brazilian draughts",
    27: "Canadian draughts",
    28: "Portuguese draughts",
    29: "Czech draughts",
    30: "Turkish draughts",
    31: "Thai draughts",
    40: "Frisian draughts",
    41: "Spantsiretti draughts",
    50: "Othello",
}
_OTHER_VARIANTS = re.compile(
    r"international|italian|pool|spanish|russian|brazilian|canadian|portuguese|czech|turkish|thai"
    r"|frisian|frysk|spantsiretti|anti|give-? ?away|suicide|losing|breakthrough|chess|crazyhouse",
    re.IGNORECASE,
)


def names_english(tags: Mapping[str, str]) -> bool:
    """Whether an online site's Variant tag does. Raises ValueError if it names another game."""
    if not (name := tags.get("Variant")):
        return False
    if _OTHER_VARIANTS.search(name):
        raise ValueError(f"this is another game (Variant {name[:40]!r}), not English checkers")
    return bool(re.search("english|american|checkers", name, re.IGNORECASE))


def tags_of(rules: Rules) -> dict[str, str]:
    size = rules.size
    tags = {"GameType": "21" if size == 8 else f"21,B,{size},{size},N1,0"}
    options = [f"rows={rules.rows}"] * (rules.rows != size // 2 - 1)
    options += ["no-kings"] * (not rules.kings) + ["optional-capture"] * (not rules.forced_capture)
    return tags | ({_OPTIONS_TAG: " ".join(options)} if options else {})


def rules_of(tags: Mapping[str, str]) -> Rules:
    """Raises ValueError for another game."""
    game_type = tags["GameType"]
    found = re.fullmatch(r"\s*0*([0-9]{1,3})\s*(?:,\s*\w\s*,\s*([0-9]{1,2})\s*,.*)?", game_type)
    if not found or found[1] != "21":
        name = _OTHER_GAMES.get(int(found[1]) if found else -1, "an unknown game")
        raise ValueError(f"this is {name} (GameType {game_type[:40]!r}), not English checkers")
    options = tags.get(_OPTIONS_TAG, "").lower()
    rows = re.search(r"rows=([0-9])", options)
    return Rules(
        int(found[2] or 8),
        int(rows[1]) if rows else None,
        "no-kings" not in options,
        "optional-capture" not in options,
    )
