"""Training, validation, solving, matches and studies under rules other than English."""

import numpy as np
import pytest

import kingme
from family_reference import Draughts
from helpers import call, figures
from kingme import VARIANTS, Board, Rules, batch
from kingme.arena.openings import balanced
from kingme.learning.names import CRITICS, STARTS
from kingme.models.linear import material

LARGE = Rules(variant="international")
GIVEAWAY = Rules(variant="spanish", giveaway=True)


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("rules", [LARGE, GIVEAWAY], ids=["10x10", "giveaway"])
@pytest.mark.parametrize(
    "choice",
    [
        *({"model": model} for model in ("linear", "polynomial", "patterns", "network")),
        {"model": "rules"},
        *({"critic": critic} for critic in CRITICS if critic != "moves"),
        *({"experiment_generator": starts} for starts in STARTS),
        {"expert": "material", "target": "move"},
    ],
    ids=str,
)
def test_every_choice_trains_and_is_saved_with_its_rules(rules, choice):
    model = kingme.train(rules, games=30, depth=1, seed=1, threads=1, **choice).evaluator
    model.save("my.model")
    boards = batch.pack([Board(rules=rules), Board("W:W21-24:B5", rules)])
    assert kingme.load("my.model").rules == rules
    assert (kingme.load("my.model").values(boards) == model.values(boards)).all()
    assert np.ptp(model.values(boards)) > 0


@pytest.mark.parametrize("rules", [LARGE, GIVEAWAY], ids=["10x10", "giveaway"])
def test_self_play_learns_what_a_piece_is_worth(rules):
    model = kingme.train(rules, games=600, seed=1).evaluator
    ahead = Board("B:W21-26:B1-12", rules)
    assert (model(ahead) < 0) == rules.giveaway
    assert kingme.match(model, "random", games=40, depth=2, seed=1).score > 0.8


@pytest.mark.parametrize(("variant", "giveaway"), [("russian", False), ("italian", True)])
def test_a_table_learns_4x4_and_the_solution_is_a_perfect_player(variant, giveaway):
    rules = Rules(4, variant=variant, giveaway=giveaway)
    solution = kingme.solve(rules)
    model = kingme.train(rules, model="table", games=40_000, seed=1).evaluator
    report = kingme.validate(model, solution, fit=False)
    assert report.optimal_rate > 0.97 > 0.8 > report.zero.optimal_rate
    perfect = kingme.validate(solution.choose, solution)
    assert perfect.optimal_rate == 1
    assert perfect.score_against_perfect == pytest.approx(perfect.perfect_score)


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("giveaway", [False, True])
def test_a_match_has_fair_openings_and_names_the_winner(variant, giveaway):
    rules = Rules(variant=variant, giveaway=giveaway)
    result = kingme.match("material", "random", rules, games=8, depth=3, seed=1, threads=1)
    assert result.wins >= 7
    assert result.games[0].first_is_black == (variant == "english")
    for game in result.games:
        if game.outcome.winner:
            assert game.outcome.winner == Draughts.like(rules).winner(game.board.turn[0])
            assert game.points == ((game.outcome.winner == "black") == game.first_is_black)
    judge = kingme.Engine(material(rules))
    assert all(abs(judge.search(board, 4).value) < 25 for board in balanced(rules, 4, seed=1))

    small = Rules(4, variant=variant, giveaway=giveaway)
    solution = kingme.solve(small)
    values = {solution.value(board) for board in balanced(small, 5, seed=1)}
    assert values == {solution.value(Board(rules=small))}


def test_the_commands():
    game = "--variant russian --giveaway --size 4"
    rules = Rules(4, variant="russian", giveaway=True)
    assert "on 4x4 Russian giveaway" in call(f"train {game} --games 300 --save my.model").stdout
    report = kingme.validate(kingme.load("my.model", rules), solution := kingme.solve(rules))
    assert figures("validate my.model")["rmse"] == report.rmse
    start = figures(f"solve {game} --verify")["position"]
    assert (start["fen"], start["value"]) == ("W:W7,8:B1,2", solution.value(Board(rules=rules)))
    match = figures("match my.model random --games 10 --seed 1")
    assert match["wins"] == kingme.match("my.model", "random", games=10, seed=1).wins
    study = figures(f"study {game} --vary model=linear,table --games 50 --seeds 1")
    assert len(study["branches"]) == 2
    assert figures("solve --variant international --max-pieces 2")["placements"] == {"2": 8845}


def test_a_run_resumes_under_its_own_rules():
    first = figures("train --variant international --games 20 --no-check --output run")
    assert figures("train --no-check --output run --resume")["weights"] == first["weights"]


@pytest.mark.parametrize(
    "line", ["validate my.model", "match my.model random", "train --from my.model"]
)
def test_a_model_for_other_rules_is_refused_with_both_named(line):
    kingme.Linear(Rules(variant="pool")).save("my.model")
    refusal = call(f"{line} --variant russian")
    assert refusal.exit_code
    assert "'pool'" in refusal.stderr
    assert "'russian'" in refusal.stderr


@pytest.mark.parametrize("pieces", [None, 2])
def test_a_solution_for_other_rules_is_refused_with_both_named(pieces):
    solution, rules = kingme.solve(Rules(4, variant="pool"), pieces), Rules(4, variant="russian")
    for use in (
        lambda: kingme.validate(kingme.Linear(rules), solution),
        lambda: kingme.train(rules, teacher=solution, games=1),
        lambda: kingme.study({"model": ["linear"]}, rules, solution=solution),
        lambda: kingme.match(solution, "random", rules, games=2),
        lambda: kingme.validate(solution, kingme.solve(rules)),
        lambda: solution.value(Board(rules=rules)),
    ):
        with pytest.raises(ValueError, match=r"pool.*russian|russian.*pool"):
            use()


@pytest.mark.parametrize(
    ("rules", "won", "lost"),
    [(LARGE, "2-0", "0-2"), (GIVEAWAY, "1-0", "0-1"), (Rules(variant="russian"), "1-0", "0-1")],
    ids=["10x10", "giveaway", "russian"],
)
def test_recorded_games_keep_their_winner_and_can_teach(rules, won, lost):
    result = kingme.match("material", "random", rules, games=4, depth=4, seed=1)
    assert result.wins == 4
    result.save_pdn("games.pdn")
    games = list(kingme.pdn.read("games.pdn"))
    assert [game.rules for game in games] == [rules] * 4
    assert [game.value for game in games] == [-100, 100] * 2
    assert [(game.tags["White"], game.tags["Result"]) for game in games] == [
        ("material", won),
        ("random", lost),
    ] * 2
    pupil = kingme.train(rules, teacher="games.pdn", games=20, seed=1, pdn="again.pdn").evaluator
    assert (pupil(Board("B:W21-26:B1-12", rules)) < 0) == rules.giveaway
    assert kingme.validate(pupil, "again.pdn").games == 20
