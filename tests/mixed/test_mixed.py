import contextlib
import math
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import soundlaw
from soundlaw.model.errors import SoundlawError
from soundlaw.model.formula import parse_formula

SIMULATED = Path(__file__).parent / "reference" / "simulated.csv"
FORMULA = "y ~ a + x + (1 | subject)"


@pytest.fixture
def trials():
    return pd.read_csv(SIMULATED)


def estimates(trials, formula=FORMULA, **settings):
    table = soundlaw.run("mixed", trials=trials, formula=formula, **settings).tables["coefficients"]
    return dict(zip(table["term"], table["estimate"], strict=True))


def test_a_model_without_random_effects_has_the_closed_form():
    counts = pd.DataFrame({"type": ["a", "b", "b"], "right": [30, 4, 6], "wrong": [10, 15, 5]})
    row = soundlaw.run("mixed", trials=counts, formula="cbind(right, wrong) ~ type").tables["coefficients"].iloc[1]
    se = math.sqrt(1 / 30 + 1 / 10 + 1 / 10 + 1 / 20)
    assert (row["estimate"], row["se"]) == pytest.approx((math.log(1 / 6), se), rel=1e-4)
    assert row["p"] == pytest.approx(0.0007685, rel=1e-2)


def test_a_spreadsheets_file_gives_the_clean_result(trials, write):
    saved = trials.assign(y=trials["y"].map({1: "Correct", 0: "incorrect"})).rename(columns={"x": "Word length"})
    path = write("trials.csv", "\ufeffPilot study\r\n\r\n" + saved.to_csv(sep=";", decimal=",", index=False))
    found = estimates(path, "Y ~ a + `word length` + (1 | Subject)")
    assert list(found.values()) == pytest.approx(list(estimates(trials).values()))


def test_baselines_turn_signs(trials):
    plain = estimates(trials)
    assert estimates(trials, baseline={"a": "LOW"})["aHigh"] == pytest.approx(-plain["alow"], abs=1e-4)
    assert estimates(trials, baseline={"y": 1})["x"] == pytest.approx(-plain["x"], abs=1e-4)
    assert estimates(trials, coding="sum", baseline={"a": "High"})["alow"] == pytest.approx(plain["alow"] / 2, abs=1e-4)


def test_only_gaps_in_the_formulas_columns_cost_a_trial(trials, write):
    gappy = trials.astype(object)
    gappy.loc[0, "y"], gappy.loc[1, "x"], gappy.loc[2, "a"], gappy.loc[3, "b"] = "NA", "NaN", "", "NA"
    result = soundlaw.run("mixed", trials=write("trials.csv", gappy.to_csv(index=False)), formula=FORMULA)
    assert "line 2, 3, 4." in result.warnings[0]
    assert result.tables["coefficients"]["estimate"].tolist() == pytest.approx(list(estimates(trials[3:]).values()))


def test_a_typo_does_not_turn_numbers_into_a_factor(trials, write, cli):
    trials = trials.astype(object)
    trials.loc[5, "x"] = "3..1"
    ran = cli("mixed", "--trials", write("trials.csv", trials.to_csv(index=False)), "--formula", FORMULA)
    assert ran.code == 1
    assert "trials.csv:7: error [trials.not-number] column x" in ran.err


def test_a_slip_of_case_does_not_add_a_level(trials, write):
    clean = estimates(trials)
    trials.loc[1, "a"] = "Low"
    path = write("trials.csv", trials.to_csv(index=False))
    with pytest.raises(soundlaw.SoundlawError, match=r"trials\.csv:3: .* 'Low' may be the level 'low'"):
        estimates(path)
    assert estimates({"path": path, "options": {"spellings": "same"}}) == pytest.approx(clean)
    assert "aLow" in estimates({"path": path, "options": {"spellings": "distinct"}})


def test_a_condition_at_ceiling_is_reported(trials):
    result = soundlaw.run("mixed", trials=trials.assign(y=trials["y"] | (trials["a"] == "low")), formula=FORMULA)
    assert any("certainty" in warning for warning in result.warnings)


@pytest.mark.parametrize(
    ("formula", "says"),
    [
        ("y ~ a + (1 + a || subject)", "uncorrelated"),
        ("y ~ x + (0 + x | subject)", "without its intercept"),
        ("y ~ x + (1 | subject) + (x | subject)", "two random terms"),
        ("y ~ a + (1 + x | subject)", "not a fixed effect"),
        ("y ~ a * (1 | subject)", "with +"),
        ("y ~ a - (1 | subject)", "with +"),
        ("y ~ poly(x, 2)", "column of their own"),
        ("y ~ log(a)", "a is text"),
        ("x ~ a + (1 | subject)", "Continuous responses"),
        ("y ~ a + (1 | subjet)", "Did you mean 'subject'"),
        ("y ~ a + (1 | subject", "expected ')'"),
        ("y ~ y", "both sides"),
        ("cbind(x, y) ~ a", "Line 2 of the trials"),
    ],
)
def test_what_cannot_be_fitted_is_refused(formula, says, cli):
    ran = cli("mixed", "--trials", SIMULATED, "--formula", formula)
    assert ran.code
    assert says in ran.err


@given(st.lists(st.sampled_from([*"~+-*/:^()|`012ab ,", "||", "log(", "I(", "cbind(", "(1|a)"]), max_size=12))
def test_a_formula_parses_or_is_refused(tokens):
    with contextlib.suppress(ValueError):
        fixed = parse_formula("y ~ " + "".join(tokens)).fixed
        assert len(set(map(frozenset, fixed))) == len(fixed) > 0


def test_simulation_recovers_the_truth_at_the_nominal_rates(trials):
    planted = {"(Intercept)": -0.5, "alow": 1.0, "cv": 0.0}
    result = soundlaw.run(
        "mixed",
        trials=trials.drop(columns="y"),
        formula="y ~ a + c + (1 | subject)",
        planted=planted,
        planted_sd={"subject": 0.8},
        simulations=200,
    )
    table = result.tables["recovery"].set_index("term")
    assert table["median"].to_dict() == pytest.approx(planted, abs=0.06)
    assert table["coverage"].tolist() == pytest.approx([0.95] * 3, abs=0.05)
    assert table["power"]["cv"] < 0.1 < 0.95 < table["power"]["alow"]
    assert "simulated" in result.warnings[0]


def test_a_condition_at_ceiling_under_crossed_groupings_is_named(capfd):
    trials = soundlaw.load("toy-trials:opacity").head(1500)
    formula = "y ~ Deletion * Palatalization + (1 | Subject) + (1 | Stimulus)"
    assert len(estimates(trials, formula)) == 4
    trials.loc[(trials["Deletion"] == 1) & (trials["Palatalization"] == 1), "y"] = 1
    with pytest.raises(SoundlawError, match="all right or all wrong"):
        estimates(trials, formula)
    assert capfd.readouterr().err == ""
    # Without the interaction, no coefficient belongs to that condition alone.
    assert len(estimates(trials, formula.replace("*", "+"))) == 3


def test_a_scaled_logarithm(trials):
    trials["frequency"] = trials["x"].map(math.exp)
    nested = estimates(trials, "y ~ scale(log(frequency)) + (1 | subject)")
    assert list(nested) == ["(Intercept)", "scale(log(frequency))"]
    assert list(nested.values()) == pytest.approx(
        list(estimates(trials, "y ~ scale(x) + (1 | subject)").values()), 1e-4
    )
