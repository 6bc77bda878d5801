"""Boards, moves and networks as plain arrays, and back."""

import numpy as np
import pytest

import kingme
from helpers import ALL_RULES, SMALL, random_games
from kingme import Board, Network, Rules, batch, rl


def played(rules, games=3):
    return [board.copy() for board, _ in random_games(rules, games)]


@pytest.mark.parametrize("rules", ALL_RULES, ids=repr)
def test_planes_and_actions_go_both_ways(rules):
    boards = played(rules, 1)
    positions = batch.pack(boards)
    planes, masks = batch.planes(positions, rules), batch.action_masks(positions, rules)
    assert masks.shape == (len(boards), rl.action_count(rules))
    back = batch.from_grid(batch.grid(planes, rules), rules)
    assert (batch.from_planes(back, positions[:, batch.TURN], rules) == positions).all()
    actions = np.split(batch.actions(positions, rules), batch.successors(positions, rules)[1][1:-1])
    for board, seen, mask, own in zip(boards, planes, masks, actions, strict=True):
        assert all(map(np.array_equal, rl.observe(board), (seen, mask), strict=True))
        assert sorted(own) == np.flatnonzero(mask).tolist()
        assert [rl.move_of_action(board, action) for action in own] == board.legal_moves
        assert [rl.action_of_move(board, move) for move in board.legal_moves] == own.tolist()


def test_action_numbers_follow_the_documented_formula():
    assert [rl.action_of_move(Board(), move) for move in ("9-13", "9-14")] == [32, 33]
    white = Board("W:WK18:B1")  # its square 15
    moves = ("18-15", "18-14", "18-22", "18-23")
    assert [rl.action_of_move(white, move) for move in moves] == [56, 57, 58, 59]


def test_the_grid_is_the_board():
    assert batch.grid(np.arange(1, 9), SMALL).tolist() == [
        [0, 1, 0, 2],
        [3, 0, 4, 0],
        [0, 5, 0, 6],
        [7, 0, 8, 0],
    ]


@pytest.mark.parametrize(
    ("planes", "message"),
    [(np.ones((1, 4, 8)), "more than one"), (np.full((1, 4, 8), 0.1), "0 and 1"), ([1], "shape")],
)
def test_planes_that_are_no_board_are_refused(planes, message):
    with pytest.raises(ValueError, match=message):
        batch.from_planes(planes, [0], SMALL)


def test_boards_take_groups_of_features():
    boards = played(Rules(), 1)
    given = kingme.Boards(batch.pack(boards), Rules())
    assert given.features(["textbook"]).tolist() == [list(kingme.features(b)) for b in boards]
    assert given.features("all").shape[1] == len(kingme.FEATURE_NAMES)
    assert (given.planes == [rl.observe(board)[0] for board in boards]).all()
    with pytest.raises(ValueError, match="not 'nothing'"):
        given.features(["nothing"])


def test_custom_takes_an_evaluator():
    champion, boards = kingme.load("champion"), played(Rules(), 1)
    assert kingme.Custom(Rules(), champion)(boards) == pytest.approx(champion(boards), abs=0.01)
    with pytest.raises(ValueError, match="is for Rules"):
        kingme.Custom(SMALL, champion)


def forward(arrays, planes):
    """The network as docs/rl.md describes it, for one board."""
    head = min((planes.sum() - 1) // 4, 5)
    signal = arrays["first.weight"] @ planes.ravel() + arrays["first.bias"]
    for layer in (f"heads.{head}.{depth}" for depth in range(3)):
        signal = arrays[f"{layer}.weight"] @ signal.clip(0, 1) + arrays[f"{layer}.bias"]
    return 100 * np.tanh(signal[0])


@pytest.mark.parametrize("size", [4, 6, 8])
def test_an_imported_network_computes_what_its_arrays_say(size):
    rules, random = Rules(size), np.random.default_rng(0)
    arrays = {
        name: random.normal(0, array.shape[-1] ** -0.5, array.shape).astype(np.float32)
        for name, array in Network(rules).to_arrays().items()
    }
    network, positions = Network.from_arrays(rules, arrays), batch.pack(played(rules))
    wanted = [forward(arrays, planes) for planes in batch.planes(positions, rules)]
    assert np.std(wanted) > 3
    assert network(positions) * batch.signs(positions) == pytest.approx(wanted, abs=1)
    assert all(np.array_equal(array, arrays[name]) for name, array in network.to_arrays().items())


def test_the_champion_is_exported_and_imported_whole():
    champion = kingme.load("champion")
    assert (Network.from_arrays(Rules(), champion.to_arrays()).weights == champion.weights).all()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"first.bias": np.zeros(3)}, r"first.bias must have the shape \(256,\)"),
        ({"last.bias": np.zeros(3)}, "no array named 'last.bias'"),
        ({"first.bias": None}, "'first.bias' is missing"),
        ({"first.bias": np.full(256, np.nan)}, "finite"),
        ({"first.weight": np.full((256, 128), -2)}, "could reach 47.8"),
    ],
)
def test_arrays_that_the_search_cannot_run_are_refused(change, message):
    arrays = {k: v for k, v in (Network(Rules()).to_arrays() | change).items() if v is not None}
    with pytest.raises(ValueError, match=message):
        Network.from_arrays(Rules(), arrays)
