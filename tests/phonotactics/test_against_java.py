"""Counts, expectations and scores against the Java learner's, on its own files."""

import csv
from pathlib import Path

import pytest

import soundlaw

REFERENCE = Path(__file__).parent / "reference"
AYMARA = {"features": "gallagher2019:features"}
PARSED = AYMARA | {"corpus": "gallagher2019:words", "as_published": True}
UNPARSED = PARSED | {"corpus": "gallagher2019:unparsed"}
ENGLISH = {"corpus": "hayes2008:onsets", "features": "hayes2008:features", "max_length": 4}
PAPER = {"min_gain": 400, "gamma": 150, "max_constraints": 120}


def reference(name):
    with (REFERENCE / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def numbers(rows, column):
    return [float(row[column]) for row in rows]


@pytest.fixture(scope="module")
def run(offline):
    return lambda runner, **settings: offline(soundlaw.run, runner, **settings).tables


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("aymara_parsed_final", PARSED | {"tiers": "gallagher2019:tiers"}),
        ("aymara_parsed_baseline", PARSED),
        ("aymara_unparsed_manual", UNPARSED | {"tiers": "gallagher2019:manual-tiers"}),
        ("english_onsets", ENGLISH),
    ],
)
def test_counts_at_the_stored_weights(run, name, settings):
    grammar = run("score", grammar=REFERENCE / f"{name}_grammar.csv", **settings)["grammar"]
    stored = reference(f"{name}_grammar")
    assert list(grammar["observed"]) == numbers(stored, "observed")
    assert list(grammar["expected"]) == pytest.approx(numbers(stored, "expected"), rel=1e-4)


@pytest.mark.parametrize(
    ("name", "test"),
    [
        ("aymara_parsed_final", "test"),
        ("aymara_roots", "test"),
        ("aymara_unparsed_manual", "test-unparsed"),
        ("aymara_unparsed_induced", "test-unparsed"),
    ],
)
@pytest.mark.parametrize(("column", "weight"), [("harmony", None), ("harmony_reset", 1)])
def test_scores_with_tiers_known_only_by_name(run, name, test, column, weight):
    grammar = REFERENCE / f"{name}_grammar.csv"
    scores = run("score", grammar=grammar, test=f"gallagher2019:{test}", symbol_weight=weight, **AYMARA)["scores"]
    assert list(scores["harmony"]) == pytest.approx(numbers(reference(f"{name}_scores"), column), abs=1e-3)


def test_log_probabilities(run):
    files = {"grammar": REFERENCE / "english_onsets_grammar.csv", "test": REFERENCE / "english_onsets_scores.csv"}
    scores = run("score", **files, **ENGLISH)["scores"]
    for column in ("harmony", "log_probability"):
        assert list(scores[column]) == pytest.approx(numbers(reference("english_onsets_scores"), column), abs=1e-3)


def test_a_grammar_txt_carries_its_tiers(run, upstream):
    names = {"grammar": "grammar", "features": "features", "corpus": "roots"}
    grammar = run("score", **{key: f"gouskova2020:aymara-2017-{name}" for key, name in names.items()})["grammar"]
    commit = "gouskova/inductive_projection_learner/2db678fb21fda8960c52df967937782468e8f532"
    with upstream(f"{commit}/sims/aymara_roots_gain25_con80/output_final/grammar.txt").open() as file:
        stored = [float(row["observed"].replace(",", "")) for row in csv.DictReader(file, delimiter="\t")]
    assert grammar["tier"].nunique() == 3
    assert list(grammar["observed"]) == stored


def test_correlations_and_the_condition_baseline(run):
    settings = {"test": "gallagher2019:test", "judgments": "gallagher2019:accuracy", **AYMARA}
    settings |= {"grammar": REFERENCE / "aymara_parsed_final_grammar.csv", "favoured": ["CT", "ED", "PD"]}
    table = run("score", **settings, ignored="FL")["correlations"].set_index(["group", "score"])
    stored = {
        ("exp1", "harmony"): (45, 0.449, 0.610),
        ("exp2", "harmony"): (40, 0.576, 0.764),
        ("all", "harmony"): (85, 0.499, 0.675),
        ("exp1", "condition"): (45, 0.693, 0.820),
        ("exp2", "condition"): (40, 0.705, 0.834),
    }
    for key, figures in stored.items():
        assert tuple(table.loc[key, ["items", "kendall", "spearman"]]) == pytest.approx(figures, abs=1e-3)


def test_refitting_the_stored_constraints(run, write):
    rows = reference("aymara_parsed_final_grammar")
    grammar = write("bare.tsv", "tier\tconstraint\n" + "".join(f"{r['tier']}\t{r['constraint']}\n" for r in rows))
    summary = run("score", grammar=grammar, refit=True, tiers="gallagher2019:tiers", **PARSED)["summary"]
    assert summary["converged"][0]
    assert summary["log_likelihood"][0] == pytest.approx(-982_738.5, abs=1)


def test_learning_on_three_tiers(run):
    tables = run("phonotactics", tiers="gallagher2019:tiers", **PARSED, **PAPER)
    assert list(tables["tiers"]["classes"]) == [121, 29, 11]
    assert list(tables["tiers"]["candidates"]) == [268_855, 7_385, 633]
    classes = tables["classes"].query("tier == 'default'")
    assert list(classes[["name", "members"]].itertuples(index=False)) == [
        (row["name"], row["members"]) for row in reference("aymara_classes")
    ]
    stored = {(row["tier"], row["constraint"]) for row in reference("aymara_parsed_final_grammar")}
    first = tables["grammar"][["tier", "constraint"]].head(45).itertuples(index=False)
    assert len(stored.intersection(first)) >= 36
    assert tables["summary"]["log_likelihood"][0] == pytest.approx(-982_738.5, rel=0.01)


@pytest.mark.parametrize(
    ("settings", "classes", "candidates"),
    [
        (UNPARSED | {"tiers": "gallagher2019:manual-tiers"}, [121, 26, 29], [499_194, 10_168, 12_778]),
        (AYMARA | {"corpus": "gallagher2019:roots"}, [121], [171_542]),
        (ENGLISH, [98], [8_210]),
    ],
)
def test_sizes_of_the_search(run, settings, classes, candidates):
    tiers = run("phonotactics", max_constraints=1, **settings)["tiers"]
    assert (list(tiers["classes"]), list(tiers["candidates"])) == (classes, candidates)


def test_english_onsets_predict_ratings(run):
    grammar = run("phonotactics", min_gain=50, gamma=0, max_constraints=60, **ENGLISH)["grammar"]
    judged = {"test": "hayes2008:daland-onsets", "judgments": "hayes2008:daland"}
    assert run("score", grammar=grammar, features=ENGLISH["features"], **judged)["correlations"]["spearman"][0] >= 0.88


def test_cooccurrence(run):
    counts = run("gallagher2019-cooccurrence")["counts"].set_index(["parse", "level", "domain", "first", "second"])
    stored = reference("cooccurrence")
    found = counts.loc[[tuple(row.values())[:5] for row in stored]]
    assert len(found) == len(counts)
    for column, tolerance in (("observed", 0), ("identical", 0), ("expected", 1e-3), ("o_over_e", 1e-4)):
        assert list(found[column]) == pytest.approx(numbers(stored, column), abs=tolerance)
