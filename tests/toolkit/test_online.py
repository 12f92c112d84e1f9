import json
from pathlib import Path

import numpy as np
import pytest
from scipy import stats

import soundlaw
from soundlaw.methods.grammar import iterated, online, ot, population
from soundlaw.methods.grammar.maxent import Design
from soundlaw.model.prior import Prior

PRAAT = json.loads((Path(__file__).parent / "reference/praat.json").read_bytes())
TWO = "input,candidate,count,A,B\ni,a,80,1,0\ni,b,20,0,1\n"
MARK = {"tableaux": "kuo2024:tableaux", "prior": {"resource": "kuo2024:priors", "where": {"condition": "mark"}}}


def design_of(violations, starts=(0,)):
    return Design(np.array(violations, dtype=float), np.array(starts), np.arange(len(violations)))


@pytest.mark.parametrize("case", PRAAT, ids=lambda case: f"{case['resource']}-{case['framework']}")
def test_the_mean_of_ten_runs_matches_praat(case, offline):
    tableaux = f"tableau-examples:{case['resource']}"
    result = offline(soundlaw.run, "online", tableaux=tableaux, framework=case["framework"])
    gaps = np.abs(result.tables["predictions"]["probability"] - case["mean"])
    assert (gaps <= 0.005 + 1.5 * np.array(case["sd"])).all()
    if case["resource"] == "pater-example":
        fails = case["framework"] == "ot"
        assert (6000 < result.tables["weights"]["weight"].max() < 6400) == fails
        assert any("did not reach the data" in warning for warning in result.warnings) == fails


@pytest.mark.parametrize("point", [0.3, 1, 2, 3, 3.8])
def test_the_noise_is_normal_into_its_tails(point):
    # With one constraint, the violator can win (half the time, by a tie) only if the noisy weight is below 0.
    learner, times = online.Learner(design_of([[0], [1]]), "hg", np.random.default_rng(0), noise=1), 4_000_000
    expected = stats.norm.sf(point) / 2
    found = learner.probabilities(np.array([float(point)]), times)[1]
    assert found == pytest.approx(expected, abs=4 * np.sqrt(expected / times))


def test_stochastic_ot_agrees_with_evaluating_sampled_rankings():
    rng, starts = np.random.default_rng(1), np.array([0, 6])
    design, values = design_of(rng.integers(0, 3, (12, 5)), starts), rng.normal(100, 2, 5)
    winners = ot.Evaluator(design.violations, starts).winners(ot.rankings_of(rng.normal(values, 2, (100_000, 5))))
    found = online.Learner(design, "ot", rng, noise=2).probabilities(values, 100_000)
    pooled = np.bincount(ot.twins(design.violations, starts), found, 12)
    assert pooled == pytest.approx(np.bincount(winners.ravel(), minlength=12) / 100_000, abs=0.01)


def test_equal_values_without_noise_vary_freely():
    learner = online.Learner(design_of([[1, 0], [0, 1], [1, 1]]), "ot", np.random.default_rng(0))
    assert learner.probabilities(np.zeros(2), 100_000) == pytest.approx([0.5, 0.5, 0], abs=0.01)


def test_the_schedule_gives_each_plasticity_its_trials():
    stages = online.schedule(777, [1, 0.1])
    assert [sum(trials for trials, own in stages if own == plasticity) for plasticity in (1, 0.1)] == [777, 777]
    assert online.schedule(1, [2]) == [(1, 2)]


def test_curves_run_from_the_given_weights_to_the_final_ones(write):
    settings = {"weights": write("w.csv", "B,1\nA,3\n"), "plasticity": 0.01, "min_weight": 1, "framework": "maxent"}
    tables = soundlaw.run("online", tableaux=write("t.csv", TWO), **settings).tables
    weights = tables["curves"]["weight"].tolist()
    assert weights[:2] == [3, 1] and weights[-2:] == tables["weights"]["weight"].tolist() and min(weights) >= 1
    assert tables["predictions"]["probability"].tolist() == pytest.approx([0.8, 0.2], abs=0.02)
    assert tables["summary"]["error_rate"][0] == pytest.approx(2 * 0.8 * 0.2, abs=0.01)


def test_a_tableau_per_trial_is_no_failure_to_learn(write):
    trials = "".join(f"i,a,{won},1,0\ni,b,{1 - won},0,1\n" for won in (1, 1, 1, 0))
    result = soundlaw.run("online", tableaux=write("t.csv", "input,candidate,count,A,B\n" + trials), runs=2)
    assert result.tables["summary"]["distance"][0] < 0.02 and not result.warnings


@pytest.mark.parametrize(("trials", "expected"), [(1, 1 / (1 + np.e**2)), (20_000, 0.8)])
def test_an_online_learners_bias_is_where_it_starts(trials, expected, write):
    files = {"tableaux": write("t.csv", TWO), "prior": write("p.csv", "constraint,mean\nA,3\nB,1\n")}
    result = soundlaw.run("iterate", **files, learner="online", trials=trials, plasticity=0.01, generations=1)
    assert result.tables["final"]["probability"][0] == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("scheme", ["teacher", "learner"])
def test_a_population_of_one_is_the_single_chain(scheme):
    design, prior = design_of([[1, 0], [0, 1], [0, 0], [1, 1], [2, 0]], (0, 2)), Prior(np.array([3.0, 0]), np.ones(2))
    start = design, np.array([30.0, 10, 5, 5, 10]), iterated.batch_learner(design, prior)
    passing = {"chains": 2000, "forget": 0.4, "scheme": scheme, "rng": np.random.default_rng(0)}
    chains = iterated.generations(*start, **passing), population.generations(*start, agents=1, **passing)
    single, one = ([next(chain).over_chains() for _ in range(5)][-1] for chain in chains)
    assert one.probabilities == pytest.approx(single.probabilities, abs=4 * single.probabilities_sd.max() / 1000**0.5)
    assert one.probabilities_sd == pytest.approx(single.probabilities_sd, rel=0.1)


def test_a_population_keeps_the_bias_and_drifts_less():
    exact, few, many = (
        soundlaw.run("iterate", **MARK, generations=10, **settings).tables["final"].loc[0]
        for settings in ({"expected": True}, {}, {"agents": 9})
    )
    assert many["probability"] == pytest.approx(exact["probability"], abs=0.01)
    assert many["sd"] < 0.75 * few["sd"]


@pytest.mark.parametrize("options", [["--agents", 3], ["--learner", "online"]])
def test_the_expected_chain_has_no_draws(options, cli):
    ran = cli("iterate", "--tableaux", "kuo2024:tableaux", "--expected", *options)
    assert ran.code == 2 and "need draws" in ran.text
