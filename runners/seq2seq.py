"""Train recurrent encoder-decoder networks on small languages, and test them by forced choice.

All runs and languages are trained as one batch, and each run starts from the same weights in every language.
"""

import math
from collections.abc import Iterator
from pathlib import PurePath
from typing import Annotated, Any, Self

from pydantic import Field, PositiveFloat, PositiveInt, field_validator, model_validator

from soundlaw.contract import EXACT, Context, Input, Kind, RunnerSettings, Table, Tables
from soundlaw.contract.segments import missing_segments
from soundlaw.model.errors import require
from soundlaw.model.findings import Finding
from soundlaw.model.limits import Limit
from soundlaw.model.segmenter import Segmenter

REFERENCES = ("prickett2019",)
SIZE = Limit("network-numbers", 1_000_000_000, "weights and feature values in the batch", "Lower runs or hidden.")
USUAL_FEATURES = Input(resource="prickett2017:features")


class Settings(RunnerSettings):
    language: Annotated[list[Input], Kind("language"), Field(min_length=1)]
    """One or more languages to train on."""
    test: Annotated[list[Input], Kind("language")] = []
    """For each language, held-out mappings on which to make the forced choices."""
    features: Annotated[Input, Kind("features")] = USUAL_FEATURES
    """The segments' features. By default Prickett's, or one unit per segment if the forms have other segments."""
    runs: PositiveInt = 20
    """How many networks learn each language."""
    epochs: Annotated[PositiveInt, Field(le=1_000_000)] = 20
    """How many passes there are over the language."""
    batches: PositiveInt = 1
    """Updates per epoch, each from a random part of the mappings."""
    hidden: PositiveInt = 15
    """Units per layer: 15 in the 2019 paper, and 100 in the 2017 slides."""
    layers: Annotated[int, Field(ge=1, le=8)] = 2
    """Layers in the encoder, and as many in the decoder."""
    rate: Annotated[PositiveFloat, Field(le=1)] = 0.005
    """RMSprop's learning rate."""

    @field_validator("language", "test", mode="before")
    @classmethod
    def _one_or_more(cls, given: Any) -> Any:
        return given if isinstance(given, list) else [given]

    @model_validator(mode="after")
    def _paired(self) -> Self:
        if len(self.test) not in (0, len(self.language)):
            raise ValueError("give one test for each language, in the same order")
        return self


_ACCURACY = {"accuracy": 5e-3, "accuracy_se": 5e-3}
_MEASURES = {"mse": 2e-3, "mse_se": 2e-3, "test_mse": 2e-3, "test_mse_se": 2e-3, **_ACCURACY}
TABLES = {
    "curves": Table(
        "Mean squared error and forced-choice accuracy after each epoch: means over runs, with standard errors.",
        keys=("trained_on", "epoch"),
        values=_MEASURES,
    ),
    "choices": Table("Accuracy by trial type, from epoch 0.", keys=("trained_on", "type", "epoch"), values=_ACCURACY),
    "summary": Table("The end of each curve.", ("trained_on",), {"epoch": EXACT, **_MEASURES}, shown=True),
    "accuracy": Table("The last choices.", ("trained_on", "type"), {"epoch": EXACT, **_ACCURACY}, shown=True),
}


def check(settings: Settings) -> Iterator[Finding]:
    if settings.features.resource != USUAL_FEATURES.resource:
        for given in (*settings.language, *settings.test):
            language = given.value
            rows = zip(language.inputs, language.outputs, language.foils, strict=True)
            yield from missing_segments(given.file, list(rows), language.lines, settings.features)


def _names(languages: list[Input]) -> list[str]:
    """Each language's resource, `where` value or file name, numbered if they repeat."""
    names = []
    for given in languages:
        chosen = given.where.get("language")
        own = "+".join(map(str, chosen)) if isinstance(chosen, list) else chosen
        names.append(str(own or (given.resource or "").partition(":")[2] or PurePath(given.file).stem))
    return [f"{name} {number}" if names.count(name) > 1 else name for number, name in enumerate(names, 1)]


def run(settings: Settings, context: Context) -> Tables:
    require("jax", "neural")
    from soundlaw.methods.neural import choices, network

    languages = [given.value for given in (*settings.language, *settings.test)]
    vectors = choices.feature_vectors(settings.features.value)
    forms = list(map(choices.forms_of, languages))
    words = [word for own in forms for word in map(Segmenter(own, vectors).split, own)]
    if not vectors.keys() >= set().union(*words):
        words = [word for own in forms for word in map(Segmenter(own).split, own)]
        vectors = choices.one_hot_vectors(set().union(*words))
        context.warn("No features were given for these segments, so each has a unit of its own. See --features.")
    count, length = len(settings.language), max(map(len, words))
    sizes = network.shapes(len(next(iter(vectors.values()))), settings.hidden, settings.layers)
    numbers_per_form = length * sizes["ctx_b"][0] * 8
    forms_each = max(len(language.inputs) for language in languages)
    SIZE.check(count * settings.runs * (4 * sum(map(math.prod, sizes.values())) + forms_each * numbers_per_form))

    sets = [choices.Items.of(part, vectors, length) for part in (languages[:count], languages[count:]) if part]
    networks = network.Networks([network.initial_weights(sizes, context.rng) for _ in range(settings.runs)], count)
    history = []
    for epoch in range(settings.epochs + 1):
        if epoch:
            networks.train(sets[0].batch, min(settings.batches, len(sets[0].shares[0])), settings.rate, context.rng)
        history.append([items.score(networks.evaluate(items.inputs)) for items in sets])
        context.progress(epoch / settings.epochs)
    return choices.tabulate(_names(settings.language), history)


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures.networks import by_epoch

    yield "curves", by_epoch(tables["curves"], axes, "test_mse" if "test_mse" in tables["curves"] else "mse")
    if len(tables["choices"]):
        yield "choices", by_epoch(tables["choices"], [*axes, "type"], "accuracy")
