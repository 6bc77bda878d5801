import copy
import importlib
import pickle
import random
import re
import runpy
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import kingme
from helpers import ALL_RULES, ROOT, SMALL, random_games
from kingme import Board, Rules, batch
from kingme.rl import Agent, VectorEnv, action_of_move, move_of_action, observe

needs_3_14 = pytest.mark.skipif(sys.version_info >= (3, 15), reason="the library needs Python 3.14")


COPIERS = [copy.copy, copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))]
WHITE_WINS_AT_ONCE = "W:W18:B14"
WHITE_WON = {"winner": "white", "reason": "no moves", "fen": "B:W9:B"}
TWO_KINGS = "B:WK32:BK1"
SHUFFLE = ["1-5", "32-28", "5-1", "28-32"] * 2


def make(**settings):
    return gymnasium.make("kingme.rl.gymnasium:Checkers-v0", **settings)


@pytest.mark.parametrize(("library", "module"), [("pettingzoo",) * 2, ("pyspiel", "openspiel")])
def test_a_library_with_no_build_says_which_python_it_needs(monkeypatch, library, module):
    monkeypatch.setattr(sys, "version_info", (3, 15))
    monkeypatch.setitem(sys.modules, library, None)
    monkeypatch.delitem(sys.modules, f"kingme.rl.{module}", raising=False)
    with pytest.raises(ImportError, match=r"needs Python 3\.14"):
        importlib.import_module(f"kingme.rl.{module}")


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
        actions = {move_of_action(game.board, a): a for a in np.flatnonzero(seen["action_mask"])}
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
            assert sorted(move_of_action(board, a) for a in np.flatnonzero(mask)) == sorted(
                board.legal_moves
            )
            board.push(move_of_action(board, action))
        seen, rewards, ended = games.step(actions)
        assert ended.tolist() == [board.outcome() is not None for board in boards]
        assert rewards.tolist() == [
            bool(board.outcome() and board.outcome().winner) for board in boards
        ]
        assert {game: info["fen"] for game, info in games.info.items()} == {
            game: board.fen() for game, board in enumerate(boards) if board.outcome()
        }
        boards = [Board(rules=rules) if board.outcome() else board for board in boards]
        endings += ended.sum()
    assert endings >= 3


@pytest.mark.parametrize("fen", ["B:W6,14,15,22,23,24:B2", "W:WK31:B27,19,18,11,10,9,26"])
def test_captures_that_share_a_hop_have_their_own_actions(fen):
    board = Board(fen)
    actions = np.flatnonzero(observe(board)[1])
    assert sorted(move_of_action(board, a) for a in actions) == sorted(board.legal_moves)
    if len({move.squares[:2] for move in board.legal_moves}) < len(actions):
        assert actions.max() >= 128


@pytest.mark.parametrize("rules", ALL_RULES, ids=repr)
def test_every_action_outside_the_mask_is_refused(rules):
    played = [board.copy() for board, _ in random_games(rules, 2)]
    positions = batch.pack(played[:: len(played) // 12 + 1])
    masks = batch.action_masks(positions, rules)
    for board, mask in zip(batch.unpack(positions, rules), masks, strict=True):
        for action in [-1, *np.flatnonzero(mask == 0), len(mask)]:
            with pytest.raises(kingme.IllegalMoveError):
                move_of_action(board, action)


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


def test_an_agent_can_have_its_planes_on_the_grid():
    seen = []
    Agent(lambda planes, mask: seen.append(planes) or mask.argmax(), grid=True).choose(Board())
    assert (seen[0] == make(side="black", grid=True).reset()[0]).all()
    assert seen[0][0, 0].tolist() == [0, 1] * 4


def test_vector_games_start_and_restart_from_their_own_boards():
    games = VectorEnv(2)
    seen = games.reset(options={"fen": [TWO_KINGS, WHITE_WINS_AT_ONCE]})
    assert seen.turn.tolist() == [0, 1]
    _, rewards, ended = games.step(seen.action_mask.argmax(axis=1))
    assert (rewards.tolist(), ended.tolist()) == ([0, 1], [False, True])
    assert games.info == copy.copy(games).info == {1: WHITE_WON}
    assert games.board(1).fen() == WHITE_WINS_AT_ONCE
    with pytest.raises(ValueError, match="each of the 2 games"):
        games.reset({"fen": [TWO_KINGS] * 3})


@pytest.mark.parametrize("copier", COPIERS)
def test_a_vector_copy_has_the_history_and_goes_its_own_way(copier):
    games = VectorEnv(1)
    games.reset({"fen": TWO_KINGS})
    for move in SHUFFLE:
        original, games = games, copier(games)
        games.step([action_of_move(games.board(0), move)])
    assert games.info == {0: {"winner": None, "reason": "repetition", "fen": TWO_KINGS}}
    assert (len(original.board(0).moves), original.info) == (7, {})


def pettingzoo_env():
    return importlib.import_module("kingme.rl.pettingzoo").env()


@pytest.mark.parametrize(
    "maker", [make, lambda: VectorEnv(2), pytest.param(pettingzoo_env, marks=needs_3_14)]
)
@pytest.mark.parametrize(
    ("options", "message"),
    [({"FEN": TWO_KINGS}, "not 'FEN'"), ({"fen": "B:W5:B"}, "over"), ({"fen": "B:W33:B1"}, "33")],
)
def test_bad_options_are_refused(maker, options, message):
    with pytest.raises(ValueError, match=message):
        maker().reset(options=options)


@needs_3_14
@pytest.mark.parametrize("copier", COPIERS)
def test_pettingzoo_starts_anywhere_copies_and_tells_the_ending(copier):
    game = pettingzoo_env()
    game.reset(options={"fen": WHITE_WINS_AT_ONCE})
    assert game.agent_selection == "player_1"
    twin = copier(game)
    twin.step(action_of_move(game.board, "18x9"))
    assert twin.last()[1:] == (-1, True, False, WHITE_WON)
    assert game.last()[1:] == (0, False, False, {})


@pytest.mark.parametrize(
    "settings",
    [{}, {"rules": SMALL, "opponent": "material"}, {"rules": Rules(6), "grid": True}],
    ids=str,
)
def test_gymnasium_accepts_it(settings):
    check_env(make(**settings))


def play_out(game, seed):
    choose, over = random.Random(seed).choice, False
    while not over:
        planes, reward, over, _, info = game.step(choose(np.flatnonzero(game.action_masks())))
        contents = batch.squares(batch.pack(game.board), game.rules)[0]
        contents = contents if game.side == "black" else -contents[::-1]
        assert (planes == [contents == piece for piece in (1, -1, 2, -2)]).all()
        assert info["action_mask"].sum() == (0 if over else len(game.board.legal_moves))
    return reward, info


def test_gymnasium_pays_the_agent_whichever_side_it_has():
    game, seen = make(rules=SMALL), set()
    for seed in range(100):
        game.reset(seed=seed)
        reward, info = play_out(game, seed)
        outcome = game.board.outcome()
        assert (info["winner"], info["reason"]) == (outcome.winner, outcome.reason)
        assert reward == outcome.value / (100 if game.side == "black" else -100)
        seen.add((game.side, reward))
    assert seen > {(side, reward) for side in ("black", "white") for reward in (1, -1)}  # and draws


def test_nobody_beats_the_solution(solution):
    game = make(rules=SMALL, opponent=solution)
    for seed in range(10):
        game.reset(seed=seed)
        assert play_out(game, seed)[0] <= 0


@pytest.mark.parametrize("copier", COPIERS)
@pytest.mark.parametrize("opponent", ["random", "material"])
def test_a_gymnasium_copy_plays_the_same_game(copier, opponent):
    game = make(opponent=opponent, side="white")
    game.reset(seed=3)
    twin = copier(game)
    play_out(twin, 0)
    twin.close()
    assert len(game.board.moves) == 1
    play_out(game, 0)
    assert game.board.moves == twin.board.moves


def test_gymnasium_starts_from_a_fen():
    game = make()
    game.reset(options={"fen": WHITE_WINS_AT_ONCE})
    _, reward, over, _, info = game.step(game.action_masks().argmax())
    assert (reward, over) == (1, True)
    assert {name: info[name] for name in WHITE_WON} == WHITE_WON
    with pytest.raises(ValueError, match="before black could move"):
        make(side="black").reset(options={"fen": WHITE_WINS_AT_ONCE})


def test_an_action_outside_the_mask_loses():
    game = make(side="black")
    game.reset()
    with pytest.raises(kingme.IllegalMoveError, match="0 to 255"):
        game.step(256)
    _, reward, over, _, info = game.step(0)
    assert (reward, over, info["winner"], info["reason"]) == (-1, True, "white", "illegal action")
    with pytest.raises(gymnasium.error.ResetNeeded):
        game.step(0)


def test_a_broken_opponent_is_an_error_and_no_win():
    game = make(opponent=lambda board: "1-2", side="black")
    game.reset()
    with pytest.raises(kingme.UserFunctionError, match=r"opponent .* bad move"):
        game.step(game.action_masks().argmax())
    assert game.board.moves == []
    with pytest.raises(ValueError, match="is for Rules"):
        make(rules=SMALL, opponent="champion")


def test_gymnasium_vectorises_it():
    games = gymnasium.make_vec("kingme.rl.gymnasium:Checkers-v0", 4, rules=SMALL)
    info, winners = games.reset(seed=0)[1], set()
    for _ in range(100):
        *_, over, _, info = games.step(info["action_mask"].argmax(axis=1))
        winners |= {info["winner"][game] for game in np.flatnonzero(over)}
    assert winners == {"black", "white", None}


@pytest.fixture
def pyspiel():
    importlib.import_module("kingme.rl.openspiel")
    return importlib.import_module("pyspiel")


@needs_3_14
@pytest.mark.parametrize(
    "parameters", [{"size": 4, "kings": False}, {"size": 6}, {"rows": 1, "forced_capture": False}]
)
def test_openspiel_accepts_it(pyspiel, parameters):
    game = pyspiel.load_game("kingme", parameters)
    assert game.rules == pickle.loads(pickle.dumps(game)).rules == Rules(**parameters)
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)


@needs_3_14
def test_openspiel_counts_the_published_perft(pyspiel):
    def leaves(state, depth):
        return sum(leaves(state.child(a), depth - 1) for a in state.legal_actions()) if depth else 1

    assert leaves(pyspiel.load_game("kingme").new_initial_state(), 4) == 1469


@needs_3_14
@pytest.mark.parametrize("copier", [*COPIERS, lambda state: state.clone()])
def test_an_openspiel_state_keeps_its_start_and_history(pyspiel, copier):
    game = pyspiel.load_game("kingme")
    state = game.new_initial_state(TWO_KINGS)
    for move in SHUFFLE:
        original, state = state, copier(state)
        state.apply_action(state.string_to_action(move))
    assert (state.is_terminal(), state.returns(), original.is_terminal()) == (True, [0, 0], False)
    state = game.new_initial_state(WHITE_WINS_AT_ONCE)
    assert state.child(*state.legal_actions()).returns() == [-1, 1]


@needs_3_14
@pytest.mark.slow
def test_the_mcts_example(capsys, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["", "10"])
    runpy.run_path(str(ROOT / "examples" / "openspiel_mcts.py"))
    assert float(re.search(r"([\d.]+)%", capsys.readouterr().out)[1]) > 70
