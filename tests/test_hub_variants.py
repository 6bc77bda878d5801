import io
import random
import sys

import draughts
import draughts.engine
import pytest

import kingme
from helpers import KINGME
from kingme import Board, Engine, HubEngine, Rules
from kingme.hub import protocol
from kingme.hub.server import Server
from kingme.models.linear import material

TEN = Rules(variant="international")


@pytest.mark.parametrize("variant", ["international", "russian", "brazilian", "italian"])
def test_positions_and_moves_are_as_pydraughts_writes_them(variant):
    ours, chance = Board(rules=Rules(variant=variant)), random.Random(1)
    theirs = draughts.Board(variant.replace("international", "standard"))
    for _ in range(30):
        position = protocol.format_position(ours)
        assert position == theirs._game.get_fen()
        assert protocol.parse_position(position, ours.rules).fen() == ours.fen()
        moves = {protocol.parse_move(m.hub_move, ours): m for m in theirs.legal_moves()}
        move = chance.choice(sorted(moves))
        theirs.push(draughts.Move(theirs, hub_move=protocol.format_move(move, ours.rules)))
        ours.push(move)


def test_the_examples_of_the_protocols_text():
    start = protocol.format_position(Board(rules=TEN))
    assert start == "W" + "b" * 20 + "e" * 10 + "w" * 20
    board = Board(None, TEN, ["32-28", "17-22"])
    assert protocol.format_move(board.legal_moves[0], TEN) == "28x17x22"


def test_a_long_capture():
    blacks = "7,8,9,17,18,19,27,28,29,37,38,39"
    board = Board(f"W:WK41:B{blacks}", TEN)
    move = board.legal_moves[0]
    assert len(move.captures) > 9
    assert protocol.parse_move(protocol.format_move(move, TEN), board).captures == move.captures


def test_an_ending_is_sent_from_its_start():
    board = Board("W:WK50,45:BK5", TEN, ["50-44", "5-10", "45-40"])
    assert protocol.describe_game(board)["moves"] == "50-44 5-10 45-40"


def test_it_says_which_game_it_plays():
    output = io.BytesIO()
    orders = b"hub\nset-param name=variant value=normal\nset-param name=variant value=frisian\n"
    Server(Engine(material(TEN), hash_mb=1), output).serve(io.BytesIO(orders))
    *_, declared, wait, error = output.getvalue().decode().splitlines()
    assert (declared, wait) == ("param name=variant value=normal type=enum values=normal", "wait")
    assert "normal, not frisian" in error


@pytest.mark.parametrize("variant", ["international", "russian"])
def test_through_hub_it_beats_a_random_mover(variant):
    engine = HubEngine([*KINGME, "engine", "--variant", variant])
    rules = Rules(variant=variant)
    openings = [Board(rules=rules)]
    result = kingme.match(engine, "random", rules, openings=openings, depth=4, seed=1, threads=1)
    assert {game.outcome.reason for game in result.games} == {"no moves"}
    assert result.wins == 2


def test_an_engine_for_another_game_on_the_same_board_is_refused():
    engine = HubEngine([*KINGME, "engine"])
    with pytest.raises(ValueError, match="english, not pool"):
        engine.seat(Rules(variant="pool"), kingme.Limit(depth=1), 10)


SWITCHING = """
import sys
variant = "normal"
for line in sys.stdin:
    if line.startswith("hub"):
        print('param name=variant value=normal type=enum values="normal losing"\\nwait', flush=True)
    elif line.startswith("set-param"):
        variant = line.split("=")[-1].strip()
    elif line.startswith("init"):
        print(f"info variant={variant}\\nready", flush=True)
    elif line.startswith("ping"):
        print("pong", flush=True)
"""


def test_giveaway_is_asked_for():
    rules = Rules(variant="international", giveaway=True)
    seat = HubEngine([sys.executable, "-c", SWITCHING]).seat(rules, kingme.Limit(depth=1), 10)
    seat.close()
    assert seat.info == {"variant": "losing"}
