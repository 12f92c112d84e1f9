"""Runs a loanword detector on every language of a list, and tabulates what it finds."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from soundlaw.methods.lexicon import markov
from soundlaw.methods.lexicon.clustering import MOST_LEAVES, dendrogram
from soundlaw.methods.lexicon.detection import Detection, Labels
from soundlaw.methods.lexicon.resemblance import nearest
from soundlaw.methods.lexicon.review import counterparts, reasons
from soundlaw.methods.lexicon.scoring import auc, mean, mean_roc, precision_recall_f1, ratio
from soundlaw.methods.lexicon.words import Words, grouped, letters

LEAST_OF_EACH = 3
"""The loans, and the inherited words, that a model needs."""
MOST_POOLED = 8000
MOST_DOUBTS = 20
_MEASURES = ("precision", "recall", "f1", "auc")


@dataclass(frozen=True, eq=False)
class Task:
    """`target` marks the words to rank and `donor` those of donors. `assumed` marks words that have no label in
    the file, and are learnt from as inherited."""

    words: Words
    labels: Labels
    target: np.ndarray
    donor: np.ndarray
    assumed: np.ndarray

    def can_learn(self, rows: np.ndarray) -> bool:
        loans = self.labels.loan[rows].sum()
        return bool(min(loans, self.labels.known[rows].sum() - loans) >= LEAST_OF_EACH)

    def untaught(self) -> list[str]:
        """The languages with too few labels for a model of their own."""
        return [name for name, rows in self.words.by_language(self.target) if not self.can_learn(rows)]


def find_loans(task: Task, model: str, *, other_languages: bool, progress: Callable[[float], None]) -> dict[str, Any]:
    """The runner's tables. The Markov model always runs, as the baseline."""
    kinds: tuple[str, ...] = markov.KINDS
    found = {"markov": _detect(task, partial(markov.detect, task.words, task.labels), len(kinds), lambda share: None)}
    if model == "combined":
        from soundlaw.methods.lexicon import combined, evidence

        kinds = evidence.KINDS
        gathered = evidence.Evidence(task.words, task.labels, task.donor, other_languages=other_languages)
        found = {model: _detect(task, partial(combined.detect, gathered), len(kinds), progress), **found}
    scores = _scores(task, found[model], found["markov"])
    review = _to_review(task, found[model])
    weight = np.abs(found[model].contributions[task.target]).mean(axis=0)
    likeliest = review[np.argsort(-found[model].probability[review], kind="stable")][:MOST_LEAVES].tolist()
    return {
        "summary": [_summary(task, name, own) for name, own in found.items()],
        "scores": scores,
        "review": _review(task, found[model], kinds, review),
        "forms": _forms(task, found[model], np.flatnonzero(task.target)),
        "folds": _by_fold(task, found[model]),
        "importance": [
            {"feature": kind, "importance": own} for kind, own in zip(kinds, weight, strict=True) if own > 1e-9
        ],
        "roc": [row for name, own in found.items() for row in _roc(task, name, own)],
        "dendrogram": dendrogram(
            [letters(task.words.forms[row]) for row in likeliest], [task.words.cited(row) for row in likeliest]
        ),
    }


def _detect(
    task: Task, detect: Callable[[np.ndarray], Detection], kinds: int, progress: Callable[[float], None]
) -> Detection:
    """A model per language. Languages with too few labels share one, fitted to a sample of all languages."""
    found = Detection.blank(len(task.words), kinds)
    for _, rows in task.words.by_language(task.target):
        if task.can_learn(rows):
            found.fill(rows, detect(rows))
            progress(float(np.isfinite(found.probability[task.target]).mean()))
    if (left := task.target & np.isnan(found.probability)).any():
        labelled = np.flatnonzero(task.labels.known)
        pool = np.union1d(np.flatnonzero(left), labelled[:: 1 + len(labelled) // MOST_POOLED])
        found.fill(np.flatnonzero(left), detect(pool), left[pool])
    return found


def _score(task: Task, found: Detection, rows: np.ndarray) -> dict[str, float]:
    """Of the labelled words among `rows`; nothing if they are of one class."""
    rows = rows[task.labels.known[rows]]
    loan = task.labels.loan[rows]
    if loan.all() or not loan.any():
        return dict.fromkeys(_MEASURES, np.nan)
    return precision_recall_f1(loan, found.predicted[rows]) | {"auc": auc(loan, found.probability[rows])}


def _scores(task: Task, found: Detection, baseline: Detection) -> list[dict[str, Any]]:
    table = []
    for name, rows in task.words.by_language(task.target):
        labelled, loans = task.labels.known[rows].sum(), task.labels.loan[rows].sum()
        counts = {"language": name, "forms": len(rows), "labelled": labelled, "rate": ratio(loans, labelled, np.nan)}
        rates = {"baseline_f1": _score(task, baseline, rows)["f1"], "predicted_rate": found.predicted[rows].mean()}
        table.append(counts | _score(task, found, rows) | rates)
    return table


def _summary(task: Task, model: str, found: Detection) -> dict[str, Any]:
    scores = [_score(task, found, rows) for _, rows in task.words.by_language(task.target)]
    return {"model": model, **{name: mean(own[name] for own in scores) for name in scores[0]}}


def _by_fold(task: Task, found: Detection) -> list[dict[str, Any]]:
    rows = np.flatnonzero(task.target & task.labels.known)
    folds = (rows[own] for own in grouped(task.labels.fold[rows]))
    return [{"fold": task.labels.fold[own[0]], **_score(task, found, own)} for own in folds]


def _roc(task: Task, model: str, found: Detection) -> list[dict[str, Any]]:
    languages = task.words.by_language(task.target & task.labels.known)
    return mean_roc(model, ((task.labels.loan[rows], found.probability[rows]) for _, rows in languages))


def _forms(task: Task, found: Detection, rows: np.ndarray) -> dict[str, Any]:
    given = task.labels.known[rows] & ~task.assumed[rows]
    return task.words.described(rows) | {
        "loan": np.where(given, task.labels.loan[rows].astype(int), None),
        "probability": found.probability[rows],
        "predicted": found.predicted[rows].astype(int),
    }


def _to_review(task: Task, found: Detection) -> np.ndarray:
    """The unlabelled words, likeliest first, and then the labels that the model doubts most in each language."""
    labelled = task.labels.known & ~task.assumed
    doubt = np.abs(task.labels.loan - found.probability)
    languages = task.words.by_language(task.target & labelled & (found.predicted != task.labels.loan))
    doubted = [row for _, rows in languages for row in rows[np.argsort(-doubt[rows], kind="stable")][:MOST_DOUBTS]]
    unlabelled = np.flatnonzero(task.target & ~labelled)
    ranked = unlabelled[np.argsort(-found.probability[unlabelled], kind="stable")]
    return np.array([*ranked, *sorted(doubted, key=lambda row: -doubt[row])], dtype=int)


def _review(task: Task, found: Detection, kinds: tuple[str, ...], rows: np.ndarray) -> dict[str, Any]:
    words = task.words
    keys = [letters(word) for word in words.pronounced]
    neighbours = dict.fromkeys(rows.tolist(), "")
    asked = np.isin(np.arange(len(words)), rows)
    for _, own in words.by_language(task.target):
        wanted, labelled = own[asked[own]].tolist(), own[task.labels.known[own] & ~task.assumed[own]]
        labelled = labelled[np.sort(np.unique([words.forms[row] for row in labelled.tolist()], return_index=True)[1])]
        places, _ = nearest([keys[row] for row in wanted], [keys[row] for row in labelled.tolist()], 3)
        for row, others in zip(wanted, labelled[places].tolist(), strict=True):
            notes = (f"{words.forms[n]} ({'loan' if task.labels.loan[n] else 'inherited'})" for n in others if n != row)
            neighbours[row] = "; ".join(list(notes)[:2])
    heard = task.donor if task.donor.any() else np.ones(len(words), dtype=bool)
    return _forms(task, found, rows) | {
        "reasons": [reasons(found.contributions[row], (f"sounds ‹{found.cue[row]}›", *kinds[1:])) for row in rows],
        "neighbours": list(neighbours.values()),
        "counterparts": counterparts(words, keys, rows, heard, 2),
    }
