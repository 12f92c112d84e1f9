"""The probability that a weighted grammar gives to words, and exact expectations under it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from soundlaw.methods.phonotactics import passes
from soundlaw.methods.phonotactics.classes import flags
from soundlaw.methods.phonotactics.lattice import Lattice
from soundlaw.methods.phonotactics.words import Floats, Words
from soundlaw.model.alphabet import EDGE, Members
from soundlaw.model.limits import Limit

SYMBOLS = Limit("word-symbols", 200, "symbols in one word", "Put one word on each line.")
_TINY = 1e-250
_PILOT_WORDS = 10_000
_SCREEN_WORDS = 16_000


@dataclass(frozen=True)
class Lengths:
    """With `counts`, each length has a normaliser of its own and that many of the tokens. Without, all words of
    1 to `longest` symbols share one normaliser."""

    tokens: float
    longest: int
    counts: Floats | None = None

    @classmethod
    def of(cls, words: Words, longest: int | None = None) -> "Lengths":
        if longest:
            return cls(words.tokens, longest)
        SYMBOLS.check(longest := int(words.lengths.max()))
        return cls(words.tokens, longest, np.bincount(words.lengths, words.counts).astype(float))


class Distribution:
    def __init__(self, lattice: Lattice, weights: Floats, lengths: Lengths) -> None:
        self.lattice, self.weights, self.lengths = lattice, weights, lengths
        ordered, split = weights[lattice.order], len(lattice.inner.completes)
        self._factors = lattice.inner.factors(ordered[:split]), lattice.outer.factors(ordered[split:])
        self._mass, ends, self._growth = passes.forward(lattice.graph, *self._factors, lengths.longest)
        ends = np.maximum(ends, _TINY)
        self.log_totals = np.log(ends) + np.cumsum(np.log([1, *self._growth[:-1]])) - weights @ lattice.opening
        """By length, the log of the sum of exp(harmony) over all words."""
        self.log_totals[0] = -np.inf
        if lengths.counts is None:
            self._words = lengths.tokens * np.exp(self.log_totals - np.logaddexp.reduce(self.log_totals))
        else:
            self._words = lengths.counts
        self._stops = self._words / ends
        self.underflows = bool(self._words[ends <= _TINY].sum() > 1e-6 * lengths.tokens)

    @cached_property
    def log_normalisers(self) -> Floats:
        """By length, what to take from a word's harmony to get its log probability; NaN where there is none."""
        if self.lengths.counts is None:
            return np.full(len(self.log_totals), np.logaddexp.reduce(self.log_totals))
        return self.log_totals - np.log(np.where(self._words > 0, self._words, np.nan) / self.lengths.tokens)

    def log_likelihood(self, observed: Floats) -> float:
        return float(-self.weights @ observed - np.nansum(self._words * self.log_normalisers))

    def log_probabilities(self, harmony: Floats, lengths: NDArray[np.intp]) -> Floats:
        normalisers = np.append(self.log_normalisers, np.nan)
        return harmony - normalisers[np.minimum(lengths, len(normalisers) - 1)]

    @cached_property
    def _backward(self) -> tuple[Floats, Floats, Floats]:
        return passes.backward(self.lattice.graph, *self._factors, self._mass, self._growth, self._stops)

    @cached_property
    def expected(self) -> Floats:
        """Each constraint's violations in a corpus of the same size."""
        lattice, (_, inner_flow, outer_flow) = self.lattice, self._backward
        counts = lattice.opening * self.lengths.tokens
        counts[lattice.order] += [*lattice.inner.violations(inner_flow), *lattice.outer.violations(outer_flow)]
        return counts

    def ngrams(self, tier: Members, longest: int) -> list[Floats]:
        """The expected counts of unigrams, bigrams and, if `longest` is 3, trigrams, over the tier's own symbols."""
        size = self.lattice.inner.following.shape[1]
        on_tier = flags(tier, size)
        symbols, places = np.flatnonzero(on_tier).astype(np.uint32), (np.cumsum(on_tier) - 1).astype(np.int32)
        if on_tier.all():
            model, last, flow = self, self.lattice.inner.last, self._backward[1]
            by_state = last[self.lattice.graph.inner]
        else:
            lattice, last = self.lattice.remembering(tier)
            model = Distribution(lattice, self.weights, self.lengths)
            flow, by_state = model._backward[2], last[lattice.graph.outer[lattice.groups]]
        bigrams = (symbols[:, None] == last) @ flow[:, symbols]
        unigrams = bigrams.sum(axis=0)
        unigrams[0] += self.lengths.tokens
        if longest < 3:
            return [unigrams, bigrams]
        sums = model._mass, model._backward[0], model._growth, model._stops
        others = np.flatnonzero(~on_tier).astype(np.uint32)
        trigrams = passes.trigram_flow(model.lattice.graph, *model._factors, *sums, places[by_state], symbols, others)
        return [unigrams, bigrams, trigrams]

    def match_shares(self, tier: Members, classes: tuple[Members, ...], below: int) -> Floats:
        """The probability that a word matches the classes 0, 1, ... `below` - 1 times."""
        size = self.lattice.inner.following.shape[1]
        tracker, hits, start = _tracker(tier, classes, size)
        graph, factors = self.lattice.graph, self._factors
        words = passes.count_matches(graph, *factors, self._growth, self._stops, tracker, hits, start, below)
        if len(classes) == 1 and classes[0] & EDGE:
            words = np.concatenate([[0], words[:-1]])
        return words / self.lengths.tokens

    def sample(self, count: int, rng: Generator) -> tuple[Words, Floats]:
        """Random words, and the harmony that the lattice gives each."""
        graph, groups, worth = self.lattice.graph, self.lattice.groups, self._backward[0]
        inner, outer = self._factors
        codes = np.zeros((count, self.lengths.longest + 2), np.intp)
        harmony = np.full(count, -self.weights @ self.lattice.opening)
        unfinished, states = np.arange(count), np.full(count, graph.start)
        for step, stop in enumerate(self._stops):
            factors = inner[graph.inner[states]] * outer[graph.outer[groups[states]]]
            following = graph.following[groups[states]]
            onward = worth[step + 1, following] / self._growth[step]
            onward[:, 0] = stop
            totals = np.cumsum(factors * onward, axis=1)
            symbols = (totals < (1 - rng.random((len(states), 1))) * totals[:, -1:]).sum(axis=1)
            rows = np.arange(len(states))
            codes[unfinished, step + 1] = symbols
            harmony[unfinished] += np.log(factors[rows, symbols])
            unfinished, states = unfinished[symbols > 0], following[rows, symbols][symbols > 0]
        in_word = np.arange(codes.shape[1]) < np.count_nonzero(codes, axis=1)[:, None] + 2
        return Words(codes[in_word], np.ones(count), inner.shape[1]), harmony

    @property
    def pass_cost(self) -> int:
        return self._mass.size * self.lattice.inner.following.shape[1]

    def least_match_shares(self, tier: Members, classes: tuple[Members, ...]) -> Floats:
        """Lower bounds on `match_shares`, six standard errors below a sample's."""
        words = np.bincount(self._screen.matches(tier, classes))
        return np.maximum(np.sqrt(words) - 3, 0) ** 2 / _SCREEN_WORDS

    @cached_property
    def _screen(self) -> Words:
        return self.sample(_SCREEN_WORDS, np.random.default_rng(0))[0]

    def pilot(self, rng: Generator) -> Words:
        """Words from which to tell the contexts that matter, when there are too many to keep."""
        return self.sample(_PILOT_WORDS, rng)[0]


def _tracker(
    tier: Members, classes: tuple[Members, ...], size: int
) -> tuple[NDArray[np.uint32], NDArray[np.uint32], int]:
    """The steps, matches and start of one pattern's machine. Bit i of a state says that i + 1 classes have matched."""
    states = np.arange(2 ** (len(classes) - 1), dtype=np.uint32)[:, None]
    belongs = sum(flags(members, size).astype(np.uint32) << place for place, members in enumerate(classes))
    matched = (states << 1 | 1) & belongs
    following = np.where(flags(tier, size), matched % len(states), states)
    return following, matched // len(states), int(following[0, 0])
