"""Dask clusters, each started here on this machine's own address."""

import json
import os
import signal
import sys

import pytest
from distributed import Client, LocalCluster

import kingme
from helpers import run
from kingme import Rules

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")


def weights(result):
    return result.evaluator.weights.tobytes()


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster,
        Client(cluster) as client,
    ):
        yield client


@pytest.mark.slow
def test_dask_gives_the_same_results(client, tmp_path):
    settings = {"model": "patterns", "games": 400, "round_games": 100, "seed": 1}
    assert weights(kingme.train(Rules(6), executor=client, **settings)) == weights(
        kingme.train(Rules(6), **settings)
    )
    local, remote = (
        kingme.match("material", "random", games=20, depth=2, seed=1, executor=x)
        for x in (None, client)
    )
    assert [game.board.moves for game in remote.games] == [game.board.moves for game in local.games]
    local, remote = (
        kingme.study({"rate": [0.1, 1]}, seeds=2, games=200, executor=x) for x in (None, client)
    )
    assert [row["rmse"] for row in remote.rows] == [row["rmse"] for row in local.rows]
    assert (
        kingme.verify(kingme.solve(Rules(6), 3, folder=tmp_path, executor=client)) == 1029 + 30126
    )

    result = run(
        "train",
        "--games=500",
        "--seed=1",
        "--no-check",
        "--json",
        "--cluster",
        client.scheduler.address,
    )
    assert (
        json.loads(result.stdout)["weights"]
        == kingme.train(games=500, seed=1).evaluator.named_weights
    )


@posix
@pytest.mark.slow
@pytest.mark.parametrize("victims", [1, 2])
def test_killed_workers_change_nothing(client, victims):
    client.wait_for_workers(2)
    pids, calls = list(client.run(os.getpid).values()), []

    def kill_in_the_middle(model):
        calls.append(model)
        for pid in pids[:victims] if len(calls) == 3 else ():
            os.kill(pid, signal.SIGKILL)

    settings = {"model": "network", "games": 600, "round_games": 100, "reuse": 0.2, "seed": 1}
    remote = kingme.train(Rules(6), executor=client, monitor=kill_in_the_middle, **settings)
    assert weights(remote) == weights(kingme.train(Rules(6), **settings))
    assert pids[0] not in client.run(os.getpid).values()
