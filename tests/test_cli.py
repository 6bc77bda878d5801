import signal
import subprocess
import sys
import time

import pytest

import kingme
from helpers import SMALL, call, figures, run


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_the_main_job():
    result = run("train", "--size", 4, "--seed", 1)
    assert (result.returncode, result.stderr) == (0, "")
    for words in ("threatened_by_white", "zero evaluator", "53.8%", "73.8%", "perfect opponent"):
        assert words in result.stdout


def test_train_save_and_validate():
    trained = figures("train --size 4 --games 500 --seed 3 --save my.model")
    assert trained["weights"] == kingme.train(SMALL, games=500, seed=3).evaluator.named_weights
    assert figures("validate my.model")["rmse"] == trained["validation"]["rmse"]
    assert "exists" in call("train --size 4 --save my.model").stderr
    assert figures("train --from my.model --games 1 --no-check")["weights"] != trained["weights"]


def test_train_on_8x8_reports_matches_and_endings():
    trained = figures("train --games 2000 --seed 1")
    assert [match["names"][1] for match in trained["matches"]] == ["random", "material"]
    assert trained["matches"][0]["score"] > 0.85
    assert trained["validation"]["optimal_rate"] > trained["validation"]["zero"]["optimal_rate"]


def test_solve():
    solved = figures("solve --size 4 --verify")
    assert (solved["positions"], solved["verified"], solved["wins"]) == (2409, 2409, 500)
    assert solved["position"]["moves"]["1-3"]["value"] == -100
    assert "White wins in 8 plies" in call("solve --size 4 --no-kings").stdout


def test_match():
    played = figures("match material material --games 20 --seed 1 --first depth=6 --second depth=1")
    assert played["games"] == 20
    assert played["score_interval"][0] > 0.5


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("train --size 5", "size must be 4, 6 or 8"),
        ("train --rate nan", "rate must be"),
        ("train --games many", "'many'"),
        ("train --textbook", "diverged"),
        ("train --weights 1,x", "'--weights': 'x'"),
        ("train --size 4 --weights 1,2", "--weights: "),
        ("train --features luck", "'--features'"),
        ("train --teacher nope", "'--teacher': 'nope'"),
        ("train --size 4 --teacher cut.model", "--teacher: "),
        ("train --size 4 --expert cut.model", "--expert: "),
        ("train --size 4 --round-games 0", "--round-games: "),
        ("train --size 4 --algorithm tree", "--generalizer: "),
        ("train --from cut.model", "'--from'"),
        ("train --boards nope", "'--boards'"),
        ("study --vary rate=x", "'--vary rate=x'"),
        ("study --vary weights=1+x", "'--vary weights=1+x'"),
        ("study --games 9 --vary games=0", "--vary: games"),
        ("solve --size 4 --samples 0", "'--samples'"),
        ("solve --max-pieces 6 --export all.npz", "--samples"),
        ("validate small.model --samples 0", "--samples: "),
        ("validate small.model --games nope", "--games: "),
        ("train --save nowhere/my.model", "no folder"),
        ("solve", "max_pieces"),
        ("solve --size 4 --fen B:W9:B1", "square 9"),
        ("solve --size 4 --fen B:W8:B1,2,3", "not covered"),
        ("validate missing.model", "missing.model"),
        ("validate cut.model", "cut.model: it is cut short"),
        ("validate small.model --size 6", "size=4"),
        ("match small.model champion", "size=8"),
        ("match random random --games 3", "even"),
        ("match material random --first luck=1", "luck"),
        ("match random hub:./missing", "missing"),
        ("dance", "dance"),
    ],
)
def test_errors_take_one_line(line, cause, tmp_path):
    kingme.Linear(SMALL).save("small.model")
    (tmp_path / "cut.model").write_bytes((tmp_path / "small.model").read_bytes()[:200])
    result = call(line)
    assert result.exit_code != 0
    assert (result.stdout, len(result.stderr.splitlines())) == ("", 1)
    assert cause in result.stderr


@pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")
@pytest.mark.parametrize(
    "work",
    [
        "perft(Board(), 30)",
        "Engine(load('champion'), 2).search(Board(), 100)",
        "train(depth=40, threads=2)",
        "match('champion', 'material', depth=100, games=4, threads=2)",
        "validate(Linear(Rules(6)), solve(Rules(6), 3), depth=30)",
        "solve(Rules(), 6, folder='.')",
    ],
)
def test_ctrl_c_stops_long_work(work):
    program = f"from kingme import *; print(flush=True); {work}"
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", program], stdout=pipe, stderr=pipe) as process:
        try:
            process.stdout.readline()
            time.sleep(0.5)
            process.send_signal(signal.SIGINT)
            assert b"Interrupt" in process.communicate(timeout=20)[1]
        finally:
            process.kill()
