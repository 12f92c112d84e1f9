import json
import os
import socket
from dataclasses import dataclass
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import pytest
from hypothesis import settings

from soundlaw.catalogue import pins
from soundlaw.cli import main
from soundlaw.formats.kinds import read_kind
from soundlaw.formats.source import Source
from soundlaw.model.errors import UnavailableError

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

# Tests change their working directory.
for variable in ("SOUNDLAW_MIRROR", "SOUNDLAW_CACHE"):
    if os.environ.get(variable) and "://" not in os.environ[variable]:
        os.environ[variable] = os.path.abspath(os.environ[variable])


@pytest.fixture(autouse=True)
def no_outside_request(monkeypatch):
    resolve = socket.getaddrinfo

    def loopback_only(host, *arguments, **keywords):
        if host not in (None, "localhost", "127.0.0.1", "::1"):
            pytest.fail(f"a test tried to reach {host}")
        return resolve(host, *arguments, **keywords)

    monkeypatch.setattr(socket, "getaddrinfo", loopback_only)


def pytest_sessionfinish(session):
    """With SOUNDLAW_NO_SKIPS set, as in CI, a skipped test is a failure."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("SOUNDLAW_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def text(self):
        return self.out + self.err


@pytest.fixture
def cli(capsys):
    """Run a command in this process: cli("maxent", "--tableaux", path).code"""

    def run(*arguments):
        capsys.readouterr()
        code = main([str(argument) for argument in arguments])
        return Ran(code, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Work in an empty folder, and write text, bytes or JSON there: write("a.csv", "x\\n") gives the path."""
    monkeypatch.chdir(tmp_path)

    def write_file(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        text = json.dumps(content, indent=1) if isinstance(content, dict | list) else content
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return path

    return write_file


@pytest.fixture(scope="session")
def read():
    """Read text or bytes as a kind, with no file: value, findings = read("prior", "constraint,mean\\n...")"""

    def read_content(kind, content, name="input.csv", **reading):
        data = content if isinstance(content, bytes) else content.encode()
        return read_kind(kind, Source(Path(name), contents={Path(name): data}, **reading))

    return read_content


@pytest.fixture(scope="session")
def upstream():
    """A published file, by its path in a mirror: upstream("owner/repo/commit/path"). Skips if it is absent."""

    def find(relative):
        for folder in (os.environ.get("SOUNDLAW_MIRROR"), pins.cache_folder()):
            if folder and (Path(folder) / relative).exists():
                return Path(folder) / relative
        pytest.skip(f"{relative} is not on this machine: run `soundlaw fetch`, or set SOUNDLAW_MIRROR")

    return find


@pytest.fixture(scope="session")
def offline():
    """Call soundlaw.run or soundlaw.load on pinned data, skipping if it is absent: offline(soundlaw.load, "a:b")"""

    def call(function, *arguments, **keywords):
        try:
            return function(*arguments, offline=True, **keywords)
        except UnavailableError as error:
            pytest.skip(str(error))

    return call
