"""Shades of cognacy (List 2016): whether related words differ in morphology, in meaning and in stratum.

A pair has continuity (+) or change (-) on each dimension, or the data do not say (?). A definition requires
continuity or change, or does not care (±).
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from soundlaw.methods.phylogeny.levels import Ints
from soundlaw.methods.phylogeny.states import Coding
from soundlaw.model.definitions import DEFINITIONS, DIMENSIONS, TERMS, meets
from soundlaw.model.limits import Limit
from soundlaw.model.wordlist import Forms, is_numbered_by_concept

PAIRS = Limit("pairs", 5_000_000, "pairs of related words", "Use --sets local, or a part of the wordlist (--where).")

SIGNS = "+-?"
SHADES = ["".join(signs) for signs in product(SIGNS, repeat=len(DIMENSIONS))]
_SAME, _CHANGED, _UNKNOWN = range(len(SIGNS))


@dataclass(frozen=True)
class Pairs:
    """Rows of the forms, and each pair's place in `SHADES`."""

    first: Ints
    second: Ints
    shades: Ints

    def verdicts(self, definition: str) -> list[bool | None]:
        return np.array([meets(shade, definition) for shade in SHADES], dtype=object)[self.shades].tolist()

    def signs(self) -> dict[str, list[str]]:
        by_dimension = np.array([list(shade) for shade in SHADES], dtype=object).T
        return {name: signs[self.shades].tolist() for name, signs in zip(DIMENSIONS, by_dimension, strict=True)}

    def terms(self) -> list[str]:
        """The named definitions that each pair is known to meet."""
        met = [" ".join(term for term, definition in TERMS.items() if meets(shade, definition)) for shade in SHADES]
        return np.array(met, dtype=object)[self.shades].tolist()

    def by_definition(self) -> list[dict[str, int | str | None]]:
        counts = np.bincount(self.shades, minlength=len(SHADES)).tolist()
        terms, rows = {definition: term for term, definition in TERMS.items()}, []
        for definition in DEFINITIONS:
            totals: Counter[bool | None] = Counter()
            for shade, count in zip(SHADES, counts, strict=True):
                totals[meets(shade, definition)] += count
            rows.append(
                {"signs": definition, "term": terms.get(definition), "met": totals[True], "undecided": totals[None]}
            )
        return rows


def has_local_sets(forms: Forms, coding: Coding) -> bool:
    found = {
        (m, concept) for concept, words in zip(forms.concepts, coding.words, strict=True) for w in words for m in w
    }
    return is_numbered_by_concept(Counter(morpheme for morpheme, _ in found), len({concept for _, concept in found}))


def related_pairs(forms: Forms, coding: Coding, local: bool) -> Pairs:
    """Every two words that share a morpheme. With `local`, an id means the same only within a concept."""
    holders: dict[tuple[str, str], list[int]] = defaultdict(list)
    for row, words in enumerate(coding.words):
        for morpheme in dict.fromkeys(morpheme for word in words for morpheme in word):
            holders[forms.concepts[row] if local else "", morpheme].append(row)
    PAIRS.check(sum(len(rows) * (len(rows) - 1) // 2 for rows in holders.values()))
    keys = [np.zeros(0, dtype=np.intp)]
    for rows in (np.array(rows) for rows in holders.values() if len(rows) > 1):
        keys.append((rows[:, None] * len(forms) + rows)[rows[:, None] < rows])
    first, second = np.divmod(np.unique(np.concatenate(keys)), len(forms))

    def compared(values: Sequence[object]) -> Ints:
        numbers: dict[object, int] = {}
        codes = np.array([numbers.setdefault(value, len(numbers)) for value in values])
        return np.where(codes[first] == codes[second], _SAME, _CHANGED)

    # A whole word's cognate set may well hold its derivatives, so it says nothing about morphology.
    morphology = compared(coding.words) if coding.is_partial else np.full(len(first), _UNKNOWN)
    meaning = compared(forms.concepts) if any(forms.concepts) else np.full(len(first), _UNKNOWN)
    return Pairs(first, second, (morphology * len(SIGNS) + meaning) * len(SIGNS) + _strata(forms.loans, first, second))


def _strata(loans: Sequence[bool | None], first: Ints, second: Ints) -> Ints:
    """Either word's being a loan is a change. Where only loans are marked, the other words are inherited."""
    only_loans_marked = True in loans and False not in loans
    is_loan, is_known = np.array([bool(loan) for loan in loans]), np.array([loan is not None for loan in loans])
    is_known |= only_loans_marked
    return np.select(
        [is_loan[first] | is_loan[second], is_known[first] & is_known[second]], [_CHANGED, _SAME], _UNKNOWN
    )


def cognate_sets(pairs: Pairs, linked: Sequence[bool], coding: Coding) -> list[int | None]:
    """Each form's new set, numbered from 1: the words that a chain of linked pairs joins. Uncoded words have none."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    rows, count = np.flatnonzero(linked), len(coding.words)
    graph = coo_array((np.ones(len(rows), dtype=bool), (pairs.first[rows], pairs.second[rows])), shape=(count, count))
    numbers: dict[int, int] = {}
    labels = connected_components(graph, directed=False)[1].tolist()
    return [
        numbers.setdefault(label, len(numbers) + 1) if own else None
        for label, own in zip(labels, coding.words, strict=True)
    ]
