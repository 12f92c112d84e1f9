"""Learn a phonotactic grammar from words, on given or induced tiers.

Chooses MaxEnt constraints of one to three natural classes by their gain, with exact expected counts.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, Self

from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt, model_validator

from soundlaw.contract import EXACT, Context, Input, Kind, RunnerSettings, Table, Tables
from soundlaw.contract.phonotactics import FIT, GRAMMAR, SCORES, ModelSettings, Texts, collected, named
from soundlaw.model.findings import Finding

REFERENCES = ("hayes2008", "dellapietra1997", "gouskova2020", "gallagher2019")


class MainInput(RunnerSettings):
    corpus: Annotated[Input, Kind("corpus")]
    """The words to learn from."""


class Settings(ModelSettings, MainInput):
    induce: bool = False
    """Find tiers from the placeholder trigrams of a baseline grammar, then learn again with them."""
    max_tiers: PositiveInt = 3
    """How many induced tiers to keep, the most useful first."""
    min_gain: PositiveFloat | None = None
    """The least that a constraint must gain, in nats. By default one for every 500 words, and at least 10."""
    gamma: NonNegativeFloat = 2
    """Intolerance of exceptions: a constraint needs observed / expected below 1 / (1 + gamma)."""
    max_constraints: Annotated[int, Field(ge=1, le=2_000)] = 200
    """The most constraints in the grammar."""
    max_gram: Annotated[int, Field(ge=1, le=3)] = 3
    """The most classes in a constraint."""
    restrictions: Texts = []
    """Long-distance restrictions to look for in the grammar, each NAME=[FIRST][SECOND]."""
    within: str = "[-wb]"
    """A constraint counts as one of those restrictions only if its classes lie within this one."""

    @model_validator(mode="after")
    def _can_induce(self) -> Self:
        if self.induce and self.max_gram < 3:
            raise ValueError("tiers are induced from trigrams, so induce needs a max_gram of 3")
        return self


TABLES = {
    "classes": Table("Each tier's natural classes.", keys=("tier", "name"), values={"members": EXACT}),
    "grammar": replace(GRAMMAR, shown=True),
    "baseline": replace(GRAMMAR, description="The grammar on the default tier from which tiers were induced."),
    "induced": Table(
        "Each tier that the baseline suggests, the trigram that led to it, and its best bigram's gain.",
        keys=("tier",),
        values={"source": EXACT, "gain": 1e-3, "used": EXACT},
    ),
    "tiers": Table(
        "The tiers, in the form that `tiers` reads. `source` is the constraint from which one was induced.",
        keys=("tier",),
        values=dict.fromkeys(("source", "constraints", "classes", "candidates", "shortest", "longest"), EXACT)
        | {"segments": EXACT, "features": EXACT},
        shown=True,
        wide=("shortest", "longest", "features"),
    ),
    "restrictions": Table(
        "The constraints that state each restriction.", ("restriction",), {"found": EXACT, "by": EXACT}, shown=True
    ),
    "scores": SCORES,
    "features": Table("The features that PanPhon gave, to edit and pass back.", ("segment",), {}, more=EXACT),
    "summary": Table(
        "The fit. `threshold` is the least gain, `finished` says that nothing more reaches it, `placeholders` counts "
        "placeholder trigrams, and `detected` the restrictions found.",
        keys=(),
        values=FIT | {"threshold": 1e-9, "finished": EXACT, "placeholders": EXACT, "detected": EXACT},
        shown=True,
    ),
}


def check(settings: Settings) -> Iterator[Finding]:
    from soundlaw.methods.phonotactics.notation import pairs_of

    findings: list[Finding] = []
    with collected(findings):
        material = settings.material(settings.corpus, settings.test.value if settings.test else None)
        findings += material.findings
        settings.given_tiers(material.alphabet)
        pairs_of(named(settings.restrictions), settings.within, material.alphabet)
    yield from findings


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.formats.kinds.features import tabulate
    from soundlaw.methods.phonotactics import fitted, notation, scoring, study_tables
    from soundlaw.methods.phonotactics.distribution import Lengths
    from soundlaw.methods.phonotactics.learner import Search
    from soundlaw.methods.phonotactics.study import Induction, run_study

    material = settings.material(settings.corpus, settings.test.value if settings.test else None)
    alphabet = material.alphabet
    words, note = scoring.training_words(material, settings.longest, settings.as_published)
    tiers = notation.with_default(settings.given_tiers(alphabet), alphabet, settings.max_gram)
    threshold = settings.min_gain or max(words.tokens / 500, 10)
    search = Search(threshold, settings.gamma, settings.max_constraints, settings.max_states)
    induction = Induction(None if settings.as_published else settings.max_tiers) if settings.induce else None
    lengths = Lengths.of(words, settings.longest)
    study = run_study(words, alphabet, tiers, lengths, search, induction, context.rng, context.progress)
    tables, model = study_tables.tables(study, context.rng), study.grammar.model
    tables["summary"]["threshold"] = threshold
    if settings.restrictions:
        asked = notation.pairs_of(named(settings.restrictions), settings.within, alphabet)
        tables["restrictions"] = study_tables.restrictions(study, *asked, alphabet)
        tables["summary"]["detected"] = sum(row["found"] > 0 for row in tables["restrictions"])
    if material.test:
        tables["scores"] = scoring.test_scores(material.test, study.grammar.constraints, model.weights, alphabet, model)
    if not settings.features:
        tables["features"] = tabulate(alphabet.features)
    for message in filter(None, (note, *study.notes(search), *fitted.notes(tables["summary"]))):
        context.warn(message)
    return tables


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import phonotactics

    if {"min_gain", "gamma"} <= set(axes):
        yield "sweep", phonotactics.sweep(tables["summary"], axes)
    else:
        yield "constraints", phonotactics.constraints(tables["grammar"], axes)
        if "scores" in tables:
            yield "scores", phonotactics.harmonies(tables["scores"], axes)
