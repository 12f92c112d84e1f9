import json
from pathlib import Path

import jax
import numpy as np
import pandas as pd
import pytest

import soundlaw
from soundlaw.methods.neural import choices, network

REFERENCE = Path(__file__).parent / "reference"
DATASET = Path(__file__).parents[2] / "datasets" / "prickett2017"
LANGUAGES = [f"prickett2017:{name}" for name in ("bleeding", "feeding", "counterbleeding", "counterfeeding")]
KERAS = json.loads((REFERENCE / "keras_network.json").read_bytes())


@pytest.fixture(scope="module")
def feeding(read):
    features, _ = read("features", (DATASET / "features.csv").read_bytes())
    language, _ = read("language", (DATASET / "feeding.csv").read_bytes())
    return choices.Items.of([language], choices.feature_vectors(features), 3)


@pytest.fixture(scope="module")
def four_languages():
    return soundlaw.run("seq2seq", language=LANGUAGES, runs=20).tables


def arrays(named):
    return {name: np.array(values, "f4") for name, values in named.items()}


def test_outputs_and_gradients_are_those_of_keras(feeding):
    weights = arrays(KERAS["weights"])
    assert {name: own.shape for name, own in weights.items()} == network.shapes(5, 15, 2)
    produced = network.Networks([weights], 1).evaluate(feeding.inputs)
    assert abs(produced[0, 0] - KERAS["outputs"]).max() < 1e-6
    loss, gradients = jax.jit(jax.value_and_grad(network.loss))(weights, *(own[0] for own in feeding.batch))
    assert loss == pytest.approx(KERAS["loss"], abs=1e-6)
    for name, expected in arrays(KERAS["gradients"]).items():
        assert abs(gradients[name] - expected).max() < 1e-5 * abs(expected).max(), name


def test_the_first_update_is_rmsprop_on_the_keras_gradient(feeding):
    weights, gradients = arrays(KERAS["weights"]), arrays(KERAS["gradients"])
    networks = network.Networks([weights], 1)
    networks.train(feeding.batch, 1, 0.005, np.random.default_rng(0))
    moved = {name: weights[name] - 0.005 * g / (np.sqrt(0.1 * g * g) + 1e-7) for name, g in gradients.items()}
    expected = network.Networks([moved], 1).evaluate(feeding.inputs)
    assert networks.evaluate(feeding.inputs) == pytest.approx(expected, abs=1e-5)


def test_choices_average_distances_within_a_type(feeding):
    produced = feeding.outputs.copy()
    produced[0, 1] = feeding.foils[0, 1]
    ((errors, accuracy),) = feeding.score(produced[:, None])
    # Of the three faithful items, ta is now the wrong option: t differs from c by 4, and k from c by 3.
    assert accuracy["faithful"] == pytest.approx((3 + 3) / (4 + 3 + 3))
    assert accuracy["hiatus"] == accuracy["interacting"] == 1
    assert errors == pytest.approx(4 / 15 / 6)


@pytest.mark.parametrize(("epoch", "tolerance"), [(1, 0.005), (10, 0.05), (20, 0.06)])
def test_learning_curves_follow_the_authors_program(epoch, tolerance, four_languages):
    """The tolerances are about two standard errors of the mean of the author's twelve runs."""
    theirs = pd.read_csv(REFERENCE / "keras_accuracy.csv").query(f"epoch == {epoch}")
    ours = four_languages["choices"].query(f"epoch == {epoch} and type != 'all'")
    means = [table.groupby("type")["accuracy"].mean().to_dict() for table in (ours, theirs)]
    assert means[0] == pytest.approx(means[1], abs=tolerance)


def test_a_language_does_not_depend_on_its_place_in_the_batch(four_languages):
    backwards = soundlaw.run("seq2seq", language=LANGUAGES[::-1], runs=20).tables["summary"]
    assert backwards["mse"].tolist()[::-1] == pytest.approx(four_languages["summary"]["mse"].tolist(), abs=1e-5)


def test_a_users_languages_are_learned_without_features(write):
    devoicing = write("devoicing.csv", "UR;SR\nbad;bat\nbat;bat\ndab;dap\nda;da\nta;ta\n")
    tests = [write("new.csv", "input,output\ndad,dat\n"), write("same.csv", "input,output\nta,ta\n")]
    languages = [devoicing, write("short.csv", "input,output\nad,at\n")]
    result = soundlaw.run("seq2seq", language=languages, test=tests, runs=2, epochs=300, batches=2)
    summary = result.tables["summary"].set_index("trained_on")
    assert "unit of its own" in result.warnings[0]
    assert (summary["mse"] < 0.01).all()
    assert summary["accuracy"].isna().tolist() == [False, True]


def test_a_segment_without_features_is_named(write, cli):
    language, features = write("l.csv", "input,output\nta,ta\nto,tu\n"), write("f.csv", "segment,syl\nt,-\na,+\n")
    ran = cli("seq2seq", "--language", language, "--features", features)
    assert ran.code == 1
    assert "l.csv:3: error [forms.unknown-segment] The segment 'o'" in ran.err


def test_a_batch_too_large_for_memory_is_refused(cli):
    ran = cli("seq2seq", "--language", LANGUAGES[0], "--hidden", 5000)
    assert ran.code == 1
    assert "Lower runs or hidden" in ran.err
