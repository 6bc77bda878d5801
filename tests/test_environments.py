import importlib
import sys
import warnings

import numpy as np
import pytest

import kingme
from helpers import ALL_RULES, SMALL
from kingme import Board, Rules, _core, batch
from kingme.learning import RandomBoards
from kingme.rl import Agent, VectorEnv

needs_3_14 = pytest.mark.skipif(sys.version_info >= (3, 15), reason="the library needs Python 3.14")


def test_a_library_with_no_build_says_which_python_it_needs(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 15))
    monkeypatch.setitem(sys.modules, "pettingzoo", None)
    monkeypatch.delitem(sys.modules, "kingme.rl.pettingzoo", raising=False)
    with pytest.raises(ImportError, match=r"needs Python 3\.14"):
        importlib.import_module("kingme.rl.pettingzoo")


@needs_3_14
@pytest.mark.parametrize("size", [4, 6, 8])
def test_pettingzoo_accepts_it(size):
    from pettingzoo.test import api_test, seed_test

    from kingme.rl.pettingzoo import env

    with warnings.catch_warnings():
        # It says this of every observation with an action mask, except in its own games.
        warnings.filterwarnings("ignore", "Observation (is not a NumPy array|space for each agent)")
        api_test(env(Rules(size)), num_cycles=1000)
        seed_test(lambda: env(Rules(size)))


@needs_3_14
def test_pettingzoo_rewards(solution):
    from kingme.rl.pettingzoo import env

    game, rewards = env(SMALL), {}
    for agent in game.agent_iter():
        seen, rewards[agent], over, _, _ = game.last()
        actions = {
            _core.move_of_action(game.board, a): a for a in np.flatnonzero(seen["action_mask"])
        }
        game.step(
            None
            if over
            else actions[solution.choose(game.board) if game.board.moves else min(actions)]
        )
    assert rewards == {"player_0": -1, "player_1": 1}  # 1-3 loses


@pytest.mark.parametrize("rules", [r for r in ALL_RULES if r.rows == r.size // 2 - 1], ids=repr)
def test_the_vector_environment_follows_the_rules(rules):
    games, random, masks = VectorEnv(6, rules), np.random.default_rng(0), {}
    boards, seen, endings = [Board(rules=rules) for _ in range(6)], games.reset(), 0
    for _ in range(250):
        actions = (seen.action_mask * random.uniform(1, 2, seen.action_mask.shape)).argmax(axis=1)
        for board, planes, mask, action in zip(
            boards, seen.planes, seen.action_mask, actions, strict=True
        ):
            contents = batch.squares(batch.pack(board), rules)[0]
            contents = contents if board.turn == "black" else -contents[::-1]
            assert (planes == [contents == piece for piece in (1, -1, 2, -2)]).all()
            assert masks.setdefault(planes.tobytes(), mask.tobytes()) == mask.tobytes()
            assert sorted(_core.move_of_action(board, a) for a in np.flatnonzero(mask)) == sorted(
                board.legal_moves
            )
            board.push(_core.move_of_action(board, action))
        seen, rewards, ended = games.step(actions)
        assert ended.tolist() == [board.outcome() is not None for board in boards]
        assert rewards.tolist() == [
            bool(board.outcome() and board.outcome().winner) for board in boards
        ]
        boards = [Board(rules=rules) if board.outcome() else board for board in boards]
        endings += ended.sum()
    assert endings >= 3


@pytest.mark.parametrize("fen", ["B:W6,14,15,22,23,24:B2", "W:WK31:B27,19,18,11,10,9,26"])
def test_captures_that_share_a_hop_have_their_own_actions(fen):
    board = Board(fen)
    actions = np.flatnonzero(_core.Games(batch.pack(board), Rules()).observations()[1])
    assert sorted(_core.move_of_action(board, a) for a in actions) == sorted(board.legal_moves)
    if len({move.squares[:2] for move in board.legal_moves}) < len(actions):
        assert actions.max() >= 128


@pytest.mark.parametrize("rules", ALL_RULES, ids=repr)
def test_every_action_outside_the_mask_is_refused(rules):
    positions = RandomBoards().propose(kingme.Linear(rules), 12, np.random.default_rng(0))
    masks = _core.Games(positions, rules).observations()[1]
    for board, mask in zip(batch.unpack(positions, rules), masks, strict=True):
        for action in [-1, *np.flatnonzero(mask == 0), len(mask)]:
            with pytest.raises(kingme.IllegalMoveError):
                _core.move_of_action(board, action)


def test_an_illegal_action_changes_no_game():
    games = VectorEnv(2)
    legal = games.reset().action_mask.argmax(axis=1)
    with pytest.raises(kingme.IllegalMoveError, match="action 999 is illegal in game 1"):
        games.step([legal[0], 999])
    assert games.board(0).moves == []
    with pytest.raises(ValueError, match="2 games"):
        games.step([1])


def test_an_agent_is_validated(solution):
    first = Agent(lambda planes, mask: mask.argmax())
    assert 0.4 < kingme.validate(first, solution).optimal_rate < 0.7
