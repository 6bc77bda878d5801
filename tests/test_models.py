import io
import json
import pickle
import random
import zipfile

import numpy as np
import pytest

import kingme
from helpers import ROOT, SMALL
from kingme import Board, Linear, Network, Patterns, Rules, batch
from kingme.learning import RandomBoards
from kingme.models.network import Pass, layers_of
from kingme.support.files import replacing


def some_positions(rules, count=500):
    return RandomBoards().propose(Linear(rules), count, np.random.default_rng(0))


@pytest.fixture(scope="module", params=["linear", "table", "patterns", "network"])
def model(request):
    rules = SMALL if request.param == "table" else Rules(6)
    return kingme.train(rules, model=request.param, games=300, depth=1, seed=1).evaluator


def test_the_core_agrees_with_what_is_trained(model):
    positions = some_positions(model.rules)
    trained = model.encode(positions).predict(model.weights)
    assert trained.std() > 4
    assert model.estimates(positions) == pytest.approx(
        trained, abs=3 if model.kind == "network" else 1e-3
    )
    # Incremental sums do not depend on the positions before.
    boards = batch.unpack(positions[:50], model.rules)
    assert [model(board) for board in boards] == model(boards).tolist()


def test_colour_symmetry(model):
    positions = some_positions(model.rules)
    symmetric = model(batch.mirror(positions, model.rules)) == pytest.approx(-model(positions))
    assert symmetric


def test_saving_and_pickling(model, tmp_path):
    model.save(tmp_path / "my.model")
    positions = some_positions(model.rules)
    for other in (kingme.load(tmp_path / "my.model"), pickle.loads(pickle.dumps(model))):
        assert (other.rules, other.kind) == (model.rules, model.kind)
        assert (other(positions) == model(positions)).all()
        with pytest.raises(ValueError, match="read-only"):
            other.weights[0] = 1
    with pytest.raises(ValueError, match=r"my.model is for Rules\(size=.*size=8"):
        kingme.load(tmp_path / "my.model", Rules())


def test_a_linear_model_by_hand():
    model = Linear(Rules(), [1, 10, 100], ["threatened_by_black", "white_pieces"])
    assert model(Board("B:W6,7,14,30:B2")) == 1 + 10 * 3 + 100 * 4


def test_patterns_take_any_number_of_pieces():
    model = Patterns(Rules())
    ones = model.with_weights(np.ones_like(model.weights))
    assert ones(Board("W:WK1-32:B")) == ones(Board("W:W:BK1-32")) == pytest.approx(-ones(Board()))


def test_the_networks_gradient_matches_differences():
    model, chance = Network(Rules()), np.random.default_rng(0)
    words = model.encode(some_positions(Rules(), 200)).words
    errors = chance.normal(size=200).astype(np.float32)
    gradient = Pass(model.weights, words).gradient(errors)
    for depth in range(4):
        nudge = np.zeros_like(gradient)
        layers_of(nudge)[depth][:] = 1e-4 * np.sign(layers_of(gradient)[depth])
        up, down = (
            np.arctanh(Pass(model.weights + s * nudge, words).output) @ errors for s in (1, -1)
        )
        assert (up - down) / 2 == pytest.approx(gradient @ nudge, rel=0.05)


def test_damaged_files_are_refused_by_name(tmp_path):
    path, chance = tmp_path / "my.model", random.Random(0)
    model = Linear(SMALL, range(7))
    model.save(path)
    whole = path.read_bytes()
    for length in range(0, len(whole), 7):
        path.write_bytes(whole[:length])
        with pytest.raises(kingme.DamagedFileError, match=r"my\.model"):
            kingme.load(path)
    refused = 0
    for place in range(len(whole)):
        path.write_bytes(
            whole[:place] + bytes([whole[place] ^ chance.randrange(1, 256)]) + whole[place + 1 :]
        )
        try:
            assert repr(kingme.load(path)) == repr(model)  # the byte was a date, or padding
        except kingme.DamagedFileError:
            refused += 1
    assert refused > len(whole) / 2


@pytest.mark.parametrize(
    ("change", "weights", "cause"),
    [
        ({"version": 2}, np.zeros(7), "version 2"),
        ({"model": "oracle"}, np.zeros(7), "oracle"),
        ({}, np.zeros(6), "7 weights"),
        ({}, np.full(7, np.nan), "finite"),
        ({}, np.array([print] * 7), "Object arrays cannot be loaded"),
    ],
)
def test_wrong_contents(tmp_path, change, weights, cause):
    path = tmp_path / "my.model"
    Linear(SMALL).save(path)
    with zipfile.ZipFile(path) as archive:
        header = json.loads(archive.read("header.json"))
    np.save(data := io.BytesIO(), weights)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("header.json", json.dumps(header | change))
        archive.writestr("weights.npy", data.getvalue())
    with pytest.raises(kingme.DamagedFileError, match=cause):
        kingme.load(path)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "my.model"
    path.write_text("old")

    def write_half():
        with replacing(path) as file:
            file.write(b"half")
            raise OSError(28, "No space left on device")

    with pytest.raises(OSError, match=r"No space.*my\.model"):
        write_half()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["linear", "polynomial", "rules", "table", "patterns", "network"])
def test_files_of_format_version_1_still_mean_the_same(name):
    folder = ROOT / "tests" / "formats"
    model = kingme.load(folder / f"{name}-v1.model")
    for fen, value in json.loads((folder / "values.json").read_text())[name].items():
        assert model(Board(fen, model.rules)) == pytest.approx(value)
