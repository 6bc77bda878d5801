"""The rules of every variant, against published counts, a plain reference and pydraughts."""

import itertools
import random

import draughts
import pytest

import kingme
from family_reference import Draughts
from kingme import VARIANTS, Board, Rules, batch
from kingme.solver.slices import placements

OTHERS = [variant for variant in VARIANTS if variant != "english"]
VALUES = {"black": 100, "white": -100, None: 0}


@pytest.mark.parametrize(
    ("variant", "depth", "kept", "merged"),
    [
        ("international", 8, 6_483_971, 6_483_961),
        ("brazilian", 9, 4_431_847, 4_431_766),
        ("russian", 9, 4_570_667, 4_570_586),
        ("pool", 9, 4_570_615, 4_570_534),
        ("italian", 9, 3_860_875, 3_860_875),
        ("spanish", 9, 3_860_866, 3_860_866),
    ],
)
def test_published_perft_from_the_start(variant, depth, kept, merged):
    board = Board(rules=Rules(variant=variant))
    assert kingme.perft(board, depth) == kept
    assert kingme.perft(board, depth, merged=True) == merged


@pytest.mark.parametrize(
    ("variant", "fen", "depth", "leaves"),
    [
        ("international", "B:BK17,K24:W6,9-11,20-23,30,K31,33,37,41-44,46", 6, 629_010),
        ("international", "W:B12-14,16,18,19,21,23,24,26:W25,27,28,30,32-35,37,38", 11, 377_436),
        ("international", "W:WK31-50:BK1-20", 8, 1_333_217),
        ("international", "W:W6-10:B41-45", 6, 936_311),
        ("italian", "W:W30,26,27,22,23,24,17,18,20:B14,15,16,9,11,5,6,1,3", 11, 628_686),
        ("italian", "B:W30,21,22,17,20,K6:B25,28,9,5,1,3", 7, 389_809),
        ("italian", "W:WK27,K28,17,20,9,K12,8:B21,24,K19,K13,14,K11,4", 6, 368_908),
    ],
)
def test_published_perft_from_other_positions(variant, fen, depth, leaves):
    board = Board(fen, Rules(variant=variant))
    assert kingme.perft(board, depth, merged=variant == "international") == leaves


def scattered(game, chance, black, white):
    """The pieces on random squares, with either side to move."""
    cells = ["."] * (game.size**2 // 2)
    pieces = black + white
    for square, piece in zip(chance.sample(range(len(cells)), len(pieces)), pieces, strict=True):
        cells[square] = game.arrives(piece, square)
    return chance.choice("bw"), "".join(cells)


def compare(game, board, position):
    """Returns the reference's moves."""
    moves = game.moves(position)
    assert board.fen() == game.fen(position)
    assert sorted(map(str, board.legal_moves)) == sorted(moves), board.fen()
    assert kingme.features(board) == game.features(position), board.fen()
    return moves


def play_out(rules, start, choose):
    """Compares every board of one game, and returns why it ended."""
    game, history = Draughts.like(rules), [start]
    board = Board(game.fen(start), rules)
    while moves := compare(game, board, history[-1]):
        outcome = board.outcome()
        if draws := game.draws(history):
            assert outcome, (board.start_fen, board.moves)
            assert outcome.winner is None
            assert outcome.reason in draws
            return outcome.reason
        assert outcome is None, (board.start_fen, board.moves)
        board.push(move := choose(moves, history))
        history.append(moves[move])
    assert board.outcome() == kingme.Outcome(game.winner(history[-1][0]), "no moves")
    return "no moves"


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize(
    "options",
    [{}, {"giveaway": True}, {"size": 6}, {"size": 6, "kings": False, "forced_capture": False}],
    ids=str,
)
def test_random_games(variant, options):
    rules, chance = Rules(variant=variant, **options), random.Random(1)
    game = Draughts.like(rules)
    assert Board(rules=rules).fen() == game.fen(game.start())
    for _ in range(3):
        play_out(rules, game.start(), lambda moves, _: chance.choice(sorted(moves)))


@pytest.mark.parametrize("variant", VARIANTS)
def test_crowded_boards(variant):
    """Long captures among kings, which games from the start seldom reach."""
    rules, chance = Rules(variant=variant), random.Random(2)
    game = Draughts.like(rules)
    for _ in range(300):
        sides = ("".join(chance.choices(kinds, k=chance.randint(2, 10))) for kinds in ("bB", "wW"))
        position = scattered(game, chance, *sides)
        board = Board(game.fen(position), rules)
        moves = compare(game, board, position)
        children = batch.unpack(batch.successors(batch.pack(board), rules)[0], rules)
        assert sorted(child.fen() for child in children) == sorted({*map(game.fen, moves.values())})
        for child, move in zip(children, board.legal_moves, strict=False):
            assert child.fen() == game.fen(moves[str(move)])


@pytest.mark.parametrize("variant", VARIANTS)
def test_draws(variant):
    rules, chance = Rules(variant=variant), random.Random(3)
    game = Draughts.like(rules)

    def peaceful(moves, history):
        """Mostly a move that offers no capture and repeats nothing."""
        texts = chance.sample(sorted(moves), len(moves))
        calm = (t for t in texts if moves[t] not in history and not game.captures(*moves[t]))
        return texts[0] if chance.random() < 0.01 else next(calm, texts[0])

    endings = [("B", "W"), ("Bb", "W"), ("BBB", "W"), ("B", "Www"), ("BB", "WW"), ("Bbb", "Www")]
    reasons = {
        play_out(rules, scattered(game, chance, *ending), peaceful) for ending in endings * 3
    }
    assert "no progress" in reasons
    assert ("few pieces" in reasons) == (variant not in ("english", "italian", "spanish"))

    def back_and_forth(moves, history):
        """Each side undoes its last move."""
        if len(history) < 3:
            return peaceful(moves, history)
        own = "BW"[history[-1][0] == "w"]
        before = [piece == own for piece in history[-3][1]]
        return next(t for t, (_, cells) in moves.items() if [p == own for p in cells] == before)

    kings = "w", "BB" + "." * (rules.squares - 4) + "WW"
    assert play_out(rules, kings, back_and_forth) == "repetition"


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("giveaway", [False, True])
def test_every_value_of_4x4(variant, giveaway):
    rules = Rules(4, variant=variant, giveaway=giveaway)
    solution, game = kingme.solve(rules), Draughts.like(rules)
    expected = {
        game.fen(position): (VALUES[winner], plies)
        for position, (winner, plies) in game.solve().items()
    }
    positions = solution.positions()
    found = zip(batch.unpack(positions, rules), solution.values(positions), strict=True)
    assert {board.fen(): (value, solution.plies(board)) for board, value in found} == expected

    tables = kingme.solve(rules, max_pieces=4)
    both_sides = positions[positions[:, :2].all(axis=1)]
    assert (tables.distances(both_sides) == solution.distances(both_sides)).all()


def test_placements_on_10x10():
    up_to = [placements(Rules(variant="international"), pieces) for pieces in range(1, 6)]
    counts = [more - fewer for fewer, more in itertools.pairwise(up_to)]
    assert counts == [8_845, 806_300, 41_971_200, 1_570_600_750]


@pytest.mark.parametrize("variant", ["international", "brazilian", "russian", "italian"])
def test_moves_agree_with_pydraughts(variant):
    rules, chance = Rules(variant=variant), random.Random(4)

    def effect(move):
        return move.squares[0], move.squares[-1], frozenset(move.captures)

    def square(theirs):
        """Russian and Brazilian squares are numbered from a1 there."""
        row, nth = divmod(theirs - 1, 4)
        return 4 * (7 - row) + nth + 1 if variant in ("russian", "brazilian") else theirs

    for _ in range(2):
        board = Board(rules=rules)
        peer = draughts.Board("standard" if variant == "international" else variant)
        while not board.outcome():
            theirs = {
                effect(kingme.Move([*map(square, m.steps_move)], [*map(square, m.captures)])): m
                for m in peer.legal_moves()
            }
            assert set(map(effect, board.legal_moves)) == set(theirs), board.fen()
            board.push(move := chance.choice(board.legal_moves))
            peer.push(theirs[effect(move)])
