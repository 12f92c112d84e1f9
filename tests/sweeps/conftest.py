import json
import os
import subprocess
import sys
import time

import pytest

TABLEAUX = "input,candidate,count,*Coda,Max\ntat,tat,30,1,0\ntat,ta,70,0,1\nʃiŋ,ʃiŋ,9,1,0\nʃiŋ,ʃi,4,0,1\n"


class Lab:
    """A folder with a sweep whose cells draw random numbers, and the means to run it in other processes."""

    def __init__(self, folder):
        self.folder = folder
        self.processes = []
        (folder / "tableaux.csv").write_text(TABLEAUX, encoding="utf-8")

    def spec(self, name="sweep", cells=24, **changes):
        settings = {"tableaux": "tableaux.csv", "prior_sd": 1, "generations": 40, "chains": 5}
        sweep = {"forget": [(number + 1) / 100 for number in range(cells)]}
        spec = {"format": 1, "title": "A sweep", "runner": "iterate", "settings": settings, "sweep": sweep} | changes
        (self.folder / f"{name}.json").write_text(json.dumps(spec))
        return self.folder / f"{name}.json"

    def start(self, module, *arguments, folder=None, **keywords):
        process = subprocess.Popen(
            [sys.executable, "-m", module, *map(str, arguments)],
            cwd=folder or self.folder,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            **keywords,
        )
        self.processes.append(process)
        return process

    def tables(self, name):
        found = {path.name: path.read_bytes() for path in (self.folder / name).glob("*.csv")}
        assert found
        return found

    def kept(self, name):
        """The whole lines of a folder's journal."""
        path = self.folder / name / ".soundlaw-cells.jsonl"
        return [line for line in path.read_bytes().splitlines() if line.endswith(b'"}}')] if path.exists() else []

    def wait_for(self, condition, process=None):
        end = time.monotonic() + 120
        while not (value := condition()):
            assert process is None or process.poll() is None, process.communicate()[0]
            assert time.monotonic() < end
            time.sleep(0.01)
        return value

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()
            process.stdout.close()


@pytest.fixture
def lab(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lab = Lab(tmp_path)
    yield lab
    lab.close()


@pytest.fixture
def posix():
    if os.name != "posix":
        pytest.skip("this test sends POSIX signals")
