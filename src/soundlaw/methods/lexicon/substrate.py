"""The tables of a substrate study, from its models' held-out predictions."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from soundlaw.methods.lexicon import sharing
from soundlaw.methods.lexicon.clustering import MOST_LEAVES, compare_clusterings, dendrogram
from soundlaw.methods.lexicon.designs import SHAPE, HeldOut, Model
from soundlaw.methods.lexicon.review import counterparts, reasons
from soundlaw.methods.lexicon.scoring import auc, kappa, mean, mean_roc
from soundlaw.methods.lexicon.study import Features, Study
from soundlaw.methods.lexicon.words import grouped
from soundlaw.model.wordlist import Wordlist

FLAGGED = 0.5
Rows = list[dict[str, Any]]


@dataclass(frozen=True, eq=False)
class Scored:
    """What one model says of every word. Training words are held out, unless the study is as published."""

    features: Features
    repeats: list[HeldOut]
    probability: np.ndarray
    contributions: np.ndarray


def score_words(study: Study, model: Model, repeats: list[HeldOut]) -> Scored:
    probability, contributions = np.full(len(study.words), np.nan), np.zeros((len(study.words), len(model.features)))
    if not study.as_published:
        probability[study.rows] = np.mean([run.probability for run in repeats], axis=0)
        contributions[study.rows] = repeats[0].contributions
    if len(rest := np.flatnonzero(study.further | (study.training & study.as_published))):
        fitted = model.fit(model.columns(study.rows), study.coded[study.rows])
        probability[rest], contributions[rest] = (
            fitted.probability(own := model.columns(rest)),
            fitted.contributions(own),
        )
    return Scored(model.features, repeats, probability, contributions)


def word_tables(study: Study, scored: dict[str, Scored]) -> dict[str, Any]:
    """The last model ranks the words."""
    words, ranking = study.words, [*scored.values()][-1]
    rows = np.flatnonzero(study.training | study.further)
    candidates = rows[~study.coded[rows]]
    review = candidates[np.lexsort((-ranking.probability[candidates], study.further[candidates]))]
    held_out = np.full(len(words), np.nan)
    held_out[study.rows] = ranking.repeats[0].probability
    second = {"held_out": held_out} if study.as_published else {"shape_probability": scored[SHAPE].probability}

    def table(own: np.ndarray) -> dict[str, Any]:
        columns = {"probability": ranking.probability} | second
        return words.described(own) | {name: values[own] for name, values in columns.items()}

    rank = np.zeros(len(review), dtype=int)
    for own in grouped(words.language[review]):
        rank[own] = np.arange(1, len(own) + 1)
    # A poorly coded language would fill the tree if the leaves went by probability.
    leaves = review[np.lexsort((rank, study.further[review]))][:MOST_LEAVES].tolist()
    return {
        "forms": table(rows) | {"label": study.coded[rows].astype(int)},
        "review": table(review)
        | {
            "rank": rank,
            "reasons": [_reasons(ranking, row) for row in review.tolist()],
            "neighbours": counterparts(words, study.keys, review, study.training | study.proto, 3),
        },
        "features": words.described(rows) | {n: v[rows] for n, v in ranking.features.items()},
        "languages": _languages(study, ranking.probability),
        "dendrogram": dendrogram([study.lower[row] for row in leaves], [words.cited(row) for row in leaves]),
    }


def model_tables(study: Study, scored: dict[str, Scored]) -> dict[str, Rows]:
    candidate, language = ~study.coded[study.rows], study.words.language[study.rows]
    importance, consensus, roc = [], [], []
    for name, own in scored.items():
        weights = zip(own.features, np.abs(own.contributions[study.rows]).mean(axis=0), strict=True)
        ordered = sorted(weights, key=lambda pair: -pair[1])
        importance += [{"model": name, "feature": feature, "importance": weight} for feature, weight in ordered]
        if study.as_published:
            consensus.append(
                {"model": name, "scoring": "in-sample", **_agreement(candidate, own.probability[study.rows])}
            )
        each = [_agreement(candidate, run.probability) for run in own.repeats]
        consensus.append({"model": name, "scoring": "held-out", **{k: mean(row[k] for row in each) for k in each[0]}})
        masks = [language == number for number in np.unique(language)]
        roc += mean_roc(name, ((candidate[mask], run.probability[mask]) for run in own.repeats for mask in masks))
    return {"importance": importance, "consensus": consensus, "roc": roc}


def consensus_rows(study: Study, shape: Scored, tie_order: Wordlist | None) -> list[int]:
    """The candidates that their shape flags, likeliest first.

    The screening model cannot choose them: it flags words for being unlike their sisters, which is what is tested.
    """
    words = study.words
    rows = [row for row in study.rows.tolist() if not study.coded[row] and shape.probability[row] >= FLAGGED]
    keys = {row: (words.languages[row], words.meanings[row], words.forms[row]) for row in rows}
    listed = (
        zip(tie_order.forms.languages, tie_order.forms.concepts, tie_order.forms.forms, strict=True)
        if tie_order
        else ()
    )
    place = {key: number for number, key in enumerate(listed)}
    return sorted(rows, key=lambda row: (-shape.probability[row], place.get(keys[row], 0)))


def resemblance_tables(
    study: Study, consensus: list[int], numerals: Sequence[str], permutations: int, rng: np.random.Generator
) -> dict[str, Rows]:
    samples = {"consensus": consensus, "candidates": [row for row in study.rows.tolist() if not study.coded[row]]}
    numeral = {name.casefold() for name in numerals}
    for name, rows in list(samples.items()):
        if len(rest := [row for row in rows if study.meanings[row].domain.casefold() not in numeral]) < len(rows):
            samples[f"{name} without numerals"] = rest
    tests = [
        {"test": "shared forms", "sample": name, **sharing.permutation_test(study, rows, permutations, rng)}
        for name, rows in samples.items()
    ]
    if study.as_published:
        tests.append({"test": "published", "sample": "consensus", **sharing.published_test(study, consensus, rng)})
    if found := sharing.domain_test(study, consensus, permutations, rng):
        tests.append({"test": "domains", "sample": "consensus", **found})
    coded = [study.lower[row] for row in study.rows.tolist() if study.coded[row]]
    return {"tests": tests, "clusters": compare_clusterings([study.lower[row] for row in consensus], coded, rng)}


def fingerprint(study: Study, features: Features, consensus: list[int]) -> Rows:
    """Each feature's mean among the coded words, the candidates and the consensus."""
    samples = {
        "coded": study.training & study.coded,
        "candidates": study.training & ~study.coded,
        "consensus": consensus,
    }
    return [
        {"feature": name, **{sample: mean(values[rows].tolist()) for sample, rows in samples.items()}}
        for name, values in features.items()
    ]


def _reasons(scored: Scored, row: int) -> str:
    """A word's own class stands for a one-hot group. Its language is no news, nor that it lacks other initials."""
    names, kept = [], []
    for place, (name, values) in enumerate(scored.features.items()):
        if "=" not in name or (values[row] and not name.startswith("language=")):
            names.append(name if "=" in name else f"{name}={values[row]:.2g}")
            kept.append(place)
    return reasons(scored.contributions[row, kept], names)


def _agreement(candidate: np.ndarray, probability: np.ndarray) -> dict[str, float]:
    flagged = probability >= FLAGGED
    return {
        "kappa": kappa(candidate, flagged),
        "both": (candidate & flagged).sum(),
        "label_only": (candidate & ~flagged).sum(),
        "model_only": (~candidate & flagged).sum(),
        "neither": (~candidate & ~flagged).sum(),
    }


def _languages(study: Study, probability: np.ndarray) -> Rows:
    return [
        {
            "language": name,
            "role": "training" if study.training[rows[0]] else "further",
            "forms": len(rows),
            "candidates": (~study.coded[rows]).sum(),
            "rate": 1 - study.coded[rows].mean(),
            "probability": probability[rows].mean(),
            "auc": auc(~study.coded[rows], probability[rows]),
        }
        for name, rows in study.words.by_language(study.training | study.further)
    ]
