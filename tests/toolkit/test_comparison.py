from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize

import soundlaw
from soundlaw.methods.grammar import maxent
from soundlaw.methods.grammar.comparison import held_out_counts
from soundlaw.model.prior import Prior

REFERENCE = Path(__file__).parent / "reference"
VARIATION = "toy-grammars:variation"
ONE = "input,candidate,count,A\ni,a,80,1\ni,b,20,0\n"
MAPS = 'input,candidate,count,"*Map(t,d)",B,C\ni,a,8,1,0,0\ni,b,2,0,1,0\nj,a,5,0,0,1\nj,b,5,1,0,0\n'


def test_statistics_match_maxent_ot(offline):
    files = {"amp_demo_grammar.csv": "amp-demo-grammar", "amp_demo_grammar_full.csv": "amp-demo-grammar-full"}
    tables = offline(soundlaw.run, "compare", tableaux=[f"tableau-examples:{name}" for name in files.values()]).tables
    models, criteria = tables["models"].set_index("model"), tables["criteria"].set_index(["criterion", "model"])
    for row in pd.read_csv(REFERENCE / "model_comparison.csv").itertuples():
        column = {"chi_sq": "chi_square", "k_delta": "df", "p_value": "p", "ll": "log_likelihood"}.get(row.statistic)
        if row.method == "lrt":
            found = tables["tests"].set_index("full").loc[files[row.model], column]
        elif "." in row.statistic:
            column = "cumulative" if row.statistic == "cum.wt" else "weight" if ".wt" in row.statistic else "delta"
            found = criteria.loc[(row.method.replace("_", ""), files[row.model]), column]
        else:
            found = models.loc[files[row.model], column or row.statistic]
        assert found == pytest.approx(row.value, abs=min(0.01, row.value * 0.01) if row.value > 0 else 0.01), row


def test_cross_validation_matches_maxent_ot_as_its_seeds_match_each_other(offline):
    found = offline(soundlaw.run, "mayer2024-shona").tables["validation"].set_index("prior_sd")
    theirs = pd.read_csv(REFERENCE / "cross_validation_shona.csv").groupby("sigma")
    assert found["test"].tolist() == pytest.approx(theirs["mean_ll_test"].mean().tolist(), abs=2)
    assert found["training"].tolist() == pytest.approx(theirs["mean_ll_training"].mean().tolist(), abs=1)


def test_leaving_out_each_token_gives_the_closed_form(write):
    row = soundlaw.run("compare", tableaux=write("t.csv", ONE), negative_weights=True, folds=100).tables["validation"]
    assert row["test"].tolist() == pytest.approx([0.8 * np.log(79 / 99) + 0.2 * np.log(19 / 99), np.log(0.5)])
    assert row["baseline"][0] == pytest.approx(np.log(0.5))


@pytest.mark.parametrize("unit", ["tokens", "inputs"])
def test_folds_share_out_the_counts(unit, read):
    tableaux, _ = read("tableaux", MAPS)
    design = maxent.Design.of(tableaux)
    held_out = held_out_counts(tableaux, design, 2, unit, np.random.default_rng(0))
    assert held_out.sum(0).tolist() == [8, 2, 5, 5] and held_out.sum(1).tolist() == [10, 10]
    assert ((held_out > 0).sum(0) == 1).all() == (unit == "inputs")


def test_the_idle_constraint_is_the_one_to_drop():
    tables = soundlaw.run("compare", tableaux=VARIATION).tables
    assert tables["tests"].query("p > 0.05")["reduced"].tolist() == ["without NoCoda"]
    assert tables["criteria"].query("criterion == 'bic'")["model"].iloc[0] == "without NoCoda"


def test_sets_are_split_outside_their_names(cli, write):
    ran = cli("compare", "--tableaux", write("t.csv", MAPS), "--constraint-sets", "s=*Map(t,d), b", "--out", "out")
    assert ran.code == 0
    assert pd.read_csv("out/weights.csv").query("model == 's'")["constraint"].tolist() == ["*Map(t,d)", "B"]
    assert pd.read_csv("out/tests.csv")[["full", "reduced", "df"]].to_numpy().tolist() == [["all", "s", 1]]
    ran = cli("compare", "--tableaux", "t.csv", "--constraint-sets", "s=*Map(t,b)")
    assert ran.code == 1 and "Did you mean '*Map(t,d)'" in ran.text


def test_files_are_matched_by_row_and_nested_by_violations():
    full = soundlaw.load(VARIATION)
    renamed = full.drop(columns="Onset").rename(columns={"Max": "Parse"}).iloc[::-1]
    changed = full.drop(columns="Onset").assign(Max=full["Max"].clip(upper=1))
    tables = soundlaw.run("compare", tableaux=[full, renamed, changed]).tables
    alone = [soundlaw.run("maxent", tableaux=own).tables["summary"]["log_likelihood"][0] for own in (renamed, changed)]
    assert tables["models"]["log_likelihood"].tolist()[1:] == pytest.approx(alone)
    assert tables["tests"]["reduced"].tolist() == [tables["models"]["model"][1]]


def test_sheets_are_models_and_the_result_reruns(cli, write):
    with pd.ExcelWriter("book.xlsx") as book:
        soundlaw.load(VARIATION).to_excel(book, sheet_name="full", index=False)
        soundlaw.load(VARIATION).drop(columns="Dep").to_excel(book, sheet_name="no Dep", index=False)
    sheets = ["--tableaux", "book.xlsx", "--sheet", "full", "--sheet", "no Dep"]
    assert cli("maxent", *sheets).code == 2
    assert cli("compare", *sheets, "--out", "out").code == 0
    Path("book.xlsx").unlink()
    tests = soundlaw.run("out").tables["tests"]
    assert tests[["full", "reduced", "df"]].to_numpy().tolist() == [["full", "no Dep", 1]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["t.csv", "other.csv"], "this file has 81, and t.csv has 80"),
        (["shares.csv", "--folds", 2], "not whole numbers"),
        (["t.csv", "--hold-out", "inputs"], "cannot fill 5 folds"),
        (["t.csv", "--prior", "p.csv", "--prior-sd", 1, 2], "fixes all the values"),
    ],
)
def test_comparisons_that_mean_nothing_are_refused(options, message, cli, write):
    for name, text in {"t": ONE, "other": ONE.replace("80", "81"), "shares": ONE.replace("80", "0.8")}.items():
        write(f"{name}.csv", text)
    write("p.csv", "constraint,mean,sd\nA,0,1\n")
    ran = cli("compare", "--tableaux", *options)
    assert ran.code == 1 and message in ran.text


@pytest.mark.parametrize(
    ("settings", "weight", "status"),
    [
        ({}, 0, "at-bound"),
        ({"negative_weights": True}, -np.log(4), "estimated"),
        ({"min_weight": -1}, -1, "at-bound"),
        ({"negative_weights": True, "max_weight": -2}, -2, "at-bound"),
        ({"negative_weights": True, "l1": 10}, -np.log(70 / 30), "estimated"),
        ({"negative_weights": True, "l1": 31}, 0, "at-bound"),
    ],
)
def test_bounds_and_l1_in_closed_form(settings, weight, status, write):
    row = soundlaw.run("maxent", tableaux=write("t.csv", ONE), **settings).tables["weights"].loc[0]
    assert (row["weight"], row["status"]) == (pytest.approx(weight, abs=1e-7), status)


@pytest.mark.parametrize(
    ("settings", "status"), [({}, "unbounded"), ({"min_weight": -100}, "unbounded"), ({"l1": 1}, "estimated")]
)
def test_a_rewarded_violation_has_no_finite_weight(settings, status, write):
    path = write("t.csv", ONE.replace("20", "0"))
    assert (
        soundlaw.run("maxent", tableaux=path, negative_weights=True, **settings).tables["weights"]["status"][0]
        == status
    )


@given(st.integers(0, 10**6))
def test_bounded_l1_fits_reach_the_optimum_of_the_split_problem(seed):
    rng = np.random.default_rng(seed)
    width = int(rng.integers(1, 8))
    design = maxent.Design(rng.integers(0, 3, (12, width)).astype(float), np.arange(0, 12, 3), np.arange(12))
    lower, upper = rng.choice([-np.inf, -0.5, 0]), rng.choice([0, 0.7, np.inf])
    smooth = Prior(rng.normal(0, 2, width), rng.choice([0, 0.5]) * np.ones(width))
    counts, l1 = rng.integers(0, 3, 12) * 10.0, rng.choice([0.1, 2, 10])

    def split(parts):
        return maxent.objective(design, counts, smooth, parts[:width] - parts[width:]) + l1 * parts.sum()

    best = minimize(split, np.zeros(2 * width), bounds=[(0, upper)] * width + [(0, -lower)] * width, tol=1e-12)
    fit = maxent.fit(design, counts, Prior(smooth.mean, smooth.precision, l1, lower, upper))
    assert fit.converged and lower <= fit.weights.min() and fit.weights.max() <= upper
    assert split(np.r_[fit.weights.clip(0), (-fit.weights).clip(0)]) == pytest.approx(fit.objective)
    assert fit.objective <= best.fun + 1e-7


def test_simulated_tableaux_give_back_their_grammar(cli, write):
    grammar = ["--tableaux", "toy-grammars:syllables", "--weights", "toy-grammars:weights"]
    assert cli("simulate", *grammar, "--tokens", 10**6, "--out", "drawn").code == 0
    fitted = soundlaw.run("maxent", tableaux="drawn/tableaux.csv").tables
    assert fitted["summary"]["tokens"][0] == 4 * 10**6
    assert fitted["weights"]["weight"].tolist() == pytest.approx([2.5, 0, 2, 2.2, 1], abs=0.02)


def test_the_spread_of_refits_is_the_standard_error(write):
    files = {"tableaux": write("t.csv", ONE), "weights": write("w.csv", "A,1\n")}
    tables = soundlaw.run("simulate", **files, refits=2000).tables
    share = 1 / (1 + np.e)
    assert tables["tableaux"]["count"].sum() == 100
    assert tables["recovery"]["sd"][0] == pytest.approx((100 * share * (1 - share)) ** -0.5, rel=0.08)
