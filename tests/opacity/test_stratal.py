import itertools

import numpy as np
import pytest

import soundlaw
from soundlaw.catalogue.workspace import INSTALLED
from soundlaw.methods.grammar.stratal import Strata

GRAMMARS = {"standard": "grammar", "k_palatalises": "grammar-velars"}
# The slides' rankings of the two strata, as places in *ti, *VV, Max, Ident.
RANKINGS = {
    "bleeding": ([1, 0, 2, 3], [1, 0, 2, 3]),
    "feeding": ([1, 0, 3, 2], [1, 0, 3, 2]),
    "counterbleeding": ([0, 2, 1, 3], [0, 1, 2, 3]),
    "counterfeeding": ([0, 3, 1, 2], [3, 1, 0, 2]),
}


@pytest.fixture
def strata(read):
    def build(language, count):
        folder = INSTALLED / "datasets/prickett2017"
        text = language if "," in language else (folder / f"{language}.csv").read_bytes()
        return Strata(read("grammar", (folder / "grammar.json").read_bytes())[0], read("language", text)[0], count)

    return build


@pytest.mark.parametrize("gen", GRAMMARS)
@pytest.mark.parametrize("language", RANKINGS)
def test_best_objectives_and_success(reference, gen, language):
    theirs = reference("stratal_summary").query("gen == @gen and language == @language").iloc[0]
    files = {"language": f"prickett2017:{language}", "grammar": f"prickett2017:{GRAMMARS[gen]}"}
    ours = soundlaw.run("stratal", runs=40, **files).tables["summary"].iloc[0]
    assert ours["best_objective"] == pytest.approx(theirs["best_objective"], abs=1e-4)
    error = np.sqrt(max(theirs["success"] * (1 - theirs["success"]), 0.01) * (1 / 40 + 1 / theirs["runs"]))
    assert ours["success"] == pytest.approx(theirs["success"], abs=3 * error)


@pytest.mark.parametrize(("language", "rankings"), RANKINGS.items())
def test_the_slides_rankings_give_their_languages(strata, language, rankings):
    weights = 10 * 3.0 ** (3 - np.argsort(rankings))
    assert strata(language, 2).divergence(weights)[2] == pytest.approx(1, abs=1e-3)


@pytest.mark.parametrize("count", [1, 2, 3])
def test_probabilities_and_gradient(strata, count):
    model = strata("input,output,n\ntia,ca,3\ntia,tia,1\n", count)
    weights = np.random.default_rng(count).uniform(0, 2, model.shape)

    def step(form, own):
        outputs = [c + v for c in "tc" for v in {form[1:], "a"}]
        marks = [(o[:2] == "ti", len(o) == 3, len(form) - len(o), o[0] != form[0]) for o in outputs]
        scores = np.exp(-np.array(marks) @ own)
        return dict(zip(outputs, scores / scores.sum(), strict=True))

    def summed(output):
        middles = itertools.product(["tia", "cia", "ta", "ca"], repeat=count - 1)
        paths = [("tia", *middle, output) for middle in middles]
        return sum(np.prod([step(p[k], weights[k]).get(p[k + 1], 0) for k in range(count)]) for p in paths)

    divergence, gradient, probabilities = model.divergence(weights)
    assert probabilities == pytest.approx([summed("ca"), summed("tia")])
    assert divergence == pytest.approx(np.dot([0.75, 0.25], np.log([0.75, 0.25] / probabilities)))
    nudges = 1e-6 * np.eye(weights.size).reshape(-1, *weights.shape)
    numeric = [(model.divergence(weights + d)[0] - model.divergence(weights - d)[0]) / 2e-6 for d in nudges]
    assert gradient.ravel() == pytest.approx(numeric, abs=1e-7)


def test_one_stratum_cannot_learn_counterfeeding():
    summary = soundlaw.run("stratal", language="prickett2017:counterfeeding", strata=1, runs=5).tables["summary"]
    assert summary["success"][0] == 0


def test_an_output_that_no_path_gives_is_refused(write, cli):
    ran = cli("stratal", "--language", write("l.csv", "input,output\nti,ci\nta,ka\n"))
    assert ran.code == 1 and "l.csv:3" in ran.text and "cannot make ka of ta" in ran.text
