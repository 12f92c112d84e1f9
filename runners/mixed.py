"""Fit a binomial mixed model to trials, from an lme4-style formula.

With --planted, responses are simulated on the trials' design and refitted, to show recovery and power.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field, NonNegativeFloat, model_validator

from soundlaw.contract import EXACT, Context, Input, Kind, RunnerSettings, Table, Tables
from soundlaw.model.errors import SoundlawError
from soundlaw.model.findings import Finding, Rule, listed, nearest
from soundlaw.model.formula import parse_formula

REFERENCES = ("bates2015",)
NO_COLUMN = Rule("mixed.column", "error", "The formula or a baseline names a column that cannot be used.")


class Settings(RunnerSettings):
    trials: Annotated[Input, Kind("trials")]
    """One row per trial."""
    formula: str
    """Such as "correct ~ type * place + (1 + type | participant) + (1 | item)"."""
    coding: Literal["treatment", "sum"] = "treatment"
    """Code a factor's baseline as 0 (treatment) or as -1 (sum). A coefficient is named after the level coded 1."""
    baseline: dict[str, str | int] = {}
    """A factor's baseline, or the response's failure, by column. Otherwise, as in R, it is the first level in
    alphabetical order, or with sum coding the last."""
    planted: dict[str, float] = {}
    """Simulate the responses from these coefficients, by term. The trials then need no response column."""
    planted_sd: dict[str, NonNegativeFloat] = {}
    """The sd of each simulated random effect: `participant` for an intercept, `term|participant` for a slope."""
    simulations: Annotated[int, Field(ge=1, le=100_000)] = 100
    """How many sets of responses are simulated."""

    @model_validator(mode="after")
    def _fittable(self) -> Self:
        if parse_formula(self.formula).failures and self.planted:
            raise ValueError("simulation needs one row per trial, not cbind()")
        if self.planted_sd and not self.planted:
            raise ValueError("planted_sd needs planted")
        return self

    def used_columns(self) -> list[str]:
        formula = parse_formula(self.formula)
        return [*([] if self.planted else formula.outcomes), *formula.predictors]


TABLES = {
    "coefficients": Table(
        "Fixed effects in log odds, with Wald tests.",
        keys=("term",),
        values={"estimate": 1e-3, "se": 1e-3, "z": 5e-3, "p": 2e-3},
        shown=True,
    ),
    "variances": Table(
        "The spread of each random effect over the levels of its grouping.",
        keys=("group", "term"),
        values={"variance": 5e-3, "sd": 5e-3, "levels": EXACT},
        shown=True,
    ),
    "correlations": Table(
        "How the random effects of one grouping vary together.",
        keys=("group", "first", "second"),
        values={"covariance": 5e-3, "correlation": 2e-2},
        shown=True,
    ),
    "summary": Table(
        "The fit. `success` is the outcome whose log odds are modelled.",
        keys=(),
        values={"success": EXACT, "rows": EXACT, "log_likelihood": 1e-5, "aic": 1e-5, "bic": 1e-5}
        | {"singular": EXACT, "converged": EXACT},
        shown=True,
    ),
    "recovery": Table(
        "Over simulations: the median estimate and se, and the shares in which the 95% interval holds the planted "
        "value, p is below 0.05, and the fit is singular.",
        keys=("term",),
        values={"planted": 1e-9, "median": 5e-3, "median_se": 5e-3}
        | {"coverage": 0.03, "power": 0.03, "singular_share": 0.1},
        shown=True,
    ),
}


def check(settings: Settings) -> Iterator[Finding]:
    trials, file, formula = settings.trials.value, settings.trials.file, parse_formula(settings.formula)
    for name in dict.fromkeys([*settings.used_columns(), *settings.baseline]):
        if trials.header(name) is None:
            yield NO_COLUMN.at(file, f"There is no column {name!r}.", value=name, remedy=nearest(name, trials.cells))
        elif doubt := trials.variants.get(trials.header(name)):
            yield doubt
    numeric = {trials.header(variable.column) for variable in formula.variables if variable.function != "factor"}
    counts = set(map(trials.header, formula.outcomes)) if formula.failures else set()
    yield from (doubt for header, doubt in trials.doubts.items() if header in numeric | counts)
    for name in settings.baseline:
        if trials.header(name) in numeric & trials.numbers.keys():
            remedy = f"Write factor({name}) in the formula."
            yield NO_COLUMN.at(file, f"{name} is numeric, so it has no baseline.", value=name, remedy=remedy)


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.statistics import mixed, power
    from soundlaw.methods.statistics.design import Coder, complete_rows

    trials, formula = settings.trials.value, parse_formula(settings.formula)
    rows = complete_rows(trials, settings.used_columns())
    if gaps := sorted(set(trials.lines) - {trials.lines[row] for row in rows}):
        context.warn(f"Trials with a missing value are left out: line {listed(gaps, 5)}.")
    baseline = {name: str(level) for name, level in settings.baseline.items()}
    coder = Coder(trials, rows, settings.coding, baseline, context.warnings)
    fixed, groupings = coder.columns(formula.fixed), coder.groupings(formula)
    if not settings.planted:
        response = coder.response(formula)
        model = mixed.fit(fixed, groupings, response)
        if not model.estimated:
            raise SoundlawError(" ".join(model.notes))
        context.warnings += model.notes
        return mixed.tabulate(model, groupings, response)
    truth = power.Truth.of(fixed, groupings, settings.planted, settings.planted_sd)
    fits = []
    for number in range(settings.simulations):
        fits.append(mixed.fit(fixed, groupings, truth.draw(fixed, groupings, context.rng)))
        context.progress((number + 1) / settings.simulations)
    context.warn("The responses are simulated: they are no evidence about people.")
    if failed := sum(not model.converged for model in fits):
        context.warn(f"{failed} of the {len(fits)} fits did not converge; they count against power and coverage.")
    return {"recovery": power.recovery(truth, fits)}


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import regression

    if "recovery" in tables:
        yield "recovery", regression.recovery(tables["recovery"], axes)
        yield "power", regression.power(tables["recovery"], axes)
    else:
        yield "coefficients", regression.coefficients(tables["coefficients"], axes)
