"""Real local processes."""

import os
import signal
from contextlib import suppress
from pathlib import Path

import pytest

import soundlaw

psutil = pytest.importorskip("psutil")


def jobs_of(client):
    found = []
    for child in psutil.Process(client.pid).children():
        with suppress(psutil.Error):
            found += [child] * ("--process-name" in child.cmdline())
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_two_jobs_give_the_same_bytes_even_when_one_is_killed(lab):
    soundlaw.run(lab.spec(), out="one")
    client = lab.start("soundlaw", "run", "sweep.json", "--jobs", 2, "--out", "two")
    lab.wait_for(lambda: lab.kept("two"), client)
    jobs_of(client)[0].kill()
    assert len(lab.kept("two")) < 24
    assert client.wait() == 0, client.stdout.read()
    assert lab.tables("two") == lab.tables("one")


@pytest.mark.usefixtures("posix")
@pytest.mark.parametrize("ending", ["killed", "ctrl-c"])
def test_an_ended_client_leaves_no_job_behind_and_resumes(lab, cli, ending):
    spec = lab.spec()
    client = lab.start("soundlaw", "run", spec, "--jobs", 2, "--out", "out", start_new_session=True)
    lab.wait_for(lambda: len(lab.kept("out")) > 1, client)
    jobs = jobs_of(client)
    if ending == "killed":
        client.kill()
    else:
        os.killpg(client.pid, signal.SIGINT)
        assert (client.communicate()[0], client.returncode) == ("Interrupted.\n", 130)
    assert jobs
    lab.wait_for(lambda: all(map(has_ended, jobs)))
    kept = len(lab.kept("out"))
    assert os.listdir("out") == [".soundlaw-cells.jsonl"]
    assert kept < 24
    assert f"reused {kept} of 24 cells, and computed {24 - kept}" in cli("run", spec, "--out", "out", "--resume").out


def test_jobs_are_shared_by_several_experiments(lab, cli, write):
    weights = {"experiment": "later-fit", "table": "weights"}
    for name, runner, settings in [
        ("broken", "maxent", {"tableaux": "missing.csv"}),
        ("early-use", "predict", {"weights": weights}),
        ("later-fit", "maxent", {"prior_sd": 1}),
        ("random", "iterate", {"generations": 3}),
    ]:
        settings = {"tableaux": str(lab.folder / "tableaux.csv")} | settings
        spec = {"format": 1, "title": name, "runner": runner, "settings": settings}
        write(f"experiments/{name}/experiment.json", spec)
    for folder, jobs in (("one", 1), ("two", 2)):
        assert "Experiments: 1 failed, 3 ok" in cli("run", "--all", "--jobs", jobs, "--out", folder).out
    for name in os.listdir("one"):
        assert lab.tables(Path("two", name)) == lab.tables(Path("one", name))
    assert cli("run", "random", "later-fit", "--out", "one", "--resume").out.count("reused 1 of 1 cell,") >= 1
