"""Do the candidates of different languages resemble each other, as a shared substrate would make them?"""

import random
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from soundlaw.methods.lexicon.resemblance import distances
from soundlaw.methods.lexicon.study import Study
from soundlaw.methods.lexicon.words import NO_CONCEPT, grouped

LEAST_LANGUAGES = 3
MOST_TESTED, MOST_BY_DOMAIN = 3000, 500
PUBLISHED_DRAWS, PUBLISHED_SEED = 1000, 42


class Sharing:
    """One word per language and concept, the last of `rows`. The statistic is the mean, over the concepts that
    three languages have, of the mean distance between their words."""

    def __init__(self, study: Study, rows: Sequence[int], rng: np.random.Generator) -> None:
        words = study.words
        slots = {(words.concept[row], words.language[row]): row for row in rows if words.concept[row] != NO_CONCEPT}
        kept = np.array(list(slots.values()), dtype=int)
        if len(kept) > MOST_TESTED:
            # Whole concepts are drawn blindly, which leaves the test valid.
            order = rng.permutation(len(words.concept_names))[words.concept[kept]]
            kept = kept[np.argsort(order, kind="stable")[:MOST_TESTED]]
        least = max(2, min(LEAST_LANGUAGES, len(study.language_names)))
        pairs = [list(combinations(own.tolist(), 2)) for own in grouped(words.concept[kept]) if len(own) >= least]
        forms = [study.lower[row] for row in kept]
        self.concepts, self.languages, self.apart = len(pairs), grouped(words.language[kept]), distances(forms, forms)
        self.first, self.second = np.array([pair for own in pairs for pair in own], dtype=int).reshape(-1, 2).T.copy()
        self.weights = np.array([1 / len(own) / len(pairs) for own in pairs for _ in own])
        self.observed = self.statistic(np.arange(len(kept)))

    def statistic(self, word_in_slot: np.ndarray) -> float:
        words = word_in_slot.astype(np.intp)
        return float(self.apart.take((words * len(words)).take(self.first) + words.take(self.second)) @ self.weights)

    def shuffled(self, permutations: int, rng: np.random.Generator) -> np.ndarray:
        """The statistic with each language's words dealt out afresh to its concepts."""
        orders = np.tile(np.arange(len(self.apart), dtype=np.int16), (permutations, 1))
        for slots in self.languages:
            orders[:, slots] = rng.permuted(orders[:, slots], axis=1)
        return np.array([self.statistic(order) for order in orders])


def permutation_test(study: Study, rows: Sequence[int], permutations: int, rng: np.random.Generator) -> dict[str, Any]:
    sharing = Sharing(study, rows, rng)
    if not sharing.concepts:
        return {"concepts": 0}
    null = sharing.shuffled(permutations, rng)
    p = (1 + (null <= sharing.observed + 1e-12).sum()) / (1 + permutations)
    return {"concepts": sharing.concepts, "statistic": sharing.observed, "null_mean": null.mean(), "p": p}


def published_test(study: Study, rows: Sequence[int], rng: np.random.Generator) -> dict[str, Any]:
    """The paper's null: the mean distance among three words of one random concept, which are often cognates. A mean
    over many concepts is held against single concepts, so its p is not valid."""
    sharing, words = Sharing(study, rows, rng), study.words
    first: dict[int, dict[int, str]] = {}
    for row in study.rows.tolist():
        first.setdefault(words.concept[row], {}).setdefault(words.language[row], words.values[row].lower())
    pool = [list(own.values()) for own in first.values() if len(own) >= LEAST_LANGUAGES]
    if not sharing.concepts or not pool:
        return {"concepts": 0}
    draw = random.Random(PUBLISHED_SEED)
    samples = (draw.sample(draw.choice(pool), LEAST_LANGUAGES) for _ in range(PUBLISHED_DRAWS))
    null = np.array([distances(own, own)[np.triu_indices(LEAST_LANGUAGES, 1)].mean() for own in samples])
    p = np.mean(null <= sharing.observed)
    return {"concepts": sharing.concepts, "statistic": sharing.observed, "null_mean": null.mean(), "p": p}


def domain_test(study: Study, rows: Sequence[int], permutations: int, rng: np.random.Generator) -> dict[str, Any]:
    """Whether words are further apart between semantic domains than within them."""
    rows = rows[:MOST_BY_DOMAIN]
    forms = [study.lower[row] for row in rows]
    names, domain, sizes = np.unique(
        [study.meanings[row].domain for row in rows], return_inverse=True, return_counts=True
    )
    within_pairs = (sizes * (sizes - 1)).sum()
    if len(names) < 2 or not within_pairs:
        return {}
    apart, between_pairs = distances(forms, forms), len(rows) * (len(rows) - 1) - within_pairs
    total, members = apart.sum(), grouped(domain)

    def gap(order: np.ndarray) -> float:
        within = sum(apart[order[own]][:, order[own]].sum() for own in members)
        return float((total - within) / between_pairs - within / within_pairs)

    observed = gap(np.arange(len(rows)))
    null = np.array([gap(rng.permutation(len(rows))) for _ in range(permutations)])
    return {
        "statistic": observed,
        "null_mean": null.mean(),
        "p": (1 + (null >= observed - 1e-12).sum()) / (1 + len(null)),
    }
