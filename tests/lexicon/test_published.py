"""The Sulawesi study against the stored output of Amien and Gunawan's scripts."""

from pathlib import Path

import pandas as pd
import pytest

import soundlaw
from soundlaw.formats.abvd import clean
from soundlaw.methods.lexicon import shape
from soundlaw.methods.lexicon.designs import stratified_folds

RESULTS = "neimasilk/volcarch-repo/91a5d7c772a2c4341a31a0b7434d6ecc513cbfb1/experiments/"
THEIRS = {
    "length": "form_length",
    "vowels": "n_vowels",
    "vowel-ratio": "vowel_ratio",
    "final-vowel": "ends_in_vowel",
    "glottal": "has_glottal",
    "nasal-cluster": "has_nasal_cluster",
    "reduplication": "has_reduplication",
    "clusters": "n_consonant_clusters",
    "prefix": "has_prefix_like",
}


def chosen(features, group):
    return features.filter(like=f"{group}=").idxmax(axis=1).str.removeprefix(f"{group}=")


@pytest.fixture(scope="module")
def tables(offline):
    return offline(soundlaw.run, "amien2026-published", permutations=199).tables


@pytest.fixture(scope="module")
def matrix(upstream):
    return pd.read_csv(upstream(RESULTS + "E027_ml_substrate_detection/data/features_matrix.csv"), na_filter=False)


def test_features_and_labels_equal_the_authors(tables, matrix):
    ours = tables["features"][:1357].merge(tables["forms"][["form_id", "label"]])
    same = {name: name for name in ("form_id", "language", "form", "label")}
    others = {
        "core": "is_core_vocab",
        "language-number": "language_id_encoded",
        "coverage": "language_cognacy_coverage",
    }
    for name, theirs in (same | THEIRS | others).items():
        assert ours[name].tolist() == matrix[theirs].tolist(), name
    assert chosen(ours, "initial").tolist() == matrix["initial_char"].tolist()
    assert chosen(ours, "domain").tolist() == matrix["semantic_domain"].tolist()


def test_so_do_those_of_the_further_lists(tables, digests, digest):
    ours = tables["features"][1357:].merge(tables["forms"][["form_id", "label"]])
    cells = [ours["form_id"], ours["form"], ours["label"].astype(str), chosen(ours, "initial")]
    lines = pd.concat([*cells, *(ours[name].map("{:g}".format) for name in THEIRS)], axis=1).agg(" ".join, axis=1)
    assert len(lines) == 3735
    by_list = lines.groupby(ours["form_id"].str.split("-").str[0])
    assert {key: digest(sorted(own)) for key, own in by_list} == digests["further"]


def test_edge_cases():
    spelling = soundlaw.load("amien2026:spelling")
    measures = shape.measures(spelling, respelled=False)
    for case in pd.read_csv(Path(__file__).parent / "reference/edge-cases.csv").to_dict("records"):
        form = clean(case["value"])
        assert (form, shape.initial(form.lower(), spelling)) == (case["form"], case["initial_char"])
        assert [measures[name](form.lower()) for name in THEIRS] == [case[name] for name in THEIRS.values()], form


def test_folds(matrix, digests, digest):
    for repeat in (0, 9):
        folds = stratified_folds(matrix["label"].to_numpy(), 5, 7 * repeat + 13)
        assert digest(map(str, folds)) == digests["folds"][f"stratified_{repeat}"]


def test_scores_consensus_and_tests(tables):
    auc = tables["scores"].set_index(["design", "model"])["auc"]
    assert [auc["stratified", "shape"], auc["new-language", "shape"]] == pytest.approx([0.7599, 0.7151], abs=0.003)
    consensus = tables["consensus"].set_index("scoring")
    assert consensus.loc["in-sample", "both"] == pytest.approx(266, abs=3)
    assert consensus["kappa"].tolist() == pytest.approx([0.6105, 0.3566], abs=0.01)
    assert tables["clusters"]["silhouette"][:2].tolist() == pytest.approx([0.1140, 0.5351], abs=0.015)
    tests = tables["tests"].set_index(["test", "sample"])
    assert tests.loc["published", "consensus"][["statistic", "p"]].tolist() == pytest.approx([0.7693, 0.569], abs=0.01)
    assert tests.loc["shared forms", "consensus"]["p"] == 1 / 200


def test_residual_table(tables, upstream):
    theirs = pd.read_csv(upstream(RESULTS + "E022_linguistic_subtraction/results/enhanced_subtraction_summary.csv"))
    ours = tables["residual"][["language", "forms", "coded", "flagged_loans", "rescued", "residual"]]
    assert (
        ours.values.tolist()
        == theirs[["language", "total", "cognate", "loan", "pan_rescued", "residual"]].values.tolist()
    )


def test_the_headline_auc(offline):
    features = ["form", "meaning", "language"]
    scores = offline(soundlaw.run, "ablation", words="abvd:sulawesi", as_published=True, features=features).tables[
        "scores"
    ]
    assert scores["auc"][0] == pytest.approx(0.7626, abs=0.003)
