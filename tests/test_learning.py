import runpy
import tracemalloc

import numpy as np
import pytest

import kingme
from helpers import ROOT, SMALL
from kingme import Board, Linear, Rules, Searcher, batch, learning
from kingme.learning import LMS, Dense, Examples, SelfPlay, Sparse
from kingme.models.linear import material


def test_the_worked_example(capsys):
    runpy.run_path(str(ROOT / "examples" / "worked_example.py"))
    assert [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()] == [
        "b0 error 0 weights -10, 75, -60",
        "b1 error 0 weights -10, 75, -60",
        "b2 error 0 weights -10, 75, -60",
        "b3 error -75 weights -17.5, 60, -75",
        "b4 error 0 weights -17.5, 60, -75",
        "b5 error -60 weights -23.5, 54, -87",
        "b6 error 97.5 weights -13.75, 54, -67.5",
    ]


@pytest.mark.parametrize("seed", range(10))
def test_linear_learns_4x4(solution, seed):
    report = kingme.validate(kingme.train(SMALL, seed=seed).evaluator, solution, fit=False)
    assert report.optimal_rate >= 0.72
    assert report.rmse <= 53


@pytest.mark.parametrize("seed", range(10))
def test_a_table_learns_4x4_perfectly(solution, seed):
    run = kingme.train(SMALL, model="table", seed=seed)
    report = kingme.validate(run.evaluator, solution, fit=False)
    assert run.history[-1].games <= 100_000
    assert report.optimal_rate == 1
    assert report.rmse < 1


@pytest.mark.slow
@pytest.mark.parametrize("model", ["patterns", "network"])
def test_the_large_models_learn_4x4(solution, model):
    run = kingme.train(SMALL, model=model, seed=1)
    assert kingme.validate(run.evaluator, solution, fit=False).optimal_rate >= 0.99


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(10))
def test_linear_learns_8x8(seed):
    plain = {"extensions": False}
    learner = Searcher(kingme.train(seed=seed).evaluator, options=plain)
    assert kingme.match(learner, "random", games=400, depth=1, seed=seed).score >= 0.9
    counter = Searcher(material(Rules()), options=plain)
    assert kingme.match(learner, counter, games=400, depth=1, seed=seed).score_interval[0] > 0.6


def test_symmetric_weights_hold_for_the_whole_library():
    model = kingme.train(Rules(6), features="all", games=500, seed=1).evaluator
    boards = learning.RandomBoards().propose(model, 100, np.random.default_rng(0))
    assert model(batch.mirror(boards, Rules(6))) == pytest.approx(-model(boards))
    assert model.named_weights["capture"] > 0


def test_the_rule_as_taught_diverges_on_8x8():
    with pytest.raises(kingme.DivergenceError, match=r"diverged with rate 0\.1"):
        kingme.train(textbook=True, seed=0)
    assert kingme.train(textbook=True, rate=0.001, games=10, seed=1).history[-1].games == 10


@pytest.mark.parametrize("model", ["linear", "patterns", "network"])
def test_one_seed_gives_one_result_on_any_threads(model):
    first, second, third, other = (
        kingme.train(Rules(6), model=model, games=210, round_games=50, seed=seed, threads=threads)
        for seed, threads in [(1, 1), (1, 2), (1, 5), (2, 2)]
    )
    weights = [run.evaluator.weights.tobytes() for run in (first, second, third, other)]
    assert weights[0] == weights[1] == weights[2] != weights[3]


def test_history_and_memory_do_not_grow():
    peaks = []
    for games in (10_000, 60_000):
        tracemalloc.start()
        run = kingme.train(
            SMALL, games=games, round_games=100, seed=1, monitor=lambda m: {"w0": m.weights[0]}
        )
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
        assert 80 <= len(run.history) <= 100
        last = run.history[-1]
        assert (last.games, last.metrics["w0"]) == (games, last.weights["bias"])
    assert peaks[1] < 1.5 * peaks[0]


def test_a_run_by_time_ends():
    run = kingme.train(SMALL, seconds=0.05)
    assert run.history[-1].seconds >= 0.05
    assert run.history[-1].weights == run.evaluator.named_weights
    assert kingme.train(SMALL, seconds=1e-9).history[-1].games > 0


@pytest.fixture(scope="module")
def played():
    model = Linear(Rules(6), [1, 20, -19, 5, -6, 3, -2])
    starts = learning.RandomOpenings().propose(model, 40, np.random.default_rng(0))
    system = SelfPlay(depth=3, exploration=0.2, record_trees=True)
    return model, system.play(model, starts, np.arange(40, dtype=np.uint64))


def games_of(traces):
    ends = traces.lengths.cumsum()
    return [range(end - length, end) for end, length in zip(ends, traces.lengths, strict=True)]


def check_traces(model, traces, depth):
    """Replays the games, and asks the engine for every value."""
    engine = kingme.Engine(model, extensions=False, hash_mb=0)
    for rows, final, result in zip(games_of(traces), traces.finals, traces.results, strict=True):
        board, *later = batch.unpack(np.vstack([traces.boards[rows], final]), model.rules)
        for row, after in zip(rows, later, strict=True):
            assert board.outcome() is None
            found = engine.search(board, depth)
            assert np.clip(traces.values[row], -100, 100) == pytest.approx(found.value, abs=0.02)
            assert traces.explored[row] or (traces.successors[row] == batch.pack(after)).all()
            board.push(
                next(m for m in board.legal_moves if Board(board.fen(), model.rules, [m]) == after)
            )
        assert board.outcome().value == result


def test_traces_are_legal_games(played):
    check_traces(*played, depth=3)


@pytest.mark.parametrize("rules", [SMALL, Rules(6, forced_capture=False), Rules()])
def test_play_at_one_ply_agrees_with_the_engine(rules):
    model = Linear(rules, [1, 20, -19, 5, -6, 3, -2])
    starts = learning.RandomBoards().propose(model, 60, np.random.default_rng(0))
    traces = SelfPlay().play(model, starts, np.arange(60, dtype=np.uint64))
    assert {-100, 0, 100} == set(traces.results)
    check_traces(model, traces, depth=1)


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_an_evaluator_in_python_plays_as_the_core_does(depth):
    def pieces(boards):
        return np.sign(boards.squares).sum(axis=1)

    rules = Rules(6)
    native, slow = Linear(rules, [0, 9], ["piece_lead"]), Linear(rules, [0, 9], [pieces])
    starts = learning.RandomBoards().propose(native, 40, np.random.default_rng(0))
    traces = SelfPlay(depth).play(slow, starts, np.arange(40, dtype=np.uint64))
    assert traces.explored.any()
    check_traces(native, traces, depth)


@pytest.mark.parametrize(("features", "depth"), [(None, 1), (None, 2), ([lambda b: b.turn], 1)])
def test_ties_are_broken_evenly(features, depth):
    starts = batch.pack(Board(rules=Rules(6))).repeat(1000, axis=0)
    model = Linear(Rules(6), features=features)
    traces = SelfPlay(depth, exploration=0).play(model, starts, np.arange(1000, dtype=np.uint64))
    firsts = traces.successors[traces.lengths.cumsum() - traces.lengths]
    assert np.unique(firsts, axis=0, return_counts=True)[1] == pytest.approx([200] * 5, abs=45)


@pytest.mark.parametrize("successor", ["next", "same-side"])
def test_the_textbook_critic(played, successor):
    model, traces = played
    expected = []
    for row in range(len(traces.boards)):
        if successor == "same-side" and np.isnan(traces.successor_results[row]):
            if traces.explored[row]:
                continue
            row += 1
        result = traces.successor_results[row]
        expected.append(model(traces.successors[[row]])[0] if np.isnan(result) else result)
    examples = learning.TextbookCritic(successor).examples(traces, model)
    assert examples.training_values(model.weights) == pytest.approx(expected)


def test_the_other_critics(played):
    model, traces = played
    values, returns, outcomes = traces.values.clip(-100, 100), {}, {}
    for rows in games_of(traces):
        for row in reversed(rows):
            cut = traces.explored[row] or row == rows[-1]
            returns[row] = 0.9 * (
                values[row] if cut else 0.4 * values[row] + 0.6 * returns[row + 1]
            )
            outcomes[row] = traces.successor_results[row] if cut else outcomes[row + 1]
    returns, outcomes = (np.array([x[row] for row in sorted(x)]) for x in (returns, outcomes))

    def examples(critic):
        return critic.examples(traces, model)

    assert examples(learning.TemporalDifference(0.6, 0.9)).targets == pytest.approx(
        returns, abs=1e-3
    )
    assert examples(learning.OutcomeCritic()).targets == pytest.approx(
        outcomes[~np.isnan(outcomes)]
    )
    leaves = examples(learning.TemporalDifference(0, on_leaves=True))
    assert leaves.features.predict(model.weights).clip(-100, 100) == pytest.approx(
        leaves.targets, abs=1e-3
    )
    assert len(examples(learning.TreeStrap())) > 2 * len(values)


@pytest.mark.parametrize("steps", ["plain", "normalised", "adaptive"])
def test_sparse_features_learn_as_dense_ones_do(steps):
    chance = np.random.default_rng(0)
    columns, signs = chance.integers(5, size=(60, 2)) + np.array([0, 5]), chance.choice([-1, 1], 60)
    matrix = np.zeros((60, 10))
    np.put_along_axis(matrix, columns, signs[:, None], axis=1)
    targets = matrix @ chance.normal(0, 30, 10)
    dense, sparse = (
        LMS(0.3, steps, "sequential", batch=1).update(np.zeros(10), Examples(x, targets), chance)
        for x in (Dense(matrix), Sparse(columns, signs))
    )
    assert sparse == pytest.approx(dense)
    assert abs(matrix @ dense - targets).mean() < abs(targets).mean() / 2


def test_each_module_can_be_replaced():
    calls = []

    class Mine:
        def propose(self, evaluator, count, random):
            calls.append("propose")
            return batch.pack([Board(rules=SMALL)] * count)

        def play(self, evaluator, starts, seeds):
            calls.append("play")
            return SelfPlay().play(evaluator, starts, seeds)

        def examples(self, traces, model):
            calls.append("examples")
            return Examples(model.encode(traces.finals), traces.results)

        def update(self, weights, examples, random, progress):
            calls.append("update")
            return weights + len(examples)

    modules = dict.fromkeys(
        ["experiment_generator", "performance_system", "critic", "generalizer"], Mine()
    )
    assert (
        kingme.train(SMALL, games=3, round_games=3, threads=1, **modules).evaluator.weights.tolist()
        == [3] * 7
    )
    assert calls == ["propose", "play", "examples", "update"]


@pytest.mark.parametrize(
    "critic", ["textbook", "td-lambda", "td-leaf", "rootstrap", "treestrap", "outcome"]
)
def test_every_critic_beats_the_piece_count(critic):
    model = kingme.train(Rules(6), model="patterns", critic=critic, games=4000, seed=1).evaluator
    assert kingme.match(model, "material", games=200, depth=2, seed=1).score_interval[0] > 0.5


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"rate": float("nan")}, "rate must be a finite number above 0, not nan"),
        ({"games": 0}, "games must be"),
        ({"seconds": -1}, "seconds must be"),
        ({"threads": 0}, "threads must be"),
        ({"model": "oracle"}, "model must be one of"),
        ({"model": "table"}, "only 4x4"),
        ({"features": ["luck"]}, "'luck'"),
        ({"features": ["black_kings"], "symmetric": True}, "same named features"),
        ({"weights": [1, 2]}, "7 weights"),
        ({"lam": 0.5}, "lam has no meaning with the critic 'textbook'"),
        ({"model": "network", "generalizer": "lms"}, "not linear"),
        ({"rules": Rules(), "model": Linear(SMALL)}, "size=4"),
        ({"experiment_generator": [Board(rules=SMALL)]}, "size=4"),
    ],
)
def test_bad_settings(settings, cause):
    with pytest.raises(ValueError, match=cause):
        kingme.train(**settings)


def test_one_search_serves_a_forced_move_and_the_move_after_it():
    champion = kingme.load("champion")
    starts = batch.pack(Board()).repeat(20, axis=0)
    system = SelfPlay(None, nodes=200, extensions=True)
    traces = system.play(champion, starts, np.arange(20, dtype=np.uint64))
    for board, best in zip(traces.boards, traces.successors, strict=True):
        assert (batch.successors(board[None], Rules())[0] == best).all(axis=1).any()
    forced = np.flatnonzero((batch.count_moves(traces.boards, Rules()) == 1) & traces.continues())
    assert len(forced) > 50
    assert (traces.values[forced] == traces.values[forced + 1]).mean() > 0.85
