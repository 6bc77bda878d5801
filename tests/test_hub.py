import io
import random
import subprocess
import sys
import time
import types

import draughts
import draughts.engine
import pytest

import kingme
from helpers import KINGME, ROOT, SMALL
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
    assert {protocol.format_move(m, ours.rules) for m in ours.legal_moves} == {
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
        assert next(engine.stdout) == "done\n"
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


@pytest.mark.parametrize(
    ("level", "clock"),
    [
        ({"time": 60}, 60),
        ({"time": 1, "inc": 5}, 1),
        ({"time": 0.1, "inc": 2}, 0.1),
        ({"time": 0.05, "moves": 1}, 0.05),
        ({"time": -1, "inc": 2}, 1),  # pydraughts takes the increment off what it sends
        ({"inc": 1}, 1),
        ({"inc": 0}, 1.01),
        ({"moves": 40}, 1.01),
    ],
)
def test_it_never_plans_to_overstep_the_clock(level, clock):
    most, aim = time_limits(level)
    assert clock / 50 < aim <= most < clock


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("set-param name=hash value=64", "one of threads, hash-mb, variant; not 'hash'"),
        ("set-param name=hash-mb value=x", "hash-mb must be a whole number"),
        ("set-param name=threads value=0", "threads must be a whole number"),
        ("level move-time=x", "move-time must be a number"),
    ],
)
def test_a_bad_setting_is_named(line, cause):
    output = io.BytesIO()
    Server(Engine(material(Rules()), hash_mb=1), output).serve(io.BytesIO(line.encode()))
    command, arguments = protocol.parse_line(output.getvalue().decode())
    assert command == "error"
    assert cause in arguments["message"]


def test_unknown_commands_and_arguments_are_ignored_as_the_protocol_asks():
    assert answers(b"dance\nlevel style=wild\nping loudly\n") == ["pong"]


@pytest.mark.parametrize("position", ["Wb", "W" + "b" * 4 + "e" * 28])
@pytest.mark.parametrize("mode", ["think", "ponder", "analyze"])
def test_go_without_a_move_to_make_still_ends_in_done(position, mode):
    assert answers(f"pos pos={position}\ngo {mode}\n".encode())[-2:] == ["error", "done"]


@pytest.mark.parametrize("release", [b"ponder-hit\n", b"stop\n"])
def test_a_finished_ponder_search_holds_its_move(release):
    output = io.BytesIO()

    def commands():
        yield from (b"level depth=1\n", b"go ponder\n")
        while b"info" not in output.getvalue():
            time.sleep(0.01)
        time.sleep(0.1)
        yield from (b"ping\n", release)
        while b"done" not in output.getvalue():
            time.sleep(0.01)
        yield b""

    lines = commands()
    interface = types.SimpleNamespace(readline=lambda size: next(lines))
    Server(Engine(material(Rules()), hash_mb=1), output).serve(interface)
    assert [line[:4] for line in output.getvalue().splitlines()] == [b"info", b"pong", b"done"]


def test_values_are_spelt_as_engines_read_them():
    line = protocol.format_line("x", {"a": 1e-05, "b": 1e16, "c": False, "d": "", "e": "x y"})
    assert line == 'x a=0.00001 b=10000000000000000 c=false d="" e="x y"'
    engine = HubEngine([sys.executable, ROOT / "tests" / "fake_engine.py", "none"])
    assert kingme.match(engine, "random", SMALL, games=2, seconds=1e-5).forfeits == []


@pytest.mark.parametrize(
    ("engine", "cause"),
    [
        (HubEngine([*KINGME, "engine"]), "reported an error: a position is W or B and then 32"),
        (HubEngine([*KINGME, "engine"], params={"hash": 1}), "no parameter 'hash', only hash-mb"),
        (HubEngine([sys.executable, "-c", "raise OSError('no weights')"]), "OSError: no weights"),
    ],
)
def test_an_engine_that_cannot_play_says_why_before_any_game(engine, cause):
    with pytest.raises(ValueError, match=f"did not start.*{cause}"):
        kingme.match(engine, "random", Rules(size=6), games=2, timeout=60)
