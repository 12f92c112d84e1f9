"""Oversized work is refused before it starts, and a write that fails leaves nothing behind."""

import errno
import subprocess
import sys
from pathlib import Path

import pytest

import soundlaw
from soundlaw.model.errors import SoundlawError

CODAS = "input,candidate,count,*Coda,Max\ntat,tat,30,1,0\ntat,ta,70,0,1\n"
LANGUAGE = {"language": "prickett2017:feeding"}


@pytest.mark.parametrize(
    ("runner", "inputs", "setting", "value"),
    [
        ("maxent", {"tableaux": "kuo2024:tableaux"}, "prior_sd", 1e300),
        ("compare", {"tableaux": "kuo2024:tableaux"}, "prior_sd", [1, 1e300]),
        ("edl", LANGUAGE | {"grammar": "prickett2017:grammar"}, "samples", 10**10),
        ("stratal", LANGUAGE, "runs", 10**10),
        ("seq2seq", LANGUAGE, "epochs", 10**10),
    ],
)
def test_an_absurd_setting_is_named(runner, inputs, setting, value):
    with pytest.raises(SoundlawError, match=setting):
        soundlaw.run(runner, **inputs, **{setting: value})


def test_too_many_constraints_for_a_typology(write):
    header, marks = ",".join(f"C{number}" for number in range(201)), ",1" * 201
    with pytest.raises(SoundlawError, match="SOUNDLAW_MAX_TYPOLOGY_CONSTRAINTS"):
        soundlaw.run("typology", tableaux=write("wide.csv", f"input,candidate,{header}\na,b{marks}\n"))


def test_too_many_tips(read, monkeypatch):
    monkeypatch.setenv("SOUNDLAW_MAX_TIPS", "2")
    tree, (finding,) = read("tree", "(A,(B,C));")
    assert tree is None and "SOUNDLAW_MAX_TIPS" in finding.message


@pytest.mark.parametrize("failure", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize(
    "command",
    [
        "convert codas.csv codas.OTGrammar",
        "new dataset toy-codas codas.csv --kind tableaux --title Codas --licence CC0-1.0 --citation Invented",
        "run mine --update",
    ],
)
def test_a_failed_write_changes_no_file(write, cli, monkeypatch, command, failure):
    write("codas.csv", CODAS)
    spec = {"format": 1, "title": "Mine", "runner": "maxent", "settings": {"tableaux": "kuo2024:tableaux"}}
    write("experiments/mine/experiment.json", spec)
    write("experiments/mine/expected/weights.csv", "constraint,weight\nMax,1\n")

    def files():
        return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}

    before, write_bytes, written = files(), Path.write_bytes, []

    def fail_at_the_second(path, data):
        written.append(write_bytes(path, data))
        if len(written) == 2:
            raise failure

    monkeypatch.setattr(Path, "write_bytes", fail_at_the_second)
    assert cli(*command.split()).code in (1, 130)
    assert len(written) == 2 and files() == before


def test_too_many_columns(read):
    tableaux, (finding,) = read("tableaux", "a," * 100_000)
    assert tableaux is None and "SOUNDLAW_MAX_COLUMNS" in finding.message


def test_a_closed_pipe_does_not_cost_the_result(write):
    command = [sys.executable, "-m", "soundlaw", "maxent", "--tableaux", write("codas.csv", CODAS), "--out", "fit"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)
    assert Path("fit/weights.csv").exists()
