import io
import random
import subprocess
import sys

import draughts
import draughts.engine
import pytest

import kingme
from helpers import KINGME
from kingme import Board, Engine, HubEngine, Rules
from kingme.hub import protocol
from kingme.hub.server import Server, time_limits
from kingme.models.linear import material

START = "W" + "b" * 12 + "e" * 8 + "w" * 12


@pytest.mark.skipif(sys.platform == "win32", reason="pydraughts stops engines by a console signal")
def test_pydraughts_plays_it():
    client = draughts.engine.HubEngine(["/usr/bin/env", *KINGME, "engine"])
    try:
        client.init()
        client.ping()
        assert client.id["name"] == "kingme"
        theirs, chance = draughts.Board(variant="english"), random.Random(1)
        limits = [{"depth": 4}, {"nodes": 2000}, {"movetime": 0.01}, {"time": 0.3, "inc": 0.01}]
        while not theirs.is_over():
            limit = draughts.engine.Limit(**chance.choice(limits))
            theirs.push(client.play(theirs, limit, ponder=False).move)
            if not theirs.is_over():
                theirs.push(chance.choice(theirs.legal_moves()))
        assert Board(theirs.fen).outcome().winner == "black"
    finally:
        client.quit()
        client.p.communicate(timeout=30)


@pytest.mark.parametrize("fen", ["B:W6,7,14,15:BK2", "W:W14,K30:B1,9,10", "B:W6,7,14:B2"])
def test_positions_and_moves_are_as_pydraughts_writes_them(fen):
    theirs, ours = draughts.Board(variant="english", fen=fen), Board(fen)
    assert protocol.format_position(ours) == theirs._game.initial_hub_fen
    assert protocol.parse_position(theirs._game.initial_hub_fen, Rules()) == ours
    assert {protocol.format_move(m) for m in ours.legal_moves} == {
        m.hub_move for m in theirs.legal_moves()
    }


def test_match_drives_it_as_the_engine_plays_itself():
    result = kingme.match(HubEngine([*KINGME, "engine"]), "material", games=4, depth=4, seed=1)
    assert (result.forfeits, result.losses) == ([], 0)


def test_an_interface_that_goes_away_mid_search_ends_it_quietly():
    pipe = subprocess.PIPE
    with subprocess.Popen([*KINGME, "engine"], stdin=pipe, stdout=pipe, stderr=pipe) as engine:
        engine.stdin.write(b"level infinite\ngo think\n")
        engine.stdin.flush()
        assert engine.stdout.readline().startswith(b"info")
        engine.stdout.close()
        engine.stdin.close()
        assert (engine.stderr.read(), engine.wait(30)) == (b"", 0)


def test_stop_ping_and_ponder_during_a_search():
    pipe = subprocess.PIPE
    with subprocess.Popen([*KINGME, "engine", "hub"], stdin=pipe, stdout=pipe, text=True) as engine:

        def ask(*lines):
            print(*lines, sep="\n", file=engine.stdin, flush=True)
            return next(line for line in engine.stdout if not line.startswith("info")).split()

        assert ask(f"pos pos={START}", "level infinite", "go analyze", "ping") == ["pong"]
        assert ask("stop")[0] == "done"
        assert ask("level move-time=0.01", "go ponder", "ping") == ["pong"]
        assert ask("ponder-hit")[0] == "done"
        assert ask("pos pos=Wb")[0] == ask("go think")[0] == "error"
        ask(f"pos pos={START}", "level infinite", "go think", "ping")
    assert engine.returncode == 0  # the end of the input stops the search


def answers(data):
    output = io.BytesIO()
    Server(Engine(material(Rules()), hash_mb=1), output).serve(io.BytesIO(data))
    return [line.split()[0] for line in output.getvalue().decode().splitlines()]


def test_garbage_gets_errors_and_no_crash():
    chance = random.Random(0)
    words = f'pos pos={START} moves= "11-15 22-18 15x22x18 " level depth= time= inc= nodes= '
    words += "move-time="
    words = [
        *words.split(),
        "go",
        "ponder",
        "ponder-hit",
        "stop",
        "nan",
        "-1",
        "0",
        "1e400",
        "=",
        "\xff",
        "\0",
    ]
    words += ["set-param name=threads value=", "\n", "\n", "\n", " ", " ", " "]
    for _ in range(300):
        data = "".join(chance.choices(words, k=40)).encode("latin-1")
        assert answers(data + b"\nstop\nping\n")[-1] == "pong"
    assert answers(b"pos " + b"x" * 10**7 + b"\nping\n") == ["error", "pong"]


@pytest.mark.parametrize("level", [{"time": 60}, {"time": 1, "inc": 5}, {"time": 0.05, "moves": 1}])
def test_it_never_plans_to_overstep_the_clock(level):
    most, aim = time_limits(level)
    assert 0 < aim <= most < level["time"] + level.get("inc", 0)
