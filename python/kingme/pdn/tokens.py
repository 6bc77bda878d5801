"""Cuts a stream of PDN into tokens, and holds only a part of it at a time."""

import re
from collections.abc import Iterator
from typing import IO, NamedTuple

from kingme.pdn.game import PdnError

MAX_TAG = 10_000
MAX_COMMENT = 200_000
_LOOK_AHEAD = MAX_COMMENT + 1000

_RESULT = r"(?:1/2\s?-\s?1/2|½\s?-\s?½|[012]-0|0-[12]|1-1)(?![0-9]|[-x:][0-9])"
_MOVE = r"[0-9]{1,9}(?:[ ]?[-xX:][ ]?[0-9]{1,9}(?![0-9])){1,30}"
_NUMBER = r"[0-9]{1,9}\s?(?:\.{1,3}|…)(?:\s?\.\.\.)?"
_NEXT_TAG = r'\n[ \t]*\[\w{1,50}\s*"'
MOVE = re.compile(f"(?<![0-9]){_MOVE}")
ALGEBRAIC = re.compile(r"\b[a-h][1-8][-x:]?[a-h][1-8]\b")
# A run of plain moves is one token, which is what makes reading fast.
_TOKEN = re.compile(
    rf"""\s{{0,1000}}(?:
      (?P<result>{_RESULT})
    | (?P<moves>(?:(?:{_NUMBER}|(?!{_RESULT}){_MOVE}|\.\.\.),?\s{{0,9}}){{1,500}})
    | (?P<tag>\[\s*(?P<name>\w{{1,50}})\s*
        (?:"(?P<strict>(?:\\"|[^"\n]){{0,{MAX_TAG}}})"|"(?P<loose>.{{0,{MAX_TAG}}}?)")\s*\])
    | (?P<bad_tag>\[\s*\w{{1,50}}\s*".{{0,{MAX_TAG}}})
    | (?P<comment>\{{(?:(?!{_NEXT_TAG})[^}}]){{0,{MAX_COMMENT}}}\}}?)
    | (?P<mark>[!?]{{1,9}}|\([!?]{{1,9}}\))
    | (?P<open>\() | (?P<close>\))
    | (?P<nag>\$[0-9]{{1,5}}|(?<=[0-9])\*(?=\s*(?!1\.)[0-9{{(]))
    | (?P<star>\*)
    | (?P<skip>%.{{0,{MAX_COMMENT}}}|\s|\Z|[\ufeff\x1a,;])
    | (?P<setup>/\s*(?:FEN\s*)?"?(?P<fen>[BWbw?]\s?:[^/"\n]{{0,500}})"?\s*/)
    | (?P<word>[^\s(){{]{{1,1000}})
    )""",
    re.VERBOSE,
)
_SIGNS = {"\u2013": "-", "\u2212": "-", "\xd7": "x"}


def plain_signs(text: str) -> str:
    """Word processors turn the signs between squares into typographic ones."""
    if text.isascii():
        return text
    return re.sub("(?<=[0-9½])[\u2013\u2212\xd7](?=[0-9½])", lambda sign: _SIGNS[sign[0]], text)


class Token(NamedTuple):
    kind: str
    line: int
    match: re.Match[str]

    @property
    def text(self) -> str:
        return self.match[self.kind]

    @property
    def rest_of_line(self) -> str:
        start = self.match.start(self.kind)
        return self.match.string[start : start + MAX_TAG].partition("\n")[0]


def scan(file: IO[str]) -> Iterator[Token]:
    text, place, counted, line, more = "", 0, 0, 1, True
    while more or place < len(text):
        if more and len(text) - place < 2 * _LOOK_AHEAD:
            part = file.read(4 * _LOOK_AHEAD)
            if "\0" in part:
                raise PdnError(
                    "this is not UTF-8 or Latin-1 text: if it is UTF-16, save it as UTF-8"
                )
            more = bool(part)
            line += text.count("\n", counted, place)
            text, place, counted = plain_signs(text[place:] + part), 0, 0
            continue
        match = _TOKEN.match(text, place)
        assert match is not None
        kind, place = match.lastgroup or "skip", match.end()
        start = match.start(kind)
        line, counted = line + text.count("\n", counted, start), start
        if kind == "bad_tag" and place - start > MAX_TAG:
            raise PdnError(f"line {line}: a tag is over the limit of {MAX_TAG:,} characters")
        if place - start > MAX_COMMENT:
            raise PdnError(
                f"line {line}: a comment is over the limit of {MAX_COMMENT:,} characters"
            )
        if kind != "skip":
            yield Token(kind, line, match)
