"""The cues and measures of the combined loanword detector. Its constants were chosen on 28 languages of WOLD."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from soundlaw.methods.lexicon.contact import CLOSE, compare_languages
from soundlaw.methods.lexicon.detection import Labels
from soundlaw.methods.lexicon.resemblance import nearest, sound_classes
from soundlaw.methods.lexicon.ridge import cue_matrix
from soundlaw.methods.lexicon.words import NO_CONCEPT, VOWELS, Words, letters

SOUNDS, MEANING, LOOKALIKES, ELSEWHERE, DONOR, BUILD, SYNONYMS = KINDS = (
    "sounds",
    "meaning",
    "look-alikes",
    "loan rate elsewhere",
    "likeness to donor",
    "length and parts",
    "synonyms",
)
# Wordlists are ordered by topic, so concepts that stand close together share a cue at each of these widths.
_NEIGHBOURHOODS = (4, 16, 64)
_HOMONYM_NUMBER = re.compile(r"\s*\(\d+\)")
_SHORTEST_PART, _LONGEST_PART = 3, 12


@dataclass(frozen=True, eq=False)
class Measure:
    """A column of the second model, with the mean and sd of the prior on its weight."""

    kind: str
    values: np.ndarray
    mean: float
    sd: float


class Evidence:
    """Each method describes the words of `rows`, which one model is fitted to."""

    def __init__(self, words: Words, labels: Labels, donor: np.ndarray, *, other_languages: bool) -> None:
        self.words, self.labels = words, labels
        self.forms = [_HOMONYM_NUMBER.sub("", form) for form in words.forms]
        self.letters = [letters(word) for word in words.pronounced]
        self.donor_words = sorted({sound_classes(self.letters[row]) for row in np.flatnonzero(donor)})
        self.contact = compare_languages(words, self.letters, labels, donor, donor | other_languages)

    def sound_cues(self, rows: np.ndarray) -> tuple[sparse.csr_array, list]:
        """N-grams of the word as given, of its bare letters, and of its pattern of consonants and vowels."""
        given = (self.words.segments[row] or self.forms[row] for row in rows.tolist())
        bare = [self.letters[row] for row in rows.tolist()]
        patterns = ("".join("V" if letter in VOWELS else "C" for letter in word) for word in bare)
        blocks = (
            (0.85, *cue_matrix((_ngrams(word, 1, 3) for word in given), idf=True)),
            (0.75, *cue_matrix(_ngrams(word, 1, 3) for word in bare)),
            (0.5, *cue_matrix((_ngrams(pattern, 2, 7) for pattern in patterns), idf=True)),
        )
        matrix = sparse.hstack([scale * block for scale, block, _ in blocks], format="csr")
        return matrix, [name for _, _, names in blocks for name in names]

    def meaning_cues(self, rows: np.ndarray) -> sparse.csr_array:
        """The concept's place in the list, the words of its gloss, and its semantic field."""
        concepts, first, place = np.unique(self.words.concept[rows], return_index=True, return_inverse=True)
        windows = [(width, shift) for width in _NEIGHBOURHOODS for shift in (0, width // 2)]
        order, _ = cue_matrix([(*own, (number + own[1]) // own[0]) for own in windows] for number in concepts.tolist())
        glosses, _ = cue_matrix(re.findall(r"\w+", self.words.meanings[row].lower()) for row in rows[first].tolist())
        fields, _ = cue_matrix([field] if (field := self.words.fields[row]) else [] for row in rows.tolist())
        return sparse.hstack([0.4 * order[place], 0.32 * glosses[place], 0.32 * fields], format="csr")

    def lookalike_cues(self, rows: np.ndarray) -> sparse.csr_array:
        return 1.2 * self.contact.by_language[rows]

    def measures(self, rows: np.ndarray) -> list[Measure]:
        """Those that use no label."""
        bare = [self.letters[row] for row in rows.tolist()]
        length, lexicon = np.array([len(word) for word in bare]), set(bare)
        _, spelling, repeats = np.unique(bare, return_inverse=True, return_counts=True)
        concept = np.where(self.words.concept[rows] == NO_CONCEPT, -1 - rows, self.words.concept[rows])
        slots = concept * len(self.words.language_names) + self.words.language[rows]
        _, first, slot, synonyms = np.unique(slots, return_index=True, return_inverse=True, return_counts=True)
        best, donor = self.contact.best[rows], self.contact.best_donor[rows]
        measures = [
            Measure(BUILD, np.log1p(length), 0, 0.9),
            Measure(BUILD, np.array([" " in self.forms[row] for row in rows.tolist()]), -1, 1.3),
            Measure(BUILD, np.array([_longest_part(word, lexicon) for word in bare]) / np.maximum(length, 1), 0, 1),
            Measure(BUILD, np.log(repeats[spelling]), 0, 0.5),
            Measure(SYNONYMS, np.log(synonyms[slot]), 0.1, 0.4),
            Measure(SYNONYMS, first[slot] == np.arange(len(rows)), -0.2, 0.4),
            Measure(LOOKALIKES, best, 1, 1.3),
            Measure(LOOKALIKES, np.maximum(best - CLOSE, 0), 3, 4),
            Measure(LOOKALIKES, np.log1p(4 * self.contact.by_language[rows].sum(axis=1)), 0, 0.5),
        ]
        if self.donor_words:
            # A loan may have shifted its meaning, so every word of the donor is tried as well.
            _, distance = nearest([sound_classes(word) for word in bare], self.donor_words, 1)
            anywhere = (1 - distance[:, 0]) * length / (length + 1)
            measures += [
                Measure(DONOR, donor, 2, 2),
                Measure(DONOR, np.maximum(donor - 0.45, 0), 8, 5),
                Measure(DONOR, np.maximum(anywhere - CLOSE, 0), 2, 5),
            ]
        return measures

    def label_measures(self, rows: np.ndarray, held_out: int, spelling: np.ndarray) -> list[Measure]:
        """Those that use other languages' labels, leaving out the fold under test and each word's own.

        They are averaged over the meanings of a word, which `spelling` numbers.
        """
        contact, folds = self.contact, np.arange(self.labels.folds)
        visible = (folds != held_out) & (folds != self.labels.fold[rows, None])
        loans, inherited, near_loans, near_inherited = np.einsum("krf,rf->kr", contact.counts[:, rows], visible)
        like_loan, like_inherited = (
            (own[rows] * visible).max(axis=1) for own in (contact.best_loan, contact.best_inherited)
        )

        def measure(kind: str, values: np.ndarray, mean: float, sd: float) -> Measure:
            return Measure(kind, (np.bincount(spelling, values) / np.bincount(spelling))[spelling], mean, sd)

        return [
            measure(ELSEWHERE, np.log((loans + 0.25) / (inherited + 0.75)), 0.35, 0.26),
            measure(ELSEWHERE, np.log((near_loans + 0.5) / (near_inherited + 1.5)), 0.1, 0.3),
            measure(LOOKALIKES, like_loan, 1, 1.3),
            measure(LOOKALIKES, np.maximum(like_loan - CLOSE, 0), 2, 4),
            measure(LOOKALIKES, like_inherited, -0.5, 1.3),
            measure(LOOKALIKES, np.maximum(like_inherited - CLOSE, 0), -0.5, 4),
        ]


def _ngrams(word: Sequence[str], least: int, most: int) -> list:
    padded = f"#{word}#" if isinstance(word, str) else ("#", *word, "#")
    return [padded[start : start + n] for n in range(least, most + 1) for start in range(len(padded) - n + 1)]


def _longest_part(word: str, lexicon: set[str]) -> int:
    """The length of the longest other word inside this one: compounds and derivatives are seldom loans."""
    for size in range(min(len(word) - 1, _LONGEST_PART), _SHORTEST_PART - 1, -1):
        if not lexicon.isdisjoint(word[start : start + size] for start in range(len(word) - size + 1)):
            return size
    return 0
