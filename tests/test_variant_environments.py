"""The environments under the other variants' rules, and giveaway."""

import pickle
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import kingme
from kingme import Board, Rules, rl

needs_3_14 = pytest.mark.skipif(sys.version_info >= (3, 15), reason="the library needs Python 3.14")

GAMES = [Rules(variant=v, giveaway=g) for v in kingme.VARIANTS for g in (False, True)]
CHECKED = [
    Rules(variant="international"),
    Rules(variant="italian", giveaway=True),
    Rules(6, variant="russian"),
]
LAST_CAPTURE = "W:W18:B14"


def name(rules):
    return f"{rules.variant}-{rules.size}{'-giveaway' * rules.giveaway}"


def make(rules, **settings):
    return gymnasium.make("kingme.rl.gymnasium:Checkers-v0", rules=rules, **settings)


def effect(move):
    return move.squares[0], move.squares[-1], tuple(sorted(move.captures))


def seen_by_mover(board, square):
    return square if board.turn == "black" else board.rules.squares + 1 - square


@pytest.mark.parametrize("rules", GAMES[1:], ids=name)
def test_vector_games_follow_the_rules_and_the_documented_encoding(rules):
    games, random, squares = rl.VectorEnv(2, rules), np.random.default_rng(0), rules.squares
    boards, seen, endings = [Board(rules=rules) for _ in range(2)], games.reset(), 0
    assert seen.turn.tolist() == [int(rules.variant != "english")] * 2
    assert games.actions == squares**2 + 192
    while endings < 4:
        movers, actions = [board.turn for board in boards], []
        for board, planes, mask in zip(boards, seen.planes, seen.action_mask, strict=True):
            moves = {a: rl.move_of_action(board, a) for a in np.flatnonzero(mask).tolist()}
            assert sorted(map(effect, moves.values())) == sorted({*map(effect, board.legal_moves)})
            for action, move in moves.items():
                origin, end = (seen_by_mover(board, move.squares[i]) - 1 for i in (0, -1))
                assert planes[0, origin] + planes[2, origin] == 1
                assert rl.action_of_move(board, move) == action
                if action < squares**2:
                    assert divmod(action, squares) == (origin, end)
            actions.append(random.choice(list(moves)))
            board.push(moves[actions[-1]])
        seen, rewards, ended = games.step(actions)
        for game, outcome in enumerate([board.outcome() for board in boards]):
            assert ended[game] == (outcome is not None)
            winner = outcome and outcome.winner
            assert rewards[game] == (0 if not winner else 1 if winner == movers[game] else -1)
            if outcome:
                boards[game], endings = Board(rules=rules), endings + 1


def test_routes_share_an_action_only_if_they_have_one_result():
    rules = Rules(variant="international")
    ring = Board("W:W33:B18,19,28,29", rules)
    assert [rl.action_of_move(ring, move) for move in ring.legal_moves] == [50 * 17 + 17] * 2
    fork = Board("B:W6,7,14,15:B2", Rules(giveaway=True))
    assert sorted(rl.action_of_move(fork, move) for move in fork.legal_moves) == [32 + 17, 1024]


def test_a_variant_s_own_draw_ends_the_game():
    games = rl.VectorEnv(1, Rules(variant="international"))
    games.reset(options={"fen": "W:WK50:BK1"})
    for ply, move in enumerate(
        ["50-44", "1-7", "44-49", "7-2", "49-43", "2-7", "43-48", "7-1", "48-42", "1-6"], 1
    ):
        _, rewards, ended = games.step([rl.action_of_move(games.board(0), move)])
        assert (rewards[0], ended[0]) == (0, ply == 10)
    assert games.info[0]["reason"] == "few pieces"


@pytest.mark.parametrize("rules", CHECKED, ids=name)
def test_gymnasium_accepts_it(rules):
    check_env(make(rules, grid=True).unwrapped, skip_render_check=True)


@pytest.mark.parametrize("rules", GAMES, ids=name)
def test_gymnasium_has_the_first_mover_start_and_pays_the_winner(rules):
    for side in ("black", "white"):
        env = make(rules, opponent="material", side=side)
        env.reset(seed=0)
        assert len(env.board.moves) == (side != rules.first_mover)
    env.reset(options={"fen": LAST_CAPTURE if rules.size == 8 else "W:W28:B23"})
    _, reward, terminated, _, info = env.step(env.action_masks().argmax())
    assert terminated
    assert (reward, info["winner"]) == ((-1, "black") if rules.giveaway else (1, "white"))


@needs_3_14
@pytest.mark.parametrize("rules", CHECKED, ids=name)
def test_pettingzoo_accepts_it(rules):
    from pettingzoo.test import api_test

    from kingme.rl.pettingzoo import env

    with warnings.catch_warnings():
        # It says this of every observation with an action mask, except in its own games.
        warnings.filterwarnings("ignore", "Observation (is not a NumPy array|space for each agent)")
        api_test(env(rules), num_cycles=200)


@needs_3_14
@pytest.mark.parametrize("rules", CHECKED, ids=name)
def test_openspiel_accepts_it(rules):
    import pyspiel

    import kingme.rl.openspiel  # noqa: F401

    options = {"variant": rules.variant, "giveaway": rules.giveaway, "size": rules.size}
    game = pyspiel.load_game("kingme", options)
    assert pickle.loads(pickle.dumps(game)).rules == rules
    assert game.observation_tensor_shape() == [5, rules.size, rules.size]
    pyspiel.random_sim_test(game, num_sims=1, serialize=True, verbose=False)


@needs_3_14
@pytest.mark.parametrize(("giveaway", "returns"), [(False, [1, -1]), (True, [-1, 1])])
def test_player_0_is_white_where_white_starts(giveaway, returns):
    import pyspiel

    import kingme.rl.openspiel  # noqa: F401
    from kingme.rl.pettingzoo import env

    game = pyspiel.load_game("kingme", {"variant": "russian", "giveaway": giveaway})
    assert game.new_initial_state().current_player() == 0
    state = game.new_initial_state(LAST_CAPTURE)
    state.apply_action(action := state.legal_actions()[0])
    assert state.returns() == returns

    zoo = env(game.rules)
    assert zoo.agent_selection == "player_0"
    zoo.reset(options={"fen": LAST_CAPTURE})
    zoo.step(action)
    assert [zoo.rewards["player_0"], zoo.rewards["player_1"]] == returns
