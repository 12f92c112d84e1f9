"""Learn a grammar one form at a time, with the Gradual Learning Algorithm.

The learner is Stochastic OT, noisy Harmonic Grammar or MaxEnt. The defaults are those of Praat's Learn command.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from soundlaw.contract import EXACT, Context, Input, Kind, RunnerSettings, Table, Tables
from soundlaw.contract.constraints import TRIALS, check_counts, check_overt, check_weights, weight_vector
from soundlaw.contract.settings import OneOrMore
from soundlaw.model.findings import Finding

REFERENCES = ("boersma2001", "boersma2016")
INITIAL = {"ot": 100.0, "hg": 10.0, "maxent": 0.0}
NOISE = {"ot": 2.0, "hg": 2.0, "maxent": 0.0}
POOR_FIT = 0.1


class Settings(RunnerSettings):
    tableaux: Annotated[Input, Kind("tableaux")]
    """Inputs, candidates, counts and violations. Each trial draws a row in proportion to its count."""
    framework: Literal["ot", "hg", "maxent"] = "ot"
    """Stochastic OT, noisy Harmonic Grammar, or MaxEnt."""
    trials: PositiveInt = 100_000
    """How many forms the learner hears at each plasticity."""
    plasticity: Annotated[list[PositiveFloat], OneOrMore, Field(min_length=1)] = [1, 0.1, 0.01, 0.001]
    """The sizes of an update, in the order in which they are used (1 0.1 0.01 0.001 if unset)."""
    plasticity_spread: NonNegativeFloat = 0.1
    """The standard deviation of an update's size, relative to the plasticity."""
    noise: NonNegativeFloat | None = None
    """The standard deviation of the noise on each constraint at evaluation (2 if unset; 0 for MaxEnt)."""
    initial: float | None = None
    """Where every constraint starts (if unset, 100 for OT, 10 for HG and 0 for MaxEnt)."""
    weights: Annotated[Input | None, Kind("weights")] = None
    """Where each constraint starts, in place of `initial`."""
    min_weight: float | None = None
    """No update takes a value below this."""
    runs: Annotated[int, Field(ge=1, le=100_000)] = 10
    """How many independent learners are averaged."""
    evaluations: PositiveInt = 20_000
    """How often each learner's final grammar evaluates each input, to estimate its probabilities."""


TABLES = {
    "weights": Table(
        "The final ranking values or weights: their mean and sd over runs.",
        keys=("constraint",),
        values={"weight": 1e-6, "sd": 1e-6},
        shown=True,
    ),
    "predictions": Table(
        "Each candidate's count and observed share, and the mean and sd of its probability over runs.",
        keys=("input", "candidate"),
        values={"count": 1e-9, "observed": 1e-9, "probability": 1e-6, "sd": 1e-6},
    ),
    "summary": Table(
        "The last row of `errors`.", (), {"trials": EXACT, "error_rate": 1e-6, "distance": 1e-6}, shown=True
    ),
    "curves": Table("The values along the way.", ("trial", "constraint"), {"weight": 1e-6, "sd": 1e-6}),
    "trajectory": Table("Mean probabilities along the way.", ("trial", "input", "candidate"), {"probability": 1e-6}),
    "errors": Table(
        "The share of trials since the row above in which the learner's output was not the one heard, and the "
        "total variation distance between observed shares and mean probabilities, averaged over distinct tableaux.",
        keys=("trial",),
        values={"error_rate": 1e-6, "distance": 1e-6},
    ),
}


def check(settings: Settings) -> Iterator[Finding]:
    yield from check_overt(settings.tableaux)
    yield from check_counts(settings.tableaux)
    if settings.weights:
        yield from check_weights(settings.weights, settings.tableaux.value)


def run(settings: Settings, context: Context) -> Tables:
    import numpy as np

    from soundlaw.methods.grammar import online
    from soundlaw.methods.grammar.maxent import Design

    tableaux, framework = settings.tableaux.value, settings.framework
    design = Design.of(tableaux)
    each = settings.trials * len(settings.plasticity) + settings.evaluations * len(design.starts)
    TRIALS.check(settings.runs * each)
    initial = np.full(len(tableaux.constraints), INITIAL[framework] if settings.initial is None else settings.initial)
    if settings.weights:
        initial = weight_vector(settings.weights, tableaux)
    learner = online.Learner(
        design,
        framework,
        context.rng,
        noise=NOISE[framework] if settings.noise is None else settings.noise,
        wobble=settings.plasticity_spread,
        lower=-np.inf if settings.min_weight is None else settings.min_weight,
    )
    counts, stages, runs = design.pooled(tableaux.counts), online.schedule(settings.trials, settings.plasticity), []
    for number in range(1, settings.runs + 1):
        runs.append(online.run(learner, counts, initial, stages, settings.evaluations))
        context.progress(number / settings.runs)
    tables = online.summarise(tableaux, design, stages, runs)
    if (distance := tables["summary"]["distance"]) > POOR_FIT:
        context.warn(f"The learners did not reach the data: {distance:.0%} of their outputs would have to change.")
    return tables


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import grammar, learning

    yield "curves", learning.values(tables["curves"], axes)
    yield "trajectory", learning.probabilities(tables["trajectory"], tables["predictions"], axes)
    yield "errors", learning.errors(tables["errors"], axes)
    yield "fit", grammar.fit(tables["predictions"], axes)
