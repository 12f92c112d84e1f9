"""Apply saved MaxEnt weights to new tableaux."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import PositiveFloat

from soundlaw.contract import Context, Input, Kind, RunnerSettings, Table, Tables
from soundlaw.contract.constraints import PARSES, check_weights, weight_vector
from soundlaw.model.findings import Finding

REFERENCES = ("goldwater2003",)


class Settings(RunnerSettings):
    tableaux: Annotated[Input, Kind("tableaux")]
    """The new tableaux. They need no counts."""
    weights: Annotated[Input, Kind("weights")]
    """A weight for each of their constraints, such as the weights.csv of `soundlaw maxent`."""
    temperature: PositiveFloat = 1
    """Harmony is divided by this: above 1, the candidates become more equally probable."""


TABLES = {
    "predictions": Table(
        "Each candidate's count, observed share, harmony (after the temperature) and probability.",
        keys=("input", "candidate"),
        values={"count": 1e-9, "observed": 1e-9, "harmony": 1e-4, "probability": 1e-5},
        shown=True,
    ),
    "parses": PARSES,
    "summary": Table(
        "How probable the tableaux's counts are, when they have any.",
        keys=(),
        values={"log_likelihood": 1e-5, "tokens": 1e-9},
        shown=True,
    ),
}


def check(settings: Settings) -> Iterator[Finding]:
    yield from check_weights(settings.weights, settings.tableaux.value)


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.grammar.hidden import log_likelihood, predictions

    tableaux = settings.tableaux.value
    weights = weight_vector(settings.weights, tableaux) / settings.temperature
    tables: Tables = predictions(tableaux, weights)
    if tokens := tableaux.counts.sum():
        tables["summary"] = {
            "log_likelihood": log_likelihood(tableaux, weights),
            "tokens": tokens,
        }
    return tables


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import grammar

    yield "predictions", grammar.probabilities(tables["predictions"], axes)
