import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import soundlaw

FEATURES = "segment,syllabic,strident,high\nt,-,-,0\nts,-,+,0\na,+,0,-\ni,+,0,+\n"
LEXICON = [("t a t", "t a t i"), ("ts a t", "ts a t i"), ("t i ts", "t i ts a"), ("ts i ts", "ts i ts a")]


def scores(**settings):
    table = soundlaw.run("inflection", **settings).tables["predictions"]
    return {form.replace(" ", ""): score for form, score in zip(table["form"], table["score"], strict=True)}


@pytest.mark.parametrize("model", ["mgl", "gcm"])
def test_every_layout_gives_the_same_scores(model, write):
    shared = {"features": write("features.csv", FEATURES), "model": model}
    joined = [(base.replace(" ", ""), form.replace(" ", "")) for base, form in LEXICON]
    table = pd.DataFrame(LEXICON, columns=["base", "form"])
    expected = scores(paradigms=table, test=write("wugs.txt", "ts a t\nt i ts\n"), **shared)
    sheet = write("nouns.csv", "\ufeffNouns\r\n\r\nSingular;Plural\r\n" + "".join(f"{a};{b}\r\n" for a, b in joined))
    assert scores(paradigms=sheet, test=write("wugs.csv", "wug\ntsat\ntits\n"), **shared) == expected
    rows = "".join(f"{a}\t{b}\t10\n" for a, b in joined)
    heading = "Phonological Learner File\nMorphological categories:\n\tSg\tPl\n"
    own = write("nouns.in", f"{heading}Input forms:\n{rows}Test forms:\ntsat\ntits\nIllicit sequences:\ntt\n[end]\n")
    assert scores(paradigms=own, **shared) == expected
    if model == "mgl":
        assert expected == pytest.approx({"tsati": 0.5698, "titsa": 0.5698}, abs=1e-4)


def test_ratings_are_correlated_and_underived_forms_score_zero(write):
    test = write("wugs.csv", "base;form;Rating\ntat;tati;6,5\ntat;tata;2,5\ntits;titsa;6,5\ntits;tits;NA\n")
    table = pd.DataFrame(LEXICON, columns=["base", "form"])
    tables = soundlaw.run("inflection", paradigms=table, features=write("f.csv", FEATURES), test=test).tables
    assert tables["predictions"].set_index("form")["score"]["tata"] == 0
    assert tables["correlations"].iloc[0].tolist() == ["Rating", "all", 3, pytest.approx(1)]


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("base,form\ntat,tati\ntot,toti\n", "p.csv:3: error [forms.unknown-segment] The segment 'o'"),
        ("base,form\ntat,tati\ntit,\n", "p.csv:3: error [inflection.no-form]"),
        ("sg,pl\ntat,tati\n", "--column base=HEADER"),
    ],
)
def test_faults_are_placed(text, says, write, cli):
    ran = cli("inflection", "--paradigms", write("p.csv", text), "--features", write("f.csv", FEATURES))
    assert ran.code == 1
    assert says in ran.err


def test_respelling_is_one_pass_and_longest_first(read):
    paradigms, _ = read("paradigms", "base,form\nt s a,t a\n", options={"respell": "t>s t_s>c s>t _>"})
    assert paradigms.rows == [("ca", "sa")]


@pytest.mark.parametrize("kind", ["paradigms", "trials"])
@given(st.lists(st.sampled_from([*',;\t\n\n" a1.', "base", "form", "NA", "Input forms:", "Test forms:"]), max_size=20))
def test_any_text_is_read_or_reported(read, kind, pieces):
    value, findings = read(kind, "".join(pieces))
    assert (value is None) == any(finding.severity == "error" for finding in findings)


def test_a_list_may_start_with_wug(read):
    assert read("paradigms", "wug\nblick\n", "test.txt")[0].bases == ["wug", "blick"]
    assert read("paradigms", "blick\nwug\nrife\n")[0].bases == ["blick", "wug", "rife"]
    assert [finding.rule for finding in read("paradigms", "wug\nblick\n")[1]] == ["paradigms.wug"]
    assert read("paradigms", "wug,rating\nblick,3\n")[0].bases == ["blick"]


def test_a_word_that_is_also_a_header_hides_no_words_above_it(read):
    assert read("paradigms", "walk\npresent\nrife\n")[0].bases == ["walk", "present", "rife"]
    assert read("paradigms", "Test items\n\nstem\nrife\n")[0].bases == ["rife"]
