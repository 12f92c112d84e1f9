import zlib

import numpy as np
import pytest
from sklearn.metrics import f1_score, roc_auc_score

import soundlaw


def run(words, **settings):
    return soundlaw.run("loanwords", words=words, **settings)


def found(result, toy):
    """The AUC of the unlabelled words against the planted truth."""
    forms = result.tables["forms"].merge(toy[["id", "Stratum"]], left_on="form_id", right_on="id")
    hidden = forms[forms["loan"].isna()]
    return roc_auc_score(hidden["Stratum"] == "loan", hidden["probability"])


@pytest.fixture(scope="module")
def alu(toy):
    return toy[toy["language"] == "Alu"]


def test_markov_gives_pybors_predictions(offline, digests, digest):
    result = offline(soundlaw.run, "loanwords", words="wold:words", model="markov", languages=list(digests["pybor"]))
    forms = result.tables["forms"]
    lines = (forms["form_id"] + " " + forms["predicted"].astype(str)).groupby(forms["form_id"].str.split("-").str[0])
    assert {key: digest(sorted(own)) for key, own in lines} == digests["pybor"]


def test_sabor(offline):
    folds = offline(soundlaw.run, "sabor-loanwords", other_languages=False).tables["folds"]
    assert len(folds) == 10 and folds["f1"].mean() >= 0.85


def test_planted_loans_are_found_and_a_donor_helps(alu, toy):
    alone, helped = run(alu), run(alu, donor="toy-strata:donor")
    assert 0.8 < found(alone, toy) < found(helped, toy)
    assert found(helped, toy) > 0.97
    review = helped.tables["review"]
    assert review["loan"][:70].isna().all() and review["probability"][:70].is_monotonic_decreasing
    assert "likeness to donor +" in review["reasons"][0] and review["counterparts"][0].startswith("Trader")
    assert set(helped.figures()) == {"roc", "importance", "rates", "dendrogram"}
    labelled = helped.tables["forms"].dropna(subset="loan")
    expected = [
        f1_score(labelled["loan"] == 1, labelled["predicted"]),
        roc_auc_score(labelled["loan"] == 1, labelled["probability"]),
    ]
    assert helped.tables["scores"].loc[0, ["f1", "auc"]].tolist() == pytest.approx(expected)


@pytest.mark.parametrize("model", ["combined", "markov"])
def test_no_verdict_depends_on_a_label_of_its_own_fold_in_any_language(toy, model):
    words = toy[toy["language"].isin(["Alu", "Bemo", "Kiran"])].reset_index(drop=True)
    own = words["form"].map(lambda form: zlib.crc32(form.encode()) % 10 == 3) & words["loan"].notna()
    flipped = words.copy()
    flipped.loc[own, "loan"] = ~words["loan"][own].astype(bool)
    before, after = (run(table, model=model).tables["forms"] for table in (words, flipped))
    assert after["probability"][own].tolist() == pytest.approx(before["probability"][own].tolist(), abs=1e-5)
    assert after["predicted"][own].equals(before["predicted"][own])
    assert not np.allclose(after["probability"][~own], before["probability"][~own], atol=1e-3)


def test_a_list_that_marks_only_loans_or_names_their_donor(alu, toy):
    flagged = run(alu.assign(loan=alu["loan"].map({True: "x"})))
    assert "Only loans are marked" in flagged.warnings[0]
    assert found(flagged, toy) > 0.7
    named = run(alu.drop(columns="loan").assign(Source=alu["loan"].map({True: "Trader"})), loans_where={"source": "*"})
    assert named.tables["forms"].equals(flagged.tables["forms"])


def test_a_language_with_no_labels_borrows_those_of_a_reference(alu, toy):
    result = run(alu.drop(columns="loan"), reference=toy[~toy["language"].isin(["Alu", "Proto-Toy"])])
    assert "The labels of all languages stand in" in result.warnings[0]
    assert found(result, toy) > 0.8
    assert result.tables["scores"]["f1"].isna().all()


def test_words_with_no_concepts_or_no_letters(alu, toy):
    words = alu[["id", "form", "loan"]].copy()
    words.iloc[:2, 1] = ["123", "#"]
    assert found(run(words), toy) > 0.7


def test_too_few_labels(alu):
    with pytest.raises(soundlaw.SoundlawError, match="No word is marked as a loan"):
        run(alu.drop(columns="loan"))
    with pytest.raises(soundlaw.SoundlawError, match="Label at least 3 of each"):
        run(alu[:3].assign(loan=[True, False, False]))
    with pytest.raises(soundlaw.SoundlawError, match="no column 'Donor'"):
        run(alu, loans_where={"Donor": "Trader"})
