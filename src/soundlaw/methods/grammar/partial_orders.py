"""Expectations under a pairwise ranking grammar without sampling, by one pass over all partial orders.

A partial order on n constraints is n rows of n bits in one integer; row a has a and all that a outranks.
"""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class _Level:
    """The orders from `first` on that have the same number of open pairs. Each has an edge for both directions of
    each open pair: `pairs` gives it as an index into the flattened grammar, and `children` the order it leads to."""

    first: int
    pairs: np.ndarray
    children: np.ndarray


class PartialOrders:
    """All partial orders, numbered from the total ones to the empty one."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._directed = [(a, b) for a in range(size) for b in range(size) if a != b]
        self._empty = np.array([sum(1 << (a * size + a) for a in range(size))])
        layers = self._layers()
        codes = np.concatenate(layers)
        self._by_code, self._codes = np.argsort(codes), np.sort(codes)
        firsts = np.cumsum([len(layer) for layer in layers])
        self._levels = [self._level(layer, int(first)) for layer, first in zip(layers[1:], firsts, strict=False)]
        rows = layers[0][:, None] >> (size * np.arange(size)) & ((1 << size) - 1)
        self.rankings = np.argsort(np.bitwise_count(rows), axis=1)[:, ::-1]

    def __len__(self) -> int:
        return len(self._codes)

    def expectations(self, grammar: np.ndarray, outcomes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The mean of each column of `outcomes`, whose rows follow `rankings`; and its mean given each a over b."""
        values = np.empty((len(self), outcomes.shape[1]))
        values[: len(outcomes)] = outcomes
        for level in self._levels:
            count, edges = level.pairs.shape
            chances = (grammar * (2 / edges)).take(level.pairs.ravel())
            ends = np.arange(0, count * edges + 1, edges, dtype=np.int32)
            step = csr_array((chances, level.children.ravel(), ends), shape=(count, level.first))
            values[level.first : level.first + count] = step @ values[: level.first]
        starts = values[self._starts(np.argwhere(grammar.T == 0).tolist())].reshape(self.size, self.size, -1)
        return starts[0, 0], starts

    def _starts(self, certain: list[list[int]]) -> np.ndarray:
        """For each a and b, the order that has a over b and then whatever certain pairs still fit."""
        codes = np.concatenate([self._with(self._empty, a, b) for a in range(self.size) for b in range(self.size)])
        for a, b in certain:
            codes = np.where(self._is_open(codes, a, b), self._with(codes, a, b), codes)
        return self._numbers(codes)

    def _layers(self) -> list[np.ndarray]:
        """The orders with no open pair, with one, and so on."""
        layers = [self._empty]
        while len(layers) <= len(self._directed) // 2:
            last = layers[-1]
            grown = np.concatenate([self._with(last[self._is_open(last, a, b)], a, b) for a, b in self._directed])
            # Every order comes from one with a single relation fewer.
            grown = np.sort(grown[np.bitwise_count(grown) == self.size + len(layers)])
            layers.append(grown[np.diff(grown, prepend=-1) > 0])
        return layers[::-1]

    def _level(self, layer: np.ndarray, first: int) -> _Level:
        children = np.full((self.size**2, len(layer)), -1, dtype=np.int32)
        for a, b in self._directed:
            is_open = self._is_open(layer, a, b)
            children[a * self.size + b, is_open] = self._numbers(self._with(layer[is_open], a, b))
        orders, pairs = np.nonzero(children.T >= 0)
        return _Level(first, pairs.reshape(len(layer), -1), children[pairs, orders].reshape(len(layer), -1))

    def _numbers(self, codes: np.ndarray) -> np.ndarray:
        return self._by_code[np.searchsorted(self._codes, codes)]

    def _is_open(self, codes: np.ndarray, a: int, b: int) -> np.ndarray:
        return np.asarray(codes & (1 << (a * self.size + b) | 1 << (b * self.size + a)) == 0)

    def _with(self, codes: np.ndarray, higher: int, lower: int) -> np.ndarray:
        """Every row that has `higher` gains the row of `lower`."""
        row_starts = sum(1 << (row * self.size) for row in range(self.size))
        gained = codes >> (lower * self.size) & ((1 << self.size) - 1)
        return np.asarray(codes | (codes >> higher & row_starts) * gained)


@cache
def partial_orders(size: int) -> PartialOrders:
    return PartialOrders(size)
