"""The candidate that gains most (Della Pietra, Della Pietra and Lafferty 1997), found by branch and bound.

With g[k] the probability of k matches in a word and t = (1 + gamma) × observed / tokens, a weight w gains
G(w) = -t w - log Σ g[k] exp(-w k) per token. The mean of g bounds this, and n-gram counts give all means at once.
"""

import math
from collections.abc import Container
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from soundlaw.methods.phonotactics.candidates import SearchSpace
from soundlaw.methods.phonotactics.classes import size_of
from soundlaw.methods.phonotactics.distribution import Distribution
from soundlaw.methods.phonotactics.passes import compiled
from soundlaw.methods.phonotactics.weights import HEAVIEST, PENALTY
from soundlaw.methods.phonotactics.words import Floats
from soundlaw.model.alphabet import Members

_TIE = 1e-7
"""Gains that differ by less than this share are equal."""
_SLACK = PENALTY * HEAVIEST**2
# Bounds from the mean are loose for frequent patterns. Once exact passes have cost as much as a sample would, and
# if each is dear, a sample rules out the candidates that are far behind.
_SCREEN_AFTER, _SCREEN_ABOVE = 40_000_000, 1_000_000


@dataclass(frozen=True)
class Choice:
    classes: tuple[Members, ...]
    observed: float
    expected: float
    gain: float

    def beats(self, other: "Choice") -> bool:
        if abs(self.gain - other.gain) > _TIE * other.gain:
            return self.gain > other.gain
        return self._generality > other._generality

    @property
    def _generality(self) -> tuple[int, int, list[int]]:
        return -len(self.classes), math.prod(map(size_of, self.classes)), [-members for members in self.classes]


def best_candidate(
    space: SearchSpace,
    model: Distribution,
    longest: int,
    gamma: float,
    least: float,
    taken: Container[tuple[Members, ...]],
) -> Choice | None:
    """The best candidate of up to `longest` classes that is not `taken`, if it gains at least `least`."""
    classes, tier, tokens = space.classes, space.classes.tier.members, model.lengths.tokens
    ngrams, spent = model.ngrams(tier, longest), 0
    best: Choice | None = None
    for width in range(classes.tier.shortest, longest + 1):
        candidates = space.candidates(width)
        counts = ngrams[width - 1].reshape((1,) * (3 - width) + ngrams[width - 1].shape) / tokens
        arrays = candidates.prefixes, candidates.starts, candidates.last, candidates.observed
        floor = (least - _SLACK) / tokens
        places, means, bounds = _promising(*arrays, classes.matrix, counts, (1 + gamma) / tokens, floor)
        for rank in np.argsort(-bounds):
            if bounds[rank] * tokens + _SLACK < least:
                break
            numbers = candidates.classes(places[rank])[-width:]
            pattern = tuple(classes.members[number] for number in numbers)
            if pattern in taken:
                continue
            observed, mean = space.observed(numbers), means[rank]
            target = (1 + gamma) * observed
            if spent > _SCREEN_AFTER and model.pass_cost > _SCREEN_ABOVE:
                shares = model.least_match_shares(tier, pattern)
                if _ceiling(*_completed(shares, mean), target / tokens) * tokens + _SLACK < least:
                    continue
            spent += model.pass_cost * (1 + mean)
            gain = exact_gain(model, tier, pattern, target, mean, least)
            choice = Choice(pattern, observed, mean * tokens, gain)
            if gain >= least and (best is None or choice.beats(best)):
                best, least = choice, max(least, gain * (1 - _TIE))
    return best


def exact_gain(
    model: Distribution, tier: Members, classes: tuple[Members, ...], target: float, mean: float, least: float = 0
) -> float:
    """The gain in nats; 0 as soon as it is sure to be under `least`.

    Only small numbers of matches are told apart at first. Putting the other words at their mean number overstates
    the gain, and putting them at the smallest understates it; more are told apart until the two agree."""
    tokens, most = model.lengths.tokens, model.lengths.longest + 3
    below = min(3 + int(2 * mean), most)
    while True:
        shares, counts = _completed(model.match_shares(tier, classes, below), mean)
        counts[-1] = min(max(counts[-1], below), most)
        if _ceiling(shares, counts, target / tokens) * tokens + _SLACK < least:
            return 0.0
        high, weight = _best_weight(shares, counts, target / tokens, PENALTY)
        low, _ = _best_weight(shares, np.arange(below + 1.0), target / tokens, PENALTY)
        if below == most or high - low <= 0.1 * _TIE * high:
            return tokens * high + PENALTY * weight**2
        below = min(2 * below, most)


def _completed(shares: Floats, mean: float) -> tuple[Floats, Floats]:
    """Shares and their numbers of matches, with a last entry that holds the remaining words at their mean."""
    counts, rest = np.arange(len(shares)), max(1 - float(shares.sum()), 1e-300)
    return np.append(shares, rest), np.append(counts, max(mean - float(shares @ counts), 0) / rest)


def _ceiling(shares: Floats, counts: Floats, target: float) -> float:
    return _best_weight(shares, counts, target, 0.0)[0]


@compiled
def _best_weight(shares: Floats, counts: Floats, target: float, penalty: float) -> tuple[float, float]:
    """G and w at the maximum of G(w) - penalty × w², by bisection: Newton's method diverges on frequent patterns."""
    low, high, total = 0.0, HEAVIEST, 1.0
    for _ in range(44):
        weight, total, moment = (low + high) / 2, 1e-300, 0.0
        for place in range(len(shares)):
            term = shares[place] * math.exp(-weight * counts[place])
            total += term
            moment += term * counts[place]
        if moment / total > target + 2 * penalty * weight:
            low = weight
        else:
            high = weight
    return -target * weight - math.log(total), weight


@compiled
def _bound(target: float, mean: float) -> float:
    """The most that G can be: its value when every word has one of the two counts nearest to the mean."""
    whole = math.floor(mean)
    target, share = target - whole, mean - whole
    if target <= 0:
        return -target * HEAVIEST - math.log1p(-share)
    return target * math.log(target / share) + (1 - target) * math.log((1 - target) / (1 - share))


@compiled
def _promising(
    prefixes: NDArray[np.int32],
    starts: NDArray[np.int64],
    last: NDArray[np.int16],
    observed: NDArray[np.float32],
    matrix: Floats,
    counts: Floats,
    inflation: float,
    floor: float,
) -> tuple[NDArray[np.int64], Floats, Floats]:
    """The place, mean and bound of each candidate whose bound reaches `floor`. `counts` are per token."""
    places, means, bounds = np.empty(len(last), np.int64), np.empty(len(last)), np.empty(len(last))
    size, found = matrix.shape[1], 0
    after_first, after_second = np.zeros((counts.shape[1], size)), np.zeros(size)
    for row in range(len(prefixes)):
        if row == 0 or prefixes[row, 0] != prefixes[row - 1, 0]:
            after_first[:] = 0.0
            for first in range(len(counts)):
                if matrix[prefixes[row, 0], first]:
                    for second in range(len(after_first)):
                        for third in range(size):
                            after_first[second, third] += counts[first, second, third]
        after_second[:] = 0.0
        for second in range(len(after_first)):
            if matrix[prefixes[row, 1], second]:
                for third in range(size):
                    after_second[third] += after_first[second, third]
        most = 0.0
        for third in range(size):
            most += after_second[third]
        if most < floor * (1 - most):
            continue
        for place in range(starts[row], starts[row + 1]):
            target, number = observed[place] * inflation, np.uint16(last[place])
            if target >= most:
                continue
            mean = 0.0
            for third in range(size):
                mean += matrix[number, third] * after_second[third]
            # Chi-squared is at least the bound, and spares most candidates the logarithms.
            if target < mean * (1 - 1e-9) and (mean - target) ** 2 >= floor * mean * (1 - mean):
                bound = _bound(target, mean) * (1 + 1e-6)
                if bound >= floor:
                    places[found], means[found], bounds[found] = place, mean, bound
                    found += 1
    return places[:found], means[:found], bounds[:found]
