import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import soundlaw

QUICK = {"repeats": 1, "shuffles": 0}


def run(words, runner="substrate", **settings):
    return soundlaw.run(runner, words=words, **QUICK | settings)


@pytest.fixture(scope="module")
def planted(toy):
    return run(toy, permutations=199).tables


def test_screening_on_new_languages_and_concepts_and_on_shuffled_labels(offline):
    inputs = {"proto": "abvd:proto", "spelling": "amien2026:spelling", "meanings": "amien2026:meanings"}
    scores = offline(soundlaw.run, "ablation", words="abvd:sulawesi", **inputs).tables["scores"]
    auc = scores.set_index(["design", "model"])["auc"]
    assert auc["new-language-and-concept", "screening"] >= 0.81
    assert auc["shuffled-labels"].tolist() == pytest.approx([0.5, 0.5], abs=0.03)
    assert auc["new-concept", "language-rate"] == 0.5
    # From the project's prototype, which used scikit-learn on the same folds.
    assert auc["new-language", "length"] == pytest.approx(0.6713, abs=1e-4)
    mixed = scores.set_index(["design", "model"])["mixed_auc"]["new-concept"]
    assert [mixed["shape"], mixed["screening"]] == pytest.approx([0.7542, 0.8672], abs=0.002)


def test_the_planted_strata_rank_above_inherited_words_that_lack_a_code(planted, toy):
    review = planted["review"].merge(toy[["id", "Stratum"]], left_on="form_id", right_on="id")
    assert review["probability"].is_monotonic_decreasing
    assert roc_auc_score(review["Stratum"] != "inherited", review["probability"]) > 0.95
    among = review[review["Stratum"].isin(["substrate", "inherited"])]
    assert roc_auc_score(among["Stratum"] == "substrate", among["shape_probability"]) > 0.8
    assert "Proto-Toy" not in set(planted["forms"]["language"])
    assert review["reasons"].all() and review["neighbours"].all()


def test_a_shared_stratum_is_found_and_unshared_words_are_not(planted, toy):
    assert planted["tests"].set_index("sample")["p"]["candidates"] == 1 / 200
    rng, scrambled = np.random.default_rng(0), toy.drop(columns="value")
    for _, rows in toy[toy["cognates"] == ""].groupby("language"):
        scrambled.loc[rows.index, "form"] = rng.permutation(rows["form"])
    assert run(scrambled, permutations=199).tables["tests"].set_index("sample")["p"]["candidates"] > 0.05


def test_a_probability_does_not_depend_on_the_labels_of_its_concept(planted, toy):
    changed = toy.assign(cognates=toy["cognates"].where(toy["concept"] != "hand", ""))
    before, after = planted["forms"], run(changed, permutations=1).tables["forms"]
    own = before["meaning"] == "hand"
    assert before["label"][own].any()
    assert after["probability"][own].tolist() == pytest.approx(before["probability"][own].tolist(), abs=1e-12)
    assert not np.allclose(after["probability"][~own], before["probability"][~own])


def test_where_every_word_has_a_set_the_isolated_ones_are_candidates(planted, toy):
    coded = toy.assign(cognates=toy["cognates"].where(toy["cognates"] != "", "own-" + toy["id"]))
    result = run(coded, permutations=1)
    assert "no cognate in another language" in result.warnings[0]
    assert result.tables["forms"]["label"].tolist() == planted["forms"]["label"].tolist()


@pytest.mark.parametrize("settings", [{"classifier": "xgboost"}, {"classifier": "forest"}, {"bags": 3}])
def test_other_classifiers_explain_by_the_distances(toy, settings):
    tables = run(toy, languages=["Alu"], folds=2, permutations=1, **settings).tables
    importance = tables["importance"]
    assert importance[importance["model"] == "screening"]["feature"].iloc[0] == "proto-distance"
    assert tables["scores"]["auc"][1] > 0.85
    assert "proto-distance" in tables["review"]["reasons"][0] and "+" in tables["review"]["reasons"][0]


def test_one_language_with_no_concepts(toy):
    result = run(toy[toy["language"] == "Alu"][["form", "cognates"]])
    assert "screening adds nothing" in result.warnings[1]
    assert set(result.tables["scores"]["design"]) == {"new-concept"}
    assert set(result.figures()) >= {"roc", "importance", "rates", "dendrogram"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"features": ["coverage"]}, "derived from the label"),
        ({"features": ["lenght"]}, "Did you mean 'length'"),
        ({"features": ["initial=ж"]}, "no feature 'initial=ж'"),
        ({"features": ["core"]}, "--meanings"),
        ({"languages": ["Alo"]}, "Did you mean 'Alu'"),
    ],
)
def test_bad_settings(settings, message):
    with pytest.raises(soundlaw.SoundlawError, match=message):
        run("toy-strata:words", **settings)


def test_too_little_to_learn_from(toy):
    with pytest.raises(soundlaw.SoundlawError, match="No word has a cognate code"):
        run(toy.drop(columns="cognates"))
    with pytest.raises(soundlaw.SoundlawError, match="no word forms"):
        run(toy[["language", "concept", "cognates"]])
    with pytest.raises(soundlaw.SoundlawError, match="folds need 5 of each"):
        run(toy[:7])
