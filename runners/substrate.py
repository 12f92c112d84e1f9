"""Rank the words that have no cognates, as candidates for a substrate.

Two models learn which words lack a cognate code. The shape model asks how far form and meaning alone go. The
screening model adds distances to the words of sister and proto-languages, and ranks the list.
"""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field

from soundlaw.contract import EXACT, Context, Input, Kind, Table, Tables
from soundlaw.contract.lexicon import DENDROGRAM, ROC, WORD_COLUMNS, WORD_KEYS
from soundlaw.contract.substrate import SCORE_TABLES, StudySettings
from soundlaw.model.findings import Finding

REFERENCES = ("amien2026",)


class Settings(StudySettings):
    further: Annotated[Input | None, Kind("wordlist")] = None
    """More languages to score, which no model is fitted to."""
    permutations: Annotated[int, Field(ge=1, le=20_000)] = 999
    """Shuffles in the tests of resemblance."""
    numerals: list[str] = ["number", "numbers", "numeral", "numerals"]
    """The semantic classes of numerals, whose compounds look alike everywhere. The test is repeated without them."""
    known_loans: Annotated[Input | None, Kind("wordlist")] = None
    """Words that the residual table removes as loans."""
    tie_order: Annotated[Input | None, Kind("wordlist")] = None
    """A list whose order decides between consensus words of equal probability. Ward's clusters depend on it."""


_PROBABILITIES = {"probability": 0.01, "shape_probability": 0.01, "held_out": 0.01}
TABLES = {
    "review": Table(
        "The candidates, likeliest first, with their rank in their own language, reasons in log-odds, and the nearest "
        "words for the same meaning.",
        keys=WORD_KEYS,
        values={**WORD_COLUMNS, **_PROBABILITIES, "rank": EXACT, "reasons": EXACT, "neighbours": EXACT},
        shown=True,
    ),
    **SCORE_TABLES,
    "forms": Table(
        "Every word. `label` is 1 if it is coded and 0 for a candidate, and `probability` is that of a candidate: "
        "held out and from the screening model, or, as published, in-sample, with the first repeat's in `held_out`.",
        keys=WORD_KEYS,
        values={**WORD_COLUMNS, "label": EXACT, **_PROBABILITIES},
    ),
    "features": Table("Every word's features.", WORD_KEYS, WORD_COLUMNS, more=1e-9),
    "importance": Table("Mean absolute contributions to the log-odds.", ("model", "feature"), {"importance": 0.01}),
    "fingerprint": Table("The features' means.", ("feature",), {"coded": 1e-9, "candidates": 1e-9, "consensus": 0.02}),
    "consensus": Table(
        "Words by whether their label and the model make them candidates. Held-out counts are means over repeats.",
        keys=("model", "scoring"),
        values={"kappa": 0.01, "both": 0.015, "label_only": 0.02, "model_only": 0.07, "neither": 0.01},
    ),
    "languages": Table(
        "Each language's share of candidates, and the mean and AUC of the probabilities in `forms`.",
        keys=("language",),
        values={"role": EXACT, "forms": EXACT, "candidates": EXACT, "rate": 1e-9, "probability": 0.005, "auc": 0.01},
    ),
    "residual": Table(
        "What is left of each list once coded words, loans and reconstructed concepts are removed.",
        keys=("language",),
        values=dict.fromkeys(("forms", "coded", "flagged_loans", "listed_loans", "rescued", "residual", "rate"), 1e-9),
    ),
    "clusters": Table(
        "The best clustering of the consensus words, the candidates that their shape flags too.",
        keys=("method",),
        values={"forms": 0.015, "clusters": 0.1, "noise": 0.02, "silhouette": 0.015, "radius": 1e-9, "points": EXACT},
    ),
    "tests": Table(
        "Whether languages' words for a concept are closer than chance, and whether semantic domains sound alike.",
        keys=("test", "sample"),
        values={"concepts": 0.06, "statistic": 0.01, "null_mean": 0.01, "p": 0.03},
        shown=True,
    ),
    "roc": ROC,
    "dendrogram": DENDROGRAM,
}


def check(settings: Settings) -> Iterator[Finding]:
    yield from settings.check_inputs()


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.lexicon import substrate
    from soundlaw.methods.lexicon.designs import SHAPE, score_tables
    from soundlaw.methods.lexicon.residual import residual_table

    study = settings.study(context.warn, settings.further)
    if study.as_published:
        context.warn("As published, the probabilities are those of a model that was fitted to the same words.")
    models, runs = settings.cross_validated(study, context, explain=not study.as_published)
    design = next(iter(runs))[0]
    scored = {name: substrate.score_words(study, model, runs[design, name]) for name, model in models.items()}
    consensus = substrate.consensus_rows(study, scored[SHAPE], settings.tie_order.value if settings.tie_order else None)
    return {
        **score_tables(study, runs),
        **substrate.word_tables(study, scored),
        **substrate.model_tables(study, scored),
        **substrate.resemblance_tables(study, consensus, settings.numerals, settings.permutations, context.rng),
        "fingerprint": substrate.fingerprint(study, models[SHAPE].features | study.features(["syllables"]), consensus),
        "residual": residual_table(study, settings.known_loans.value.forms.forms if settings.known_loans else []),
    }


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import lexicon

    yield "scores", lexicon.scores(tables["scores"], axes)
    yield from lexicon.ranking_figures(tables, axes)
    yield "rates", lexicon.rates(tables["languages"], axes, {"rate": "candidates", "probability": "mean probability"})
