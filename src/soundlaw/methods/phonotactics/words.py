"""Words as one array of symbol codes, in which n-grams and violations are counted."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from soundlaw.methods.phonotactics.classes import flags
from soundlaw.model.alphabet import Alphabet, Members
from soundlaw.model.phonotactics import Constraint

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Words:
    """`codes` has each word between two edges of its own. `size` is the alphabet's."""

    codes: NDArray[np.intp]
    counts: Floats
    size: int
    _windows: dict[tuple[Members, int], tuple[NDArray[np.intp], NDArray[np.intp]]] = field(default_factory=dict)

    @classmethod
    def of(cls, words: Iterable[Sequence[str]], counts: Sequence[float], alphabet: Alphabet) -> "Words":
        symbols: list[str] = []
        for word in words:
            symbols += ("", *word, "")
        codes = np.fromiter(map((alphabet.codes | {"": 0}).__getitem__, symbols), np.intp, len(symbols))
        return cls(codes, np.array(counts, float), len(alphabet))

    @cached_property
    def lengths(self) -> NDArray[np.intp]:
        edges = np.flatnonzero(self.codes == 0)
        return edges[1::2] - edges[::2] - 1

    @cached_property
    def owners(self) -> NDArray[np.intp]:
        """The word to which each code belongs."""
        return np.repeat(np.arange(len(self.counts)), self.lengths + 2)

    @property
    def tokens(self) -> float:
        return float(self.counts.sum())

    def only(self, kept: NDArray[np.bool_]) -> "Words":
        return Words(self.codes[kept[self.owners]], self.counts[kept], self.size)

    def spelled(self, alphabet: Alphabet) -> list[str]:
        symbols = [alphabet.symbols[code] for code in self.codes.tolist()]
        ends = np.cumsum(self.lengths + 2).tolist()
        return [" ".join(symbols[start + 1 : end - 1]) for start, end in zip([0, *ends], ends, strict=False)]

    def windows(self, tier: Members, width: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Each run of `width` symbols on the tier, as a place in an array with that many axes, and its word."""
        on_tier = flags(tier, self.size)[self.codes]
        codes, owners = self.codes[on_tier], self.owners[on_tier]
        starts = max(len(codes) - width + 1, 0)
        places = codes[:starts]
        for offset in range(1, width):
            places = places * self.size + codes[offset : starts + offset]
        in_one_word = owners[:starts] == owners[width - 1 : starts + width - 1]
        return places[in_one_word], owners[:starts][in_one_word]

    def ngrams(self, tier: Members, width: int) -> Floats:
        places, owners = self.windows(tier, width)
        return np.bincount(places, self.counts[owners], self.size**width).astype(float).reshape((self.size,) * width)

    def observed(self, constraints: Sequence[Constraint]) -> Floats:
        """Each constraint's violations in all tokens."""
        ngrams = cache(self.ngrams)
        totals = []
        for constraint in constraints:
            counts = ngrams(constraint.tier.members, len(constraint.classes))
            for members in reversed(constraint.classes):
                counts = counts @ flags(members, self.size)
            totals.append(counts)
        return np.array(totals)

    def violations(self, constraints: Sequence[Constraint]) -> NDArray[np.int32]:
        """Constraints by words."""
        table = np.zeros((len(constraints), len(self.counts)), np.int32)
        for row, constraint in enumerate(constraints):
            table[row] = self.matches(constraint.tier.members, constraint.classes)
        return table

    def matches(self, tier: Members, classes: Sequence[Members]) -> NDArray[np.intp]:
        """How often each word has the classes in a row on the tier."""
        if (tier, len(classes)) not in self._windows:
            self._windows[tier, len(classes)] = self.windows(tier, len(classes))
        places, owners = self._windows[tier, len(classes)]
        fits = np.ones((), bool)
        for members in classes:
            fits = fits[..., None] & flags(members, self.size)
        return np.bincount(owners[fits.ravel()[places]], minlength=len(self.counts))


def distinct_rows(rows: NDArray[np.generic]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """The first place of each distinct row, and for every row the number of its kind."""
    packed = np.ascontiguousarray(np.packbits(rows.view(bool), axis=1) if rows.dtype == bool else rows)
    keys = packed.view(f"V{packed.shape[1] * packed.itemsize}").ravel()
    _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
    return firsts, kinds
