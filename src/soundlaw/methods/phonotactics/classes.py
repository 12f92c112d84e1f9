"""The natural classes of a tier: every intersection of the sets that share a visible feature value."""

from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce
from operator import and_

import numpy as np
from numpy.typing import NDArray

from soundlaw.model.alphabet import EDGE, Alphabet, Members
from soundlaw.model.limits import Limit
from soundlaw.model.phonotactics import Tier

CLASSES = Limit("natural-classes", 5_000, "natural classes on a tier", "Use fewer features, or make some privative.")


@lru_cache(maxsize=16_384)
def flags(members: Members, size: int) -> NDArray[np.bool_]:
    """The set as a flag for each of the alphabet's symbols."""
    packed = np.frombuffer(members.to_bytes(size // 8 + 1, "little"), np.uint8)
    return np.unpackbits(packed, count=size, bitorder="little").astype(bool)


def size_of(members: Members) -> int:
    """The edge counts as two symbols, one for each end."""
    return members.bit_count() + (members & EDGE)


@dataclass(frozen=True)
class NaturalClasses:
    alphabet: Alphabet
    tier: Tier

    @cached_property
    def values(self) -> dict[str, Members]:
        visible = {"wb", *(self.tier.features or self.alphabet.features.names)}
        return {
            label: members & self.tier.members
            for label, members in self.alphabet.values.items()
            if self.alphabet.feature_of(label) in visible
        }

    @cached_property
    def members(self) -> list[Members]:
        """Larger classes first, then in the order of their members."""
        found = {self.tier.members}
        for value in self.values.values():
            found |= {members & value for members in found}
            CLASSES.check(len(found - {0}))
        size = len(self.alphabet)
        return sorted(found - {0}, key=lambda members: (-size_of(members), (~flags(members, size)).tobytes()))

    @cached_property
    def symbols(self) -> NDArray[np.intp]:
        """The codes of the tier's symbols, the edge first."""
        return np.flatnonzero(flags(self.tier.members, len(self.alphabet)))

    @cached_property
    def matrix(self) -> NDArray[np.float64]:
        """Classes by the tier's symbols."""
        return np.array([flags(members, len(self.alphabet))[self.symbols] for members in self.members], float)

    def parents(self, members: Members) -> list[Members]:
        """The immediate superclasses."""
        nearest: list[Members] = []
        for other in reversed(self.members):
            if other & members == members != other and not any(other & parent == parent for parent in nearest):
                nearest.append(other)
        return nearest

    def description(self, members: Members) -> list[str]:
        """The values that the members share, less those that are redundant, which are dropped from the last back."""
        labels = [label for label, value in self.values.items() if value & members == members]
        for label in labels[::-1]:
            others = [other for other in labels if other != label]
            if reduce(and_, map(self.values.__getitem__, others), self.tier.members) == members:
                labels = others
        return labels

    def name(self, members: Members) -> str:
        return f"[{','.join(self.description(members))}]"
