import numpy as np
import pandas as pd
import pytest

import soundlaw
from soundlaw.methods.grammar import hidden
from soundlaw.model.prior import Prior

TRUTH = np.array([1.5, 0.5, 1.0])


@pytest.fixture(scope="module")
def planted():
    """Tableaux of three forms with two parses each, not adjacent, and the counts that TRUTH expects."""
    rng = np.random.default_rng(0)
    rows = [(f"in{i}", f"out{k % 3}", f"parse{k}", *rng.integers(0, 3, 3)) for i in range(12) for k in range(6)]
    table = pd.DataFrame(rows, columns=["input", "candidate", "hidden", "A", "B", "C"])
    score = pd.Series(np.exp(-table[["A", "B", "C"]].to_numpy() @ TRUTH))
    by_form = score.groupby([table["input"], table["candidate"]]).transform("sum")
    return table.assign(count=100 * by_form / score.groupby(table["input"]).transform("sum"))


def test_planted_weights_are_recovered_and_predicted(planted):
    tables = soundlaw.run("maxent", tableaux=planted).tables
    assert tables["weights"]["weight"].to_numpy() == pytest.approx(TRUTH, abs=1e-5)
    predicted = soundlaw.run("predict", tableaux=planted, weights=tables["weights"]).tables
    forms = predicted["predictions"]
    assert len(forms) == 36 and forms["probability"].to_numpy() == pytest.approx(forms["count"] / 100, abs=1e-5)
    assert predicted["summary"]["log_likelihood"][0] == pytest.approx(forms["count"] @ np.log(forms["count"] / 100))
    assert predicted["parses"].groupby(["input", "candidate"])["share"].sum().to_numpy() == pytest.approx(1)


def test_gradient_and_hessian(planted, read):
    likelihood = hidden.Likelihood(read("tableaux", planted.to_csv(index=False))[0], Prior(TRUTH / 2, TRUTH))
    weights = np.array([0.3, 2.0, 1.1])
    pairs = [(likelihood.per_token(weights + d), likelihood.per_token(weights - d)) for d in 1e-6 * np.eye(3)]
    assert likelihood.per_token(weights)[1] == pytest.approx([(a[0] - b[0]) / 2e-6 for a, b in pairs], abs=1e-7)
    numeric = np.array([(a[1] - b[1]) / 2e-6 for a, b in pairs]) * likelihood.tokens
    assert likelihood.hessian(weights) == pytest.approx(numeric, abs=1e-4)


def test_one_parse_per_form_is_the_ordinary_fit(planted):
    plain = planted.drop_duplicates(["input", "candidate"])
    fits = [
        soundlaw.run("maxent", tableaux=t, prior_sd=2, restarts=2).tables for t in (plain, plain.drop(columns="hidden"))
    ]
    for table, columns in (("weights", ["weight", "se"]), ("summary", ["log_likelihood", "objective", "r2"])):
        ours, theirs = (fit[table][columns].to_numpy(float) for fit in fits)
        assert ours == pytest.approx(theirs, abs=1e-5, nan_ok=True)


def test_the_two_layouts_of_the_stress_language_give_one_fit(offline):
    names = ("hidden-structure-suite:stress-1-tableaux", "hidden-structure-suite:stress-1-footed")
    fits = [offline(soundlaw.run, "maxent", tableaux=name, prior_sd=10, restarts=0).tables for name in names]
    assert fits[0]["weights"]["weight"].to_numpy() == pytest.approx(fits[1]["weights"]["weight"], abs=1e-3)


def test_the_first_stress_language_is_solved_from_ones(offline):
    tables = offline(soundlaw.run, "maxent", tableaux="hidden-structure-suite:stress-1-tableaux", restarts=0).tables
    heard = tables["predictions"].query("count > 0")
    assert len(heard) == 62 and heard["probability"].min() > 0.9


def test_restarts_leave_a_local_optimum(write):
    """From equal weights the two parses of `a` pull alike, and neither wins."""
    rows = "input,candidate,hidden,count,A,B\nx,a,one,1,0,3\nx,a,two,1,3,0\nx,b,three,0,1,1\n"
    fits = [soundlaw.run("maxent", tableaux=write("t.csv", rows), restarts=restarts) for restarts in (0, 5)]
    assert [np.exp(fit.tables["summary"]["log_likelihood"][0]) for fit in fits] == pytest.approx([2 / 3, 1], abs=1e-4)
    assert any("--restarts" in warning for warning in fits[0].warnings)


@pytest.mark.parametrize("runner", ["iterate", "online", "ranking", "compare"])
def test_other_learners_refuse_hidden_structure(planted, runner):
    with pytest.raises(soundlaw.SoundlawError, match="hidden structure"):
        soundlaw.run(runner, tableaux=planted)
