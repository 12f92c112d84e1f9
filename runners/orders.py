"""Set each learner's order of difficulty beside an observed one, such as that of people."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field, NonNegativeFloat, field_validator

from soundlaw.contract import EXACT, Context, Input, Kind, RunnerSettings, Table, Tables
from soundlaw.contract.settings import OneOrMore
from soundlaw.methods.statistics.orders import Scores, parsed, written
from soundlaw.model.findings import Finding, Rule, nearest

PATTERN = Rule("orders.pattern", "error", "A learner has no score for a pattern of the observed order.")
TWICE = Rule("orders.learner-twice", "error", "Two learners have the same name.")
OBSERVED = "observed"


class Settings(RunnerSettings):
    learners: Annotated[list[Input], Kind("difficulty"), OneOrMore, Field(min_length=1)]
    """For each learner, a table of its scores by pattern."""
    observed: str
    """The observed order, easiest first, with ties in braces: "A > {B, C} > D"."""
    margin: NonNegativeFloat = 2
    """Scores that differ by no more than this many standard errors are tied."""

    @field_validator("observed")
    @classmethod
    def _is_an_order(cls, text: str) -> str:
        names = [name for tier in parsed(text) for name in tier]
        if not all(names) or not 1 < len(set(names)) == len(names):
            raise ValueError('name two or more patterns once each, as in "A > {B, C} > D"')
        return text


TABLES = {
    "orders": Table(
        "Each order, easiest first; and of the pairs that are observed to differ, how many the learner orders alike, "
        "leaves tied and reverses.",
        keys=("learner",),
        values={"order": EXACT, "alike": EXACT, "tied": EXACT, "reversed": EXACT},
        shown=True,
    ),
    "scores": Table(
        "The mean scores behind the orders, with their standard errors.",
        keys=("learner", "pattern"),
        values={"measure": EXACT, "score": 1e-6, "se": 1e-6},
    ),
}


def check(settings: Settings) -> Iterator[Finding]:
    names = [OBSERVED]
    for given in settings.learners:
        if given.value.learner in names:
            remedy = "Rename the file, or give it the option learner."
            yield TWICE.at(given.file, f"The name {given.value.learner!r} is taken.", remedy=remedy)
        names.append(given.value.learner)
        for pattern in (name for tier in parsed(settings.observed) for name in tier if name not in given.value.scores):
            remedy = nearest(pattern, given.value.scores)
            yield PATTERN.at(given.file, f"There is no score for {pattern!r}.", value=pattern, remedy=remedy)


def run(settings: Settings, context: Context) -> Tables:
    observed = parsed(settings.observed)
    patterns = [name for tier in observed for name in tier]
    tables: Tables = {"orders": [{"learner": OBSERVED, "order": written(observed)}], "scores": []}
    for difficulty in (given.value for given in settings.learners):
        scores, named = Scores(difficulty, patterns, settings.margin), {"learner": difficulty.learner}
        tables["orders"].append({**named, "order": written(scores.tiers()), **scores.against(observed)})
        tables["scores"] += [
            {**named, "pattern": name, "measure": difficulty.measure, "score": mean, "se": scores.errors[name]}
            for name, mean in scores.means.items()
        ]
    return tables


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import opacity

    yield "scores", opacity.difficulty(tables["scores"], axes)
