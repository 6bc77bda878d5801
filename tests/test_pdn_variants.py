import io
import random

import draughts
import draughts.PDN
import pytest

import kingme
from kingme import Board, Rules, pdn
from kingme.arena import opening_files
from kingme.pdn.reader import read_typed


def read(text, variant=None):
    (game,) = pdn.read(io.StringIO(text), variant and Rules(variant=variant))
    return game


def texts(game):
    assert not game.errors
    return " ".join(map(str, game.moves))


def played(rules, seed, fen=None, plies=300):
    board, chance = Board(fen, rules), random.Random(seed)
    while not board.outcome() and len(board.moves) < plies:
        board.push(chance.choice(board.legal_moves))
    return board


@pytest.mark.parametrize("variant", kingme.VARIANTS)
@pytest.mark.parametrize("options", [{}, {"giveaway": True}, {"size": 4}, {"size": 6, "rows": 1}])
def test_games_come_back_whole(variant, options):
    rules = Rules(variant=variant, **options)
    for seed in range(12):
        board = played(rules, seed, played(rules, seed, plies=seed).fen())
        game = read(pdn.dumps(board))
        assert game == pdn.Game.from_board(board)
        assert not board.outcome() or game.value == board.outcome().value


@pytest.mark.parametrize(
    ("variant", "game_type", "fen", "move", "result"),
    [
        ("international", "20,W,10,10,N2,0", "W:W22:B18", "22x13", "2-0"),
        ("italian", "22,W,8,8,N2,1", "W:W22:B18", "22x13", "1-0"),
        ("pool", "23,W,8,8,A0,0", "W:Wc3:Bd4", "c3xe5", "1-0"),
        ("spanish", "24,W,8,8,N1,1", "W:W11:B15", "11x20", "1-0"),
        ("russian", "25,W,8,8,A0,0", "W:Wc3:Bd4", "c3:e5", "1-0"),
        ("brazilian", "26,W,8,8,A0,0", "W:Wc3:Bd4", "c3xe5", "1-0"),
    ],
)
def test_each_is_written_in_its_own_notation(variant, game_type, fen, move, result):
    board = played(Rules(variant=variant), 0, "W:W22:B18")
    assert pdn.dumps(board) == (
        f'[Result "{result}"]\n[GameType "{game_type}"]\n[FEN "{fen}"]\n1. {move} *\n'
    )


@pytest.mark.parametrize(
    ("text", "variant", "moves"),
    [
        ('[GameType "20,W,10,10,N1,0"] 1. 32-28 18-23', None, "32-28 18-23"),
        ("1. 33-29 17-21 2. 39-33 21-26 3. 44-39  11-17 4. 50-44  6-11", "international", None),
        ('[GameType "23"] 1. 11-15 22-18', None, "22-18 11-15"),
        ('[GameType "23"] 1. c3-d4 f6-e5', None, "22-18 11-15"),
        ("1. 11-15 22-18", "pool", "22-18 11-15"),
        ("1. 22-18 11-15", "pool", "22-18 11-15"),
        ('[GameType "24"] 1. 10-14 22-18', None, "23-19 11-15"),
        ('[FEN "W:W1-12:B21-32:H0:F1"] 1. 10-14 22-18', "spanish", "23-19 11-15"),
        ("1. 23-19 11-15", "spanish", "23-19 11-15"),
        ('[GameType "25"] 1. 22-18 11-15', None, "22-18 11-15"),
        ('[GameType "25,W,8,8,N0,0"] 1. 10-14 23-19', None, "22-18 11-15"),
        ('[FEN "W:W21-32:B1-12."] 1. c3-d4 f6-e5 2. d4:f6', "russian", "22-18 11-15 18x11"),
        ('[Variant "Russian"] 1. c3-d4', None, "22-18"),
    ],
)
def test_what_is_understood(text, variant, moves):
    game = read(text, variant)
    assert texts(game) == (moves or "33-29 17-21 39-33 21-26 44-39 11-17 50-44 6-11")
    assert read(pdn.dumps(game)) == game


def test_american_pool_has_the_colours_the_other_way():
    text = '[GameType "23"][Black "First"][FEN "B:W18:B14"] 1. 14x23 Black wins'
    game = read(text)
    assert (game.tags["White"], game.start().fen()) == ("First", "W:W19:B15")
    assert game.value == game.board().outcome().value == -100
    assert '[Black "First"]' in pdn.dumps(game)
    assert "1. 14x23" in pdn.dumps(game)


@pytest.mark.parametrize(
    ("result", "value"), [("2-0", -100), ("1-0", -100), ("White wins", -100), ("0-2", 100)]
)
def test_the_first_figure_is_whites(result, value):
    assert read(f"1. 32-28 {result}", "international").value == value


def test_italian_tags():
    game = read('[Bianco "A"][Nero "B"][Risultato "0-1"] 1. 21-17', "italian")
    assert (game.tags["White"], game.tags["Black"], game.value) == ("A", "B", 100)


def test_black_to_move_has_no_number_of_its_own():
    board = Board("B:W32:B19", Rules(variant="international"), ["19-24", "32-27"])
    assert "1... 19-24 2. 32-27" in pdn.dumps(board)


@pytest.mark.parametrize("move", ["46x5", "46x32x5", "46x28x5", "46x23x5", "46x32x28x10x5"])
def test_a_king_that_goes_straight_on_may_land_anywhere(move):
    game = read(f'[FEN "W:WK46:B1,19,37"] 1. {move} 1-6', "international")
    assert (game.errors, game.board().fen()) == ([], "W:WK5:B6")


@pytest.mark.parametrize("move", ["46x33x5", "46x37x5", "46x14x32x5", "46x19x5"])
def test_but_not_off_its_way(move):
    game = read(f'[FEN "W:WK46:B1,19,37"] 1. {move} 1-6', "international")
    assert "illegal move" in game.errors[0].message


def test_an_error_has_the_files_squares():
    assert "'10-19' in W:W12," in read("1. 10-19", "spanish").errors[0].message
    assert "a3-b4" in read("1. c3-c5", "russian").errors[0].message


def test_typed_numbers_are_the_apis():
    (game,) = read_typed("W:W23:B11 23-19", Rules(variant="spanish"))
    assert texts(game) == "23-19"


def test_sites_name_giveaway_in_the_variant_tag():
    game = read('[GameType "20"][Variant "Antidraughts"] 1. 32-28')
    assert game.rules == Rules(variant="international", giveaway=True)


@pytest.mark.parametrize("variant", kingme.VARIANTS[1:])
def test_with_no_rules_the_error_names_the_flag(variant):
    moves = pdn.dumps(played(Rules(variant=variant), 1)).split("]\n")[-1]
    assert f"--variant {variant}" in read(moves).errors[0].message
    assert not read(moves, variant).errors


@pytest.mark.parametrize("variant", ["international", "russian", "brazilian", "italian"])
def test_pydraughts_reads_it(variant):
    board = played(Rules(variant=variant), 2, plies=24)
    theirs = draughts.PDN.PDNReader(pdn_text=pdn.dumps(board)).games[0]
    other = draughts.Board(variant.replace("international", "standard"))
    for move in theirs.moves:
        other.push(draughts.Move(other, pdn_move=move.replace(":", "x")))
    assert Board(other.fen, board.rules).fen() == board.fen()


def test_openings_for_other_rules_are_refused(tmp_path):
    russian, brazilian = Rules(variant="russian"), Rules(variant="brazilian")
    pdn.write(tmp_path / "a.pdn", [Board(None, russian, ["c3-d4"])])
    with pytest.raises(ValueError, match=r"russian.*brazilian"):
        opening_files.read(tmp_path / "a.pdn", brazilian)
    (tmp_path / "a.txt").write_text("32-28 18-23\n")
    with pytest.raises(ValueError, match=r"russian.*international"):
        opening_files.read(tmp_path / "a.txt", russian)
    (tmp_path / "b.txt").write_text("c3-d4 f6-e5\n")
    assert texts(pdn.Game.from_board(*opening_files.read(tmp_path / "b.txt", russian))) == (
        "22-18 11-15"
    )


def test_training_takes_its_own_games_from_a_mixed_file(tmp_path):
    path, russian = tmp_path / "a.pdn", Rules(variant="russian")
    pdn.write(path, [played(russian, 1), played(Rules(), 1)])
    assert kingme.train(russian, teacher=path, games=2, seed=1).evaluator.rules == russian
    with pytest.raises(ValueError, match=r"Rules.*pool"):
        kingme.train(Rules(variant="pool"), teacher=path, games=2, seed=1)
