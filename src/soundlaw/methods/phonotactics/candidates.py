"""The constraints that the learner may choose on a tier, with their observed counts.

A class may stand at a position only if each of its immediate superclasses would match more of the corpus there.
Otherwise the wider constraint has the same observed count, and gains at least as much.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from soundlaw.methods.phonotactics.classes import NaturalClasses, flags
from soundlaw.methods.phonotactics.words import Floats, Words, distinct_rows
from soundlaw.model.limits import Limit

TRIGRAMS = Limit(
    "class-trigrams",
    2_000_000_000,
    "trigrams of natural classes on a tier",
    "Use fewer features, make some privative, or set --max-gram 2.",
)
CANDIDATES = Limit("candidates", 100_000_000, "candidate constraints on a tier", TRIGRAMS.advice)
_CHUNK = 2_000


@dataclass(frozen=True)
class Candidates:
    """Constraints of one width. Those from `starts[i]` to `starts[i + 1]` begin with the classes `prefixes[i]`
    and end with `last`. A shorter constraint is padded in front with class 0."""

    prefixes: NDArray[np.int32]
    starts: NDArray[np.int64]
    last: NDArray[np.int16]
    observed: NDArray[np.float32]

    def classes(self, place: int) -> list[int]:
        return [*self.prefixes[np.searchsorted(self.starts, place, "right") - 1].tolist(), int(self.last[place])]


class SearchSpace:
    def __init__(self, classes: NaturalClasses, words: Words) -> None:
        self.classes = classes
        self._words = words
        self._ngrams: dict[int, Floats] = {}
        self._candidates: dict[int, Candidates] = {}

    def ngrams(self, width: int) -> Floats:
        """The corpus's counts, over the tier's own symbols."""
        if width not in self._ngrams:
            counts = self._words.ngrams(self.classes.tier.members, width)
            self._ngrams[width] = counts[np.ix_(*[self.classes.symbols] * width)]
        return self._ngrams[width]

    def observed(self, classes: list[int]) -> float:
        counts = self.ngrams(len(classes))
        for number in reversed(classes):
            counts = counts @ self.classes.matrix[number]
        return float(counts)

    def candidates(self, width: int) -> Candidates:
        if width not in self._candidates:
            self._candidates[width] = self._trigrams() if width == 3 else self._short(width)
        return self._candidates[width]

    @property
    def is_small(self) -> bool:
        """Whether `size` is quick even if no trigram has been tried."""
        return len(self.classes.members) <= 500

    def size(self) -> int:
        """How many candidates the Java learner lists: it tests each class only against those before it."""
        matrix, longest = self.classes.matrix, self.classes.tier.longest
        singles = self._needed(self.ngrams(1)[None] > 0)[0]
        pairs = self._needed(matrix @ self.ngrams(2) > 0) & (singles & (matrix @ self.ngrams(1) > 0))[:, None]
        total = singles.sum() + (pairs.sum() if longest > 1 else 0)
        if longest > 2:
            allowed, kinds = self._third
            total += allowed.sum(axis=1)[kinds[pairs & self._attested]].sum()
        return int(total)

    @cached_property
    def _widenings(self) -> tuple[NDArray[np.float32], NDArray[np.intp]]:
        """The symbols that each step to an immediate superclass adds, and where each class's steps start.
        Class 0, the whole tier, has none."""
        classes, size = self.classes, len(self.classes.alphabet)
        steps = [[parent & ~members for parent in classes.parents(members)] for members in classes.members[1:]]
        added = np.array([flags(step, size)[classes.symbols] for own in steps for step in own], np.float32)
        return added.reshape(-1, len(classes.symbols)), np.cumsum([0, *map(len, steps)])[:-1]

    def _needed(self, seen: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """For each set of symbols seen at a position, the classes that cannot be widened without taking in more."""
        added, starts = self._widenings
        needed = np.ones((len(seen), len(self.classes.members)), bool)
        for top in range(0, len(seen) if len(starts) else 0, _CHUNK):
            takes_more = added @ seen[top : top + _CHUNK].T.astype(np.float32) > 0
            needed[top : top + _CHUNK, 1:] = np.logical_and.reduceat(takes_more, starts).T
        return needed

    def _needed_at(self, position: int) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
        """`_needed` for one position of a trigram: its distinct rows, and the row for each pair of other classes."""
        matrix = self.classes.matrix.astype(np.float32)
        attested = np.moveaxis(self.ngrams(3) > 0, position, 2).astype(np.float32)
        seen = np.concatenate([matrix @ after_first > 0 for after_first in np.tensordot(matrix, attested, 1)])
        firsts, kinds = distinct_rows(seen)
        return self._needed(seen[firsts]), kinds.reshape(len(matrix), len(matrix))

    @cached_property
    def _third(self) -> tuple[NDArray[np.bool_], NDArray[np.intp]]:
        TRIGRAMS.check(len(self.classes.members) ** 3)
        return self._needed_at(2)

    @cached_property
    def _attested(self) -> NDArray[np.bool_]:
        return self.classes.matrix @ self.ngrams(2) @ self.classes.matrix.T > 0

    def _short(self, width: int) -> Candidates:
        matrix = self.classes.matrix
        after = matrix @ self.ngrams(2) if width == 2 else self.ngrams(1)[None]
        kept = self._needed(after > 0)
        if width == 2:
            kept &= self._needed(matrix @ self.ngrams(2).T > 0).T & (matrix @ self.ngrams(1) > 0)[:, None]
        return _joined([_block(0, kept, after @ matrix.T)])

    def _trigrams(self) -> Candidates:
        matrix = self.classes.matrix
        (third, by_third), (second, by_second), (first, by_first) = self._third, self._needed_at(1), self._needed_at(0)
        first = np.ascontiguousarray(first.T)
        blocks, total = [], 0
        for number, after in enumerate(np.tensordot(matrix, self.ngrams(3), 1)):
            kept = third[by_third[number]] & second[by_second[number]].T & first[number][by_first]
            blocks.append(_block(number, kept & self._attested[number, :, None], matrix @ after @ matrix.T))
            CANDIDATES.check(total := total + len(blocks[-1].last))
        return _joined(blocks)


def _block(first: int, kept: NDArray[np.bool_], observed: Floats) -> Candidates:
    """The candidates that share a first class. Here `starts` holds the number with each prefix."""
    sizes = kept.sum(axis=1)
    seconds = np.flatnonzero(sizes)
    prefixes = np.column_stack([np.full(len(seconds), first), seconds]).astype(np.int32)
    places = np.flatnonzero(kept)
    last = (places % kept.shape[1]).astype(np.int16)
    return Candidates(prefixes, sizes[seconds], last, observed.ravel()[places].astype(np.float32))


def _joined(blocks: list[Candidates]) -> Candidates:
    return Candidates(
        np.concatenate([block.prefixes for block in blocks]),
        np.concatenate([[0], *(block.starts for block in blocks)]).cumsum(),
        np.concatenate([block.last for block in blocks]),
        np.concatenate([block.observed for block in blocks]),
    )
