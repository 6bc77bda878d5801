"""Recipes and settings, users' own modules, and the steps of a run."""

import copy
import json
import pickle

import numpy as np
import pytest
from click.testing import CliRunner

import kingme
from helpers import SMALL
from kingme import Board, Rules, learning
from kingme.cli import main
from kingme.learning import LMS, Examples, MoveCritic, SelfPlay, TextbookCritic, names

MEDIUM = Rules(6)


def weights(run):
    return run.evaluator.weights.tobytes()


@pytest.mark.parametrize(
    "choices",
    [
        {},
        {"model": "patterns", "nodes": 50},
        {"model": "polynomial", "features": ["piece_lead", "turn"]},
        {"model": "network", "depth": 1},
        {"generalizer": LMS(rate=0.01, steps="adaptive")},
        {"experience": "expert", "expert": "material"},
        {"target": "move", "teacher": kingme.solve(SMALL), "rules": SMALL},
        {"textbook": True, "rate": 0.001},
        {"critic": "treestrap", "depth": 3},
    ],
    ids=str,
)
def test_a_runs_settings_repeat_it(choices):
    first = kingme.train(**{"rules": MEDIUM, "games": 30} | choices)
    rules, settings = first.evaluator.rules, first.settings
    assert {name for name, x in settings.items() if x is None} <= {"seconds", "weights", "features"}
    assert weights(kingme.train(rules, **settings)) == weights(first)
    assert weights(kingme.train(rules, recipe=pickle.loads(pickle.dumps(settings)))) == weights(
        first
    )
    assert weights(kingme.train(rules, recipe=settings, seed=settings.seed + 1)) != weights(first)


def test_settings_can_be_printed_and_changed():
    settings = kingme.recipe("patterns", MEDIUM)
    changed = copy.replace(settings, rate=0.2, critic="outcome", seconds=3)
    assert (changed.rate, changed.generalizer.rate, settings.rate) == (0.2, 0.2, 0.03)
    assert (changed.critic, changed.games) == (learning.OutcomeCritic(0.998, True), None)
    assert "LMS(rate=0.2, steps='adaptive'" in str(changed)
    assert kingme.train(SMALL, generalizer=LMS(rate=0.01), games=5).settings.rate == 0.01
    with pytest.raises(TypeError, match="no setting 'luck'"):
        settings.replace(luck=1)


@pytest.mark.parametrize("model", ["linear", "patterns"])
@pytest.mark.parametrize(
    ("role", "name", "module"),
    [
        ("generalizer", "lms", LMS()),
        ("critic", "textbook", TextbookCritic()),
        ("critic", "td-lambda", learning.TemporalDifference()),
        ("critic", "treestrap", learning.TreeStrap()),
        ("critic", "outcome", learning.OutcomeCritic()),
        ("experiment_generator", "random", learning.RandomBoards()),
    ],
)
def test_a_name_means_its_object(model, role, name, module):
    named, given = (
        kingme.train(MEDIUM, model=model, games=20, seed=1, **{role: x}) for x in (name, module)
    )
    assert named.settings == given.settings
    assert weights(named) == weights(given)
    others = [other for other in names.ROLES if other not in (role, "performance_system")]
    usual = kingme.recipe(model, MEDIUM)
    assert all(named.settings[other] == usual[other] for other in others)


def test_a_users_generalizer_is_obeyed():
    class Fixed:
        def update(self, weights, examples, random, progress):
            return np.arange(7.0)

    assert kingme.train(generalizer=Fixed(), games=5).evaluator.weights.tolist() == [*range(7)]


def test_treestrap_gets_its_trees_from_any_self_play():
    run = kingme.train(MEDIUM, performance_system=SelfPlay(depth=4), critic="treestrap", games=10)
    roots = kingme.train(MEDIUM, depth=4, critic="rootstrap", games=10)
    assert run.history[-1].examples > 2 * roots.history[-1].examples


def test_a_critic_that_can_give_no_examples_is_an_error():
    class Idle:
        def examples(self, traces, model):
            return Examples(model.encode(traces.boards[:0]), [])

    with pytest.raises(ValueError, match="needs an expert or a teacher"):
        kingme.train(SMALL, critic=MoveCritic())
    with pytest.raises(ValueError, match="'Idle' gave no examples"):
        kingme.train(SMALL, critic=Idle(), games=100)


def test_a_recipe_holds_for_another_model():
    taught = kingme.recipe(textbook=True, model="patterns")
    assert taught.performance_system == SelfPlay(depth=1, exploration=0)
    assert (taught.critic, taught.generalizer) == (TextbookCritic(), LMS(0.1, "plain"))
    assert len({kingme.recipe("network", games=n).depth for n in (49_999, 50_000, 10**7)}) == 1
    grid = {"model": ["linear", "table", "network"]}
    fixed, free = (kingme.study(grid, seeds=1, games=40, recipe=x) for x in ("linear", None))
    assert len({(s.critic, s.performance_system) for s in fixed.settings.values()}) == 1
    assert "recipes differ in" in str(free)
    assert "recipes differ in" not in str(fixed)


class FiveLines:
    def __init__(self, rate):
        self.rate = rate

    def update(self, weights, examples, random, progress):
        assert isinstance(examples.features, np.ndarray)
        for x, target in zip(examples.features, examples.targets, strict=True):
            weights += self.rate * x * (target - weights @ x)
        return weights


def test_a_students_own_lms(solution):
    run = kingme.train(SMALL, generalizer=FiveLines(0.002), games=3000, seed=1)
    assert kingme.validate(run.evaluator, solution, fit=False).optimal_rate > 0.7
    with pytest.raises(kingme.DivergenceError, match="'FiveLines' diverged"):
        kingme.train(generalizer=FiveLines(0.1), seed=1)


def test_targets_that_are_nan_are_blamed_on_the_critic():
    class FromResults:
        def examples(self, traces, model):
            return Examples(model.encode(traces.boards), traces.results.repeat(traces.lengths))

    with pytest.raises(ValueError, match=r"'FromResults' gave .* NaN .* unfinished"):
        kingme.train(MEDIUM, model="patterns", critic=FromResults(), games=200, seed=1)


def test_steps_follow_the_lms_rule():
    run = kingme.train(SMALL, textbook=True, steps=40, seed=2)
    assert len(run.steps) == 40
    assert any(step.error for step in run.steps)
    before = np.zeros(7)
    for step in run.steps:
        x = np.array([1, *kingme.features(step.board)])
        assert [*step.features.values()] == x.tolist()
        assert [*step.weights_before.values()] == pytest.approx(before)
        assert step.successor in [
            Board(step.board.fen(), SMALL, [m]) for m in step.board.legal_moves
        ]
        if step.target not in (-100, 0, 100):
            assert step.target == pytest.approx(before @ [1, *kingme.features(step.successor)])
        before = before + 0.1 * x * (step.target - before @ x)
        assert [*step.weights_after.values()] == pytest.approx(before)
    assert run.evaluator.weights == pytest.approx(before)
    assert run.steps._repr_html_().count("<svg") == 80


def test_the_worked_example_is_one_command():
    line = ["train", "--recipe", "worked-example"]
    steps = json.loads(CliRunner().invoke(main, [*line, "--json"]).stdout)["steps"]
    assert [step["error"] for step in steps] == [0, 0, 0, -75, 0, -60, 97.5]
    shown = CliRunner().invoke(main, line).stdout
    assert "V'(b) = -197.5, V_train(b) = -100, error = 97.5" in shown
    shown = CliRunner().invoke(main, ["train", "--size", "4", "--steps", "3"]).stdout
    assert ("Update 3" in shown, "Update 4" in shown) == (True, False)


def test_divergence_can_be_seen(tmp_path):
    with pytest.raises(kingme.DivergenceError) as caught:
        kingme.train(textbook=True, seed=0)
    run, step = caught.value.run, caught.value.step
    assert step is run.steps[-1]
    x = np.array([*step.features.values()])
    before, after = (np.array([*w.values()]) for w in (step.weights_before, step.weights_after))
    assert after == pytest.approx(before + 0.1 * step.error * x)
    assert abs(x @ after) > 5000 > abs(x @ before)
    assert run.steps[-2].weights_after == step.weights_before
    report = tmp_path / "r.html"
    done = CliRunner().invoke(main, ["train", "--textbook", "--seed", "0", "--report", str(report)])
    assert done.exit_code == 1
    assert "diverged" in report.read_text()


def test_the_loop_runs_by_itself():
    settings = kingme.recipe("linear", SMALL, seed=1, games=50, overlap=False)
    schedule = learning.Schedule(50, None, 1, settings.round_games, seed=1)
    modules = [settings[role] for role in names.ROLES]
    *_, last = learning.learn(kingme.Linear(SMALL), *modules, schedule)
    assert last.after.weights.tobytes() == weights(kingme.train(SMALL, **settings))
