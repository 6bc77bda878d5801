"""The score of a player that takes over each position of an exam, against a perfect opponent.

The opponent wins as fast as it can, loses as slowly, and otherwise picks any move that draws. So a
player gets a whole point only by finishing a win, and half by holding a draw.
"""

import numpy as np

from kingme import batch
from kingme.search.choices import best_of_each, draw_one
from kingme.solver.solution import Solution, mover_results
from kingme.support.types import Floats, Ints, Mask, Positions
from kingme.validation.examinee import Examinee
from kingme.validation.grading import Exam, Marks, mean_interval

type Share = tuple[float, tuple[float, float] | None]
"""Of the points, with its interval if the games are a sample."""

SAMPLED_GAMES = 1000


def perfect_score(exam: Exam) -> float:
    """What perfect play gets on the same positions."""
    starts = exam.positions[:SAMPLED_GAMES] if exam.sampled else exam.positions
    results = mover_results(exam.solution.distances(starts))
    return float(results.mean() + 1) / 2 if len(starts) else np.nan


def score_against_perfect(examinee: Examinee, marks: Marks) -> Share:
    """A game is drawn once it has outlasted the longest win by the move limit."""
    exam = marks.exam
    if not len(exam.positions):
        return np.nan, None
    plies = exam.rules.quiet_ply_limit + int(exam.solution.distances(exam.positions).max())
    if not exam.sampled:
        return float(_expected_points(marks, plies).mean()), None
    points = _played_points(examinee, exam.solution, exam.positions[:SAMPLED_GAMES], plies)
    low, high = mean_interval(points)
    return float(points.mean()), (low, min(high, 1))


def _perfect_moves(solution: Solution, children: Positions, offsets: Ints) -> Mask:
    plies = solution.distances(children)
    return best_of_each(mover_results(plies) * (plies - 1e4), offsets)


def _expected_points(marks: Marks, plies: int) -> Floats:
    """Over all ties, where the exam holds every position that is not final."""
    exam = marks.exam
    children = batch.successors(exam.positions, exam.rules)[0]
    rows = batch.keys(exam.positions)
    order = rows.argsort()
    places = order.take(rows[order].searchsorted(batch.keys(children)), mode="clip")
    final = ~batch.can_move(children, exam.rules)
    replies = Marks(exam, _perfect_moves(exam.solution, children, exam.offsets), marks.estimates)
    ending = 0 if exam.rules.giveaway else 1  # the points of the side that moves last
    on_move = waiting = np.full(len(rows), 0.5)
    for _ in range(plies):
        on_move, waiting = (
            marks.mean_of_picked(np.where(final, ending, waiting[places])),
            replies.mean_of_picked(np.where(final, 1 - ending, on_move[places])),
        )
    return on_move


def _played_points(examinee: Examinee, solution: Solution, boards: Positions, plies: int) -> Floats:
    random = np.random.default_rng(0)
    points, games = np.full(len(boards), 0.5), np.arange(len(boards))
    for ply in range(plies + 1):
        left, own_turn = solution.distances(boards), ply % 2 == 0
        results = mover_results(left) * (1 if own_turn else -1)
        lost, won = results < 0, (results > 0) & ~batch.can_move(boards, solution.rules)
        points[games[lost]], points[games[won]] = 0, 1
        boards, games = boards[~lost & ~won], games[~lost & ~won]
        if not len(games):
            break
        children, offsets = batch.successors(boards, solution.rules)
        allowed = (
            examinee.choices(boards) if own_turn else _perfect_moves(solution, children, offsets)
        )
        boards = children[draw_one(allowed, offsets, random.random(len(boards)))]
    return points
