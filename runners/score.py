"""Score words with a phonotactic grammar, and compare the scores with judgments.

Harmony needs only the grammar. With a corpus there are also probabilities, n-gram baselines, refitting and nonce words.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Self

from pydantic import Field, NonNegativeFloat, model_validator

from soundlaw.contract import EXACT, Context, Input, Kind, RunnerSettings, Table, Tables
from soundlaw.contract.phonotactics import FIT, GRAMMAR, SCORES, ModelSettings, Texts, collected
from soundlaw.model.findings import Finding

REFERENCES = ("hayes2008",)


class MainInput(RunnerSettings):
    grammar: Annotated[Input, Kind("phonotactic-grammar")]
    """A grammar.csv, the Java learner's grammar.txt, or constraints of your own."""


class Settings(ModelSettings, MainInput):
    judgments: Annotated[Input | None, Kind("judgments")] = None
    """Speakers' ratings of the test words. Without `test`, its own words are scored."""
    corpus: Annotated[Input | None, Kind("corpus")] = None
    """The training words, which give the lengths of words and the n-gram baselines."""
    refit: bool = False
    """Fit the weights to the corpus first."""
    samples: Annotated[int, Field(ge=0, le=100_000)] = 0
    """How many nonce words to draw from the grammar."""
    symbol_weight: NonNegativeFloat | None = None
    """A weight for [] in place of the grammar's. The Java learner sets it to 1 when it scores a saved grammar."""
    favoured: Texts = []
    """Conditions that score 1, and all others 0, in a baseline named `condition`."""
    ignored: Texts = []
    """Conditions to leave out of the correlations, such as fillers."""

    @model_validator(mode="after")
    def _enough_given(self) -> Self:
        if not (self.test or self.judgments or self.corpus or self.samples):
            raise ValueError("give the words to score, as test or judgments")
        if not self.corpus and (self.refit or (self.samples and not self.longest)):
            raise ValueError("refit needs a corpus, and samples need a corpus or max_length")
        return self


TABLES = {
    "scores": SCORES,
    "judged": Table(
        "Each judgment beside its word's harmony.",
        keys=("row",),
        values={"word": EXACT, "group": EXACT, "condition": EXACT, "rating": 1e-9, "harmony": 0.01},
    ),
    "correlations": Table(
        "Each score against the judgments, by group and over `all`. Kendall's is tau-b.",
        keys=("group", "score"),
        values={"items": EXACT} | dict.fromkeys(("kendall", "spearman", "pearson"), 0.005),
        shown=True,
    ),
    "conditions": Table(
        "Means by condition.", ("group", "condition"), {"items": EXACT, "rating": 1e-9, "harmony": 0.01}, shown=True
    ),
    "likelihood": Table(
        "The log-likelihood of the test words, which is held out if the corpus lacks them.",
        keys=("scorer",),
        values={"tokens": 1e-9, "log_likelihood": 1e-3, "per_word": 1e-3},
        shown=True,
    ),
    "grammar": GRAMMAR,
    "samples": Table(
        "Words drawn from the grammar. With a corpus, they are distinct and new to it.",
        keys=("item",),
        values={"word": EXACT, "harmony": 0.01, "log_probability": 0.01, "worst": EXACT, "violations": EXACT},
        shown=True,
        wide=("violations",),
    ),
    "summary": Table("The model, and its fit to the corpus.", keys=(), values=FIT),
}


def _prepared(settings: Settings) -> Any:
    from soundlaw.methods.phonotactics import assessment, notation

    judgments, written = settings.judgments.value if settings.judgments else None, settings.grammar.value
    test = settings.test.value if settings.test else judgments.items if judgments else None
    material = settings.material(settings.corpus, test, notation.symbols_in(written))
    tiers = settings.given_tiers(material.alphabet)
    return assessment.prepare(material, written, settings.grammar.file, tiers, judgments, settings.refit)


def check(settings: Settings) -> Iterator[Finding]:
    findings: list[Finding] = []
    with collected(findings):
        prepared = _prepared(settings)
        findings += [*prepared.findings, *prepared.unknown_conditions([*settings.favoured, *settings.ignored])]
    yield from findings


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.phonotactics.assessment import Options, assess

    shared = {name: getattr(settings, name) for name in Options.__annotations__}
    return assess(_prepared(settings), Options(**shared), context.rng, context.warn)


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import phonotactics

    if "judged" in tables:
        yield "judgments", phonotactics.judgments(tables["judged"], axes)
    elif words := next((name for name in ("scores", "samples") if name in tables), None):
        yield words, phonotactics.harmonies(tables[words], axes)
    else:
        yield "constraints", phonotactics.constraints(tables["grammar"], axes)
