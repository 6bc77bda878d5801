"""The shipped models, and the command that a model records."""

import shlex

import pytest
from click.testing import CliRunner

import kingme
from kingme import Rules
from kingme.cli import main
from kingme.models.storage import SHIPPED


def train(*words):
    ran = CliRunner().invoke(main, ["train", *map(str, words), "--no-check"])
    assert ran.exit_code == 0, ran.output


@pytest.mark.parametrize("variant", kingme.VARIANTS[1:])
def test_each_variant_has_a_champion_that_beats_the_piece_count(variant):
    rules = Rules(variant=variant)
    champion = kingme.load(f"champion-{variant}")
    assert champion.rules == rules
    assert champion.command.startswith(f"kingme train --variant {variant} --recipe champion")
    result = kingme.match("champion", "material", rules, games=40, nodes=300, seed=1)
    assert result.score > 0.85


def test_the_shipped_models_are_small():
    assert sum(path.stat().st_size for path in SHIPPED.values()) < 10e6


def test_rules_with_no_champion_are_named():
    with pytest.raises(ValueError, match="giveaway"):
        kingme.load("champion", Rules(variant="russian", giveaway=True))


def test_the_recorded_command_makes_the_same_model_and_names_no_folder(tmp_path):
    first, again, later = (tmp_path / f"{name}.model" for name in ("first", "again", "later"))
    options = "--size 4 --optional-capture --features black_kings,turn --weights=-1,2,3"
    train(*options.split(), "--games", 30, "--save", first)
    model = kingme.load(first)
    train(*shlex.split(model.command)[2:], "--save", again)
    assert kingme.load(again).weights.tolist() == model.weights.tolist()
    assert model.with_weights(model.weights + 1).command is None

    train("--from", first, "--games", 5, "--seed", 2, "--save", later)
    lines = kingme.load(later).command.splitlines()
    assert lines == [model.command, "kingme train --games 5 --from first.model --seed 2"]


def test_a_resumed_run_names_the_folder_that_has_its_settings(tmp_path):
    train("--size", 4, "--games", 30, "--seed", 1, "--output", tmp_path / "run")
    train("--output", tmp_path / "run", "--resume", "--save", tmp_path / "my.model")
    command = kingme.load(tmp_path / "my.model").command
    assert command == "kingme train --output run --resume --seed 1"
