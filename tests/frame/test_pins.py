import hashlib
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

DATA = b"input,candidate,count,A\nx,a,3,1\nx,b,7,0\n"
SHA256 = hashlib.sha256(DATA).hexdigest()
RELATIVE = f"owner/repo/{'a' * 40}/data/my tableaux.csv"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        if server.together:
            server.together.wait(60)
        self.send_response(server.status)
        self.send_header("Content-Length", str(server.length or len(server.body)))
        self.end_headers()
        self.wfile.write(server.body)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as httpd:
        vars(httpd).update(requests=[], status=200, body=DATA, length=None, together=None)
        httpd.address = f"http://127.0.0.1:{httpd.server_port}"
        monkeypatch.setenv("SOUNDLAW_MIRROR", httpd.address)
        threading.Thread(target=httpd.serve_forever, args=(0.01,), daemon=True).start()
        yield httpd
        httpd.shutdown()


@pytest.fixture(autouse=True)
def pin(study, write, monkeypatch, tmp_path):
    monkeypatch.setenv("SOUNDLAW_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    def write_manifest(**origin):
        upstream = {"path": "data/my tableaux.csv", "sha256": SHA256, "licence": "MIT"} | origin
        manifest = {"format": 1, "title": "T", "version": "1", "licence": "MIT", "citation": "A test"}
        resources = {"tableaux": {"kind": "tableaux", "upstream": upstream}}
        write("datasets/codas/dataset.json", manifest | {"resources": resources})

    study()
    write_manifest(repository="owner/repo", commit="a" * 40)
    return write_manifest


def cached():
    return {
        path.relative_to("cache").as_posix(): path.read_bytes() for path in Path("cache").rglob("*") if path.is_file()
    }


def test_downloads_once_and_again_if_the_cache_is_damaged(server, cli):
    assert cli("run", "codas-fit").code == cli("run", "codas-fit", "--offline").code == 0
    assert server.requests == ["/" + RELATIVE.replace(" ", "%20")]
    Path("cache", RELATIVE).write_text("damaged")
    assert cli("fetch", "codas-fit").code == 0
    assert cached() == {RELATIVE: DATA}


@pytest.mark.parametrize(
    ("fault", "said"),
    [({"body": b"other"}, SHA256), ({"body": DATA[:9], "length": 99}, "failed"), ({"status": 404}, "HTTP 404")],
    ids=["wrong hash", "cut connection", "404"],
)
def test_a_failed_download_leaves_nothing(fault, said, server, cli):
    vars(server).update(fault)
    ran = cli("fetch", "codas")
    assert ran.code == 1 and said in ran.err
    assert cached() == {}


def test_a_download_past_the_limit_is_stopped(server, cli, monkeypatch):
    monkeypatch.setenv("SOUNDLAW_MAX_FILE_BYTES", "5000")
    server.body = b"x" * 6000
    assert "SOUNDLAW_MAX_FILE_BYTES" in cli("fetch", "codas").err
    assert cached() == {}


def test_two_processes_at_once(server):
    server.together = threading.Barrier(2)
    command = [sys.executable, "-m", "soundlaw", "fetch", "codas"]
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(server.requests) == 2 and cached() == {RELATIVE: DATA}


def test_offline_and_validate_make_no_request(server, cli):
    ran = cli("run", "--all", "--offline")
    assert ran.code == 0 and "not run" in ran.out
    ran = cli("validate")
    assert ran.code == 0 and "not-checked" in ran.out
    assert cli("validate", "--strict").code == 1
    assert server.requests == []
    assert cli("validate", "--strict", "--fetch").code == 0


def test_with_no_network_the_message_says_what_is_needed(cli, monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        monkeypatch.setenv("SOUNDLAW_MIRROR", f"http://127.0.0.1:{closed.getsockname()[1]}")
        ran = cli("run", "codas-fit")
    assert ran.code == 1
    assert all(words in ran.err for words in (RELATIVE, "SOUNDLAW_MIRROR", "soundlaw fetch"))


def test_a_mirror_folder(write, cli, monkeypatch):
    monkeypatch.setenv("SOUNDLAW_MIRROR", os.path.abspath("mirror"))
    assert "lacks it" in cli("run", "codas-fit").err
    write(f"mirror/{RELATIVE}", "other")
    assert SHA256 in cli("run", "codas-fit").err
    write(f"mirror/{RELATIVE}", DATA)
    assert cli("run", "codas-fit", "--offline").code == 0
    assert cached() == {RELATIVE: DATA}


def test_a_plain_address(server, pin, cli, monkeypatch):
    monkeypatch.delenv("SOUNDLAW_MIRROR")
    pin(url=f"{server.address}/records/1?download=1", path="t.csv")
    assert cli("fetch", "codas:tableaux").code == 0
    assert server.requests == ["/records/1?download=1"]
    assert cached() == {f"sha256/{SHA256}/t.csv": DATA}
