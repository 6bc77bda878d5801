import dataclasses
import json

import numpy as np
import pytest

import kingme
from helpers import ROOT, SMALL, run
from kingme import Board, Proof, Rules, batch
from kingme.solver.graph import positions_of

THREE_A_SIDE = Rules(6, rows=1, kings=False)


@pytest.mark.parametrize(
    ("rules", "pieces"),
    [
        (SMALL, 2),
        (Rules(4, forced_capture=False), 2),
        (Rules(4, kings=False), 2),
        (THREE_A_SIDE, 3),
        (Rules(4, variant="russian"), 2),
        (Rules(4, variant="italian", giveaway=True), 2),
        (Rules(6, rows=1, kings=False, variant="pool", giveaway=True), 3),
    ],
    ids=repr,
)
def test_a_proof_agrees_with_the_whole_solution(rules, pieces, tmp_path):
    proof, whole = kingme.prove(rules, max_pieces=pieces, folder=tmp_path), kingme.solve(rules)
    start = Board(rules=rules)
    assert proof.value(start) == whole.value(start)
    assert proof.first_moves() == {
        str(m): whole.value(Board(None, rules, [m])) for m in start.legal_moves
    }
    uncovered = 0
    for board in batch.unpack(whole.sample(150), rules):
        low, high = proof.bounds(board)
        assert low <= whole.value(board) <= high
        if low < high:
            uncovered += 1
            with pytest.raises(kingme.NotCoveredError):
                proof.value(board)
    assert uncovered
    for game in kingme.match(proof, "random", rules, games=40, openings=[start], seed=1).games:
        sign = 1 if game.first_is_black else -1
        if sign * whole.value(start) >= 0:
            assert not game.forfeited
            assert sign * game.outcome.value >= sign * whole.value(start)


def test_the_checker_catches_every_change_to_a_bad_move(solution):
    proof, caught = kingme.prove(SMALL, max_pieces=2), 0
    for number, strategy in enumerate(proof.strategies):
        for row, position in enumerate(positions_of(strategy.keys)):
            values = solution.values(batch.successors(position[None], SMALL)[0])
            for bad in [*np.flatnonzero(strategy.sign * values < strategy.promise), len(values)]:
                moves, changed = strategy.moves.copy(), list(proof.strategies)
                moves[row] = bad
                changed[number] = dataclasses.replace(strategy, moves=moves)
                with pytest.raises(kingme.VerificationError, match="does not keep its promise"):
                    Proof(proof.tables, changed).check()
                caught += 1
    assert caught > len(proof)


def test_holding_a_draw_does_not_pass_for_a_win():
    proof = kingme.prove(SMALL, max_pieces=2)
    with pytest.raises(kingme.VerificationError):
        Proof(proof.tables, [dataclasses.replace(s, wins=True) for s in proof.strategies]).check()
    with pytest.raises(kingme.VerificationError, match="not complete"):
        Proof(proof.tables, proof.strategies[:1]).check()


def test_a_proof_of_format_version_1_still_passes():
    assert Proof.load(ROOT / "tests" / "formats" / "4x4-v1.proof").first_moves() == {
        "1-3": -100,
        "1-4": 0,
        "2-4": 0,
    }


def test_8x8_is_refused():
    with pytest.raises(ValueError, match="max_pieces"):
        kingme.prove(Rules())


@pytest.mark.slow
def test_the_command():
    proved = json.loads(run("solve", "--size", 6, "--rows", 1, "--json").stdout)
    assert proved["value"] == max(proved["first_moves"].values())
    assert len(proved["first_moves"]) == 5
