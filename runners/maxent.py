"""Fit a MaxEnt grammar to tableaux.

Finds the weights that make the counts most probable, under a prior if one is given. By default no weight is below 0.
"""

from collections.abc import Iterator
from typing import Any

from pydantic import NonNegativeInt

from soundlaw.contract import EXACT, Context, Table, Tables
from soundlaw.contract.constraints import HIDDEN, PARSES, PriorSettings
from soundlaw.model.findings import Finding, listed

REFERENCES = ("goldwater2003",)


class Settings(PriorSettings):
    restarts: NonNegativeInt = 100
    """With hidden structure: the most random starts to try, after one from weights of 1."""


TABLES = {
    "weights": Table(
        "Each constraint's weight. Only those with the status `estimated` have a standard error.",
        keys=("constraint",),
        values={"weight": 1e-4, "se": 1e-4, "status": EXACT},
        shown=True,
    ),
    "predictions": Table(
        "Each candidate's count, observed share, harmony (its weighted violations) and probability.",
        keys=("input", "candidate"),
        values={"count": 1e-9, "observed": 1e-9, "harmony": 1e-4, "probability": 1e-5},
    ),
    "parses": PARSES,
    "summary": Table(
        "The fit. The objective is minus the log-likelihood plus the prior's penalty.",
        keys=(),
        values={"log_likelihood": 1e-6, "objective": 1e-6, "r2": 1e-5, "tokens": 1e-9, "converged": EXACT},
        shown=True,
    ),
}


def check(settings: Settings) -> Iterator[Finding]:
    yield from settings.check_prior()
    if settings.l1 and settings.tableaux.value.hidden:
        remedy = "Use --prior-sd in place of --l1."
        yield HIDDEN.at(settings.tableaux.file, "An L1 penalty cannot be used with hidden structure.", remedy=remedy)


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.grammar import hidden, maxent
    from soundlaw.methods.grammar.uncertainty import STATEMENTS, assess

    tableaux, prior = settings.tableaux.value, settings.gaussian_prior()
    if tableaux.hidden:
        likelihood = hidden.Likelihood(tableaux, prior)
        fit, is_doubtful = hidden.fit(likelihood, settings.restarts, context.rng)
        errors, status = hidden.assess(likelihood, fit.weights)
        if is_doubtful:
            context.warn("Only one start reached this fit, so there may be a better one. Raise --restarts.")
    else:
        design = maxent.Design.of(tableaux)
        counts = design.pooled(tableaux.counts)
        fit = maxent.fit(design, counts, prior)
        errors, status = assess(design, counts, prior, fit.weights)
    if not fit.converged:
        context.warn(f"The fit did not converge in {fit.steps} steps, so the weights are not the best ones.")
    for state, statement in STATEMENTS.items():
        if names := [name for name, own in zip(tableaux.constraints, status, strict=True) if own == state]:
            context.warn(statement.format(listed(names)))
    predicted = hidden.predictions(tableaux, fit.weights)
    return {
        "weights": {
            "constraint": tableaux.constraints,
            "weight": fit.weights,
            "se": errors,
            "status": status,
        },
        **predicted,
        "summary": {
            "log_likelihood": fit.log_likelihood,
            "objective": fit.objective,
            "r2": maxent.r_squared(predicted["predictions"]["probability"], predicted["predictions"]["observed"]),
            "tokens": tableaux.counts.sum(),
            "converged": fit.converged,
        },
    }


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import grammar

    yield "weights", grammar.weights(tables["weights"], axes)
    yield "fit", grammar.fit(tables["predictions"], axes)
