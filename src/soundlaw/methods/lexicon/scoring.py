"""How well scores separate two classes. `truth` is a boolean array, and a higher score predicts True."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from soundlaw.methods.lexicon.words import grouped

ROC_POINTS = 101


def auc(truth: np.ndarray, score: np.ndarray, strata: np.ndarray | None = None) -> float:
    """The share of (True, False) pairs that the score orders rightly, ties counting half; NaN with no pair.

    With `strata`, only pairs within a stratum count.
    """
    right = pairs = 0.0
    for rows in [np.arange(len(truth))] if strata is None else grouped(strata):
        positive, negative = score[rows][truth[rows]], np.sort(score[rows][~truth[rows]])
        right += (np.searchsorted(negative, positive, "left") + np.searchsorted(negative, positive, "right")).sum() / 2
        pairs += len(positive) * len(negative)
    return ratio(right, pairs, math.nan)


def precision_recall_f1(truth: np.ndarray, predicted: np.ndarray) -> dict[str, float]:
    hits, claimed, present = (truth & predicted).sum(), predicted.sum(), truth.sum()
    return {"precision": ratio(hits, claimed), "recall": ratio(hits, present), "f1": ratio(2 * hits, claimed + present)}


def kappa(first: np.ndarray, second: np.ndarray) -> float:
    """Cohen's kappa of two boolean judgements."""
    chance = first.mean() * second.mean() + (1 - first.mean()) * (1 - second.mean())
    return ratio((first == second).mean() - chance, 1 - chance, math.nan)


def f1_threshold(truth: np.ndarray, probability: np.ndarray) -> float:
    """Half the best F1 that any cut gives. For calibrated probabilities that is the best cut (Lipton, Elkan
    and Naryanaswamy 2014), and it varies less between samples than the cut that happened to do best."""
    hits = np.cumsum(truth[np.argsort(-probability, kind="stable")])
    return float((hits / (np.arange(1, len(truth) + 1) + truth.sum())).max()) if truth.any() else 0.5


def mean_roc(model: str, samples: Iterable[tuple[np.ndarray, np.ndarray]]) -> list[dict[str, Any]]:
    """The mean ROC curve of (truth, score) samples, at even steps of the false-positive rate."""
    steps = np.linspace(0, 1, ROC_POINTS)
    curves = []
    for truth, score in samples:
        if truth.any() and not truth.all():
            _, level = np.unique(-score, return_inverse=True)
            false, true = (np.r_[0, np.cumsum(np.bincount(level, own))] / own.sum() for own in (~truth, truth))
            curves.append(np.interp(steps, false, true))
    points = zip(steps.round(2), np.mean(curves, axis=0), strict=True) if curves else ()
    return [{"model": model, "false_positives": false, "true_positives": true} for false, true in points]


def ratio(part: float, whole: float, otherwise: float = 0.0) -> float:
    return float(part / whole) if whole else otherwise


def mean(values: Iterable[float]) -> float:
    """The mean of those values that are not NaN."""
    known = [value for value in values if not math.isnan(value)]
    return ratio(sum(known), len(known), math.nan)
