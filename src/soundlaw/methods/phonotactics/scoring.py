"""Words under a weighted grammar, and under n-gram models for comparison."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from soundlaw.methods.phonotactics.material import Material, Text
from soundlaw.methods.phonotactics.words import Floats, Words
from soundlaw.model.alphabet import Alphabet
from soundlaw.model.errors import SoundlawError
from soundlaw.model.phonotactics import Constraint

if TYPE_CHECKING:
    from soundlaw.methods.phonotactics.distribution import Distribution

NGRAMS = ("unigram", "bigram", "trigram")


def training_words(material: Material, longest: int | None = None, keep_longer: bool = False) -> tuple[Words, str]:
    """The words that are counted, and a note if a limit on length affects some."""
    if not material.corpus:
        raise ValueError("there is no corpus")
    words = Words.of(material.corpus.words, material.corpus.counts, material.alphabet)
    if longest is None or (fits := words.lengths <= longest).all():
        return words, ""
    note = f"{words.counts[~fits].sum() / words.tokens:.0%} of the words have more than {longest} symbols"
    if keep_longer:
        return words, f"{note}. As published, they are counted although the model cannot produce them."
    if not words.counts[fits].any():
        raise SoundlawError(f"{note}. Raise --max-length, or leave it out.")
    return words.only(fits), f"{note}, and are left out."


def grammar_columns(constraints: Sequence[Constraint], weights: Floats, alphabet: Alphabet) -> dict[str, Any]:
    """A tier's segments are on each of its rows, so that any choice of rows is a grammar."""
    tiers = [constraint.tier for constraint in constraints]
    return {
        "tier": [tier.name for tier in tiers],
        "constraint": [constraint.name for constraint in constraints],
        "weight": weights,
        "segments": [alphabet.as_list(tier.members) for tier in tiers],
    }


def scores(
    words: Words, constraints: Sequence[Constraint], weights: Floats, alphabet: Alphabet, model: "Distribution | None"
) -> dict[str, Any]:
    violations = words.violations(constraints)
    harmony = np.zeros(len(words.counts))
    violated: list[list[str]] = [[] for _ in harmony]
    for number in np.argsort(-weights, kind="stable"):
        rows, label = np.flatnonzero(violations[number]), constraints[number].label
        harmony[rows] -= weights[number] * violations[number, rows]
        if weights[number] and constraints[number].name != "[]":
            for row, count in zip(rows.tolist(), violations[number, rows].tolist(), strict=True):
                violated[row].append(label if count == 1 else f"{label} ×{count}")
    table = {"item": range(1, len(harmony) + 1), "word": words.spelled(alphabet), "harmony": harmony}
    if model:
        table["log_probability"] = model.log_probabilities(harmony, words.lengths)
    table["worst"] = [labels[0] if labels else "" for labels in violated]
    return table | {"violations": ["; ".join(labels) for labels in violated]}


def test_scores(
    test: Text,
    constraints: Sequence[Constraint],
    weights: Floats,
    alphabet: Alphabet,
    model: "Distribution | None",
    corpus: Words | None = None,
) -> dict[str, Any]:
    words = Words.of(test.words, test.counts, alphabet)
    table = scores(words, constraints, weights, alphabet, model) | (ngram_scores(corpus, words) if corpus else {})
    return table | {"label": test.source.labels} if any(test.source.labels) else table


def ngram_scores(corpus: Words, test: Words) -> dict[str, Floats]:
    """Each test word's log probability under n-gram models of the corpus, with Witten and Bell's smoothing."""
    everything, size = (1 << corpus.size) - 1, corpus.size
    bigrams = corpus.ngrams(everything, 2)
    unigram = _interpolated(bigrams.sum(axis=0), np.full(size, 1 / size))
    bigram = _interpolated(bigrams, unigram)
    trigram = _interpolated(corpus.ngrams(everything, 3), bigram)

    def total(probabilities: Floats) -> Floats:
        places, owners = test.windows(everything, probabilities.ndim)
        return np.bincount(owners, np.log(probabilities.ravel()[places]), len(test.counts)).astype(float)

    only_first = np.ones((size, size))
    only_first[0] = bigram[0]
    totals = total(unigram) - np.log(unigram[0]), total(bigram), total(only_first) + total(trigram)
    return dict(zip(NGRAMS, totals, strict=True))


def _interpolated(counts: Floats, shorter: Floats) -> Floats:
    kinds = np.maximum(np.count_nonzero(counts, axis=-1, keepdims=True), 1)
    return (counts + kinds * shorter) / (counts.sum(axis=-1, keepdims=True) + kinds)


def held_out(table: dict[str, Any], counts: Floats) -> list[dict[str, Any]]:
    """The test words' log-likelihood under each model, over the words to which the grammar gives a probability."""
    counts = np.where(np.isfinite(table["log_probability"]), counts, 0)
    columns = {"grammar": "log_probability"} | {name: name for name in NGRAMS if name in table}
    totals = {name: np.nansum(counts * table[column]) for name, column in columns.items()} if counts.any() else {}
    return [
        {"scorer": name, "tokens": counts.sum(), "log_likelihood": total, "per_word": total / counts.sum()}
        for name, total in totals.items()
    ]
