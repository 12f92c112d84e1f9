"""A real Dask scheduler and two worker processes, all on loopback."""

import json
import socket

import pytest

import soundlaw

distributed = pytest.importorskip("distributed")


def start_scheduler(lab, folder):
    file = folder / "scheduler.json"
    options = ["--host", "127.0.0.1", "--port", 0, "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    scheduler = lab.start("dask", "scheduler", *options, "--scheduler-file", file, folder=folder)
    lab.wait_for(lambda: file.exists() and file.read_text().endswith("}"), scheduler)
    return scheduler, json.loads(file.read_text())["address"]


def start_worker(lab, address, folder):
    options = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    return lab.start("dask", "worker", address, *options, "--nthreads", 1, "--no-nanny", folder=folder)


def test_a_cluster_gives_the_same_bytes_whatever_is_ended(lab, cli, tmp_path_factory):
    soundlaw.run(spec := lab.spec(cells=48), out="one")
    elsewhere = tmp_path_factory.mktemp("cluster")
    scheduler, address = start_scheduler(lab, elsewhere)

    def start_client(out, *options):
        return lab.start("soundlaw", "run", spec, "--cluster", address, "--out", out, *options)

    # The workers come late, as a batch system's do, and by then the input's file is gone.
    client = start_client("cluster")
    assert "has no workers. Waiting" in client.stdout.readline()
    (lab.folder / "tableaux.csv").rename(lab.folder / "hidden")
    workers = [start_worker(lab, address, elsewhere) for _ in range(2)]
    assert client.wait() == 0, client.stdout.read()
    assert lab.tables("cluster") == lab.tables("one")
    (lab.folder / "hidden").rename(lab.folder / "tableaux.csv")

    with distributed.Client(address, set_as_default=False) as observer:
        observer.wait_for_workers(2)

        def rounds():
            return observer.run(lambda dask_worker: dask_worker.state.executed_count)

        before = rounds()
        client = start_client("lost-worker")
        lab.wait_for(lambda: all(count > before[worker] + 1 for worker, count in rounds().items()), client)
        workers[0].kill()
        assert len(lab.kept("lost-worker")) < 48
    assert client.wait() == 0, client.stdout.read()
    assert lab.tables("lost-worker") == lab.tables("one")

    client = start_client("lost-client")
    lab.wait_for(lambda: lab.kept("lost-client"), client)
    client.kill()
    client.wait()
    kept = len(lab.kept("lost-client"))
    resumed = soundlaw.run(spec, cluster=address, out="lost-client", resume=True)
    assert 0 < resumed.reused == kept < 48
    assert lab.tables("lost-client") == lab.tables("one")

    client = start_client("lost-scheduler")
    lab.wait_for(lambda: lab.kept("lost-scheduler"), client)
    scheduler.kill()
    printed = client.communicate(timeout=60)[0]
    assert (client.returncode, "Traceback" in printed) == (1, False), printed
    assert "Check that the scheduler is still running" in printed


def test_an_unreachable_scheduler_is_a_clear_error(lab, cli, monkeypatch):
    monkeypatch.setattr("soundlaw.catalogue.workers.CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        ran = cli("run", lab.spec(), "--cluster", address, "--out", "out")
    assert ran.code == 1
    assert ran.err.startswith(f"No Dask scheduler answered at {address}")
    assert not (lab.folder / "out").exists()


@pytest.mark.parametrize("options", [[""], ["tcp://127.0.0.1:port"], ["tcp://127.0.0.1:1", "--jobs", 2]])
def test_wrong_usage(lab, cli, options):
    assert cli("run", lab.spec(), "--cluster", *options).code == 2
