"""Learn a Stratal MaxEnt grammar from many random starts.

Each stratum has its own weights, and passes its output to the next. Only the last output is heard.
"""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from soundlaw.contract import EXACT, Context, Input, Kind, RunnerSettings, Table, Tables
from soundlaw.contract.learning import NO_CANDIDATE, check_language
from soundlaw.model.errors import InputError
from soundlaw.model.findings import Finding

REFERENCES = ("nazarov2017",)


class Settings(RunnerSettings):
    language: Annotated[Input, Kind("language")]
    """The mappings to learn. Every input counts equally; frequencies only divide an input among its outputs."""
    grammar: Annotated[Input, Kind("grammar")] = Input(resource="prickett2017:grammar")
    """Operations and constraints; by default Prickett's. A stratum may make any number of changes at once."""
    strata: Annotated[int, Field(ge=1, le=50)] = 2
    """How many strata there are."""
    runs: Annotated[PositiveInt, Field(le=100_000)] = 20
    """How many random starts are tried."""
    start_below: Annotated[NonNegativeFloat, Field(le=1000)] = 10
    """The starting weights are uniform between 0 and this."""
    prior_variance: Annotated[PositiveFloat, Field(ge=1e-9)] = 4000
    """The variance of a Gaussian prior around 0 on every weight."""


TABLES = {
    "curves": Table(
        "The divergence from the data at each call of the objective: its mean over runs, and the sd. "
        "A run that has ended keeps its last value. `lowest_kl` is the mean of each run's lowest so far, which leaves "
        "out the line searches' failed trials.",
        keys=("call",),
        values={"kl": 1e-2, "sd": 1e-2, "lowest_kl": 1e-2},
    ),
    "runs": Table(
        "Where each run ended, and the mean over the first 40 calls of its lowest divergence so far. "
        "`success` is 1 if every mapping's probability is within 0.1 of its share.",
        keys=("run",),
        values={"objective": 1e-3, "kl": 1e-3, "early_kl": 1e-2, "calls": 0.5, "success": EXACT},
    ),
    "weights": Table("The weights of the best run.", ("stratum", "constraint"), {"weight": 0.05}, shown=True),
    "predictions": Table(
        "Each mapping's share, its probability in the best run, and its mean over runs.",
        keys=("input", "output"),
        values={"observed": 1e-9, "probability": 1e-3, "mean_probability": 0.03},
    ),
    "summary": Table(
        "The share of runs that succeed, and the lowest objective.",
        keys=(),
        values={"runs": EXACT, "success": 0.051, "best_objective": 1e-5},
        shown=True,
    ),
}


def check(settings: Settings) -> Iterator[Finding]:
    yield from check_language(settings.grammar, settings.language)


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.grammar import stratal

    language = settings.language.value
    strata = stratal.Strata(settings.grammar.value, language, settings.strata)
    if strata.unreachable:
        raise InputError(
            NO_CANDIDATE.at(
                settings.language.file,
                f"The grammar's operations cannot make {language.outputs[row]} of {language.inputs[row]}.",
                line=language.lines[row],
                remedy=f"Add an operation to {settings.grammar.file}, give another --grammar, or raise --strata.",
            )
            for row in strata.unreachable[:10]
        )
    runs = []
    for number in range(1, settings.runs + 1):
        start = context.rng.uniform(0, settings.start_below, strata.shape)
        runs.append(stratal.fit(strata, start, settings.prior_variance))
        context.progress(number / settings.runs)
    if failed := sum(not run.converged for run in runs):
        context.warn(f"In {failed} of the {settings.runs} runs the optimiser stopped before it converged.")
    return stratal.summarise(strata, runs)


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import opacity

    yield "curves", opacity.curves(tables["curves"], axes, "call", "lowest_kl", logarithmic=True)
    yield "calls", opacity.curves(tables["curves"], axes, "call", "kl", logarithmic=True)
    yield "runs", opacity.endings(tables["runs"], axes)
    yield "weights", opacity.strata(tables["weights"], axes)
