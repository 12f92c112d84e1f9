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

    def first_split(self, size: int) -> tuple[np.ndarray, np.ndarray]:
        """The children by the two directions of one open pair. Between them they have all of an order's rankings."""
        a, b = np.divmod(self.pairs[:, :1], size)
        return self.children[:, 0], self.children[self.pairs == b * size + a]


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
        self.levels = [self._level(layer, int(first)) for layer, first in zip(layers[1:], firsts, strict=False)]
        rows = layers[0][:, None] >> (size * np.arange(size)) & ((1 << size) - 1)
        self.rankings = np.argsort(np.bitwise_count(rows), axis=1)[:, ::-1]

    def __len__(self) -> int:
        return len(self._codes)

    def starts(self, certain: list[list[int]]) -> np.ndarray:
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


class Means:
    """The means of `outcomes`, which has a row for each of the orders' `rankings`, under any grammar.

    An order's mean is the average, over its open pairs, of its two children's means weighted by the grammar.
    """

    def __init__(self, orders: PartialOrders, outcomes: np.ndarray) -> None:
        self._orders = orders
        self._values = np.empty((len(orders), outcomes.shape[1]))
        self._values[: len(outcomes)] = outcomes
        # Many orders already settle every outcome, and keep their means under any grammar.
        is_open = np.zeros(len(orders), dtype=bool)
        self._steps = []
        for level in orders.levels:
            own = level.first + np.arange(len(level.pairs))
            one, other = level.first_split(orders.size)
            self._values[own] = self._values[one]
            is_open[own] = is_open[one] | is_open[other] | (self._values[one] != self._values[other]).any(1)
            pairs, children = level.pairs[is_open[own]], level.children[is_open[own]]
            ends = np.arange(0, pairs.size + 1, pairs.shape[1], dtype=np.int32)
            step = csr_array((np.empty(pairs.size), children.ravel(), ends), shape=(len(pairs), len(orders)))
            self._steps.append((own[is_open[own]], pairs, step))

    def under(self, grammar: np.ndarray) -> np.ndarray:
        """[a, b, outcome]: the mean given that a outranks b. Where a is b, nothing is given."""
        for numbers, pairs, step in self._steps:
            (grammar * (2 / pairs.shape[1])).take(pairs.ravel(), out=step.data, mode="clip")
            self._values[numbers] = step @ self._values
        starts = self._orders.starts(np.argwhere(grammar.T == 0).tolist())
        return self._values[starts].reshape(*grammar.shape, -1)


@cache
def partial_orders(size: int) -> PartialOrders:
    return PartialOrders(size)
