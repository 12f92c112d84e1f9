"""Opening, reporting on and comparing stored results."""

import json
import os
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import soundlaw
from soundlaw.catalogue.result import open_result, save
from soundlaw.formats.table import write_csv

FORMAT_1 = Path(__file__).parent / "format-1"


@pytest.fixture
def no_figures(monkeypatch):
    monkeypatch.setattr("soundlaw.report.page.draw", lambda outcome: {})


def test_a_format_1_result_opens_whole(stored):
    result = soundlaw.Result.open(stored)
    assert (result.id, result.axes, result.ok) == ("coda-deletion", ["prior_sd"], True)
    assert [claim.verdict for claim in result.claims] == ["reproduced", "not-reproduced"]
    assert result.columns["predictions"]["candidate"][:4] == ["tat", "ta", "=ʃiŋ", "007"]
    assert result.columns["summary"]["converged"] == [True, True]
    assert result.columns["weights"]["se"][1] is None
    for name, table in result.columns.items():
        assert write_csv(table) == (stored / f"{name}.csv").read_bytes()
    page = result.html()
    assert all(part in page for part in ("/=ʃiŋ/", "opposite preferences", "data:image/svg+xml"))


def test_a_format_1_result_reruns_even_from_a_copy(stored):
    soundlaw.Result.open(stored).save("copy")
    assert not soundlaw.diff(stored, soundlaw.run("copy"))


column = st.sampled_from(
    [st.text(st.characters(codec="utf-8", exclude_characters="\0")), st.integers(), st.floats(allow_nan=False)]
)


@given(column.flatmap(lambda values: st.lists(st.none() | values | st.booleans(), max_size=4)))
@example(["\r", "long" * 50_000])
def test_any_column_is_written_again_as_it_was(tmp_path_factory, values):
    folder = tmp_path_factory.mktemp("result")
    save(replace(open_result(FORMAT_1), columns={"table": {"column": values}}), folder)
    assert write_csv(open_result(folder).columns["table"]) == write_csv({"column": values})


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("result.json", '"format": 1', '"format": 2', "from a later soundlaw"),
        ("result.json", '"tables"', '"tabels"', "'tables' is missing"),
        ("result.json", '"summary": {', '"../summary": {', "leads outside"),
        ("summary.csv", "true", "perhaps", "column converged: Not every value"),
        ("weights.csv", "status", "state", "column status: The column is missing"),
    ],
)
def test_a_damaged_result_is_a_message(stored, cli, file, old, new, said):
    (stored / file).write_bytes((stored / file).read_bytes().replace(old.encode(), new.encode()))
    ran = cli("report", stored)
    assert (ran.code, said in ran.err) == (1, True), ran.text


def test_the_page_says_what_was_edited_or_is_gone(stored, no_figures):
    (stored / "summary.csv").write_bytes((stored / "summary.csv").read_bytes().replace(b"113", b"114"))
    (stored / "inputs" / "tableaux.csv").write_text("input,candidate,count,A\nx,y,1,1\n")
    page = soundlaw.Result.open(stored).html()
    assert "summary.csv was changed after the run" in page
    assert "are not on this machine as they were" in page


def test_a_rerun_leaves_no_stale_page_or_export(stored, cli, no_figures):
    assert cli("report", stored, "--export", "xlsx").out == "Wrote stored/report.html\n"
    assert cli("run", stored, "--set", "prior_sd=3", "--out", stored).code == 0
    assert not {"report.html", "tables.xlsx", "references.bib"} & set(os.listdir(stored))


@pytest.mark.parametrize(("theirs", "options"), [("stored/report.html", []), ("site/index.html", ["--out", "site"])])
def test_a_page_of_the_users_is_not_overwritten(stored, cli, write, no_figures, theirs, options):
    write(theirs, "mine")
    assert cli("report", stored, *options).code == 1
    assert Path(theirs).read_text() == "mine"


def test_a_site_has_pages_alone_and_each_under_its_own_name(stored, no_figures):
    for copy in ("a/index", "b/stored"):
        shutil.copytree(stored, copy)
    for _ in range(2):
        paths = soundlaw.write_reports(stored, "a", "b/stored", out="site")
    assert [path.name for path in paths] == ["stored.html", "index-2.html", "stored-2.html", "index.html"]
    assert sorted(os.listdir("site")) == sorted(path.name for path in paths)


def test_diff_shows_settings_inputs_numbers_and_verdicts(stored, cli):
    shutil.copytree(stored, "edited")
    table, spec = Path("edited/inputs/tableaux.csv"), Path("edited/experiment.json")
    table.write_bytes(table.read_bytes().replace(b"tat,30", b"tat,300").replace(b"007", b"008"))
    spec.write_text(json.dumps(json.loads(spec.read_bytes()) | {"seed": 5}))
    cli("run", "edited", "--out", "after")
    ran = cli("diff", stored, "after", "--all")
    lines = [" ".join(line.split()) for line in ran.out.splitlines()]
    assert ran.code == 1
    assert "seed: 0 → 5" in lines
    assert any(line.startswith("tableaux, tableaux.csv: sha256 ") for line in lines)
    assert "A coda costs more than a deletion: reproduced → not-reproduced" in lines
    assert "prior_sd=10 tokens 113 383 +270" in lines
    assert "prior_sd=10, input==ʃiŋ, candidate=007 present absent" in lines


def test_diff_passes_over_defaults_and_numbers_within_tolerance(stored, cli):
    tableaux = stored / "inputs" / "tableaux.csv"
    soundlaw.run("iterate", tableaux=tableaux, generations=2, out="a")
    second = soundlaw.run("iterate", tableaux=tableaux, generations=2, forget=0.2)
    assert not soundlaw.diff("a", second, exact=True)
    second.columns["final"]["probability"][0] += 1e-7
    second.save("b")
    ran = cli("diff", "a", "b")
    assert (ran.code, "listed by --exact: 1 number." in ran.out) == (0, True)
    assert cli("diff", "a", "b", "--exact").code == 1
    assert cli("diff", "a", "nowhere").code == 2
