"""Classes of segments, as intervals on the scales of features. A class is a bit mask over the segments."""

from collections.abc import Collection
from functools import cache
from itertools import combinations_with_replacement

import numpy as np

from soundlaw.model.features import Features
from soundlaw.model.limits import Limit

CLASSES = Limit("similarity-classes", 500_000, "natural classes", "Keep only the language's segments in the table.")


class Inventory:
    def __init__(self, features: Features, without: Collection[str] = ()) -> None:
        self.segments = [segment for segment in features.segments if segment not in without]
        self.bits = {segment: 1 << place for place, segment in enumerate(self.segments)}
        self.edge = 1 << len(self.segments)
        self._intervals: set[int] = set()
        self._whole_scales: set[int] = set()
        for column in zip(*map(features.rows.__getitem__, self.segments), strict=True):
            specified = [(bit, own) for bit, own in zip(self.bits.values(), column, strict=True) if own is not None]
            steps = sorted({value for _, value in specified})
            for low, high in combinations_with_replacement(steps, 2):
                members = sum(bit for bit, value in specified if low <= value <= high)
                (self._whole_scales if low <= 0 and high == steps[-1] else self._intervals).add(members)
        self.smallest_class = cache(self._smallest_class)

    def _smallest_class(self, members: int) -> int:
        """0 if the members share nothing. To be merely specified for a feature is to share nothing."""
        smallest = -1
        for interval in self._intervals:
            if interval & members == members:
                smallest &= interval
        return max(smallest, 0)

    def members(self, mask: int) -> list[str]:
        return [segment for segment, bit in self.bits.items() if bit & mask]

    def similarities(self) -> np.ndarray:
        """The classes that hold both of two segments, over those that hold either (Frisch et al. 2004)."""
        classes = {self.edge - 1}
        for interval in self._intervals | self._whole_scales:
            classes |= {interval & other for other in classes}
            CLASSES.check(len(classes))
        size = len(self.segments)
        packed = np.frombuffer(b"".join(mask.to_bytes(size // 8 + 1, "little") for mask in classes), np.uint8)
        holds = np.unpackbits(packed.reshape(len(classes), -1), axis=1, count=size, bitorder="little").astype("f4")
        both = (holds.T @ holds).astype(float)
        return both / (both.diagonal()[:, None] + both.diagonal() - both)
