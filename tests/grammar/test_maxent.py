import csv
import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

import soundlaw
from soundlaw.methods.grammar import maxent
from soundlaw.model.prior import Prior
from soundlaw.model.tableaux import Tableaux

REFERENCE = Path(__file__).parent / "reference"
FITS = json.loads((REFERENCE / "fits.json").read_bytes())
TWO = "input,candidate,count,*Coda,Max\ntat,tat,30,1,0\ntat,ta,70,0,1\n"


def random_problem(seed, *, prior):
    rng = np.random.default_rng(seed)
    sizes, width = rng.integers(1, 5, rng.integers(1, 8)), int(rng.integers(1, 7))
    rows, names = int(sizes.sum()), tuple(f"C{k}" for k in range(width))
    counts = rng.integers(0, 3, rows) * 10.0 ** rng.integers(-1, 5)
    violations = rng.integers(0, 3, (rows, width)) * rng.choice([1.0, 1.0, 10.0], width)
    starts = np.cumsum(sizes) - sizes
    tableaux = Tableaux(names, names, ("i",) * len(sizes), starts, ("c",) * rows, counts, violations)
    return tableaux, Prior(rng.uniform(0, 8, width), rng.uniform(0.01, 4, width)) if prior else Prior.flat(width)


def plain_objective(weights, tableaux, prior):
    """The definition, a tableau at a time and with no merging."""
    total = (prior.precision * (weights - prior.mean) ** 2).sum() / 2
    for tableau in range(len(tableaux.inputs)):
        harmony = -tableaux.violations[tableaux.rows(tableau)] @ weights
        total -= tableaux.counts[tableaux.rows(tableau)] @ (harmony - np.logaddexp.reduce(harmony))
    return total


@pytest.mark.parametrize("case", FITS, ids=lambda case: f"{case['tableaux']}-{case['prior_sd']}")
def test_published_files_reach_the_optimum(case, offline):
    result = offline(soundlaw.run, "maxent", tableaux=case["tableaux"], prior_sd=case["prior_sd"])
    assert result.columns["summary"]["converged"] == [True]
    assert result.columns["summary"]["objective"][0] == pytest.approx(case["objective"], abs=1e-4)
    assert len(result.columns["predictions"]["input"]) == case["rows"]
    if case["prior_sd"]:
        assert result.columns["weights"]["weight"] == pytest.approx(case["weights"], abs=1e-4)


@given(st.integers(0, 10**6), st.booleans())
def test_no_general_optimiser_does_better(seed, with_prior):
    tableaux, prior = random_problem(seed, prior=with_prior)
    design = maxent.Design.of(tableaux)
    fit = maxent.fit(design, design.pooled(tableaux.counts), prior)
    other = minimize(plain_objective, prior.mean, (tableaux, prior), bounds=[(0, None)] * len(prior.mean))
    assert fit.converged and (fit.weights >= 0).all()
    assert fit.objective == pytest.approx(plain_objective(fit.weights, tableaux, prior), rel=1e-9, abs=1e-6)
    assert fit.objective <= other.fun + 1e-6 + 1e-10 * other.fun


@given(st.integers(0, 10**6))
def test_derivatives_match_finite_differences(seed):
    tableaux, prior = random_problem(seed, prior=True)
    design = maxent.Design.of(tableaux)
    counts = design.pooled(tableaux.counts) / max(1, tableaux.counts.max())
    weights, shifts = prior.mean / 20, 1e-5 * np.eye(len(prior.mean))
    gradient, hessian = maxent.derivatives(design, counts, prior, weights)
    values = [maxent.objective(design, counts, prior, weights + sign * shifts) for sign in (1, -1)]
    slopes = [maxent.derivatives(design, counts, prior, weights + sign * shifts)[0] for sign in (1, -1)]
    assert gradient == pytest.approx((values[0] - values[1]) / 2e-5, abs=1e-4)
    assert hessian == pytest.approx((slopes[0] - slopes[1]) / 2e-5, abs=1e-3)


def test_standard_error_is_that_of_a_log_odds(write):
    weights = soundlaw.run("maxent", tableaux=write("t.csv", "input,candidate,count,C\na,x,30,1\na,y,70,0\n")).columns
    assert weights["weights"]["weight"] == pytest.approx([np.log(70 / 30)])
    assert weights["weights"]["se"] == pytest.approx([np.sqrt(1 / 30 + 1 / 70)])


@pytest.mark.parametrize(
    ("rows", "statuses"),
    [
        ("a,x,10,0,0\na,y,0,1,0\nb,x,7,0,0\nb,y,3,0,1", ["unbounded", "estimated"]),
        ("a,x,7,0,0\na,y,3,1,1", ["undetermined", "undetermined"]),
        ("a,x,7,0,1\na,y,3,1,1", ["estimated", "undetermined"]),
        ("a,x,3,0,0\na,y,7,1,0\nb,x,7,0,0\nb,y,3,0,1", ["at-bound", "estimated"]),
        ("a,x,7,0,1\na,y,3,1,0\nb,x,5,0,0\nb,y,0,0,1", ["unbounded", "unbounded"]),
        ("a,x,700,0,0\na,y,3,1,0\na,z,0,9,0\nb,x,7,0,0\nb,y,3,0,1", ["estimated", "estimated"]),
    ],
)
def test_says_what_the_data_leave_open(rows, statuses, write):
    result = soundlaw.run("maxent", tableaux=write("t.csv", f"input,candidate,count,A,B\n{rows}\n"))
    assert result.columns["weights"]["status"] == statuses
    assert [se is not None for se in result.columns["weights"]["se"]] == [s == "estimated" for s in statuses]
    assert bool(result.warnings) == bool({"unbounded", "undetermined"} & set(statuses))


def test_a_fit_that_is_cut_short_says_so():
    tableaux, prior = random_problem(5, prior=True)
    design = maxent.Design.of(tableaux)
    assert not maxent.fit(design, design.pooled(tableaux.counts), prior, max_steps=1).converged


@pytest.mark.parametrize(
    "prior",
    [
        {"prior_mean": 2, "prior_sd": 0.5},
        {"prior_mean": 2, "prior_variance": 0.25},
        {"prior": "Constraint,Mu,Sigma\nMax,2,0.5\n*Coda,2,0.5\n"},
        {"prior": "My prior\n\nConstraint;Mean;sigma^2\nMAX;2;0,25\n*Coda;2;0,25\n"},
        {"prior": "Max\t2\t0.5\n*Coda\t2\t0.5", "prior_spread": "sd"},
        {"prior": "Max\t2\t0.5\n*Coda\t2\t0.5", "prior_spread": "grammar-tool"},
        {"prior": "constraint,mean\nMax,2\n", "prior_mean": 2, "prior_sd": 0.5},
    ],
)
def test_every_way_to_give_a_prior(prior, write):
    prior = prior | ({"prior": write("prior.txt", prior["prior"])} if "prior" in prior else {})
    coda, max_ = soundlaw.run("maxent", tableaux=write("t.csv", TWO), **prior).columns["weights"]["weight"]
    # At the optimum the prior's pull equals the surplus of expected over observed violations.
    assert (coda - 2) / 0.25 == pytest.approx(100 / (1 + np.exp(coda - max_)) - 30)
    assert coda + max_ == pytest.approx(4)


@pytest.mark.parametrize(
    ("prior", "message"),
    [
        ("Max\t2\t0.5\n*Coda\t2\t0.5", "--prior-spread"),
        ("constraint,mean,sd\nMx,2,1\n*Coda,2,1", "prior.txt:2: error [constraints.unknown]"),
        ("constraint,mean,sd\nMax,2,1", "no sd or variance for *Coda"),
        ("constraint,mean,sd\nMax,2,0\n*Coda,2,1", "must be above 0"),
        ("constraint,mean,sd,variance\nMax,2,1,1\n*Coda,2,1,1", "both sd and variance"),
    ],
)
def test_a_prior_is_never_guessed(prior, message, write, cli):
    ran = cli("maxent", "--tableaux", write("t.csv", TWO), "--prior", write("prior.txt", prior))
    assert ran.code == 1 and message in ran.err


def test_maxent_grammar_tool_prior(offline):
    """The tool's stored output for these files has the weight 36.651565."""
    files = {"tableaux": "tableau-examples:japaneseloanword", "prior": "tableau-examples:japaneseloanword-prior"}
    result = offline(soundlaw.run, "maxent", **files, prior_spread="grammar-tool")
    assert result.columns["weights"]["weight"][0] == pytest.approx(36.651565, abs=0.05)


def test_saltation_matches_maxent_ot(offline):
    weights = offline(soundlaw.run, "white2017-training").columns["weights"]["weight"]
    probabilities = offline(soundlaw.run, "white2017-saltation").columns["predictions"]["probability"]
    rows = list(csv.DictReader((REFERENCE / "white_saltation.csv").read_text().splitlines()))
    assert weights == pytest.approx([float(row["value"]) for row in rows if row["kind"] == "weight"], abs=1e-3)
    assert probabilities == pytest.approx([float(row["value"]) for row in rows if row["kind"] != "weight"], abs=1e-3)


def test_predict_from_saved_weights_at_a_temperature(write, cli):
    assert cli("maxent", "--tableaux", write("t.csv", TWO), "--out", "fit").code == 0
    new = write("new.csv", "input,candidate,Max,*Coda\nbakt,bakt,0,2\nbakt,ba,2,0\n")
    for temperature, odds in ((1, (3 / 7) ** 2), (2, 3 / 7)):
        result = soundlaw.run("predict", tableaux=new, weights="fit/weights.csv", temperature=temperature)
        assert result.columns["predictions"]["probability"] == pytest.approx([odds / (1 + odds), 1 / (1 + odds)])
