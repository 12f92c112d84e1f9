"""Failed cells, resuming, and threads, in this process."""

import errno
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import threadpoolctl

import soundlaw
from soundlaw.catalogue import journal, sweep


@pytest.fixture
def computed(monkeypatch):
    """The labels of the cells that are computed."""
    labels, run_cell = [], sweep.run_cell

    def counting(runner, cell, *rest):
        labels.append(cell.labels)
        return run_cell(runner, cell, *rest)

    monkeypatch.setattr(sweep, "run_cell", counting)
    return labels


def quick(lab, levels=(0.1, 0.2, 0.3), seed=0, **settings):
    settings = {"tableaux": "tableaux.csv", "generations": 3, "chains": 2} | settings
    return lab.spec(settings=settings, sweep={"forget": list(levels)}, seed=seed)


def test_resume_computes_only_new_cells_and_is_never_the_default(lab, cli, computed):
    cli("run", quick(lab), "--out", "out")
    cli("run", quick(lab), "--out", "out")
    assert len(computed) == 6
    assert len(lab.kept("out")) == 3
    ran = cli("run", quick(lab, (0.4, 0.1, 0.2, 0.3)), "--out", "out", "--resume")
    assert computed[6:] == [{"forget": 0.4}]
    assert "reused 3 of 4 cells" in ran.out
    cli("run", "sweep.json", "--out", "fresh")
    assert lab.tables("out") == lab.tables("fresh")


@pytest.mark.parametrize("change", ["setting", "seed", "input", "reading", "version"])
def test_resume_reuses_nothing_that_could_differ(lab, cli, computed, monkeypatch, change):
    cli("run", quick(lab), "--out", "out")
    if change == "input":
        Path("tableaux.csv").write_bytes(Path("tableaux.csv").read_bytes().replace(b"30", b"31"))
    elif change == "version":
        monkeypatch.setattr(journal, "__version__", "99.0")
    elif change == "reading":
        quick(lab, tableaux={"path": "tableaux.csv", "where": {"input": "tat"}})
    else:
        quick(lab, **{"seed": 1} if change == "seed" else {"chains": 3})
    assert "reused 0 of 3" in cli("run", "sweep.json", "--out", "out", "--resume").out
    assert len(computed) == 6


def test_resume_passes_over_a_line_that_was_cut_short(lab, cli, computed):
    cli("run", quick(lab), "--out", "out")
    whole, path = lab.tables("out"), Path("out", journal.JOURNAL)
    path.write_bytes(path.read_bytes()[:-50])
    assert cli("run", "sweep.json", "--out", "out", "--resume").code == 0
    assert computed[3:] == [{"forget": 0.3}]
    assert lab.tables("out") == whole


def test_resume_needs_a_folder(lab, cli):
    ran = cli("run", quick(lab), "--resume")
    assert (ran.code, "--out" in ran.err) == (2, True)


def test_ctrl_c_keeps_the_finished_cells_and_no_half_result(lab, cli, monkeypatch):
    run_cell = sweep.run_cell

    def interrupted(runner, cell, *rest):
        if cell.labels["forget"] == 0.3:
            raise KeyboardInterrupt
        return run_cell(runner, cell, *rest)

    with monkeypatch.context() as patch:
        patch.setattr(sweep, "run_cell", interrupted)
        assert cli("run", quick(lab), "--out", "out").code == 130
    assert os.listdir("out") == [journal.JOURNAL]
    assert "reused 2 of 3" in cli("run", "sweep.json", "--out", "out", "--resume").out


def test_a_full_disk_leaves_the_earlier_result_whole(lab, cli, monkeypatch):
    cli("run", quick(lab), "--out", "out", "--report")
    before = {path: path.read_bytes() for path in Path("out").rglob("[!.]*") if path.is_file()}
    spec, open_file = quick(lab, seed=1), Path.open

    def full(path, mode="r", *rest, **keywords):
        if mode in ("ab", "wb"):
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return open_file(path, mode, *rest, **keywords)

    monkeypatch.setattr(Path, "open", full)
    for command in (["run", spec, "--out", "out"], ["report", "out", "--export", "xlsx"]):
        ran = cli(*command)
        assert (ran.code, ran.err) == (1, "out could not be written: No space left on device.\n")
    assert {path: path.read_bytes() for path in Path("out").rglob("[!.]*") if path.is_file()} == before


@pytest.fixture
def one_too_large(lab, monkeypatch):
    monkeypatch.setenv("SOUNDLAW_MAX_TRAJECTORY_ROWS", "50")
    value = {"table": "final", "column": "probability", "aggregate": "mean"}
    claim = {"says": "Half", "source": "arithmetic", "value": value, "published": 0.5, "verdict": "reproduced"}
    settings = {"tableaux": "tableaux.csv", "chains": 2}
    return lab.spec(settings=settings, sweep={"generations": [2, 99, 3]}, claims=[claim])


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_failed_cell_is_reported_and_the_others_survive(one_too_large, cli, jobs):
    ran = cli("run", one_too_large, "--out", "out", "--jobs", jobs, "--update")
    assert ran.code == 1
    assert "1 of 3 cells failed" in ran.out
    assert "failed: generations=99: Too many" in ran.out
    assert '"chains": 2' in ran.out
    assert not Path("expected").exists()
    stored = soundlaw.Result.open("out")
    assert set(stored.tables["final"]["generations"]) == {2, 3}
    assert [failure.settings["generations"] for failure in stored.failures] == [99]
    assert (stored.ok, stored.claims[0].verdict) == (False, None)


def test_resume_retries_a_failed_cell(one_too_large, computed, monkeypatch):
    with pytest.warns(RuntimeWarning, match="1 of 3 cells failed"):
        assert "generations=99" in soundlaw.run(one_too_large, out="out").html()
    monkeypatch.delenv("SOUNDLAW_MAX_TRAJECTORY_ROWS")
    assert not soundlaw.run(one_too_large, out="out", resume=True).failures
    assert computed[3:] == [{"generations": 99}]


def test_when_every_cell_fails_nothing_is_written(one_too_large, cli, monkeypatch):
    monkeypatch.setenv("SOUNDLAW_MAX_TRAJECTORY_ROWS", "1")
    ran = cli("run", one_too_large, "--out", "out")
    assert (ran.code, ran.err.splitlines()[0]) == (1, "All 3 cells failed.")
    assert not Path("out").exists()


def test_the_api_runs_cells_on_one_thread_and_gives_the_threads_back(lab, monkeypatch):
    def counts():
        return {library["num_threads"] for library in threadpoolctl.threadpool_info()}

    soundlaw.run(quick(lab))
    seen, run_cell = set(), sweep.run_cell
    monkeypatch.setattr(sweep, "run_cell", lambda *given: seen.update(counts()) or run_cell(*given))
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    with threadpoolctl.threadpool_limits(2):
        before = counts()
        soundlaw.run("sweep.json")
        assert (seen, counts()) == ({1}, before)
    assert 2 in before
    assert "OMP_NUM_THREADS" not in os.environ


def test_a_plain_run_loads_nothing_for_reports_or_workers(lab):
    script = "import json, sys; from soundlaw.cli import main; main(sys.argv[1:]); print(json.dumps([*sys.modules]))"
    command = [sys.executable, "-c", script, "maxent", "--tableaux", "tableaux.csv", "--out", "out"]
    loaded = set(json.loads(subprocess.run(command, capture_output=True, check=True).stdout.splitlines()[-1]))
    assert "numpy" in loaded
    assert not loaded & {"pandas", "joblib", "jinja2", "dask", "matplotlib", "threadpoolctl", "xlsxwriter"}
