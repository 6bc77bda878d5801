import sys
import threading

import numpy as np
import pytest

import kingme
from helpers import ROOT, SMALL
from kingme import SPRT, Board, HubEngine, Rules
from kingme.arena import opening_files, openings, statistics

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
