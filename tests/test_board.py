import copy
import pickle
import random
import xml.etree.ElementTree as ET

import numpy as np
import pytest

import kingme
from helpers import ALL_RULES, SMALL, random_games
from kingme import Board, Rules, batch
from reference import Checkers

PERFT = {
    8: [7, 49, 302, 1469, 7361, 36768, 179740, 845931, 3963680, 18391564, 85242128],  # A133046
    6: [5, 25, 106, 369, 1271, 4104, 12495, 37474, 104013],
    4: [3, 9, 12, 16, 22, 26, 40, 59, 105, 194, 355, 591],
}


def moves(board):
    return sorted(map(str, board.legal_moves))


@pytest.mark.parametrize("size", PERFT)
def test_perft(size):
    board = Board(rules=Rules(size))
    assert [kingme.perft(board, depth) for depth in range(len(PERFT[size]) + 1)] == [
        1,
        *PERFT[size],
    ]


@pytest.mark.slow
def test_deep_perft():
    assert [kingme.perft(Board(), depth) for depth in (12, 13)] == [388623673, 1766623630]


@pytest.mark.parametrize("rules", ALL_RULES, ids=repr)
def test_random_games_agree_with_the_reference(rules):
    game = Checkers.like(rules)
    for board, history in random_games(rules, 8):
        expected = game.moves(history[-1])
        assert board.fen() == game.fen(history[-1])
        assert moves(board) == sorted(expected)
        assert kingme.perft(board, 1) == len(expected)
        assert kingme.features(board) == game.features(history[-1])
        assert (board.outcome() is not None) == (not expected or game.is_drawn(history))


@pytest.mark.parametrize("rules", [r for r in ALL_RULES if r.rows == 1], ids=repr)
def test_batches_of_crowded_boards_agree_with_the_reference(rules):
    game, chance, width = Checkers.like(rules), random.Random(1), rules.size // 2
    positions = []
    for _ in range(300):
        pieces = "bwBW" if rules.kings else "bwbw"
        cells = "".join(chance.choices("." + pieces, [6, 1, 3, 1, 1], k=rules.squares))
        if rules.kings:
            cells = (
                cells[:width].replace("w", "W")
                + cells[width:-width]
                + cells[-width:].replace("b", "B")
            )
        positions.append((chance.choice("bw"), cells))
    boards = [Board(game.fen(position), rules) for position in positions]
    packed = batch.pack(boards)
    children, offsets = batch.successors(packed, rules)
    fens = [board.fen() for board in batch.unpack(children, rules)]
    for i, (board, position) in enumerate(zip(boards, positions, strict=True)):
        expected = game.moves(position)
        assert moves(board) == sorted(expected)
        assert fens[offsets[i] : offsets[i + 1]] == [
            game.fen(expected[str(m)]) for m in board.legal_moves
        ]
    assert batch.count_moves(packed, rules).tolist() == np.diff(offsets).tolist()
    assert batch.can_move(packed, rules).tolist() == (np.diff(offsets) > 0).tolist()
    assert batch.can_capture(packed, rules).tolist() == [bool(game.captures(*p)) for p in positions]
    assert batch.features(packed, rules).tolist() == [list(game.features(p)) for p in positions]
    contents = batch.squares(packed, rules)
    assert ["".join(".bBWw"[x] for x in row) for row in contents] == [
        cells for _, cells in positions
    ]
    assert (batch.from_squares(contents, packed[:, batch.TURN]) == packed).all()
    assert (batch.squares(batch.mirror(packed, rules), rules) == -contents[:, ::-1]).all()


@pytest.mark.parametrize(
    ("fen", "expected"),
    [
        ("B:W6,7,14,15:B2", ["2x11x18", "2x9x18"]),
        ("B:W6,7,14,15:BK2", ["2x11x18x9x2", "2x9x18x11x2"]),
        ("B:W6,7,14:B2", ["2x11", "2x9x18"]),
        ("B:W26,27:B22", ["22x31"]),
        ("W:W5:B1", []),
        ("B:W5:B1", ["1-6"]),
        ("B:W5:B", []),
    ],
)
def test_positions_that_trip_other_libraries(fen, expected):
    board = Board(fen)
    assert moves(board) == expected
    loser_is_to_move = kingme.Outcome("white" if fen[0] == "B" else "black", "no moves")
    assert board.outcome() == (None if expected else loser_is_to_move)


def test_later_hops_count_as_threats():
    assert kingme.features(Board("B:W6,7,14:B2"))[4] == 3


def test_the_longest_jump():
    game, cells = Checkers(), list("." * 32)
    for square in (6, 7, 8, 14, 15, 16, 22, 23, 24):
        cells[square - 1] = "w"
    longest = 0
    for square in (2, 3, 4, 9, 11, 18, 20, 25, 27):
        position = "b", "".join([*cells[: square - 1], "B", *cells[square:]])
        assert moves(Board(game.fen(position))) == sorted(game.moves(position))
        longest = max(longest, *(move.count("x") for move in game.moves(position)))
    assert longest == 9


@pytest.mark.parametrize(
    "text", ["11\u201315", "11\u201415!", "1. 11-15?!", "K11-15*,", "c3-d4", "C3D4", "f6-e5"]
)
def test_spellings_of_a_move(text):
    assert str(Board().parse_move(text)) == "11-15"


def test_algebraic_squares():
    assert Board("B:Wb8:Ba1").fen() == "B:W32:B4"  # men cannot stand so with White below
    assert str(Board("W:Wa3,c3:Bb6").parse_move("c3-d4")) == "22-18"
    assert Board("W:Wa1:Bd4", Rules(size=4)).fen() == "W:W7:B2"
    with pytest.raises(kingme.AmbiguousMoveError):
        Board("B:W5:BK11,K22").push("c3-d4")


def test_move_texts():
    with pytest.raises(kingme.AmbiguousMoveError, match=r"2x9x18, 2x11x18"):
        Board("B:W6,7,14,15:B2").push("2x18")
    board = Board("B:W6,7,14:B2")
    for text in ("2x18", " 02-09-18 ", "2X9X18", "2:18"):
        assert board.parse_move(text).squares == (2, 9, 18)
    assert board.parse_move("2x18").captures == (6, 14)
    with pytest.raises(kingme.IllegalMoveError, match="'2x9'"):
        board.push("2x9")
    with pytest.raises(kingme.IllegalMoveError, match="legal moves are"):
        board.push(Board().legal_moves[0])
    for text in ("", "2", "2x", "two", "2x33", "2x9 x", "1-" * 40 + "1", "\ud800", "9" * 5000):
        with pytest.raises(kingme.MalformedMoveError):
            board.push(text)
    assert board.fen() == "B:W6,7,14:B2"


@pytest.mark.parametrize(
    "fen",
    [
        "W:W21-23,K5:B1",
        "w:b1:wk5,21,22,23.",
        " W : W 21 - 23 , K05 , : B1\r\n",
        '[FEN "W:W21-23,K5:B1"]',
        "“W:W21\u201323,K5:R1”",
        "W:W21-23,K5:B1:H0:F1",
        "W:Wa3,c3,e3,Ka7:Bb8",
    ],
)
def test_spellings_of_a_fen(fen):
    assert Board(fen).fen() == "W:WK5,21,22,23:B1"


@pytest.mark.parametrize(
    ("fen", "cause"),
    [
        ("B:W14:B14", "square 14 holds two"),
        ("B:W33:B1", "square 33 is not on the board"),
        ("W:W1:B32", "square 1 holds a man on its king row"),
        ("B:W99999999999999999999:B1", "square 99999999999999999999"),
        ("B:W5", "expected ':'"),
        ("X:W5:B1", "expected B or W"),
        ("B:W5:W6", "one colour twice"),
        ("B:W9-5:B1", "backwards"),
        ("B:Wa2:Bb6", "a2 is a light square"),
        ("B:W5:B1:H", "expected a number"),
        ("B:W5 6:B1", "at '6:B1'"),
        ("B:W5:B1\x1b[2J", r"'\?\[2J'"),
        ("B" * 2000, "longer than"),
    ],
)
def test_bad_fens(fen, cause):
    with pytest.raises(kingme.InvalidFenError, match=cause):
        Board(fen)


def test_without_kings_a_man_stays_on_the_far_row():
    rules = Rules(size=4, kings=False)
    assert Board("B:W4:B5", rules, ["5-7", "4-1"]).fen() == "B:W1:B7"
    with pytest.raises(kingme.InvalidFenError, match="square 7 holds a king"):
        Board("B:W4:BK7", rules)


def test_bad_rules():
    with pytest.raises(ValueError, match="size must be 4, 6 or 8, not 5"):
        Rules(size=5)
    with pytest.raises(ValueError, match="rows must be from 1 to 2"):
        Rules(size=6, rows=3)


def test_the_third_repetition_draws():
    board = Board("B:WK32:BK1")
    for move in ["1-5", "32-28", "5-1", "28-32"] * 2:
        assert board.outcome() is None
        board.push(move)
    assert board.outcome() == kingme.Outcome(None, "repetition")
    board.pop()
    assert board.outcome() is None


def test_eighty_quiet_plies_draw():
    board = Board("B:WK32:BK1")
    # Each king tours its own half. The tours differ in length, so no position comes three times.
    tours = [1, 5, 9, 14, 10, 6], [32, 28, 24, 19, 23, 26, 31, 27]
    for ply in range(80):
        assert board.outcome() is None
        tour, turn = tours[ply % 2], ply // 2
        board.push(f"{tour[turn % len(tour)]}-{tour[(turn + 1) % len(tour)]}")
    assert board.outcome() == kingme.Outcome(None, "no progress")


@pytest.mark.parametrize(
    "duplicate", [Board.copy, copy.copy, copy.deepcopy, lambda b: pickle.loads(pickle.dumps(b))]
)
def test_copies_keep_the_history(duplicate):
    board = Board(rules=SMALL, moves=["1-4", "7-5"])
    other = duplicate(board)
    assert other == board
    assert str(other.pop()) == "7-5"
    assert other != board
    assert list(map(str, board.moves)) == ["1-4", "7-5"]


def test_values_hash_and_pickle():
    move = Board("B:W6,7,14:B2").parse_move("2x18")
    assert (
        len({move, pickle.loads(pickle.dumps(move)), SMALL, pickle.loads(pickle.dumps(SMALL))}) == 2
    )
    with pytest.raises(IndexError, match="no move"):
        Board().pop()


def test_pictures():
    board = Board("W:WK4,7:B1", SMALL)
    assert [line[:7] for line in str(board).splitlines()[:4]] == [
        "  b   .",
        ".   W  ",
        "  .   .",
        "w   .  ",
    ]
    assert eval(repr(board)) == board
    assert len(ET.fromstring(board._repr_svg_()).findall(".//{*}circle")) == 3


@pytest.mark.parametrize(
    ("positions", "cause"),
    [
        (np.zeros((3, 5), np.uint32), r"shape \(n, 4\), not \(3, 5\)"),
        (np.zeros((3, 4)), "dtype uint32, not float64"),
        (np.array([[1, 1, 0, 0]], np.uint32), "square 1 holds two"),
        (np.array([[1, 256, 0, 0]], np.uint32), "square 9 is not on the board"),
        (np.array([[1, 128, 2, 0]], np.uint32), "square 2 is marked as a king"),
        (np.array([[1, 128, 0, 2]], np.uint32), "turn must be 0"),
    ],
)
def test_bad_batches(positions, cause):
    with pytest.raises(ValueError, match=cause):
        batch.features(positions, SMALL)


@pytest.mark.parametrize("kind", [Board, Rules, kingme.Move])
def test_an_object_that_was_never_initialised_raises(kind):
    with pytest.raises(TypeError, match="never initialised"):
        repr(kind.__new__(kind))
