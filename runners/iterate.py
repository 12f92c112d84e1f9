"""Pass a lexicon down a chain of MaxEnt learners (iterated learning).

Each generation fits a grammar, forgets some words, and gives them the outputs that its grammar draws.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from soundlaw.contract import Context, Input, Kind, Table, Tables
from soundlaw.contract.constraints import TRIALS, PriorSettings, check_counts, check_overt
from soundlaw.model.findings import Finding, Rule, nearest
from soundlaw.model.limits import Limit

REFERENCES = ("kuo2024", "goldwater2003")
FRACTIONS = Rule("iterate.fractions", "error", "Words are to be drawn, but the counts are not whole numbers.")
TARGET = Rule("iterate.target", "error", "The later stage counts a candidate that the tableaux lack.")
ROWS = Limit("trajectory-rows", 20_000_000, "candidates × generations (or × chains)", "Lower generations or chains.")


class Settings(PriorSettings):
    generations: PositiveInt = 50
    """How many learners there are in a chain. The first is fitted to the tableaux's counts."""
    forget: Annotated[float, Field(ge=0, le=1)] = 0.2
    """The probability that a generation forgets a word."""
    chains: PositiveInt = 30
    """How many independent chains are averaged."""
    scheme: Literal["teacher", "learner"] = "teacher"
    """Fit the grammar before forgetting (teacher), or to the remembered words alone (learner)."""
    expected: bool = False
    """Replace every draw by its mean, which gives one deterministic chain."""
    target: Annotated[Input | None, Kind("tableaux")] = None
    """The same tableaux with the counts of a later stage of the language, to score each generation against."""
    agents: PositiveInt = 1
    """How many learners there are in a generation. Each takes every word from a random agent of the one before."""
    learner: Literal["batch", "online"] = "batch"
    """Fit each grammar to its optimum, or learn it word by word from the prior's means, ignoring the spreads."""
    trials: PositiveInt = 2000
    """How many words an online learner hears."""
    plasticity: PositiveFloat = 0.1
    """The size of an online learner's updates."""

    @model_validator(mode="after")
    def _learner_fits(self) -> Self:
        if self.expected and (self.learner == "online" or self.agents > 1):
            raise ValueError("an online learner and a population need draws, so leave out expected")
        if self.learner == "online" and self.l1:
            raise ValueError("l1 needs the batch learner")
        return self

    @property
    def uses_spreads(self) -> bool:
        return self.learner == "batch"


TABLES = {
    "trajectory": Table(
        "Mean probabilities, their sd over chains and standard error, and the shares at the two stages.",
        keys=("generation", "input", "candidate"),
        values={"probability": 1e-4, "sd": 1e-4, "se": 1e-4, "start": 1e-9, "target": 1e-9},
    ),
    "weights": Table(
        "Mean weights, and their sd over chains.",
        keys=("generation", "constraint"),
        values={"weight": 1e-3, "sd": 1e-3},
    ),
    "fit": Table(
        "How well the mean probabilities predict the later stage.",
        keys=("generation",),
        values={"log_likelihood": 1e-4, "r2": 1e-4, "adjusted_r2": 1e-4},
    ),
    "final": Table(
        "The last generation of the trajectory.",
        keys=("input", "candidate"),
        values={"start": 1e-9, "probability": 1e-4, "sd": 1e-4, "target": 1e-9},
        shown=True,
    ),
}


def check(settings: Settings) -> Iterator[Finding]:
    yield from settings.check_prior()
    yield from check_overt(settings.tableaux)
    tableaux = settings.tableaux.value
    if not settings.expected and (tableaux.counts % 1).any():
        remedy = "Give numbers of words, or use --expected."
        yield FRACTIONS.at(settings.tableaux.file, "Some counts are not whole numbers.", remedy=remedy)
    if settings.target:
        yield from check_counts(settings.target)
        known = tableaux.pair_counts
        for pair, count in settings.target.value.pair_counts.items():
            if count and pair not in known:
                given = " → ".join(pair)
                remedy = nearest(given, map(" → ".join, known))
                yield TARGET.at(settings.target.file, f"The tableaux have no {given}.", value=given, remedy=remedy)
                return


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.grammar import iterated, population
    from soundlaw.methods.grammar.maxent import Design

    tableaux = settings.tableaux.value
    design = Design.of(tableaux)
    chains = 1 if settings.expected else settings.chains
    prior, everyone = settings.gaussian_prior(), chains * settings.agents
    ROWS.check(max(len(tableaux.candidates) * settings.generations, len(design.violations) * everyone))
    learn = iterated.batch_learner(design, prior)
    if settings.learner == "online":
        TRIALS.check(everyone * settings.generations * settings.trials)
        learn = iterated.online_learner(design, prior, settings.trials, settings.plasticity, context.rng)
    start = design, design.pooled(tableaux.counts), learn
    passing: dict[str, Any] = {"chains": chains, "forget": settings.forget, "scheme": settings.scheme}
    if settings.agents > 1:
        learners = population.generations(*start, agents=settings.agents, rng=context.rng, **passing)
    else:
        learners = iterated.generations(*start, rng=None if settings.expected else context.rng, **passing)
    history = []
    for number in range(1, settings.generations + 1):
        history.append(next(learners).over_chains())
        context.progress(number / settings.generations)
    if failed := sum(generation.unconverged for generation in history):
        context.warn(f"{failed} of the {everyone * settings.generations} fits did not converge.")
    return iterated.summarise(tableaux, design, history, chains, settings.target.value if settings.target else None)


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures.grammar import by_generation

    yield "trajectory", by_generation(tables["trajectory"], axes, ["input", "candidate"], "probability")
    yield "weights", by_generation(tables["weights"], axes, ["constraint"], "weight")
    if "fit" in tables:
        yield "fit", by_generation(tables["fit"], axes, [], "adjusted_r2")
