import json
import math
from pathlib import Path

import numpy as np
import pytest

import soundlaw
from soundlaw.methods.statistics.design import Coder
from soundlaw.model.formula import parse_formula

REFERENCE = Path(__file__).parent / "reference"
LME4 = json.loads((REFERENCE / "lme4.json").read_bytes())
MATRICES = json.loads((REFERENCE / "model_matrix.json").read_bytes())


def trials_of(case, offline):
    if case == "cbpp":
        herds = offline(soundlaw.load, "lme4-examples:cbpp")
        animals = herds.loc[herds.index.repeat(herds["size"])]
        ill = animals.groupby(level=0).cumcount() < animals["incidence"]
        return animals.assign(y=ill, period="p" + animals["period"].astype(str))
    if case == "toenail":
        visits = offline(soundlaw.load, "lme4-examples:toenail")
        return visits.assign(y=visits["outcome"] == "moderate or severe")
    if case == "verbagg_crossed":
        return offline(soundlaw.load, "lme4-examples:verbagg").rename(columns={"r2": "y"})
    return f"toy-trials:{case[4:]}" if case.startswith("sim_") else REFERENCE / "simulated.csv"


@pytest.mark.parametrize("case", LME4)
def test_fit_is_lme4s(case, offline):
    expected, coding = LME4[case], "sum" if case == "sum_coding" else "treatment"
    tables = soundlaw.run("mixed", trials=trials_of(case, offline), formula=expected["formula"], coding=coding).tables
    coefficients, summary = tables["coefficients"], tables["summary"].iloc[0]
    assert coefficients["estimate"].tolist() == pytest.approx(expected["beta"], abs=1e-3)
    assert coefficients["se"].tolist() == pytest.approx(expected["se"], rel=5e-3)
    assert summary["log_likelihood"] == pytest.approx(expected["loglik"], abs=1e-3)
    assert (summary["singular"], summary["converged"]) == (expected["singular"], True)
    if coding == "sum":
        assert coefficients["term"].tolist() == ["(Intercept)", "aHigh", "bp", "bq", "aHigh:bp", "aHigh:bq"]
        return
    assert coefficients["term"].tolist() == expected["terms"]
    found = {(row.group, row.term, None): row.variance for row in tables["variances"].itertuples()}
    if "correlations" in tables:
        found |= {(row.group, row.first, row.second): row.covariance for row in tables["correlations"].itertuples()}
    assert found == pytest.approx({tuple(row[:3]): row[3] for row in expected["random"]}, rel=5e-3, abs=2e-3)


def test_counts_give_the_fit_of_single_trials(offline):
    formula = "cbind(incidence, size - incidence) ~ factor(period) + (1 | herd)"
    tables = offline(soundlaw.run, "mixed", trials="lme4-examples:cbpp", formula=formula).tables
    herds = offline(soundlaw.load, "lme4-examples:cbpp")
    orders = sum(map(math.log, map(math.comb, herds["size"], herds["incidence"])))
    assert tables["coefficients"]["estimate"].tolist() == pytest.approx(LME4["cbpp"]["beta"], abs=1e-3)
    assert tables["summary"]["log_likelihood"][0] == pytest.approx(LME4["cbpp"]["loglik"] + orders, abs=1e-3)


@pytest.mark.parametrize("formula", MATRICES)
def test_columns_are_rs(formula, read):
    trials, _ = read("trials", (REFERENCE / "simulated.csv").read_bytes())
    rows = list(range(len(trials.lines)))
    columns = Coder(trials, rows).columns(parse_formula(formula).fixed)
    assert list(columns) == MATRICES[formula]["terms"]
    checksums = [values @ (np.array(rows) + 1) for values in columns.values()]
    assert checksums == pytest.approx(MATRICES[formula]["checksums"], rel=1e-6)
