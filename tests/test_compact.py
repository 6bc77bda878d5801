"""Tables of results alone, against the tables of distances, which another algorithm builds."""

import itertools
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest

import kingme
from helpers import ROOT, call, figures
from kingme import VARIANTS, Board, Engine, Rules, Tables, _core, batch
from kingme.models.linear import material
from kingme.solver import builder, compression, conversion, king_games
from kingme.solver.slices import placements
from kingme.solver.table_files import CompactFile
from kingme.support import resources

SIX = Rules(6)
THREE_KINGS_AGAINST_ONE = "B:WK18:BK1,K2,K3"


@pytest.fixture(scope="module")
def compact():
    return kingme.solve(SIX, 4, distances=False)


@pytest.fixture(scope="module")
def distances():
    return kingme.solve(SIX, 4)


def assert_same(compact, distances, count=None):
    positions = distances.sample(count)
    assert (compact.values(positions) == distances.values(positions)).all()


@pytest.mark.parametrize(
    ("rules", "pieces"),
    [
        *((Rules(6, variant=variant), 3) for variant in VARIANTS),
        (Rules(6, giveaway=True), 3),
        (Rules(6, variant="russian", giveaway=True, forced_capture=False), 3),
        (Rules(6, forced_capture=False), 3),
        (Rules(6, kings=False), 4),
        (Rules(4, kings=False, giveaway=True), 4),
        (Rules(4, variant="italian"), 4),
        (Rules(4, variant="russian"), 4),
        (Rules(4, giveaway=True), 4),
        (Rules(4, forced_capture=False), 4),
        (Rules(), 3),
        (Rules(variant="international"), 2),
    ],
    ids=repr,
)
def test_every_result_is_that_of_the_distance_tables(rules, pieces):
    compact = kingme.solve(rules, pieces, distances=False, threads=1)
    assert_same(compact, kingme.solve(rules, pieces, threads=1))


def test_they_are_small_and_pass_the_check(compact, distances):
    assert_same(compact, distances)
    assert sum(file.path.stat().st_size for file in compact.files) < len(compact) / 2 / 2
    assert kingme.verify(compact) == placements(SIX, 4)
    assert not (compact.files[0].home / "work").exists()


def test_the_published_counts_of_king_against_king():
    """Another builder's, from damforum.nl/bb3/viewtopic.php?t=2603."""
    tables = kingme.solve(Rules(), 2, distances=False)
    positions = tables.positions()
    kings = positions[(np.bitwise_count(positions[:, 2]) == 2) & (positions[:, 3] == 0)]
    assert np.bincount(tables.results(kings) + 1).tolist() == [108, 654, 230]


def test_small_batches_chunks_and_memory_change_nothing(distances, tmp_path, monkeypatch):
    monkeypatch.setattr(king_games, "_BATCH", 500)
    monkeypatch.setattr(compression, "_CHUNK", 300)  # many lines, and so many pages
    monkeypatch.setattr(compression, "_RUNS_A_ROUND", 1000)
    monkeypatch.setattr(builder, "_RESULTS_READ_BYTES", 20_000)
    with ThreadPoolExecutor(2) as executor:
        kingme.solve(SIX, 4, distances=False, folder=tmp_path, executor=executor)
    assert_same(Tables(SIX, 4, tmp_path, distances=False, memory=0), distances, 20_000)


def test_one_interface(compact):
    board = Board(THREE_KINGS_AGAINST_ONE, SIX)
    again = pickle.loads(pickle.dumps(compact))
    assert (again.value(board), again.plies(board), again.has_distances) == (100, None, False)
    assert list(compact.export(10)) == ["positions", "features", "values"]
    with pytest.raises(ValueError, match="no distances"):
        compact.distances(batch.pack(board))
    with pytest.raises(kingme.NotCoveredError, match="up to 4 pieces"):
        compact.value(Board(rules=SIX))


def test_a_small_board_is_solved_whole(solution):
    assert_same(kingme.solve(solution.rules, distances=False), solution)
    told = figures("solve --size 4 --no-distances --verify")
    assert told["verified"] == placements(solution.rules, 4)
    assert told["position"]["moves"]["1-3"] == {"value": -100, "plies": None}


def test_distances_are_kept_where_they_are_quick_or_there(distances, tmp_path, monkeypatch):
    monkeypatch.setattr(builder, "_QUICK_SECONDS", 0.001)
    assert kingme.solve(SIX, 2, distances=None, folder=tmp_path).has_distances
    assert not kingme.solve(SIX, 3, distances=None, folder=tmp_path).has_distances
    assert kingme.solve(SIX, 4, distances=None).has_distances


def won_boards(tables, count):
    positions = tables.sample(20 * count)
    won = positions[(tables.results(positions) > 0) & batch.can_move(positions, tables.rules)]
    return batch.unpack(won[np.argsort(-tables.distances(won))[:count]], tables.rules)


@pytest.mark.parametrize("rules", [SIX, Rules(6, giveaway=True)], ids=repr)
def test_an_engine_converts_the_longest_wins_against_the_best_defence(rules):
    pieces = 3 if rules.giveaway else 4
    defender = kingme.solve(rules, pieces)
    engine = Engine(kingme.Linear(rules), tables=kingme.solve(rules, pieces, distances=False))
    for board in won_boards(defender, 15):
        winner = board.turn
        while not board.outcome():
            board.push(
                engine.search(board, 1).move if board.turn == winner else defender.choose(board)
            )
        assert board.outcome().winner == winner


def test_the_same_men_with_the_kings_shared_otherwise_are_another_game():
    first, second = (
        conversion._key(batch.pack(Board(fen)))
        for fen in ("B:W30,K9:B1,K2,K3", "B:W30,K9,K3:B1,K2")
    )
    assert first != second


def test_a_win_without_a_distance_is_not_called_proved(compact):
    engine = Engine(material(SIX), tables=compact)
    found = engine.search(Board(THREE_KINGS_AGAINST_ONE, SIX), 4)
    assert (found.value, found.proved, found.plies) == (99.99, False, None)
    blocks = engine.search(Board("B:W4:BK2,K5", SIX), 4)
    assert (str(blocks.move), blocks.value, blocks.plies) == ("5-1", 100, 1)
    drawn = engine.search(Board("B:WK18:BK1", SIX), 4)
    assert (drawn.value, drawn.proved) == (0, True)


def test_the_winner_goes_round_a_repetition(compact):
    board = Board("W:WK15:BK1,K2,K3", SIX, ["15-18"])
    fastest = compact.choose(board)
    back = "-".join(str(fastest).split("-")[::-1])
    # The position after the fastest move has come twice.
    moves = ["18-15", back, "15-18", str(fastest), "18-15", back, "15-18"]
    board = Board(Board(board.fen(), SIX, [fastest]).fen(), SIX, moves)
    move = Engine(material(SIX), tables=compact).search(board, 1).move
    assert move == compact.best_moves(board)[1]


def test_out_of_time_the_win_is_kept_and_the_work_is_not_lost(compact, monkeypatch):
    monkeypatch.setattr(conversion, "_STEP", 1000)
    tables, board = Tables(SIX, 4, distances=False), Board(THREE_KINGS_AGAINST_ONE, SIX)
    move = Engine(material(SIX), tables=tables).search(board, seconds=1e-6).move
    assert move in compact.best_moves(board)
    after_one_step = itertools.cycle([False, True]).__next__
    calls = next(n for n in range(200) if tables.knows_the_way(board, after_one_step))
    assert calls > 10
    assert tables.best_moves(board) == compact.best_moves(board)


def test_with_no_time_to_find_the_way_the_evaluator_steers(monkeypatch):
    monkeypatch.setattr("kingme.search.engine._finds_the_way", lambda *_: False)
    defender = kingme.solve(Rules(), 3)
    engine = Engine(kingme.load("champion"), tables=kingme.solve(Rules(), 3, distances=False))
    board = Board("B:WK32:BK1,K5")
    assert defender.plies(board) > 20
    while not board.outcome():
        board.push(
            engine.search(board, 6).move if board.turn == "black" else defender.choose(board)
        )
    assert board.outcome().winner == "black"


def test_a_search_sees_wins_beyond_the_tables(compact):
    five = kingme.solve(Rules(6, kings=False), 5)
    engine = Engine(kingme.Linear(five.rules), tables=kingme.solve(five.rules, 4, distances=False))
    positions = five.sample(3000)
    positions = positions[batch.can_capture(positions, five.rules)]
    values = engine.search_batch(positions, 1)[0]
    assert (np.sign(values) == np.sign(five.values(positions))).all()


@pytest.fixture
def own(tmp_path):
    tables = kingme.solve(SIX, 3, distances=False, folder=tmp_path)
    return tables.export(), max(tables.files, key=lambda file: file.entries)


@pytest.mark.parametrize("place", [10, 260, 500, -1, None])
def test_damage_is_refused_and_rebuilt(own, tmp_path, place):
    before, file = own
    data = bytearray(file.path.read_bytes())
    if place is None:
        del data[-100:]
    else:
        data[place] ^= 4
    file.path.write_bytes(data)
    with pytest.raises(kingme.DamagedFileError, match=file.path.name):
        Tables(SIX, 3, tmp_path, distances=False).values(before["positions"])
    rebuilt = kingme.solve(SIX, 3, distances=False, folder=tmp_path)
    assert (rebuilt.values(before["positions"]) == before["values"]).all()


def test_nonsense_with_good_checksums_is_refused_or_caught(own, tmp_path):
    file = own[1]
    table, random = np.fromfile(file.path, np.uint8)[256 + 16 :], np.random.default_rng(0)
    for first, last in (0, 128), (128, 4096), (4096, 4104), (4104, len(table)):
        changed = table.copy()
        changed[first:last] = random.integers(256, size=last - first)
        file.write(changed)
        with pytest.raises((kingme.DamagedFileError, kingme.VerificationError)):
            kingme.verify(Tables(SIX, 3, tmp_path, distances=False), threads=1)


def test_verify_catches_one_changed_result(tmp_path, monkeypatch):
    def one_wrong(runs, entries):
        def changed(first, count):
            found = runs(first, count)
            if len(found) > 9:
                found[5, 1:] = found[5, 2] + 1
                found[6, 1:] = found[6, 1:].clip(found[5, 2] + 1)
            return found

        return compression.compress(changed, entries)

    monkeypatch.setattr(builder, "compress", one_wrong)
    tables = kingme.solve(SIX, 2, distances=False, folder=tmp_path)
    with pytest.raises(kingme.VerificationError, match="but its successors"):
        kingme.verify(tables)


def test_a_stopped_build_goes_on_from_its_files(distances, tmp_path, monkeypatch):
    solved, solve = [], king_games.KingGames.solve

    def stop_once(games, follow_exits):
        solved.append(games)
        if len(solved) == 6:
            raise KeyboardInterrupt
        return solve(games, follow_exits)

    monkeypatch.setattr(king_games.KingGames, "solve", stop_once)
    with pytest.raises(KeyboardInterrupt):
        kingme.solve(SIX, 3, distances=False, folder=tmp_path, threads=1)
    tables = kingme.solve(SIX, 3, distances=False, folder=tmp_path, threads=1)
    assert len(solved) == len(tables.files) + 1
    assert_same(distances, tables)


def test_what_cannot_fit_is_refused_at_once(tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=10**9))
    with pytest.raises(builder.TooLargeError, match=r"GB of disk.* but 1.0 GB"):
        kingme.solve(Rules(), 7, distances=False, folder=tmp_path)
    monkeypatch.setattr(resources, "free_memory", lambda: 10**6)
    with pytest.raises(builder.TooLargeError, match="and 1 MB are free"):
        kingme.solve(Rules(), 5, distances=False, folder=tmp_path)
    assert not list(tmp_path.iterdir())


def test_the_core_refuses_what_is_out_of_range(compact):
    games, none = _core.KingGames(SIX, (1, 1, 0, 1), False), np.zeros(0, np.uint8)
    plain = np.zeros(-(-CompactFile(ROOT, SIX, compact.files[5].material).entries // 4), np.uint8)
    for attempt in (
        lambda: games.load(np.array([15])),
        lambda: games.sweep(np.array([0])),
        lambda: games.advancement(0, 16),
        lambda: games.store(plain, 0, 1),
        lambda: games.runs(none, 0, 1),
        lambda: games.follow_exits(compact.native, none, 0, 1),
        lambda: games.stamps(batch.pack(Board(rules=SIX))),
        lambda: games.games_of(batch.pack(Board(rules=SIX))),
        lambda: _core.encode_runs(np.ones((1, 3), np.uint32), none),
        lambda: _core.look_ahead(compact.native, compact.native, (9, 0, 0, 1), 0, 1),
    ):
        with pytest.raises((IndexError, ValueError)):
            attempt()


def test_validation_marks_the_same_on_either_kind(compact, distances):
    first, second = (
        kingme.validate(material(SIX), tables, samples=100, fit=False)
        for tables in (compact, distances)
    )
    assert (first.rmse, first.optimal_rate) == (second.rmse, second.optimal_rate)
    assert first.in_play.by_phase["ending"].rmse == second.in_play.rmse


@pytest.mark.parametrize("seconds", [30, 0.002], ids=["distances", "compact"])
def test_analysis_builds_what_an_ending_needs_and_plays_it_out(seconds, tmp_path, monkeypatch):
    monkeypatch.setattr(builder, "_QUICK_SECONDS", seconds)
    asked = f"analyse {THREE_KINGS_AGAINST_ONE} --size 6 --model material --folder {tmp_path}"
    line = figures(asked)[0]["lines"][0]["pv"]
    assert Board(THREE_KINGS_AGAINST_ONE, SIX, line).outcome().winner == "black"
    kind = ".table" if seconds == 30 else ".results"
    built = sorted(path.name for path in tmp_path.glob("6x6/0*"))
    assert built == [f"0m{kings}k-0m1k{kind}" for kings in (1, 2, 3)]
    assert "By the tables, Black wins" in call(asked).stdout


def test_compact_tables_of_format_version_1_still_open(tmp_path):
    shutil.copytree(ROOT / "tests" / "formats" / "compact-tables-v1", tmp_path / "6x6")
    assert_same(Tables(SIX, 3, tmp_path, distances=False), kingme.solve(SIX, 3))
