import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import soundlaw


def edit(path, old, new):
    text = Path(path).read_text()
    assert old in text
    Path(path).write_text(text.replace(old, new))


def contents(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def claim(**test):
    value = {"table": "predictions", "column": "observed", "where": {"candidate": "ta"}}
    return {"says": "Codas go", "source": "A test", "value": value, "verdict": "reproduced"} | test


def test_a_changed_count_fails_and_names_the_rows(study, cli):
    folder = study()
    assert cli("run", "codas-fit", "--update").code == cli("run", "codas-fit").code == 0
    assert json.loads((folder / "experiment.json").read_text())["datasets"] == {"codas": "1.0.0"}
    before = contents(folder)
    edit("datasets/codas/tableaux.csv", "70", "71")
    ran = cli("run", "codas-fit")
    assert ran.code == 1
    assert "predictions, row input=tat, candidate=ta, column count: expected 70, found 71" in ran.out
    assert "weights, row constraint=*Coda, column weight" in ran.out
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("change", "said"),
    [
        (lambda t: t.iloc[:1], "row constraint=Max: expected no such row"),
        (lambda t: pd.concat([t, t.iloc[:1].assign(constraint="Dep")]), "row constraint=Dep: expected this row"),
        (lambda t: pd.concat([t, t.iloc[:1]]), "row constraint=*Coda: expected this row"),
        (lambda t: t.drop(columns="se"), "column se: expected no such column"),
        (lambda t: t.assign(more=1), "column more: expected this column"),
        (lambda t: t.assign(se=0.5), "constraint=Max, column se: expected 0.5, found no value (NaN)"),
        (lambda t: t.assign(weight=t["weight"] + 0.001), "column weight"),
        (lambda t: t.assign(weight=t["weight"] + 1e-6).iloc[::-1], None),
    ],
)
def test_what_counts_as_a_difference(change, said, study, cli):
    stored = study() / "expected/weights.csv"
    cli("run", "codas-fit", "--update")
    change(pd.read_csv(stored)).to_csv(stored, index=False)
    ran = cli("run", "codas-fit")
    assert ran.code == (1 if said else 0)
    assert (said or "matches expected/") in ran.out


@pytest.mark.parametrize("keys", [{}, {"compare": ["weights"]}])
def test_a_missing_table_is_a_difference(keys, study, cli):
    folder = study(**keys)
    cli("run", "codas-fit", "--update")
    (folder / "expected/weights.csv").unlink()
    ran = cli("run", "codas-fit")
    assert ran.code == 1 and "weights: expected no such table" in ran.out


def test_set_changes_the_run_and_never_the_stored_tables(study, cli):
    folder = study(sweep={"prior_mean": [0, 1]})
    assert cli("run", "codas-fit", "--set", "prior-sd=2", "--update").code == 2
    assert not (folder / "expected").exists()
    assert cli("run", "codas-fit", "--set", "prior-sd=0.001", "--set", "prior_mean=3", "--out", "out").code == 0
    assert pd.read_csv("out/weights.csv")["weight"].tolist() == pytest.approx([3, 3], abs=1e-3)
    ran = cli("run", "codas-fit", "--set", "prior_sdd=2")
    assert ran.code == 2 and "Did you mean 'prior_sd'" in ran.err


@pytest.mark.parametrize(
    ("test", "holds"),
    [
        ({"published": 0.71, "tolerance": 0.01}, True),
        ({"published": 0.72, "tolerance": 0.01}, False),
        ({"at_least": 0.5, "at_most": 0.7}, True),
        ({"at_most": 0.6}, False),
        ({"above": {"table": "predictions", "column": "observed", "aggregate": "mean"}}, True),
        ({"above": {"table": "predictions", "column": "observed", "aggregate": "max"}}, False),
    ],
)
def test_a_run_fails_when_a_verdict_is_not_the_recorded_one(test, holds, study, cli):
    study(claims=[claim(**test)])
    assert cli("run", "codas-fit").code == (0 if holds else 1)
    study(claims=[claim(**test, verdict="not-reproduced", why="It does not")])
    assert cli("run", "codas-fit").code == (1 if holds else 0)


def test_a_claim_about_no_row_is_no_verdict(study, cli):
    nowhere = {"table": "weights", "column": "weight", "where": {"constraint": "Dep"}}
    study(claims=[claim(value=nowhere, published=1, verdict="not-reproduced", why="It does not")])
    ran = cli("run", "codas-fit")
    assert ran.code == 1 and "0 rows" in ran.out


def test_a_cell_depends_on_its_labels_and_the_seed_alone():
    def final(rates, **more):
        settings = {"tableaux": "kuo2024:tableaux", "prior_sd": 1, "generations": 3, "chains": 2}
        table = soundlaw.run("iterate", sweep={"forget": rates}, **settings, **more).tables["final"]
        assert table.columns[0] == "forget"
        return table[table["forget"] == 0.5]["probability"].tolist()

    assert final([0.5]) == final([0.1, 0.5]) != final([0.5], seed=1)


def test_experiments_that_feed_each_other(study, cli):
    study()
    weights = {"experiment": "codas-fit", "table": "weights"}
    study("again", runner="predict", settings={"tableaux": "codas:tableaux", "weights": weights})
    probabilities = [soundlaw.run(name).columns["predictions"]["probability"] for name in ("again", "codas-fit")]
    assert probabilities[0] == pytest.approx(probabilities[1])
    study(settings={"tableaux": {"experiment": "again", "table": "predictions"}})
    ran = cli("run", "again")
    assert ran.code == 1 and "need each other" in ran.err


def test_all_runs_the_workspace_but_not_the_slow_ones(study, cli):
    study()
    study("long", slow=True)
    assert cli("run", "--all", "--out", "out").code == 0
    assert [path.parent.name for path in Path("out").glob("*/weights.csv")] == ["codas-fit"]
    assert cli("run", "--all", "--slow", "--out", "out").code == 0
    assert Path("out/long/weights.csv").exists()


def test_a_result_reruns_without_the_original_files(write, cli):
    frame = soundlaw.load("kuo2024:tableaux")
    prior = write("my prior.csv", "Prior é\nconstraint;mean;sd\n*VTV;2,5;1\n".encode("cp1252"))
    given = {"path": prior, "encoding": "cp1252"}
    first = soundlaw.run("iterate", tableaux=frame, prior=given, prior_sd=2, generations=3, seed=7, out="a")
    prior.unlink()
    Path("a").rename("moved")
    assert cli("run", "moved", "--out", "b").code == 0
    assert Path("b/trajectory.csv").read_bytes() == Path("moved/trajectory.csv").read_bytes()
    record = json.loads(Path("b/result.json").read_text())
    assert record["seed"] == 7 and [i["sha256"] for i in record["inputs"]] == [i["sha256"] for i in first.inputs]
    assert "<table" in first._repr_html_()


@pytest.mark.parametrize("name", ["weights.csv", "experiment.json", "result.json"])
def test_out_never_overwrites_a_file_of_the_users(name, write, cli):
    write(f"out/{name}", "mine")
    ran = cli("maxent", "--tableaux", "kuo2024:tableaux", "--prior-sd", "1", "--out", "out")
    assert ran.code == 1 and name in ran.err
    assert contents("out") == {Path("out", name): b"mine"}


def test_out_replaces_its_own_files_unless_they_were_edited(write, cli):
    write("out/notes.txt", "mine")
    fit = ("maxent", "--tableaux", "kuo2024:tableaux", "--prior-sd", "1", "--out", "out")
    assert cli("iterate", *fit[1:], "--generations", "2").code == cli(*fit).code == 0
    assert Path("out/notes.txt").read_text() == "mine" and not Path("out/trajectory.csv").exists()
    edit("out/weights.csv", "status", "my remarks")
    assert cli(*fit).code == 1
    assert "my remarks" in Path("out/weights.csv").read_text()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["maxnet"], "Did you mean 'maxent'"),
        (["maxent"], "--tableaux"),
        (["maxent", "--tableaux", "t.csv", "--prior-ds", "1"], "--prior-sd"),
        (["maxent", "--tableaux", "t.csv", "--prior-sd", "-1"], "greater than 0"),
        (["maxent", "--tableaux", "t.csv", "--prior-sd", "nan"], "prior_sd"),
        (["maxent", "--tableaux", "t.csv", "--prior-sd", "1", "--prior-variance", "1"], "not both"),
        (["run", "kuo2024-prior"], "kuo2024-priors"),
        (["run"], "--all"),
    ],
)
def test_wrong_usage_exits_2(arguments, said, cli):
    ran = cli(*arguments)
    assert ran.code == 2 and said in ran.err


def test_a_fit_imports_nothing_heavy(write):
    script = (
        "import sys; from soundlaw.cli import main;"
        "assert main(['maxent', '--tableaux', 'kuo2024:tableaux', '--prior-sd', '1', '--out', 'out']) == 0;"
        "sys.exit(str({'pandas', 'scipy', 'matplotlib', 'pandera', 'joblib', 'pooch'} & set(sys.modules) or '') or 0)"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
