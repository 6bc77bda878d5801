"""A tag, from and to its text."""

import re
import unicodedata

_NAMES = "FEN SetUp GameType RuleOptions Variant Event Site Date Round Black White Result"
_SPELLINGS = {name.lower(): name for name in _NAMES.split()}
_ITALIAN = {"Bianco": "White", "Nero": "Black", "Risultato": "Result", "Evento": "Event"}
# PDN has no escape for a backslash, so a space keeps one from escaping a quote.
_BEFORE_QUOTE = r'(?= *(?:"|\Z))'


def read(match: re.Match[str]) -> tuple[str, str]:
    """The name and the value of a "tag" token."""
    name, value = match.group("name", "strict")
    if value is None:
        value = match["loose"]
    if "\\" in value:
        value = re.sub(rf"\\ {_BEFORE_QUOTE}", r"\\", value.replace('\\"', '"'))
    return _SPELLINGS.get(name.lower()) or standard_name(name), value


def standard_name(name: str) -> str:
    """PDN wants a capital, and then ASCII letters, digits or underscores."""
    if not name.isascii():
        letters = (c for c in unicodedata.normalize("NFKD", name) if not unicodedata.combining(c))
        name = "".join(c if c.isascii() and c.isalnum() else f"U{ord(c):X}" for c in letters)
    name = name[0].upper() + name[1:] if name[:1].isalpha() else f"Tag{name}"
    return _SPELLINGS.get(name.lower(), name[:50])


def from_italian(tags: dict[str, str]) -> dict[str, str]:
    """Italian archives translate the names of the tags."""
    names = {theirs: ours for theirs, ours in _ITALIAN.items() if ours not in tags}
    return {names.get(name, name): value for name, value in tags.items()}


def dumps(name: str, value: object) -> str:
    if not re.fullmatch(r"\w{1,50}", name):
        raise ValueError(f"a tag's name is one word, not {name!r}")
    text = re.sub(rf"\\{_BEFORE_QUOTE}", r"\\ ", re.sub(r"[\r\n\0]+", " ", str(value)))
    return '[{} "{}"]'.format(standard_name(name), text.replace('"', '\\"'))
