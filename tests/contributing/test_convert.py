import shutil
import subprocess
from pathlib import Path

import pycldf
import pytest
from hypothesis import given
from hypothesis import strategies as st

import soundlaw
from soundlaw.formats.table import write_csv
from soundlaw.formats.tableau_writers import losses, write_tableaux

OTSOFT = '\t\t\tNo "Coda"\tMax\n\t\t\tNC\tM\ntat\t"tat\t2.5\t2\t0\n\ttá\t70\t0\t1\n'
FORM = st.text("abʔé\"',;![] ", max_size=4).map(lambda text: f"t{text}a")


@given(
    st.lists(FORM, min_size=1, max_size=3, unique=True),
    st.lists(FORM, min_size=1, max_size=3, unique=True),
    st.sampled_from(["csv", "otsoft", "ot-help", "praat"]),
    st.randoms(),
)
def test_round_trips_lose_nothing(read, inputs, candidates, layout, random):
    rows = range(len(inputs) * len(candidates))
    table = {"input": [name for name in inputs for _ in candidates], "candidate": candidates * len(inputs)}
    table |= {"count": [random.randint(0, 9999) / 8 for _ in rows], "*[a,b]": [random.randint(0, 3) for _ in rows]}
    tableaux, _ = read("tableaux", write_csv(table))
    assert losses(tableaux, write_tableaux(tableaux, layout, "t.txt")) == []


def test_says_what_a_layout_cannot_hold(write, cli):
    write("t.txt", OTSOFT)
    assert "Not kept" not in cli("convert", "t.txt", "same.txt").out
    assert Path("same.txt").read_text() == OTSOFT
    assert "Not kept: the constraints' short names" in cli("convert", "t.txt", "t.OTGrammar").out
    assert "Not kept: Praat's ranking values" in cli("convert", "t.OTGrammar", "t.csv").out
    assert soundlaw.load("t.csv", "tableaux").equals(soundlaw.load("t.txt", "tableaux"))
    write("trials.csv", "input,candidate,count,C\n" + "a,x,1,0\na,y,0,1\n" * 2)
    assert "Not kept: the counts" in cli("convert", "trials.csv", "trials.OTGrammar").out


def test_never_overwrites(write, cli):
    write("t.txt", OTSOFT)
    write("t.PairDistribution", "mine")
    assert cli("convert", "t.txt", "t.OTGrammar").code == cli("convert", "t.txt", "t.txt").code == 1
    assert Path("t.PairDistribution").read_text() == "mine" and not Path("t.OTGrammar").exists()


@pytest.mark.skipif(not shutil.which("praat"), reason="needs Praat")
def test_praat_reads_what_is_written(write, cli):
    assert cli("convert", write("t.txt", OTSOFT), "t.OTGrammar").code == 0
    script = """
        Read from file: "t.OTGrammar"
        name$ = Get constraint: 1
        form$ = Get candidate: 1, 1
        marks = Get number of violations: 1, 1, 1
        Read from file: "t.PairDistribution"
        count = Get weight: 1
        writeInfoLine: name$, "|", form$, "|", marks, "|", count
    """
    ran = subprocess.run(
        ["praat", "--no-pref-files", "--run", write("s.praat", script)], capture_output=True, text=True
    )
    assert ran.stdout.strip() == 'No "Coda"|"tat|2|2.5'


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (
            "Village;Sense;Heard\nOld Town;water;wai\nPort;water;vai\n",
            ["--column", "language=Village", "--column", "concept=Sense", "--column", "form=Heard"],
        ),
        ("# LingPy\nID\tDOCULECT\tCONCEPT\tIPA\tCOGID\n1\tOld Town\twater\twai\t1\n2\tPort\twater\tvai\t1\n", []),
        ("concept,Old Town,Port\nwater,wai,vai\n", []),
    ],
    ids=["spreadsheet", "lingpy", "matrix"],
)
def test_wordlists_become_cldf_that_pycldf_accepts(text, options, write, cli):
    ran = cli("convert", write("words.csv", text), "cldf", *options)
    assert ran.code == 0 and "Not kept" not in ran.out, ran.text
    dataset = pycldf.Dataset.from_metadata(next(Path("cldf").glob("*.json")))
    assert dataset.validate()
    words = [
        (form.language.cldf.name, form.parameter.cldf.name, form.cldf.form) for form in dataset.objects("FormTable")
    ]
    assert words == [("Old Town", "water", "wai"), ("Port", "water", "vai")]


def test_labels_that_start_afresh_in_each_concept_become_distinct_sets(write, cli):
    rows = "".join(f"{language},{concept},x,1\n" for concept in ("sun", "moon", "star", "sky") for language in "AB")
    assert cli("convert", write("words.csv", f"language,concept,form,cognates\n{rows}"), "cldf").code == 0
    assert soundlaw.load("cldf", "wordlist")["cognates"].unique().tolist() == ["sun-1", "moon-1", "star-1", "sky-1"]


def test_cldf_as_a_spreadsheet(write, cli):
    write("in.csv", "language,concept,form,cognates,loan\nA,sun,ra,1,no\nB,sun,sol,2,yes\n")
    assert cli("convert", "in.csv", "cldf").code == cli("convert", "cldf", "out.csv").code == 0
    columns = ["language", "concept", "form", "cognates", "loan"]
    assert soundlaw.load("out.csv", "wordlist")[columns].equals(soundlaw.load("in.csv", "wordlist")[columns])
