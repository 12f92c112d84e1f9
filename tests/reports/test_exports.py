"""Exports are read back by other programs: openpyxl, TeX and BibTeX."""

import shutil
import subprocess
from dataclasses import replace

import openpyxl
import pytest

import soundlaw
from soundlaw.catalogue.runners import get_runner, runner_summaries
from soundlaw.report import bibliography, workbook
from soundlaw.report.display import rounded
from soundlaw.report.tableaux import tableau_sets


def program(name, *arguments, folder):
    if not shutil.which(name):
        pytest.skip(f"{name} is not installed")
    done = subprocess.run([name, *arguments], cwd=folder, capture_output=True, encoding="utf-8", errors="replace")
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


def compiled(engine, folder):
    log = program(engine, "-interaction=nonstopmode", "-halt-on-error", "main", folder=folder)
    return log, program("pdftotext", "-layout", "main.pdf", "-", folder=folder)


def test_forms_stay_text_in_the_workbook(awkward, forms):
    book, result = openpyxl.load_workbook(awkward / "tables.xlsx"), soundlaw.Result.open(awkward)
    assert book.sheetnames == list(result.columns)
    columns = {cells[0].value: cells[1:] for cells in book["predictions"].columns}
    assert [(cell.value, cell.data_type) for cell in columns["candidate"]] == [(form, "s") for form in forms] * 3
    assert [cell.value for cell in columns["probability"]] == result.columns["predictions"]["probability"]
    assert book["summary"]["E2"].value is True


def test_a_table_too_long_for_a_sheet_goes_on_in_the_next(stored, monkeypatch):
    monkeypatch.setattr(workbook, "ROWS_A_SHEET", 2)
    result = replace(soundlaw.Result.open(stored), columns={"t": {"x": [1, float("inf"), 10**20]}})
    result.save("out", export="xlsx")
    sheets = {sheet.title: list(sheet.values) for sheet in openpyxl.load_workbook("out/tables.xlsx")}
    assert sheets == {"t": [("x",), (1,), ("inf",)], "t 2": [("x",), (str(10**20),)]}


def test_xelatex_prints_every_form_as_it_is_spelt(awkward, tmp_path):
    folder = shutil.copytree(awkward / "latex", tmp_path / "latex")
    log, text = compiled("xelatex", folder)
    for form in ("<script>window.broken=1</script>", r"\input{x} 50% #1 a_b & $c^~", "a--b 'c'", "[ta]", "ʃʰĩŋ", "☞"):
        assert form in text
    assert "太陽" in text or "No font has U+592A" in log
    assert "Missing character" not in (folder / "main.log").read_text(errors="replace")
    assert "Warning" not in program("bibtex", "main", folder=folder)
    assert "Goldwater" in (folder / "main.bbl").read_text()


def test_pdflatex_compiles_and_says_what_it_cannot_print(awkward, tmp_path):
    log, text = compiled("pdflatex", shutil.copytree(awkward / "latex", tmp_path / "latex"))
    assert "No font has U+592A" in log
    assert "No font has U+0283" not in log
    assert "U+592A" in text


def test_a_wide_and_a_long_table_compile(stored):
    wide = {f"constraint_{number}": [1e-9, -2.5] for number in range(300)}
    long = {"words": ["ba " * 3000, *(f"last{number}" for number in range(200))]}
    result = replace(soundlaw.Result.open(stored), columns={"wide": wide, "long": long, "empty": {"x": []}})
    result.save("out", export="latex")
    log, text = compiled("xelatex", "out/latex")
    assert "Overfull" not in log
    assert all(last in text for last in ("constraint_299", "last199"))


def test_figures_in_each_format(stored, cli):
    assert cli("run", stored, "--set", "prior_sd=1", "--export", "pdf", "--export", "svg", "--export", "png").code == 0
    for suffix, start in {"pdf": b"%PDF", "svg": b"<?xml", "png": b"\x89PNG"}.items():
        assert (stored.parent / f"results/stored/figures/weights.{suffix}").read_bytes().startswith(start)


def test_bibtex_has_the_paper_the_method_and_the_data():
    text = bibliography.bibtex(soundlaw.run("kuo2024-baseline")).decode()
    keys = [line.split("{")[1] for line in text.splitlines() if line.startswith("@")]
    assert keys == ["kuo2024,", "goldwater2003,", "data-kuo2024,", "soundlaw,"]
    assert "Licence: CC-BY-4.0" in text


@pytest.mark.parametrize("name", runner_summaries())
def test_a_runners_references_are_known(name):
    assert [key for key in get_runner(name).references if not bibliography.reference(key)] == []


def test_rounding_keeps_small_numbers_and_drops_the_sign_of_zero():
    assert rounded([0.5, 3e-7, None, -0.0, 2]) == ["0.500", "3.0e-07", "", "0.000", "2.000"]
    assert rounded([30.0, 7]) == ["30", "7"]


def drawn(result):
    (tableau_set,) = tableau_sets(result)
    tableau = tableau_set.tableaux[0]
    rows = [("☞" * c.wins + c.form, c.marks, c.shaded_from, c.figures) for c in tableau.candidates]
    return [(c.name, c.weight, c.is_tied) for c in tableau.constraints], rows


def test_a_ranked_tableau_has_fatal_marks_and_shading(write):
    table = "input,candidate,count,Max,*Coda,Dep\ntakt,ta,1,2,0,0\ntakt,takt,0,0,2,0\ntakt,takti,0,0,0,1\n"
    constraints, rows = drawn(soundlaw.run("ranking", tableaux=write("t.csv", table)))
    assert constraints == [("*Coda", "", False), ("Dep", "", True), ("Max", "", False)]
    assert rows == [("☞ta", ["", "", "**"], 2, []), ("takt", ["*!*", "", ""], 2, []), ("takti", ["", "*!", ""], 2, [])]


def test_a_weighted_tableau_has_harmony_and_probability(write):
    tableaux = write("t.csv", "input,candidate,Max,*Coda\ntat,tat,0,1\ntat,ta,1,0\n")
    weights = write("w.csv", "constraint,weight\nMax,1\n*Coda,2\n")
    constraints, rows = drawn(soundlaw.run("predict", tableaux=tableaux, weights=weights))
    assert constraints == [("*Coda", "2", False), ("Max", "1", False)]
    # 1 / (1 + e) = 0.269
    assert rows == [("tat", ["1", ""], 2, ["2", "0.269"]), ("☞ta", ["", "1"], 2, ["1", "0.731"])]


def test_with_hidden_structure_the_hand_is_on_the_best_parse_of_the_best_form(write):
    tableaux = write("t.csv", "input,candidate,hidden,A,B\nx,ab,(a)b,3,0\nx,ab,(ab),0,0\nx,ba,(ba),0,1\n")
    weights = write("w.csv", "constraint,weight\nA,2\nB,1\n")
    _, rows = drawn(soundlaw.run("predict", tableaux=tableaux, weights=weights))
    # (exp(-6) + 1) / (exp(-6) + 1 + exp(-1)) = 0.732
    expected = [("ab (a)b", ["6", "0.732"]), ("☞ab (ab)", ["0", ""]), ("ba (ba)", ["1", "0.268"])]
    assert [(form, figures) for form, _, _, figures in rows] == expected
