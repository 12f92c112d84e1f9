"""Learn a probabilistic ranking by Expectation Driven Learning.

It needs only inputs and outputs, so it copes with hidden structure: the steps of a serial derivation, or parses.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from soundlaw.contract import EXACT, Context, Input, Kind, RunnerSettings, Table, Tables
from soundlaw.contract.constraints import check_counts
from soundlaw.contract.learning import chain, check_candidates, check_language, check_order, check_skew, outranking
from soundlaw.contract.settings import OneOrMore
from soundlaw.model.findings import Finding, Rule

REFERENCES = ("jarosz2015",)
SIZE = Rule("edl.constraints", "error", "There are too few or too many constraints: 2 to 64, or with `exact`, 2 to 6.")


class Settings(RunnerSettings):
    language: Annotated[Input | None, Kind("language")] = None
    """The mappings to learn. By default, the counts of the tableaux."""
    grammar: Annotated[Input | None, Kind("grammar")] = None
    """Operations and constraints, to learn in Harmonic Serialism."""
    tableaux: Annotated[Input | None, Kind("tableaux")] = None
    """Candidates and violations, to learn in parallel OT. They may have hidden structure."""
    mode: Literal["batch", "online"] = "batch"
    """Update from all mappings at once, or from one that is drawn by its frequency."""
    updates: PositiveInt | None = None
    """How many updates a run has: by default 50 in batch mode, and 500 online."""
    runs: PositiveInt = 1
    """How many independent runs are averaged."""
    exact: bool = False
    """Compute expectations without sampling. It takes up to six constraints."""
    samples: Annotated[PositiveInt, Field(le=10_000_000)] = 50
    """How many rankings an update draws for each ordered pair of constraints."""
    test_samples: Annotated[PositiveInt, Field(le=10_000_000)] = 1000
    """How many rankings are drawn to measure a grammar."""
    every: PositiveInt = 1
    """Measure the grammar after this many updates, and after the last."""
    rate: Annotated[float, Field(gt=0, le=1)] = 0.1
    """The learning rate of the online mode."""
    skew: Literal["UNI", "HI", "LO"] | None = None
    """Replace the frequencies: all inputs equal (UNI), or the skewed ones more (HI) or less (LO) frequent."""
    skewed: Annotated[list[str], OneOrMore] = ["interacting"]
    """The types or inputs that HI and LO single out; by default the type `interacting`."""
    skew_factor: PositiveFloat = 10
    """How many times more or less frequent they are."""
    prefer: Annotated[list[str], OneOrMore] = []
    """Rankings that the learner starts out favouring, each as "A >> B"."""
    preference: Annotated[float, Field(ge=0.5, le=1)] = 0.9
    """Their probability at the start. With 1 they are fixed."""

    @model_validator(mode="after")
    def _one_framework(self) -> Self:
        if bool(self.grammar) == bool(self.tableaux) or (self.grammar and not self.language):
            raise ValueError("give tableaux, or else a grammar and a language")
        if any(len(chain([text])) < 2 for text in self.prefer):
            raise ValueError('write each of prefer as "A >> B"')
        return self


TABLES = {
    "curves": Table(
        "Each mapping's probability: its mean over runs, and the sd.",
        keys=("update", "input", "output"),
        values={"probability": 1e-5, "sd": 1e-5},
    ),
    "errors": Table("The share of tokens that get a wrong output.", ("update",), {"error": 1e-5, "sd": 1e-5}),
    "rankings": Table(
        "The last grammar: the probability that one constraint outranks another.",
        keys=("higher", "lower"),
        values={"probability": 1e-5, "sd": 1e-5},
    ),
    "runs": Table(
        "Each run's mean error along the curve, its last error, and the first update at which every mapping's "
        "probability is within 0.05 of its share.",
        keys=("run",),
        values={"mean_error": 1e-5, "error": 1e-5, "learned_at": EXACT},
    ),
    "summary": Table(
        "Means over runs, and the share of runs that end within 0.05. `learned_at` is empty if a run never gets there.",
        keys=(),
        values={"runs": EXACT, "mean_error": 1e-5, "error": 1e-5, "success": 1e-9, "learned_at": 1e-9},
        shown=True,
    ),
}


def check(settings: Settings) -> Iterator[Finding]:
    if settings.grammar and settings.language:
        file, names = settings.grammar.file, settings.grammar.value.names
        yield from check_language(settings.grammar, settings.language)
    elif settings.tableaux:
        file, names = settings.tableaux.file, settings.tableaux.value.constraints
        yield from check_candidates(settings.tableaux, settings.language)
        yield from () if settings.language else check_counts(settings.tableaux)
    if not 2 <= len(names) <= (most := 6 if settings.exact else 64):
        remedy = "Leave out --exact, to sample." if 6 < len(names) <= 64 else "Change the set of constraints."
        yield SIZE.at(file, f"The number of constraints is {len(names)}, and must be 2 to {most}.", remedy=remedy)
    for text in settings.prefer:
        yield from check_order(chain([text]), names, file)
    if settings.skew in ("HI", "LO") and (data := settings.language or settings.tableaux):
        yield from check_skew(settings.skewed, data)


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.grammar import edl, productions
    from soundlaw.model.language import Language

    tableaux: Any = settings.tableaux and settings.tableaux.value
    language = settings.language.value if settings.language else Language.observed_in(tableaux)
    grammar = settings.grammar and settings.grammar.value
    produced = productions.Serial(grammar, language) if grammar else productions.Parallel(tableaux, language)
    names, is_online = produced.constraints, settings.mode == "online"
    learner = edl.Learner(
        edl.Exact(produced, settings.samples)
        if settings.exact
        else edl.Sampled(produced, settings.samples, settings.test_samples, context.rng),
        edl.initial_grammar(len(names), outranking(settings.prefer, names), settings.preference),
        language.weights(settings.skew, settings.skewed, settings.skew_factor),
        settings.rate if is_online else None,
    )
    count = 1 if settings.exact and not is_online else settings.runs
    tested = edl.schedule(settings.updates or (500 if is_online else 50), settings.every, count * len(language.inputs))
    runs = learner.runs(count, tested, context.rng, context.progress)
    for message in edl.warnings(produced, runs):
        context.warn(message)
    return edl.summarise(produced, learner.weights, tested, runs)


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import opacity

    yield "errors", opacity.curves(tables["errors"], axes, "update", "error")
    yield "curves", opacity.mappings(tables["curves"], axes)
    yield "rankings", opacity.pairwise(tables["rankings"], axes)
