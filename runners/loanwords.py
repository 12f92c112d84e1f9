"""Rank the likely loanwords of a partly labelled wordlist.

Learns from the words that are marked as borrowed or inherited, tests itself on them fold by fold, and ranks the rest.
"""

from collections.abc import Iterator
from typing import Any

from soundlaw.contract import EXACT, Context, Table, Tables
from soundlaw.contract.lexicon import DENDROGRAM, ROC, WORD_COLUMNS, WORD_KEYS
from soundlaw.contract.loanwords import LoanSettings
from soundlaw.model.findings import Finding

REFERENCES = ("miller2020", "miller2023")


class Settings(LoanSettings):
    pass


# A word that lies on the threshold may fall either way on another processor.
_SCORES = {"precision": 0.02, "recall": 0.02, "f1": 0.01, "auc": 0.002}
_FORMS = {**WORD_COLUMNS, "loan": EXACT, "probability": 0.005, "predicted": EXACT}
TABLES = {
    "review": Table(
        "The unlabelled words, likeliest loan first; then the labels that the model doubts most. Reasons are in "
        "log-odds. Neighbours are labelled words of the same language, and counterparts are words for the same "
        "meaning in the donors or other languages, with their edit distance.",
        keys=WORD_KEYS,
        values={**_FORMS, "reasons": EXACT, "neighbours": EXACT, "counterparts": EXACT},
        shown=True,
    ),
    "scores": Table(
        "How well held-out loans are found, the F1 of the Markov model, and the labelled and predicted loan rates.",
        keys=("language",),
        values={
            "forms": EXACT,
            "labelled": EXACT,
            **_SCORES,
            "baseline_f1": 1e-6,
            "rate": 1e-9,
            "predicted_rate": 0.01,
        },
        shown=True,
    ),
    "summary": Table("The mean over languages, for the model and its baseline.", ("model",), _SCORES, shown=True),
    "forms": Table(
        "Every word: its given label (1 for a loan), and the probability and verdict of a model that did not see it.",
        keys=WORD_KEYS,
        values=_FORMS,
    ),
    "folds": Table("The scores of each fold, with the languages pooled.", ("fold",), _SCORES),
    "importance": Table("Mean absolute contributions to the log-odds.", ("feature",), {"importance": 0.005}),
    "roc": ROC,
    "dendrogram": DENDROGRAM,
}


def check(settings: Settings) -> Iterator[Finding]:
    yield from settings.check_inputs()


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.lexicon.loans import find_loans

    task = settings.task(context.warn)
    return find_loans(task, settings.model, other_languages=settings.other_languages, progress=context.progress)


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import lexicon

    yield from lexicon.ranking_figures(tables, axes)
    yield "rates", lexicon.rates(tables["scores"], axes, {"rate": "labelled as loans", "predicted_rate": "predicted"})
