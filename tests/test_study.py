import csv
import json

import pytest

import kingme
from helpers import SMALL, run


def test_a_grid_over_seeds(tmp_path, solution):
    grid = {"model": ["linear", "rules"], "generalizer": [None, "lms"]}
    study = kingme.study(grid, seeds=2, games=400, output=tmp_path)
    assert list(study.refused) == ["model=rules generalizer=lms"]
    with (tmp_path / "results.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len({(row["branch"], row["seed"]) for row in rows}) == 6
    last = [
        row for row in rows if (row["model"], row["seed"], row["games"]) == ("rules", "1", "400")
    ]
    alone = kingme.validate(
        kingme.train(SMALL, model="rules", games=400, seed=1).evaluator, solution
    )
    assert [float(row["optimal_rate"]) for row in last] == [alone.optimal_rate]
    assert [float(row["value_lost"]) for row in last] == [alone.value_lost]
    report = (tmp_path / "report.html").read_text()
    assert "data:image/png" in report
    assert "http:" not in report

    with pytest.raises(FileExistsError, match="holds a run"):
        kingme.study(grid, seeds=2, games=400, output=tmp_path)
    journal = (tmp_path / "finished.jsonl").read_bytes()
    (tmp_path / "finished.jsonl").write_bytes(journal[: len(journal) // 2])
    again = kingme.study(grid, seeds=2, games=400, output=tmp_path, resume=True)
    assert again.rows[:10] == study.rows[:10]  # with the same seconds, so they were not run again
    assert [row["rmse"] for row in again.rows] == [row["rmse"] for row in study.rows]


def test_finished_runs_without_the_value_lost_resume(tmp_path, monkeypatch):
    settings = {"grid": {"rate": [0.1, 1]}, "seeds": 1, "games": 40, "output": tmp_path}
    with monkeypatch.context() as patch:
        patch.setattr("kingme.studies.runner.MARKS", ("optimal_rate", "rmse"))
        kingme.study(**settings)
    journal = tmp_path / "finished.jsonl"
    journal.write_bytes(journal.read_bytes().splitlines(keepends=True)[0])
    header, old, new, _ = kingme.study(**settings, resume=True).table()
    column = header.index("value lost a move")
    assert old[column] == "-"
    assert float(new[column]) > 0


def test_names_stay_text(tmp_path):
    def feature(boards):
        return boards.turn

    feature.__name__ = "=<script>$x^$"
    kingme.study({"features": [[feature], ["turn"]]}, seeds=1, games=40, output=tmp_path)
    assert "<script>" not in (tmp_path / "report.html").read_text()
    assert ",'=<script>" in (tmp_path / "results.csv").read_text()


def test_the_command(tmp_path):
    result = run(
        "study", "--vary", "rate=0.1,1", "--games", 200, "--seeds", 1, "--json", cwd=tmp_path
    )
    assert [row["branch"] for row in json.loads(result.stdout)["branches"]] == [
        "rate=0.1",
        "rate=1.0",
    ]
    assert (tmp_path / "study-1" / "report.html").exists()
    assert "luck" in run("study", "--vary", "luck=1", cwd=tmp_path).stderr


@pytest.mark.parametrize(
    "settings", [{}, {"model": "rules"}, {"model": "table", "target": "move"}], ids=str
)
def test_a_runs_plot(settings, solution):
    trained = kingme.train(SMALL, games=500, seed=1, **settings)
    curve = trained.plot().axes[0].lines[0].get_ydata()
    assert curve[0] == pytest.approx(53.8, abs=0.1 if "target" not in settings else 2)
    assert curve[-1] == pytest.approx(
        100 * kingme.validate(trained.evaluator, solution).optimal_rate
    )


def test_the_training_report(tmp_path):
    assert (
        run("train", "--size", 4, "--games", 300, "--report", tmp_path / "r.html").returncode == 0
    )
    assert "threatened_by_white" in (tmp_path / "r.html").read_text()
