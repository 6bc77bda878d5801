"""Trains sb3-contrib's MaskablePPO on 4x4, and grades it against exact play.

It needs the rl extra, and `pip install sb3-contrib`.
"""

import gymnasium
import torch
from sb3_contrib import MaskablePPO

import kingme
from kingme.rl import Agent

torch.set_num_threads(1)  # the network is too small to gain from more
rules = kingme.Rules(size=4)
solution = kingme.solve(rules)
boards = kingme.batch.unpack(solution.positions(), rules)
starts = [board.fen() for board in boards if len(board.legal_moves) > 1]


class RandomStarts(gymnasium.Wrapper):
    """The grade covers the whole game, and play from the usual start meets little of it."""

    def reset(self, *, seed=None, options=None):
        return self.env.reset(seed=seed, options={"fen": self.np_random.choice(starts)})


def act(planes, mask):
    return model.predict(planes, action_masks=mask, deterministic=True)[0]


def grade(when):
    report = kingme.validate(Agent(act), solution)
    print(f"{when}: {report.optimal_rate:.1%} optimal moves", flush=True)


env = gymnasium.make("kingme.rl.gymnasium:Checkers-v0", rules=rules, opponent="material", depth=4)
env.reset(seed=1)
model = MaskablePPO(
    "MlpPolicy", RandomStarts(env), learning_rate=3e-3, batch_size=256, gamma=0.9, seed=1
)
grade("before")
model.learn(40_000)
grade("after")
