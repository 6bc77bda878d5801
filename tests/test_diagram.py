"""Pictures of boards, and the terminal game that shows them."""

from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import kingme
from kingme import Board, Rules, diagram
from kingme.cli.play import play

RUSSIAN = """\
4    b   b       1   2
3  .   .       3   4
2    .   .       5   6
1  w   w       7   8
   a b c d
White to move"""
RUSSIAN_FLIPPED = """\
1    w   w       8   7
2  .   .       6   5
3    .   .       4   3
4  b   b       2   1
   d c b a
White to move"""
ITALIAN = """\
b   b       1   2
  .   .       3   4
.   .       5   6
  w   w       7   8
White to move"""


def test_text():
    russian = Board(rules=Rules(4, variant="russian"))
    assert (str(russian), diagram.text(russian, flipped=True)) == (RUSSIAN, RUSSIAN_FLIPPED)
    assert str(russian.parse_move("a1-b2")) == "7-5"
    assert str(Board(rules=Rules(4, variant="italian"))) == ITALIAN
    assert str(Board("B:W5:B", Rules(giveaway=True))).endswith("Black wins (no moves)")


@pytest.mark.parametrize("variant", kingme.VARIANTS)
def test_svg_has_white_below_and_the_variant_s_corner(variant):
    rules = Rules(variant=variant)
    picture = ElementTree.fromstring(Board(rules=rules)._repr_svg_())
    places = {int(g[1].text): g.get("transform") for g in picture.findall("{*}g")}
    assert len(set(places.values())) == rules.squares
    edge = int(picture.get("width")) * (rules.size - 1) // rules.size
    if variant in ("italian", "spanish"):
        assert (places[1], places[32]) == ("translate(0 0)", f"translate({edge} {edge})")
    else:
        assert places[46 if rules.size == 10 else 29] == f"translate(0 {edge})"


def test_the_terminal_gives_the_player_the_first_move_and_the_near_side():
    options = [
        "--terminal",
        "--variant",
        "russian",
        "--size",
        "4",
        "--giveaway",
        "--level",
        "perfect",
    ]
    first = CliRunner().invoke(play, options, "a1-b2\nundo\nfen\n", catch_exceptions=False).output
    for words in ("such as 7-5", "giveaway", RUSSIAN, "kingme plays", "back 7-5", "W:W7,8:B1,2"):
        assert words in first
    second = CliRunner().invoke(play, [*options, "--colour", "black"], "quit\n").output
    assert second.index("kingme plays") < second.index("d c b a\nBlack to move")
