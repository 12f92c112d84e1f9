"""The Generalised Context Model (Nosofsky 1990), as Albright and Hayes (2003) apply it to inflection."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from soundlaw.methods.morphology.changes import Change
from soundlaw.methods.morphology.classes import Inventory
from soundlaw.model.segmenter import Word

NEIGHBOURS = 5

_PAIRS_AT_ONCE = 60_000


class Analogy(NamedTuple):
    """A base's forms with their change and score, and its nearest paradigms with distance and share of the weight."""

    forms: dict[Word, tuple[Change, float]]
    neighbours: list[tuple[int, float, float]]


def _by_length(words: Sequence[Word], inventory: Inventory) -> list[tuple[np.ndarray, np.ndarray]]:
    """For each length, the words' rows and their segments' codes, position by position."""
    codes = {segment: code for code, segment in enumerate(inventory.segments)}
    groups: dict[int, dict[int, list[int]]] = defaultdict(dict)
    for row, word in enumerate(words):
        coded = [codes[segment] for segment in word if segment in codes]
        groups[len(coded)][row] = coded
    return [(np.array(list(own)), np.array(list(own.values()), int).T) for own in groups.values()]


def _edit_distances(first: np.ndarray, second: np.ndarray, costs: np.ndarray, indel: float) -> np.ndarray:
    """Between two groups of equally long words.

    The recurrence is on what an alignment saves over deleting one word and inserting the other, which leaves
    one addition and two maxima for each cell.
    """
    savings = 2 * indel - costs
    row = np.zeros((len(second) + 1, first.shape[1], second.shape[1]))
    for segments in first:
        own = savings[segments]
        above, row = row, np.zeros_like(row)
        for place, others in enumerate(second):
            np.maximum(above[place] + own.take(others, axis=1), above[place + 1], out=row[place + 1])
            np.maximum(row[place + 1], row[place], out=row[place + 1])
    return np.maximum(indel * (len(first) + len(second)) - row[-1], 0)


@dataclass(frozen=True)
class Analogiser:
    """Segments that the inventory lacks, such as stress marks, are left out of the comparison."""

    inventory: Inventory
    indel: float = 0.6
    scale: float = 0.4
    exponent: float = 1.0

    def distances(self, bases: Sequence[Word], lexicon: Sequence[Word]) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Some of the bases' rows at a time, with their distances from every word of the lexicon."""
        costs, known = 1 - self.inventory.similarities(), _by_length(lexicon, self.inventory)
        step = max(1, _PAIRS_AT_ONCE // len(lexicon))
        for rows, codes in _by_length(bases, self.inventory):
            for part in (slice(start, start + step) for start in range(0, len(rows), step)):
                distances = np.empty((len(rows[part]), len(lexicon)))
                for columns, others in known:
                    distances[:, columns] = _edit_distances(codes[:, part], others, costs, self.indel)
                yield rows[part], distances

    def predict(self, lexicon: Sequence[Word], changes: Sequence[Change], bases: Sequence[Word]) -> list[Analogy]:
        """`changes` has the change of each base in the lexicon."""
        numbers = {change: number for number, change in enumerate(dict.fromkeys(changes))}
        change_of_row = np.array([numbers[change] for change in changes])
        analogies = {}
        for rows, distances in self.distances(bases, lexicon):
            remoteness = (distances / self.scale) ** self.exponent
            weights = np.exp(remoteness.min(axis=1, keepdims=True) - remoteness)
            weights /= weights.sum(axis=1, keepdims=True)
            for row, own, shares in zip(rows.tolist(), distances, weights, strict=True):
                forms = _forms(bases[row], numbers, np.bincount(change_of_row, shares).tolist())
                analogies[row] = Analogy(forms, [(near, own[near], shares[near]) for near in _nearest(own)])
        return [analogies[row] for row in range(len(bases))]


def _forms(base: Word, changes: Collection[Change], scores: list[float]) -> dict[Word, tuple[Change, float]]:
    forms: dict[Word, tuple[Change, float]] = {}
    for change, score in zip(changes, scores, strict=True):
        for place in change.places(base):
            if change.kind != "internal" or 0 < place < len(base) - len(change.old):
                form = change.applied(base, place)
                if form not in forms or score > forms[form][1]:
                    forms[form] = change, score
    return forms


def _nearest(distances: np.ndarray) -> list[int]:
    """Ties go to the earlier row, whatever the rounding noise."""
    rounded, last = distances.round(9), min(NEIGHBOURS, len(distances)) - 1
    close = np.flatnonzero(rounded <= np.partition(rounded, last)[last])
    return close[rounded[close].argsort(kind="stable")][:NEIGHBOURS].tolist()
