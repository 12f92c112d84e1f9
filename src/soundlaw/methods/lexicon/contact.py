"""What other languages say about a word: is its meaning often borrowed, and do their words for it look alike?"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from soundlaw.methods.lexicon.detection import Labels
from soundlaw.methods.lexicon.resemblance import likeness, sound_classes
from soundlaw.methods.lexicon.words import Words

# Unrelated words seldom reach the first likeness, and those past the second are mostly the same word.
CHANCE, CLOSE = 0.4, 0.55


@dataclass(frozen=True, eq=False)
class Contact:
    """A row per word, about the words for its concept in other languages.

    What rests on labels has a column per fold, so that any fold can be left out afterwards.
    """

    by_language: sparse.csr_array
    """The best likeness above chance in each language."""
    best: np.ndarray
    best_donor: np.ndarray
    best_loan: np.ndarray
    best_inherited: np.ndarray
    counts: np.ndarray
    """Loans and inherited words; then the same, weighted by how many look-alikes the two languages share."""


def compare_languages(
    words: Words, letters: list[str], labels: Labels, donor: np.ndarray, heard: np.ndarray
) -> Contact:
    """`donor` marks the donors' words, and `heard` all those that words of other languages are compared with."""
    best, best_donor = np.zeros((2, len(words)))
    best_loan, best_inherited = np.zeros((2, len(words), labels.folds + 1), dtype=np.float32)
    cells = [(np.zeros(0), np.zeros(0, dtype=int), np.zeros(0, dtype=int))]
    pairings = [(rows, other) for rows in words.by_concept() if (other := _others(words, rows, heard)).any()]
    for rows, other in pairings:
        spelled = [letters[row] for row in rows.tolist()]
        alike = likeness(spelled, [sound_classes(word) for word in spelled]) * other
        best_donor[rows] = alike[:, donor[rows]].max(axis=1, initial=0)
        # Counted twice, a likeness to the donor could appear among the reasons against a loan.
        alike[:, donor[rows]] = 0
        best[rows] = alike.max(axis=1)
        for table, among in ((best_loan, labels.loan[rows]), (best_inherited, ~labels.loan[rows])):
            folds, greatest = _greatest_by(alike * among, labels.fold[rows])
            table[rows[:, None], folds] = greatest
        languages, greatest = _greatest_by(alike, words.language[rows])
        word, place = np.nonzero(greatest > CHANCE)
        cells.append((greatest[word, place] - CHANCE, rows[word], languages[place]))
    excess, word, language = map(np.concatenate, zip(*cells, strict=True))
    size = len(words.language_names)
    closeness = np.zeros((size, size))
    np.add.at(closeness, (words.language[word], language), np.maximum(excess + CHANCE - CLOSE, 0))
    closeness /= np.maximum(closeness.mean(axis=1, keepdims=True), 1e-9)
    counts = np.zeros((4, len(words), labels.folds), dtype=np.float32)
    for rows, other in pairings:
        in_fold, loan = labels.fold[rows, None] == np.arange(labels.folds), labels.loan[rows, None]
        weights = (other.astype(float), other * closeness[np.ix_(words.language[rows], words.language[rows])])
        counts[:, rows] = [own @ (in_fold & among) for own in weights for among in (loan, ~loan)]
    by_language = sparse.csr_array((excess, (word, language)), shape=(len(words), size))
    return Contact(by_language, best, best_donor, best_loan[:, :-1], best_inherited[:, :-1], counts)


def _others(words: Words, rows: np.ndarray, heard: np.ndarray) -> np.ndarray:
    return (words.language[rows, None] != words.language[rows]) & heard[rows]


def _greatest_by(matrix: np.ndarray, group: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The groups of columns that are present, and each row's greatest value in each."""
    order = np.argsort(group, kind="stable")
    present, starts = np.unique(group[order], return_index=True)
    return present, np.maximum.reduceat(matrix[:, order], starts, axis=1)
