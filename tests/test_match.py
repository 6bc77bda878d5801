import json
import os
import re
import shutil
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from click.testing import CliRunner

import kingme
from helpers import KINGME, ROOT, SMALL
from kingme import SPRT, Board, HubEngine, Limit, Rules, Searcher
from kingme.arena import opening_files, openings, statistics
from kingme.cli import main
from kingme.models.linear import material
from kingme.support import cluster

START = [Board(rules=SMALL)]


def test_pairs_swap_colours_and_a_seed_fixes_them():
    first, second = (
        kingme.match("material", "random", games=40, depth=3, seed=4, threads=n) for n in (1, 3)
    )
    assert [game.board.moves for game in first.games] == [game.board.moves for game in second.games]
    assert [game.first_is_black for game in first.games] == [True, False] * 20
    assert first.games[0].board.moves[:5] == first.games[1].board.moves[:5]
    assert first.wins + first.draws + first.losses == 2 * sum(first.pairs) == 40
    assert first.score_interval[0] > 0.7
    for game in first.games:
        assert game.outcome == game.board.outcome()


def test_perfect_play_never_loses(solution):
    result = kingme.match(solution, "random", games=60, openings=START, seed=1)
    assert result.losses == 0 < result.wins


def test_intervals_hold_the_truth():
    chances, random = [0.05, 0.2, 0.4, 0.25, 0.1], np.random.default_rng(0)
    truth = np.dot(chances, np.linspace(0, 1, 5))
    intervals = map(statistics.score_interval, random.multinomial(100, chances, 2000))
    assert np.mean([low <= truth <= high for low, high in intervals]) == pytest.approx(
        0.955, abs=0.015
    )
    assert statistics.elo_of(0.76) == pytest.approx(200, abs=1)  # the usual table of ratings
    low, high = statistics.score_interval([0, 0, 5, 0, 0])
    assert low < 0.4 < 0.6 < high


def test_the_sequential_test_keeps_its_error_rate():
    random, test, verdicts = np.random.default_rng(0), SPRT(0, 40), []
    for _ in range(300):
        pairs = np.zeros(5, int)
        while not pairs.any() or test.verdict(pairs) is None:
            pairs += random.multinomial(3, [0.05, 0.2, 0.5, 0.2, 0.05])
        verdicts.append(test.verdict(pairs))
    assert 0.01 < verdicts.count("H1") / 300 < 0.08
    result = kingme.match("material", "random", games=400, depth=2, sprt=SPRT(0, 50), seed=1)
    assert result.verdict == "H1"
    assert len(result.games) < 100


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (lambda release: 1 / 0, "raised ZeroDivisionError"),
        (lambda release: sys.exit(), "raised SystemExit"),
        (lambda release: "1-8", "illegal move '1-8'"),
        (lambda release: None, "NoneType, not a move"),
        (lambda release: release.wait(60), "no move within"),
    ],
)
def test_a_python_player_forfeits_and_the_match_goes_on(fault, reason):
    release = threading.Event()

    def player(board):
        return fault(release) if board.turn == "white" else board.legal_moves[0]

    result = kingme.match(player, "random", SMALL, games=4, openings=START, timeout=0.5)
    release.set()
    assert [game.forfeited for game in result.games] == [False, True] * 2
    assert all(game.points == 0 and reason in game.outcome.reason for game in result.games[1::2])


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("crash", "crashed or quit (standard error: the book is missing)"),
        ("error", "reported an error: out of memory"),
        ("hang", "did not answer"),
        ("illegal", "illegal move"),
    ],
)
def test_an_engine_forfeits_and_the_match_goes_on(fault, reason):
    engine = HubEngine([sys.executable, ROOT / "tests" / "fake_engine.py", fault])
    result = kingme.match("random", engine, SMALL, games=4, openings=START, timeout=1.5, threads=1)
    assert [game.forfeited for game in result.games] == [True, False] * 2
    assert all(game.points == 1 and reason in game.outcome.reason for game in result.games[::2])
    assert result.names == ("random", "Fake engine 2")


def test_an_engine_that_never_starts_is_an_error():
    with pytest.raises(ValueError, match="did not start"):
        kingme.match("random", HubEngine([sys.executable, "-c", "pass"]), games=2)


def test_generated_openings_differ():
    boards = openings.balanced(Rules(), 200, seed=1)
    assert len({board.fen() for board in boards}) == 200
    assert min(len(board.moves) for board in boards) > 3  # so never a tournament ballot
    assert len(openings.balanced(SMALL, 50, seed=1)) == 50


@pytest.mark.parametrize(
    "data",
    [
        b"9-13 22-17 13x22\nW:WK5,21:B1,2\n",
        b"\xef\xbb\xbfMy openings\r\n\r\n1. 9-13 22-17 2. 13X22\r\n# a note\r\nw:wk5,21:b1,2.\r\n",
        b"n\tmoves\tdeck\n1\t9-13 21-17 10-14\tBarred\n"
        b"2\t9-13 22-17 13x22\tok\n3\tW:WK5,21:B1,2\tok\n\t\t\n",
        b'n,moves\n#N/A,"9-13 22-17 13x22"\n2,"W:WK5,21:B1,2"\n',
        "Débuts\r9\u201313 22-17 13x22\rW:WK5,21:B1,2".encode("cp1252"),
    ],
)
def test_files_of_openings(tmp_path, data):
    (tmp_path / "book").write_bytes(data)
    expected = [Board(moves=["9-13", "22-17", "13x22"]), Board("W:WK5,21:B1,2")]
    assert opening_files.read(tmp_path / "book") == expected


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("9-13\n9-15\n", "line 2: illegal move '9-15'"),
        ("9-13\n13-Sep\n", "line 2: expected"),
        ("", "no openings"),
    ],
)
def test_bad_files_of_openings(tmp_path, text, cause):
    (tmp_path / "book").write_text(text)
    with pytest.raises(ValueError, match=cause):
        opening_files.read(tmp_path / "book")


def command(*words):
    return CliRunner().invoke(main, ["match", *map(str, words)])


def test_repeats_of_a_pair_are_no_evidence(solution):
    once, often = (
        kingme.match(solution, solution, games=n, openings=START, sprt=SPRT(0, 50))
        for n in (2, 200)
    )
    assert (often.distinct_pairs, len(often.games), often.verdict) == (1, 200, None)
    assert often.score_interval == pytest.approx(once.score_interval)
    assert "distinct pairs of games: 1 of 100" in str(often)
    assert "logistic Elo" in str(often)
    assert often.as_dict()["distinct_pairs"] == 1


def test_chance_repeats_leave_the_interval_around_the_score(solution):
    result = kingme.match(solution, "random", games=300, openings=START, seed=1, threads=1)
    games = [tuple(map(str, game.board.moves)) for game in result.games]
    assert result.distinct_pairs == len(set(zip(games[::2], games[1::2], strict=True))) < 150
    assert sum(result.score_interval) / 2 == pytest.approx(result.score)


@pytest.mark.parametrize("rules", [SMALL, Rules(4, forced_capture=False), Rules(4, kings=False)])
def test_default_openings_keep_the_value_of_the_start(rules):
    solution, boards = kingme.solve(rules), openings.balanced(rules, 100, seed=1)
    assert {solution.value(board) for board in boards} == {0 if rules.kings else -100}
    assert not any(board.outcome() for board in boards)
    if rules.kings:
        assert len({board.fen() for board in boards}) > 30
        assert kingme.match(solution, "material", games=100, seed=1).losses == 0


def test_the_result_states_each_limit():
    deep = Searcher(material(SMALL), Limit(depth=3, nodes=2000), label="deep")
    result = kingme.match(deep, "material", games=2, depth=1)
    assert ", deep at depth 3 or 2,000 nodes, material at depth 1\n" in str(result)
    assert ", both at depth 6\n" in str(kingme.match("material", "material", SMALL, games=2))
    printed = json.loads(command("material", "random", "--games=2", "--nodes=50", "--json").stdout)
    assert printed["limits"] == [{"depth": None, "nodes": 50, "seconds": None}, None]


@pytest.mark.parametrize("pairs", [0, 3])
def test_ctrl_c_keeps_every_finished_pair(pairs):
    starts = []

    def player(board):
        starts.extend([board] * (len(board.moves) < 2))
        if len(starts) > 2 * pairs:
            signal.raise_signal(signal.SIGINT)
            time.sleep(1)
        return board.legal_moves[0]

    with pytest.raises(kingme.MatchInterrupted) as stop:
        kingme.match(player, "random", SMALL, games=200, openings=START, threads=1)
    result = stop.value.result
    assert len(result.games) == json.loads(json.dumps(result.as_dict()))["games"] == 2 * pairs
    assert ("in 6 games" if pairs else "no pair of games was finished") in str(result)


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_stopped_command_gives_its_score_and_games(tmp_path, number, status):
    engine = f"hub:{sys.executable} {ROOT / 'tests' / 'fake_engine.py'} none"
    words = ["random", engine, "--size=4", "--games=20000", "--json", "--output=o", "--pdn=g.pdn"]
    journal, games = tmp_path / "o" / "finished.jsonl", 0
    for extra in ([], ["--resume"]):
        with subprocess.Popen(
            [*KINGME, "match", "--threads=1", *words, *extra],
            cwd=tmp_path,
            stdout=subprocess.PIPE,
            start_new_session=True,
        ) as process:
            while process.poll() is None and not (
                journal.exists() and 2 * journal.read_bytes().count(b"\n") > games + 4
            ):
                time.sleep(0.01)
            os.killpg(process.pid, number)  # as a terminal does
            printed = json.loads(process.communicate(timeout=30)[0])
        assert (process.returncode, printed["forfeits"]) == (status, [])
        assert games < printed["games"] == len(list(kingme.pdn.read(tmp_path / "g.pdn")))
        games = printed["games"]


def test_a_dead_cluster_leaves_the_score_and_games(tmp_path, monkeypatch):
    def dying(self, job, items):
        yield job(next(iter(items)))
        raise cluster.ClusterError("the scheduler is gone")

    workers = cluster.workers
    monkeypatch.setattr(cluster.Cluster, "map", dying)
    with ThreadPoolExecutor(1) as pool:
        monkeypatch.setattr(cluster, "workers", lambda threads, _: workers(1, pool))
        done = command("random", "random", "--games=8", "--cluster=x", "--pdn", tmp_path / "g")
    assert (done.exit_code, done.stderr) == (1, "Error: --cluster: the scheduler is gone\n")
    assert "in 2 games" in done.stdout
    assert len(list(kingme.pdn.read(tmp_path / "g"))) == 2


def test_resume_notices_what_changed(tmp_path):
    two, three = (kingme.solve(SMALL, n, folder=tmp_path / "tables") for n in (2, 3))

    def play(other=two, sprt=SPRT(0, 10), timeout=10, **options):  # noqa: B008
        engine = kingme.Engine(material(SMALL), **{"tables": two} | options)
        given = {"sprt": sprt, "timeout": timeout, "output": tmp_path / "o", "resume": True}
        return kingme.match(engine, other, games=2, openings=[Board("B:WK8:BK1", SMALL)], **given)

    first = play()
    for change, cause in [
        ({"sprt": SPRT(0, 20)}, "sprt.elo1 was 10"),
        ({"sprt": None}, "sprt was"),
        ({"timeout": 5}, "timeout was 10"),
        ({"tables": three}, "tables was.*2 pieces"),
        ({"other": three}, "was.*2 pieces"),
        ({"pruning": False}, "pruning was True"),
    ]:
        with pytest.raises(ValueError, match=f"cannot resume.*{cause}"):
            play(**change)
    assert play(timeout=10.0).games == first.games


@pytest.mark.parametrize("size", [4, 8])
def test_a_folder_of_version_1_resumes(tmp_path, size):
    folder = shutil.copytree(ROOT / "tests/formats/match-v1" / f"{size}x{size}", tmp_path / "o")
    before = (folder / "finished.jsonl").read_text()
    words = f"material random --size {size} --games 12 --depth 2 --first extensions=false --resume"
    done = command(*words.split(), "--sprt", 0, 10, "--output", folder)
    assert "in 12 games" in done.stdout, done.stderr
    assert (folder / "finished.jsonl").read_text().startswith(before)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("material random --first depth=x", "--first: depth: 'x' is not a valid integer"),
        ("material random --first depth=0", "--first: depth must be a whole number from 1"),
        ("material random --first depth", "--first: expected NAME=VALUE"),
        ("material random --first depth=1,depth=2", "--first: depth is given twice"),
        ("material random --first fade_from=99999999999", "--first: fade_from must be.* 0 to 100"),
        ("random material --second pruning=maybe", "--second: pruning: 'maybe'"),
        ("random material --second speed=1", "--second: .*no setting 'speed'"),
        ("random material --second tables=99", "--second: tables: "),
        ("random material --first depth=1", "--first: the player random takes no settings"),
        ('hub:"x random', "FIRST: cannot read the engine's command '\"x'"),
        ("random hub:", "SECOND: an engine's command must not be empty"),
        ("random hub:./no-such-engine", "the engine no-such-engine did not start"),
        ("random random --sprt 5 0", "--sprt: elo1 must be above elo0"),
    ],
)
def test_an_error_names_the_option(words, message):
    done = command(*words.split(), "--games=2")
    assert done.exit_code == 1
    assert re.search(message, done.stderr), done.stderr
