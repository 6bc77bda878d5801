import itertools
import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import kingme
from helpers import SMALL, random_games
from kingme import Board, Engine, Linear, Rules, batch
from kingme.models.linear import material
from kingme.search.minimax import Minimax
from reference import Checkers


@pytest.mark.parametrize(
    ("rules", "depth", "step"),
    [
        (SMALL, 9, 1),
        (Rules(4, forced_capture=False), 7, 2),
        (Rules(6, kings=False), 5, 2),
        (Rules(6, forced_capture=False), 3, 5),
        (Rules(), 4, 8),
    ],
    ids=repr,
)
def test_without_extensions_it_is_plain_minimax(rules, depth, step):
    game, chance = Checkers.like(rules), random.Random(2)
    weights = [chance.uniform(-2, 2) for _ in range(7)]
    engine = Engine(Linear(rules, weights), extensions=False)

    def estimate(position):
        return sum(w * x for w, x in zip(weights, (1, *game.features(position)), strict=True))

    for board, history in itertools.islice(random_games(rules, 20), 0, 60 * step, step):
        expected, found = game.minimax(history, depth, estimate), engine.search(board, depth)
        assert found.value == pytest.approx(np.clip(expected, -100, 100), abs=1e-12)
        assert found.plies == (round((1e9 - abs(expected)) / 1e6) if abs(expected) > 1e8 else None)
        if found.move:
            after = game.moves(history[-1])[str(found.move)]
            kept = game.minimax([*history, after], depth - 1, estimate)
            assert kept == pytest.approx(expected, abs=1e6 if found.plies else 1e-9)


@pytest.mark.parametrize("kind", ["patterns", "network"])
def test_every_evaluator_gets_the_same_minimax(kind):
    model = kingme.train(model=kind, games=40, depth=1, seed=1).evaluator
    engine = Engine(model, extensions=False)
    for board, _ in itertools.islice(random_games(Rules(), 1), 0, 30, 3):
        position = batch.pack(board)
        expected = Minimax(model).scores(position, 4)[0] * batch.signs(position)[0]
        assert engine.search(board, 4).value == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize("threads", [1, 2])
def test_proofs_are_true_and_only_proofs_score_100(solution, threads):
    engine = Engine(Linear(SMALL, [0, 500, -500, 0, 0, 0, 0]), threads)
    proofs = 0
    for board in batch.unpack(solution.sample(400), SMALL):
        found = engine.search(board, 12)
        assert found.proved == (abs(found.value) == 100)
        if found.proved:
            proofs += 1
            assert found.value == solution.value(board)
            assert found.plies >= solution.plies(board)
    assert proofs > 100


def test_it_sees_a_shot_beyond_its_depth():
    board = Board("B:W18,19,28,32:B3,7,10,11,14")
    plain = Engine(material(Rules()), extensions=False).search(Board(moves=["11-15", "22-18"]), 1)
    assert plain.value == 10  # stops in the middle of the exchange
    assert Engine(material(Rules())).search(Board(moves=["11-15", "22-18"]), 1).value == 0
    found = Engine(material(Rules())).search(board, 10)
    assert Board(board.fen(), moves=found.pv).moves == found.pv


def test_a_lost_side_takes_the_third_repetition():
    board = Board(
        "W:WK28,K29,K30:BK1", moves=["28-32", "1-5", "32-28", "5-1", "28-32", "1-5", "32-28"]
    )
    found = Engine(material(Rules())).search(board, 6)
    assert (str(found.move), found.value) == ("5-1", 0)


def test_limits():
    engine = Engine(material(Rules()))
    first = engine.search(Board(), nodes=5000)
    assert 5000 <= first.nodes < 5050
    engine.new_game()
    assert engine.search(Board(), nodes=5000) == first
    assert engine.search(Board(), nodes=1).move in Board().legal_moves
    assert engine.search(Board(), seconds=1e-9).move in Board().legal_moves
    assert engine.search(Board(), depth=5, seconds=100).depth == 5
    reports = []
    engine.search(Board(), 3, report=reports.append)
    assert [found.depth for found in reports] == [1, 2, 3]


def test_a_finished_game_has_no_move():
    found = Engine(material(Rules())).search(Board("B:W5:B"), 3)
    assert (found.move, found.value, found.proved) == (None, -100, True)


def test_threads_can_share_an_engine():
    engine = Engine(material(Rules()), extensions=False)
    boards = [board.copy() for board, _ in itertools.islice(random_games(Rules(), 1), 40)]
    expected = [engine.search(board, 5).value for board in boards]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda board: engine.search(board, 5).value, boards)) == expected


@pytest.mark.parametrize(
    ("board", "limits", "cause"),
    [
        (Board(), {}, "needs a limit"),
        (Board(), {"depth": 0}, "depth must be"),
        (Board(), {"nodes": -1}, "nodes must be"),
        (Board(), {"seconds": float("nan")}, "seconds must be"),
        (Board(rules=SMALL), {"depth": 1}, "size=8.*size=4"),
    ],
)
def test_bad_searches(board, limits, cause):
    with pytest.raises(ValueError, match=cause):
        Engine(material(Rules())).search(board, **limits)


def test_a_search_that_is_cut_short_proves_nothing_false(solution):
    engine = Engine(Linear(SMALL), hash_mb=0)
    for board in batch.unpack(solution.sample(300), SMALL):
        for nodes in range(2, 60):
            engine.new_game()
            found = engine.search(board, nodes=nodes)
            assert not found.proved or found.value == solution.value(board)


def test_remembered_estimates_change_nothing():
    champion = kingme.load("champion")
    used = Engine(champion, hash_mb=1)
    for board, _ in itertools.islice(random_games(Rules(), 2), 0, 60, 4):
        used.new_game()
        assert used.search(board, nodes=50_000) == Engine(champion, hash_mb=1).search(
            board, nodes=50_000
        )


@pytest.mark.parametrize(
    "evaluator", [kingme.load("champion"), material(Rules())], ids=["network", "linear"]
)
def test_pruning_keeps_short_wins_and_proves_nothing_false(tables, evaluator):
    engine, wins = Engine(evaluator, hash_mb=1), 0
    # In these, the loser looks far better off than it is.
    misleading = ["B:WK1,5:B4,K6", "W:WK21,K26:B13,14", "W:W9,10,23:BK5"]
    for board in [*map(Board, misleading), *batch.unpack(tables.sample(500, seed=1), Rules())]:
        engine.new_game()
        found = engine.search(board, nodes=50_000)
        assert not found.proved or found.value == tables.value(board)
        if 0 < (tables.plies(board) or 0) <= 7:
            wins += 1
            assert found.proved
    assert wins > 50


def test_a_shot_is_found_below_the_futility_margin():
    rules = Rules(variant="international")
    board = Board("W:W30,38,40-42,44-50:B1,3-10,14-17,19,20,28", rules)
    whole, pruned, without = (
        Engine(material(rules), hash_mb=0, **options).search(board, 6)
        for options in ({"pruning": False}, {}, {"tuning": {"shot_margin": 0}})
    )
    assert list(map(str, pruned.pv[:5])) == ["30-24", "19x30", "40-34", "30x39", "44x33x22x11x2x13"]
    assert pruned.value == whole.value < without.value
