"""The lecture's design choices, and users' own parts."""

import itertools
import re
import runpy
import subprocess
import sys

import numpy as np
import pytest

import kingme
from helpers import ROOT, SMALL, random_games
from kingme import Board, Boards, Custom, Engine, Linear, Rules, batch
from kingme.learning import (
    Dense,
    Examples,
    LeastSquares,
    LinearProgramming,
    SelfPlay,
    SolverTeacher,
)
from kingme.studies.grids import PRESETS
from reference import Checkers

BRANCHES = [branch for branch in PRESETS["branches"] if branch.get("model") != "network"]
BRANCHES += [{"expert": "material"}, {"target": "move", "experience": "expert"}]


@pytest.mark.parametrize("branch", BRANCHES, ids=str)
def test_every_branch_beats_the_zero_evaluator(solution, branch):
    report = kingme.validate(kingme.train(SMALL, seed=7, **branch).evaluator, solution, fit=False)
    assert report.optimal_rate >= 0.538 + 0.15


@pytest.mark.parametrize("model", ["linear", "polynomial", "rules", "table", "patterns", "network"])
def test_choices_combine_or_are_refused_with_a_reason(model):
    trained = 0
    for experience, target, generalizer, starts in itertools.product(
        ["self-play", "expert", "teacher"],
        ["value", "move"],
        [None, "linear-programming"],
        ["opening", "errors"],
    ):
        senseless = (experience, target) == ("self-play", "move") or (
            generalizer and model in ("rules", "patterns", "network")
        )
        settings = {"experience": experience, "target": target, "generalizer": generalizer}
        settings |= {"model": model, "experiment_generator": starts, "games": 8, "round_games": 8}
        if senseless:
            with pytest.raises(ValueError, match=r"correct moves|use (lms|tree|soap)"):
                kingme.train(SMALL, **settings)
        else:
            trained += kingme.train(SMALL, seed=1, **settings).history[-1].games == 8
    assert trained >= 10


@pytest.mark.parametrize("size", [4, 6, 8])
def test_the_library_of_features(size):
    rules = Rules(size)
    game = Checkers.like(rules)

    def plain(position, side):
        cells = position[1]
        own = [(*game.place(i), piece) for i, piece in enumerate(cells) if piece.lower() == side]
        others = [
            game.place(i) for i, piece in enumerate(cells) if piece.lower() not in (side, ".")
        ]
        men = [(row, column) for row, column, piece in own if piece == side]
        forward = 1 if side == "b" else -1
        gone = [row if side == "b" else size - 1 - row for row, _ in men]
        steps = Checkers(size, rules.rows, True, False).moves((side, cells))
        return [
            sum("-" in move for move in steps),
            sum(gone),
            sum(
                row in (size // 2 - 1, size // 2) and 0 < column < size - 1
                for row, column, _ in own
            ),
            gone.count(0),
            sum(column in (0, size - 1) for _, column, _ in own),
            sum(
                all(forward * (r - row) < abs(c - column) for r, c in others) for row, column in men
            ),
        ]

    weights = np.random.default_rng(0).uniform(-1, 1, 1 + len(kingme.FEATURE_NAMES))
    model = Linear(rules, weights, "all")
    for board, history in random_games(rules, 6):
        six, sign = game.features(history[-1]), 1 if board.turn == "black" else -1
        pairs = zip(plain(history[-1], "b"), plain(history[-1], "w"), strict=True)
        expected = [
            *six,
            *itertools.chain(*pairs),
            six[0] - six[1],
            six[2] - six[3],
            sign,
            sign * six[4 + (sign < 0)],
        ]
        assert (
            Boards(batch.pack(board), rules).features(kingme.FEATURE_NAMES)[0].tolist() == expected
        )
        assert model(board) == pytest.approx(weights @ [1, *expected])


def test_printed_rules_mean_what_the_tree_does(solution, tmp_path):
    kingme.train(SMALL, model="rules", games=3000, leaves=12, seed=1).evaluator.save(tmp_path / "m")
    model = kingme.load(tmp_path / "m")
    rules = re.findall(r"if (.*) then (.*)", str(model).replace(" = ", " == "))
    assert len(rules) == 12
    positions = solution.sample(200)
    for row, value in zip(
        Boards(positions, SMALL).features(model.features), model(positions), strict=True
    ):
        facts = dict(zip(model.features, row, strict=True))
        assert [float(then) for test, then in rules if eval(test, facts)] == [round(value)]


@pytest.mark.parametrize("fit", [LeastSquares, LinearProgramming])
def test_batch_algorithms_recover_known_weights(fit):
    random = np.random.default_rng(0)
    matrix, truth = random.integers(5, size=(300, 4)).astype(float), np.array([3, -7, 0.5, 11])
    assert fit().update(
        np.zeros(4), Examples(Dense(matrix), matrix @ truth), random
    ) == pytest.approx(truth)


def test_a_teachers_noise(solution):
    starts, seeds = (
        solution.positions(),
        np.random.default_rng(0).integers(2**63, size=2409, dtype=np.uint64),
    )
    for noise in (0, 0.6):
        traces = SolverTeacher(solution, noise).play(Linear(SMALL), starts, seeds)
        exact = solution.values(traces.boards)
        assert (traces.values != exact).mean() == pytest.approx(
            noise * 2 / 3, abs=0.03 * bool(noise)
        )
        assert (solution.values(traces.successors) != exact).any() == bool(noise)


def test_a_policy_plays_without_search(solution, tmp_path):
    kingme.train(SMALL, model="table", target="move", seed=1).evaluator.save(tmp_path / "m")
    policy = kingme.load(tmp_path / "m")
    report = kingme.validate(policy, solution, fit=False)
    assert report.optimal_rate > 0.9
    assert np.isnan(report.rmse)
    assert kingme.match(policy, "random", games=100, seed=1).score > 0.6
    with pytest.raises(ValueError, match="policy"):
        Engine(policy)


def piece_lead(boards):
    return np.sign(boards.squares).sum(axis=1)


def test_a_numpy_feature_does_what_the_built_in_one_does(solution, tmp_path):
    weights = [0.5, 20, 7, -6]
    mine, theirs = (
        Linear(SMALL, weights, [f, "black_kings", "white_kings"])
        for f in (piece_lead, "piece_lead")
    )
    for board in batch.unpack(solution.sample(40), SMALL):
        expected = Engine(theirs, extensions=False).search(board, 5)
        found = Engine(mine, extensions=False).search(board, 5)
        assert (found.value, found.plies) == (pytest.approx(expected.value), expected.plies)
    assert Engine(mine).search(Board(rules=SMALL), nodes=500).depth > 3
    assert str(kingme.validate(mine, solution, 2)) == str(kingme.validate(theirs, solution, 2))
    mine.save(tmp_path / "m")
    with pytest.raises(ValueError, match="needs your feature 'piece_lead'"):
        kingme.load(tmp_path / "m")
    assert kingme.load(tmp_path / "m", features=[piece_lead]).named_weights == mine.named_weights


def test_games_played_in_python_are_legal_and_repeat():
    model = Linear(Rules(6), [0, 20], [piece_lead])
    starts = batch.pack([Board(rules=Rules(6))] * 30)
    traces = SelfPlay(2, exploration=0.2).play(model, starts, np.arange(30, dtype=np.uint64))
    assert [board.outcome().value for board in traces.games(Rules(6))] == traces.results.tolist()
    assert 0.05 < traces.explored.mean() < 0.2
    runs = [
        kingme.train(
            Rules(6), features=[piece_lead], games=1200, round_games=600, seed=1, threads=n
        )
        for n in (1, 2)
    ]
    assert runs[0].evaluator.named_weights == runs[1].evaluator.named_weights


@pytest.mark.parametrize(
    ("result", "cause"),
    [
        (lambda n: 1 / 0, "ZeroDivisionError"),
        (lambda n: np.full(n, np.nan), "NaN"),
        (lambda n: np.zeros((n, 2)), "shape"),
        (lambda n: "seven", "ValueError"),
    ],
)
def test_a_users_function_that_fails_is_named(solution, result, cause):
    def faulty(boards):
        return result(len(boards))

    for use in (
        lambda: kingme.train(SMALL, features=[faulty], games=1200, round_games=1200, threads=2),
        lambda: kingme.validate(Custom(SMALL, faulty), solution),
        lambda: Engine(Custom(SMALL, faulty)).search(Board(rules=SMALL), 2),
    ):
        with pytest.raises(kingme.UserFunctionError, match=f"'faulty'.*{cause}"):
            use()


def test_outside_agents_are_scored(solution):
    assert kingme.validate(solution, solution).optimal_rate == 1
    assert kingme.validate(lambda board: board.legal_moves[0], solution).optimal_rate < 0.7
    with pytest.raises(kingme.UserFunctionError, match="illegal move '1-8'"):
        kingme.validate(lambda board: "1-8", solution)


def test_tic_tac_toe(capsys):
    runpy.run_path(str(ROOT / "examples" / "tic_tac_toe.py"))
    assert capsys.readouterr().out.splitlines() == [
        "5,478 positions; the start is a draw",
        "before learning it can lose as X: True, as O: True",
        "after learning it can lose as X: False, as O: False",
    ]


def test_own_parts(capsys):
    runpy.run_path(str(ROOT / "examples" / "own_parts.py"))
    rates = re.findall(r"([\d.]+)% optimal", capsys.readouterr().out)
    assert len(rates) == 3
    assert min(map(float, rates)) > 68.8


def test_heavy_libraries_load_only_when_used():
    program = "import sys, kingme.cli; kingme.train(games=5); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"scipy", "sklearn", "matplotlib", "flask", "distributed", "pettingzoo"} & set(
        loaded
    )
