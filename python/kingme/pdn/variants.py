"""The tags that say which game is played, and in which notation."""

import functools
import re
from collections.abc import Mapping
from typing import NamedTuple

from kingme._core import Rules
from kingme.pdn.dialect import Corner, Dialect

_OPTIONS_TAG = "RuleOptions"
_GAME_TYPES = {
    20: "international",
    21: "english",
    22: "italian",
    23: "pool",
    24: "spanish",
    25: "russian",
    26: "brazilian",
}
_NUMBERS = {variant: number for number, variant in _GAME_TYPES.items()}
_OTHER_GAMES = {
    0: "chess",
    1: "Chinese chess",
    27: "Canadian draughts",
    28: "Portuguese draughts",
    29: "Czech draughts",
    30: "Turkish draughts",
    31: "Thai draughts",
    40: "Frisian draughts",
    41: "Spantsiretti draughts",
    50: "Othello",
}
_GAME_TYPE = re.compile(
    r"\s*0*(?P<number>[0-9]{1,3})\s*(?:,\s*(?P<colour>\w)\s*,\s*(?P<size>[0-9]{1,2})\s*,"
    r"(?:\s*(?P<height>[0-9]{1,2})\s*,\s*(?P<notation>[AN][0-3]))?.*)?"
)
_OTHER_VARIANTS = re.compile(
    r"canadian|portuguese|czech|turkish|thai|jamaican|frisian|frysk|spantsiretti|breakthrough"
    r"|killer|chess|crazyhouse"
)
# The first that fits counts: "Spanish pool checkers" is Spanish.
_VARIANT_NAMES = {
    "international": "international|antidraughts",
    **{name: name for name in ("italian", "spanish", "russian", "brazilian", "pool")},
    "english": "english|american|checkers",
}
_GIVEAWAY = re.compile(r"anti|give-? ?away|suicide|losing")


class TagError(ValueError):
    """The tags name a game that cannot be played."""

    def __init__(self, tag: str, message: str) -> None:
        super().__init__(message)
        self.tag = tag


class Kind(NamedTuple):
    """What a game's tags say that it is."""

    rules: Rules
    is_named: bool
    is_online_english: bool
    dialect: Dialect | None
    """None if it depends on the moves."""
    tags: dict[str, str]
    """Those that the game is to get."""


def kind_of(tags: Mapping[str, str], default: Rules | None) -> Kind:
    """`default` fills in what the tags leave open."""
    return _kind(
        tags.get("GameType", ""), tags.get("Variant", ""), tags.get(_OPTIONS_TAG, ""), default
    )


@functools.lru_cache(maxsize=32)  # the games of a file are mostly of one kind
def _kind(game_type: str, variant: str, options: str, default: Rules | None) -> Kind:
    tags, blamed = {"GameType": game_type, "Variant": variant, _OPTIONS_TAG: options}, "Variant"
    try:
        named = _named_variant(tags)
        blamed = "GameType"
        rules = _rules_of(tags, named, default or Rules())
    except ValueError as error:
        raise TagError(blamed, str(error)) from None
    has_type, is_english = _has_game_type(tags), rules.variant == "english"
    dialect = own_dialect(rules) if is_english or rules.variant == "international" else None
    keeps_tags = has_type and is_english and not rules.giveaway
    new_tags = tags_of(dialect) if dialect and not keeps_tags else {}
    return Kind(rules, has_type or bool(named), named == "english", dialect, new_tags)


def _has_game_type(tags: Mapping[str, str]) -> bool:
    return bool(tags.get("GameType", "").strip())


def _named_variant(tags: Mapping[str, str]) -> str | None:
    """What an online site's Variant tag names. Raises ValueError for a game outside the family."""
    if not (name := tags.get("Variant", "").lower()):
        return None
    if _OTHER_VARIANTS.search(name):
        raise ValueError(f"kingme does not play this game (Variant {tags['Variant'][:40]!r})")
    return next((v for v, words in _VARIANT_NAMES.items() if re.search(words, name)), None)


def _rules_of(tags: Mapping[str, str], named: str | None, default: Rules) -> Rules:
    giveaway = bool(_GIVEAWAY.search(tags["Variant"].lower()))
    if not _has_game_type(tags):
        if named not in (None, default.variant):
            return Rules(variant=named or "", giveaway=giveaway)
        if not giveaway:
            return default
        return Rules(
            default.size, default.rows, default.kings, default.forced_capture, default.variant, True
        )
    game_type = tags["GameType"]
    found = _GAME_TYPE.fullmatch(game_type)
    number = int(found["number"]) if found else -1
    variant = _GAME_TYPES.get(number)
    if not found or not variant or (variant, found["notation"]) == ("pool", "A1"):
        name = "Jamaican draughts" if variant else _OTHER_GAMES.get(number, "an unknown game")
        raise ValueError(f"this is {name} (GameType {game_type[:40]!r}): kingme does not play it")
    if named not in (None, variant, "english"):  # "checkers" may mean any of them
        raise ValueError(f"GameType {game_type[:40]!r} is {variant}, but Variant says {named}")
    if variant != "english" and found["height"] and int(found["height"]) != int(found["size"]):
        raise ValueError(f"the board of GameType {game_type[:40]!r} is not square")
    options = tags.get(_OPTIONS_TAG, "").lower()
    rows = re.search(r"rows=([0-9])", options)
    return Rules(
        int(found["size"]) if found["size"] else None,
        int(rows[1]) if rows else None,
        "no-kings" not in options,
        "optional-capture" not in options,
        variant,
        giveaway or "giveaway" in options,
    )


# One object for each, since a dialect keeps its names of the squares.
_dialect = functools.cache(Dialect)


def own_dialect(rules: Rules) -> Dialect:
    """The one that a variant is written in, unless a game came in another."""
    if rules.variant == "spanish":
        return _dialect(rules, Corner.BOTTOM_RIGHT)
    return _dialect(rules, algebraic=rules.variant in ("russian", "brazilian", "pool"))


def _stated(tags: Mapping[str, str], rules: Rules) -> tuple[str, str]:
    """The first mover's colour and the notation, where GameType gives them for this variant."""
    found = _GAME_TYPE.fullmatch(tags.get("GameType", ""))
    if not found or int(found["number"]) != _NUMBERS[rules.variant]:
        return "", ""
    return found["colour"] or "", found["notation"] or ""


def dialect_of(tags: Mapping[str, str], rules: Rules) -> Dialect:
    """The one that the tags state."""
    if rules.variant == "english":
        return _dialect(rules)
    colour, notation = _stated(tags, rules)
    if not notation:
        return own_dialect(rules)
    swaps = rules.variant == "pool" and colour == "B"
    if notation[0] == "A":
        return _dialect(rules, Corner.TOP_LEFT, True, swaps)
    # International has one numbering, whatever a site's tag says.
    corner = Corner.TOP_LEFT if rules.variant == "international" else Corner(int(notation[1]))
    return _dialect(rules, corner, False, swaps)


def dialect_in_use(
    tags: Mapping[str, str], rules: Rules, texts: list[str], typed: bool = False
) -> Dialect:
    """The one that a game is in. Tags are often short or wrong, so the moves have a say.

    Where nothing else tells, what is `typed` has the API's numbers, and a file the variant's own.
    """
    stated, fen = dialect_of(tags, rules), tags.get("FEN", "")
    if rules.variant in ("english", "international"):
        return stated
    if texts[0][0].isalpha() if texts else re.search("[a-h][1-8]", fen):
        return _dialect(rules, Corner.TOP_LEFT, True, stated.swaps_colours)
    if not texts and not fen:
        return stated
    notation = _stated(tags, rules)[1]
    if rules.variant == "pool" and not notation:  # in numbers, it is the American game
        stated = _dialect(rules, Corner.BOTTOM_RIGHT, False, True)
    if fen:
        is_plain = typed and not _has_game_type(tags)
    else:  # the first mover starts on the API's high squares
        is_plain = int(re.split(r"\D", texts[0])[0]) > rules.squares // 2
        is_plain &= stated.corner is not Corner.TOP_RIGHT
    if is_plain:
        return _dialect(rules, swaps_colours=stated.swaps_colours and bool(notation))
    return _dialect(rules, stated.corner, False, stated.swaps_colours)


def tags_of(dialect: Dialect) -> dict[str, str]:
    rules = dialect.rules
    size = rules.size
    if rules.variant == "english":
        game_type = "21" if size == 8 else f"21,B,{size},{size},N1,0"
    else:
        colour = "B" if dialect.swaps_colours else "W"
        notation = "A0" if dialect.algebraic else f"N{dialect.corner}"
        number = _NUMBERS[rules.variant]
        game_type = f"{number},{colour},{size},{size},{notation},{rules.mirrored:d}"
    options = [f"rows={rules.rows}"] * (rules.rows != size // 2 - 1)
    options += ["no-kings"] * (not rules.kings) + ["optional-capture"] * (not rules.forced_capture)
    options += ["giveaway"] * rules.giveaway
    return {"GameType": game_type} | ({_OPTIONS_TAG: " ".join(options)} if options else {})
