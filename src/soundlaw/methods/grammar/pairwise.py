"""Draws rankings from a pairwise ranking grammar (Jarosz 2015).

Each draw depends on those before it, so the loop is compiled. A partial order is a bit mask per constraint,
of itself and all that it outranks.
"""

import numpy as np
from numba import njit

_ONE, _HALF_WORD = np.uint64(1), np.uint64(32)


def draw_rankings(grammar: np.ndarray, given: np.ndarray, samples: int, rng: np.random.Generator) -> np.ndarray:
    """`samples` rankings for each (higher, lower) row of `given`. A constraint over itself is no condition.

    `grammar[a, b]` is the probability that a outranks b.
    """
    size = len(grammar)
    rankings = np.empty((len(given) * samples, size), dtype=np.int8)
    pairs = np.flatnonzero(np.arange(64 * size) % 64 < np.arange(64 * size) // 64).astype(np.uint64)
    thresholds = np.round(grammar * 2.0**32).astype(np.uint64)
    certain = np.argwhere(grammar.T == 0)
    orders = np.empty((2, size), dtype=np.uint64)
    seed = rng.integers(2**64, dtype=np.uint64)
    _draw(thresholds, np.ascontiguousarray(given), np.ascontiguousarray(certain), pairs, seed, orders, rankings)
    return rankings


@njit(inline="always")
def _is_open(below: np.ndarray, a: int, b: int) -> bool:
    return not ((below[a] >> np.uint64(b)) | (below[b] >> np.uint64(a))) & _ONE


@njit(inline="always")
def _add(below: np.ndarray, higher: int, lower: int) -> None:
    gained = below[lower]
    for constraint in range(len(below)):
        below[constraint] |= gained * ((below[constraint] >> np.uint64(higher)) & _ONE)


@njit(inline="always")
def _mixed(counter: np.uint64) -> np.uint64:
    """SplitMix64's output function (Steele, Lea and Flood 2014): 64 random bits for each value of a counter."""
    bits = (counter ^ (counter >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@njit(inline="always")
def _bit_count(mask: np.uint64) -> int:
    count = 0
    while mask:
        mask &= mask - _ONE
        count += 1
    return count


@njit(cache=True, error_model="numpy", _nrt=False)  # type: ignore[call-overload]
def _draw(
    thresholds: np.ndarray,
    given: np.ndarray,
    certain: np.ndarray,
    pairs: np.ndarray,
    counter: np.uint64,
    orders: np.ndarray,
    rankings: np.ndarray,
) -> None:
    """Fills `rankings`. A pair is written as 64 a + b, and `orders` is room to work in."""
    size, samples = len(thresholds), len(rankings) // len(given)
    start, below = orders[0], orders[1]
    for condition in range(len(given)):
        for constraint in range(size):
            start[constraint] = _ONE << np.uint64(constraint)
        _add(start, given[condition, 0], given[condition, 1])
        for entry in range(len(certain)):
            if _is_open(start, certain[entry, 0], certain[entry, 1]):
                _add(start, certain[entry, 0], certain[entry, 1])
        for row in range(condition * samples, (condition + 1) * samples):
            for constraint in range(size):
                below[constraint] = start[constraint]
            for left in range(len(pairs), 0, -1):
                # Half of the bits pick the next pair, as in a shuffle, and half pick its direction.
                counter += np.uint64(0x9E3779B97F4A7C15)
                bits = _mixed(counter)
                picked = ((bits >> _HALF_WORD) * np.uint64(left)) >> _HALF_WORD
                pair = pairs[picked]
                pairs[picked], pairs[np.uint64(left - 1)] = pairs[np.uint64(left - 1)], pair
                a, b = pair >> np.uint64(6), pair & np.uint64(63)
                if _is_open(below, a, b):
                    higher = a if (bits & np.uint64(0xFFFFFFFF)) < thresholds[a, b] else b
                    _add(below, higher, a + b - higher)
            for constraint in range(size):
                rankings[row, size - _bit_count(below[constraint])] = constraint
