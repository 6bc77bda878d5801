"""Grades OpenSpiel's Monte Carlo tree search on 4x4 against exact play.

It needs the rl extra, and Python 3.14.
"""

import sys

import numpy as np
import pyspiel
from open_spiel.python.algorithms import mcts

import kingme
import kingme.rl.openspiel

game = pyspiel.load_game("kingme", {"size": 4})
solution = kingme.solve(game.rules)


def searcher(simulations):
    random = np.random.RandomState(1)
    rollouts = mcts.RandomRolloutEvaluator(random_state=random)
    bot = mcts.MCTSBot(game, 2, simulations, rollouts, random_state=random)

    def choose(board):
        if len(moves := board.legal_moves) == 1:
            return moves[0]
        return kingme.rl.move_of_action(board, bot.step(game.new_initial_state(board.fen())))

    return choose


for simulations in map(int, sys.argv[1:] or (2, 10, 50)):
    report = kingme.validate(searcher(simulations), solution)
    print(f"{simulations} simulations: {report.optimal_rate:.1%} optimal moves")
