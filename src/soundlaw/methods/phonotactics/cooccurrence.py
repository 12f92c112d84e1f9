"""How often classes of segments follow one another at a distance, against what independence predicts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from soundlaw.methods.phonotactics.classes import flags
from soundlaw.methods.phonotactics.words import Words
from soundlaw.model.alphabet import EDGE, Alphabet, Members

Rows = list[dict[str, Any]]


@dataclass(frozen=True)
class Pairs:
    """Each pair's two symbols and its word."""

    first: NDArray[np.intp]
    second: NDArray[np.intp]
    owners: NDArray[np.intp]


def pairs_by_domain(words: Words, alphabet: Alphabet, tier: Members | None) -> Iterator[tuple[str, Pairs]]:
    """With no tier, the ends of trigrams; on a tier, neighbours. Across morphemes, a boundary is all that stands
    between the two."""
    is_boundary, shape = flags(alphabet.boundaries, words.size), (words.size,) * 3
    visible = alphabet.everything if tier is None else tier | alphabet.boundaries | EDGE
    places, owners = words.windows(visible, 3)
    first, middle, last = np.unravel_index(places, shape)
    across = is_boundary[middle]
    within = Pairs(first[~across], last[~across], owners[~across]) if tier is None else Pairs(middle, last, owners)
    if is_boundary[words.codes].any():
        yield "tauto", within
        yield "hetero", Pairs(first[across], last[across], owners[across])
    else:
        yield "word", within


def tabulate(
    words: Words, alphabet: Alphabet, classes: dict[str, Members], tier: Members | None, exempt: Members, rare: float
) -> tuple[Rows, Rows]:
    """The counts, and the words behind each cell whose observed over expected is under `rare`. Pairs of one
    `exempt` segment with itself are not counted as observed."""
    matrix = np.array([flags(members & ~EDGE & ~alphabet.boundaries, words.size) for members in classes.values()])
    is_exempt, names = flags(exempt, words.size), list(classes)
    counts: Rows = []
    exceptions: Rows = []
    for domain, pairs in pairs_by_domain(words, alphabet, tier):
        by_symbol = np.zeros((words.size, words.size))
        np.add.at(by_symbol, (pairs.first, pairs.second), words.counts[pairs.owners])
        identical = matrix * by_symbol.diagonal() @ matrix.T
        observed = matrix @ (by_symbol - np.diag(by_symbol.diagonal() * is_exempt)) @ matrix.T
        expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / (observed.sum() or 1)
        counted = (pairs.first != pairs.second) | ~is_exempt[pairs.first]
        for (one, other), count in np.ndenumerate(observed):
            cell = {"first": names[one], "second": names[other], "domain": domain}
            ratio = count / expected[one, other] if expected[one, other] else None
            figures = {"expected": expected[one, other], "o_over_e": ratio, "identical": identical[one, other]}
            counts.append(cell | {"observed": count} | figures)
            if ratio and ratio < rare:
                times = np.bincount(
                    pairs.owners[matrix[one, pairs.first] & matrix[other, pairs.second] & counted],
                    minlength=len(words.counts),
                )
                exceptions += [cell | row for row in _listed(words, times * words.counts, alphabet)]
    return counts, exceptions


def _listed(words: Words, counts: NDArray[np.float64], alphabet: Alphabet) -> Rows:
    totals: dict[str, float] = {}
    for word, count in zip(words.only(counts > 0).spelled(alphabet), counts[counts > 0], strict=True):
        totals[word] = totals.get(word, 0) + count
    return [{"word": word, "count": count} for word, count in totals.items()]
