"""What a class needs: plots of a run's course, and defaults that learn on every seed."""

import html

import numpy as np
import pytest

import kingme
from helpers import SMALL
from kingme.reports.run_figure import write_report
from kingme.solver.entry import ground_truth
from kingme.validation.examinee import Examinee
from kingme.validation.games_won import share_won
from kingme.validation.grading import Exam


def panels(run):
    return {axes.get_title(): axes for axes in run.plot().axes}


def test_the_plot_follows_the_weights_the_wins_and_the_monitor():
    def monitor(model):
        return {"_$x^$": model.weights[1]}

    run = kingme.train(SMALL, games=100, seed=1, monitor=monitor)
    drawn = panels(run)
    lines = drawn["Weights"].lines
    assert [line.get_ydata()[-1] for line in lines] == run.evaluator.weights.tolist()
    assert lines[0].get_xdata()[:2].tolist() == [0, 1]
    assert drawn[r"_\$x^\$"].lines[0].get_ydata().tolist() == lines[1].get_ydata()[1:].tolist()
    wins = drawn["Wins against random play (%)"]
    assert wins.lines[0].get_xdata().tolist() == list(run.snapshots)
    assert wins.get_xscale() == "symlog"
    assert "2,000 games" in wins.get_legend().get_texts()[0].get_text()


@pytest.mark.parametrize("sign", [1, -1])
def test_the_share_won_agrees_with_a_match(sign):
    rules = kingme.Rules(size=6)
    model = kingme.Linear(rules, sign * np.array([0, 20, -20, 10, -10, 4, -4]))
    player, start = kingme.Searcher(model, options={"extensions": False}), kingme.Board(rules=rules)
    played = kingme.match(player, "random", games=400, openings=[start], depth=1, seed=0, threads=1)
    assert share_won(model, 400) == pytest.approx(played.wins / 400, abs=0.08)


def test_a_custom_evaluator_is_plotted():
    weights = np.zeros(6)

    def learn(boards, targets):
        weights[:] = np.linalg.lstsq(boards.features(names), targets)[0]

    names = kingme.FEATURE_NAMES[:6]
    model = kingme.Custom(SMALL, lambda boards: boards.features(names) @ weights, learn)
    drawn = panels(
        kingme.train(model=model, games=300, seed=1, monitor=lambda _: {"w": weights[0]})
    )
    assert drawn["w"].lines[0].get_ydata()[-1] == weights[0]
    optimal = drawn["Optimal moves at depth 1 (%)"].lines[0].get_ydata()
    assert optimal[-1] > optimal[0] + 10


def test_a_run_that_diverges_at_once_shows_its_steps(tmp_path):
    with pytest.raises(kingme.DivergenceError) as caught:
        kingme.train(SMALL, textbook=True, rate=5, weights=[1] * 7, round_games=20, seed=1)
    run, step = caught.value.run, caught.value.step
    assert not run.history
    lines = panels(run)["Weights, update by update"].lines
    assert [line.get_ydata()[-1] for line in lines] == list(step.weights_after.values())
    write_report(tmp_path / "r.html", run, None, "")
    assert str(step) in html.unescape((tmp_path / "r.html").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("size", "model", "games", "seeds"),
    [
        *((4, model, 2000, 3) for model in ("linear", "polynomial", "rules", "table", "patterns")),
        (4, "network", 500, 1),
        (8, "linear", 2000, 3),
        (8, "rules", 2000, 4),
    ],
)
def test_every_default_learns_on_every_seed(size, model, games, seeds):
    rules = kingme.Rules(size=size)
    exam = Exam.of(ground_truth(rules))
    gains = []
    for seed in range(seeds):
        run = kingme.train(rules, model=model, games=games, seed=seed, threads=1)
        before, after = (
            exam.mark(Examinee(each, rules)).score().optimal_rate
            for each in (run.snapshots[0], run.evaluator)
        )
        gains.append(after - before)
    assert min(gains) > 0.05
    assert np.mean(gains) > 0.15
