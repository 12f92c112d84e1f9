"""Draw counts from a MaxEnt grammar, and see how well fits to such data recover its weights.

The table `tableaux` is a file that every other runner reads. The prior and bounds apply only to the refits.
"""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field, NonNegativeInt, PositiveFloat

from soundlaw.contract import Context, Input, Kind, Table, Tables
from soundlaw.contract.constraints import PriorSettings, check_overt, check_weights, weight_vector
from soundlaw.model.findings import Finding, Rule
from soundlaw.model.limits import Limit

REFERENCES = ("goldwater2003",)
TOKENS = Rule("simulate.tokens", "error", "The counts do not say how many tokens to draw.")
REFITS = Limit("refit-rows", 50_000_000, "candidates × refits", "Lower refits.")


class Settings(PriorSettings):
    weights: Annotated[Input, Kind("weights")]
    """The grammar: a weight for each constraint, such as the weights.csv of `soundlaw maxent`."""
    tokens: Annotated[int, Field(ge=1, le=10**15)] | None = None
    """How many outputs to draw for each input (if unset, as many as its counts add up to)."""
    temperature: PositiveFloat = 1
    """Harmony is divided by this: above 1, the candidates become more equally probable."""
    refits: NonNegativeInt = 0
    """Draw so many further data sets, and fit a grammar to each (a parametric bootstrap)."""


TABLES = {
    "tableaux": Table(
        "The tableaux with the drawn counts, and a column per constraint.",
        keys=("input", "candidate"),
        values={"count": 1e-9},
        more=1e-9,
        shown=True,
    ),
    "recovery": Table(
        "The weight that gave the data (after the temperature), and the refits' mean, sd and central 95%.",
        keys=("constraint",),
        values=dict.fromkeys(("weight", "mean", "sd", "low", "high"), 1e-4),
        shown=True,
    ),
    "refits": Table("Each refit's weights.", ("refit", "constraint"), {"weight": 1e-4}),
}


def check(settings: Settings) -> Iterator[Finding]:
    from soundlaw.methods.grammar.simulation import has_totals

    yield from check_overt(settings.tableaux)
    yield from check_weights(settings.weights, settings.tableaux.value)
    yield from settings.check_prior_table()
    if not (settings.tokens or has_totals(settings.tableaux.value)):
        message = "The counts do not add up to a whole number of tokens for each input."
        yield TOKENS.at(settings.tableaux.file, message, remedy="Say how many to draw: --tokens N.")


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.grammar import simulation

    tableaux = settings.tableaux.value
    REFITS.check(len(tableaux.candidates) * settings.refits)
    weights = weight_vector(settings.weights, tableaux) / settings.temperature
    counts = simulation.draw(tableaux, weights, settings.tokens, 1 + settings.refits, context.rng)
    columns = {"input": tableaux.row_inputs, "candidate": tableaux.candidates, "count": counts[0]}
    for name, violations in zip(tableaux.constraints, tableaux.violations.T, strict=True):
        columns[f"*{name}" if name in columns else name] = violations
    if not settings.refits:
        return {"tableaux": columns}
    tables, unconverged = simulation.recovery(tableaux, weights, counts[1:], settings.gaussian_prior())
    if unconverged:
        context.warn(f"{unconverged} of the {settings.refits} refits did not converge.")
    return {"tableaux": columns, **tables}


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import comparison

    yield "counts", comparison.counts(tables["tableaux"], axes)
    if "recovery" in tables:
        yield "recovery", comparison.recovery(tables["recovery"], axes)
