import csv
from pathlib import Path

import pytest

import soundlaw

REFERENCE = Path(__file__).parent / "reference"
CONDITIONS = ["flat", "pmap", "mark", "full"]
SETUPS = {
    "as_stated": ("variance", {}),
    "sigma_reading_learner": ("sigma", {"scheme": "learner"}),
    "sigma_reading_forget_0.8": ("sigma", {"forget": 0.8}),
}


def reference(name):
    return list(csv.DictReader((REFERENCE / name).read_text().splitlines()))


def malagasy(condition, reading, **settings):
    prior = {"resource": "kuo2024:priors", "where": {"condition": condition}}
    prior |= {"columns": {"sd": "variance"}} if reading == "sigma" else {}
    return soundlaw.run("iterate", tableaux="kuo2024:tableaux", target="kuo2024:modern", prior=prior, **settings)


@pytest.mark.parametrize("reading", ["variance", "sigma"])
@pytest.mark.parametrize("condition", CONDITIONS)
def test_expected_chain_matches_maxent_ot(condition, reading):
    found = malagasy(condition, reading, expected=True).tables["trajectory"].set_index(["generation", "candidate"])
    rows = [r for r in reference("expected_chains.csv") if (r["condition"], r["reading"]) == (condition, reading)]
    assert rows
    for row in rows:
        probability = found["probability"][int(row["generation"]), row["candidate"]]
        assert probability == pytest.approx(float(row["probability"]), abs=0.002)


@pytest.mark.parametrize("setup", SETUPS)
def test_sampled_chains_match_an_independent_simulation(setup):
    (row,) = [r for r in reference("sampled_chains.csv") if (r["setup"], r["condition"]) == (setup, "full")]
    reading, settings = SETUPS[setup]
    result = malagasy("full", reading, chains=300, **settings)
    final, sd = result.tables["final"].set_index("candidate"), float(row["vukirana_sd"])
    standard_error = sd * (1 / 300 + 1 / 1000) ** 0.5
    assert final["probability"]["vukirana"] == pytest.approx(float(row["vukirana"]), abs=3.5 * standard_error)
    assert final["sd"]["vukirana"] == pytest.approx(sd, rel=0.25)
    assert result.columns["fit"]["adjusted_r2"][-1] == pytest.approx(float(row["adj_r2"]), abs=3.5 * standard_error)
    assert not result.warnings


def test_a_lexicon_written_word_by_word_gives_the_same_chains(write):
    header = "input,candidate,count,A,B\n"
    words = "".join(f"w{n},x,{int(n < 7)},1,0\nw{n},y,{int(n >= 7)},0,1\n" for n in range(20))
    weights = [
        soundlaw.run("iterate", tableaux=write("t.csv", header + rows), prior_sd=1, generations=5).columns["weights"]
        for rows in (words, "w,x,7,1,0\nw,y,13,0,1\n")
    ]
    assert weights[0] == weights[1]


def test_nothing_changes_when_nothing_is_forgotten():
    result = malagasy("full", "variance", forget=0, generations=3, chains=2).tables["trajectory"]
    assert result.groupby("candidate")["probability"].std().max() < 1e-7


def test_fractions_of_words_cannot_be_drawn(write, cli):
    path = write("t.csv", "input,candidate,count,A\na,x,0.3,1\na,y,0.7,0\n")
    assert "--expected" in cli("iterate", "--tableaux", path).err
    assert cli("iterate", "--tableaux", path, "--expected").code == 0
