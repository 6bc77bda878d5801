"""Checkpoints and resuming."""

import json
import random
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import kingme
from helpers import KINGME, ROOT, SMALL
from kingme import Board, Rules, batch

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")


def weights(result):
    return getattr(result, "evaluator", result).weights.tobytes()


class Stop:
    """A monitor that presses Ctrl-C."""

    def __init__(self, calls):
        self.calls = calls

    def __call__(self, model):
        self.calls -= 1
        if not self.calls:
            raise KeyboardInterrupt


@pytest.mark.parametrize("model", ["linear", "polynomial", "rules", "patterns", "network"])
def test_a_resumed_run_ends_with_the_same_weights(model, tmp_path):
    settings = {"model": model, "games": 200, "round_games": 20}
    with pytest.raises(kingme.TrainingInterrupted) as stop:
        kingme.train(Rules(6), output=tmp_path, checkpoint_seconds=0, monitor=Stop(5), **settings)
    assert weights(kingme.load(tmp_path / "latest.model")) == weights(stop.value.run)
    resumed = kingme.train(output=tmp_path, resume=True)
    alone = kingme.train(Rules(6), seed=resumed.settings.seed, **settings)
    assert weights(resumed) == weights(alone) == weights(kingme.load(tmp_path / "latest.model"))
    assert resumed.history[:4] == stop.value.run.history[:4]
    metrics = [json.loads(line) for line in (tmp_path / "metrics.jsonl").read_text().splitlines()]
    assert [(m["games"], m["error"]) for m in metrics] == [
        (p.games, p.error) for p in alone.history
    ]
    assert weights(kingme.train(output=tmp_path, resume=True)) == weights(alone)


@posix
@pytest.mark.slow
def test_fifty_kills_change_nothing(tmp_path):
    settings = {
        "size": 6,
        "model": "network",
        "games": 2400,
        "round-games": 10,
        "depth": 1,
        "batch": 128,
        "seed": 1,
    }
    command = [*KINGME, "train", *(f"--{name}={value}" for name, value in settings.items())]
    command += ["--output", str(tmp_path), "--resume", "--checkpoint-seconds=0", "--no-check"]
    checkpoint, chance = tmp_path / "checkpoint.zip", random.Random(0)

    def stamp():
        return checkpoint.exists() and checkpoint.stat().st_mtime_ns

    for kill in range(50):
        with subprocess.Popen(command) as process:
            before = stamp()
            while (
                kill % 10 and stamp() == before and process.poll() is None
            ):  # some come in start-up
                time.sleep(0.001)
            time.sleep(chance.uniform(0, 0.015 if kill % 10 else 0.15))
            process.kill()
        assert process.returncode == -signal.SIGKILL
    subprocess.run(command, check=True)
    alone = kingme.train(
        Rules(6), model="network", games=2400, round_games=10, depth=1, batch=128, seed=1
    )
    assert weights(kingme.load(tmp_path / "latest.model")) == weights(alone)


@posix
def test_a_full_disk_leaves_the_last_checkpoint(tmp_path):
    with pytest.raises(KeyboardInterrupt):
        kingme.train(
            SMALL, games=5000, seed=1, output=tmp_path, checkpoint_seconds=0, monitor=Stop(3)
        )
    whole = (tmp_path / "checkpoint.zip").read_bytes()
    limited = "import resource, kingme.cli; "
    limited += "resource.setrlimit(resource.RLIMIT_FSIZE, (4000,) * 2); kingme.cli.main()"
    command = [sys.executable, "-c", limited, "train", "--output", tmp_path, "--resume"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)
    assert f"File too large: '{tmp_path}" in result.stderr
    assert (tmp_path / "checkpoint.zip").read_bytes() == whole
    assert weights(kingme.train(output=tmp_path, resume=True)) == weights(
        kingme.train(SMALL, games=5000, seed=1)
    )


def test_a_run_never_overwrites_another(tmp_path):
    def second_run(model):
        with pytest.raises(FileExistsError, match="another run is using"):
            kingme.train(output=tmp_path, resume=True)

    kingme.train(SMALL, games=20, seed=1, output=tmp_path, monitor=second_run)
    record = json.loads((tmp_path / "run.json").read_text())
    assert (record["kingme"], record["settings"]["seed"]) == (kingme.__version__, 1)
    with pytest.raises(FileExistsError, match="holds a run"):
        kingme.train(SMALL, output=tmp_path)
    with pytest.raises(ValueError, match="seed was 1"):
        kingme.train(seed=2, output=tmp_path, resume=True)
    with pytest.raises(FileExistsError, match="other files"):
        kingme.train(output=tmp_path.parent)


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-30], lambda data: data.replace(b"NUMPY", b"NUMPX")]
)
def test_a_damaged_checkpoint_is_refused_by_name(tmp_path, damage):
    kingme.train(SMALL, games=20, output=tmp_path)
    (tmp_path / "checkpoint.zip").write_bytes(damage((tmp_path / "checkpoint.zip").read_bytes()))
    with pytest.raises(kingme.DamagedFileError, match=r"checkpoint\.zip"):
        kingme.train(output=tmp_path, resume=True)


def test_a_checkpoint_of_format_version_1_still_resumes(tmp_path):
    folder = shutil.copytree(ROOT / "tests" / "formats" / "run-v1", tmp_path / "run")
    before = [
        json.loads(line)["seconds"] for line in (folder / "metrics.jsonl").read_text().splitlines()
    ]
    resumed = kingme.train(output=folder, resume=True)
    assert [point.seconds for point in resumed.history[: len(before)]] == before
    assert resumed.history[-1].games == 40 > resumed.history[len(before) - 1].games


@posix
def test_ctrl_c_keeps_the_model_without_an_output_folder(tmp_path):
    program = "import os, threading, kingme.cli; "
    program += "threading.Timer(1.5, os.kill, (os.getpid(), 2)).start(); kingme.cli.main()"
    result = subprocess.run(
        [sys.executable, "-c", program, "train", "--size=4", "--seconds=100"], cwd=tmp_path
    )
    assert result.returncode == 130
    assert kingme.load(tmp_path / "interrupted-1.model").named_weights["black_pieces"] > 0


def test_a_match_resumes(tmp_path):
    first = kingme.match("material", "random", games=20, depth=2, output=tmp_path)
    journal = (tmp_path / "finished.jsonl").read_bytes()
    (tmp_path / "finished.jsonl").write_bytes(journal[: len(journal) // 2])
    with pytest.raises(ValueError, match="depth was 2"):
        kingme.match("material", "random", games=20, depth=3, output=tmp_path, resume=True)
    again = kingme.match("material", "random", games=20, depth=2, output=tmp_path, resume=True)
    assert again.games[:4] == first.games[:4]
    assert [game.board.moves for game in again.games] == [game.board.moves for game in first.games]


def test_threads_can_share_an_evaluator_and_tables(tables):
    champion, positions = kingme.load("champion"), tables.sample(2000)
    engine = kingme.Engine(champion, 2, tables=kingme.Tables(Rules(), 4))
    fresh, boards = kingme.Tables(Rules(), 4), batch.unpack(positions[:16], Rules())

    def work(board):
        assert engine.search(Board("B:W21,22,K10:B1,2"), 6).move
        return (
            champion(positions).tolist(),
            fresh.distances(positions).tolist(),
            engine.search(board, 2).value,
        )

    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(work, boards))
    assert answers == [
        (champion(positions).tolist(), tables.distances(positions).tolist(), tables.value(b))
        for b in boards
    ]
