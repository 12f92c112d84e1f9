"""Expectation Driven Learning (Jarosz 2015): expectation-maximisation over pairwise ranking probabilities.

A grammar is a matrix whose entry [a, b] is the probability that a outranks b.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from soundlaw.methods.grammar.productions import Productions
from soundlaw.methods.statistics.spread import mean_and_sd
from soundlaw.model.findings import listed
from soundlaw.model.limits import Limit

POINTS = Limit("edl-points", 20_000_000, "runs × tests × mappings", "Raise --every, or lower --runs.")
# Added to each count of matches, so that a mapping that no sample gives leaves the grammar as it was.
SMOOTHING = 1e-4
# A mapping is learned when its probability is within this of its share.
CRITERION = 0.05
_BLOCK_CELLS = 2_000_000


@dataclass(frozen=True)
class Sampled:
    productions: Productions
    samples: int
    test_samples: int
    rng: np.random.Generator

    def probabilities(self, grammar: np.ndarray) -> np.ndarray:
        """The probability of each mapping, given its input."""
        return self._counts(grammar, np.zeros((1, 2), dtype=int), self.test_samples, None)[0] / self.test_samples

    def matches(self, grammar: np.ndarray, heard: int | None) -> np.ndarray:
        """[a, b, mapping]: how many rankings drawn with a over b give the mapping. Only the `heard` one is needed."""
        only = None if heard is None else int(self.productions.language.input_of[heard])
        distinct = ~np.eye(len(grammar), dtype=bool)
        matches = np.zeros((*grammar.shape, len(self.productions.language.inputs)))
        matches[distinct] = self._counts(grammar, np.argwhere(distinct), self.samples, only)
        return matches

    def _counts(self, grammar: np.ndarray, given: np.ndarray, samples: int, only: int | None) -> np.ndarray:
        from soundlaw.methods.grammar.pairwise import draw_rankings

        bins = len(self.productions.language.inputs) + 1
        counts = np.zeros(len(given) * bins)
        offsets = bins * np.arange(len(given))[:, None, None]
        block = max(1, _BLOCK_CELLS // (len(given) * (len(grammar) + (bins if only is None else 1))))
        for done in range(0, samples, block):
            drawn = min(block, samples - done)
            produced = self.productions.of(draw_rankings(grammar, given, drawn, self.rng), only)
            counts += np.bincount((produced.reshape(len(given), drawn, -1) + offsets).ravel("K"), None, len(counts))
        return counts.reshape(-1, bins)[:, :-1]


class Exact:
    """What sampling gives on average. `samples` matters only beside the smoothing."""

    def __init__(self, productions: Productions, samples: int) -> None:
        from soundlaw.methods.grammar.partial_orders import Means, partial_orders

        orders, input_of = partial_orders(len(productions.constraints)), productions.language.input_of
        gives = productions.of(orders.rankings)[:, input_of] == np.arange(len(input_of))
        outcomes, column_of = np.unique(gives, axis=1, return_inverse=True)
        self._means, self._column_of, self._samples = Means(orders, outcomes), column_of.ravel(), samples
        self._latest = b"", np.empty(0)

    def probabilities(self, grammar: np.ndarray) -> np.ndarray:
        return self._under(grammar)[0, 0]

    def matches(self, grammar: np.ndarray, heard: int | None) -> np.ndarray:
        return self._samples * self._under(grammar)

    def _under(self, grammar: np.ndarray) -> np.ndarray:
        # A grammar is first tested and then updated, and one pass serves both.
        if self._latest[0] != grammar.tobytes():
            self._latest = grammar.tobytes(), self._means.under(grammar)[..., self._column_of]
        return self._latest[1]


def initial_grammar(size: int, preferred: Sequence[tuple[int, int]], strength: float) -> np.ndarray:
    grammar = np.full((size, size), 0.5)
    for higher, lower in preferred:
        grammar[higher, lower], grammar[lower, higher] = strength, 1 - strength
    return grammar


def posterior(grammar: np.ndarray, matches: np.ndarray) -> np.ndarray:
    """[a, b, mapping]: the probability that a outranks b, given that the grammar produced the mapping."""
    joint = (matches + SMOOTHING) * grammar[..., None]
    return np.asarray(joint / (joint + joint.swapaxes(0, 1)))


class Run(NamedTuple):
    """The mappings' probabilities at each test, and the last grammar."""

    curve: np.ndarray
    grammar: np.ndarray


@dataclass(frozen=True, eq=False)
class Learner:
    """`weights` are the mappings' frequencies, summing to 1. With no `rate`, it learns in batch."""

    expectations: Sampled | Exact
    start: np.ndarray
    weights: np.ndarray
    rate: float | None

    def runs(
        self, count: int, tested: Sequence[int], rng: np.random.Generator, progress: Callable[[float], None]
    ) -> list[Run]:
        runs: list[Run] = []
        for done in range(count):
            grammar, curve = self.start, [self.expectations.probabilities(self.start)]
            for update in range(1, tested[-1] + 1):
                grammar = self._updated(grammar, rng)
                if update == tested[len(curve)]:
                    curve.append(self.expectations.probabilities(grammar))
                    progress((done + update / tested[-1]) / count)
            runs.append(Run(np.array(curve), grammar))
        return runs

    def _updated(self, grammar: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        if self.rate is None:
            return np.asarray(posterior(grammar, self.expectations.matches(grammar, None)) @ self.weights)
        heard = int(rng.choice(len(self.weights), p=self.weights))
        matches = self.expectations.matches(grammar, heard)[..., [heard]]
        return (1 - self.rate) * grammar + self.rate * posterior(grammar, matches)[..., 0]


def schedule(updates: int, every: int, curves: int) -> list[int]:
    """The numbers of updates after which the grammar is tested."""
    POINTS.check((updates // every + 2) * curves)
    return [*range(0, updates, every), updates]


def warnings(productions: Productions, runs: list[Run]) -> Iterator[str]:
    language = productions.language
    never = np.flatnonzero((np.max([run.curve for run in runs], axis=(0, 1)) == 0) & (language.shares > 0))
    if len(never):
        mappings = listed(f"{language.inputs[row]} → {language.outputs[row]}" for row in never)
        yield f"No ranking that was tried gives {mappings}. The grammar may be unable to."
    if productions.diverged:
        yield f"Under some rankings there is no convergence, which counts as an error: {listed(productions.diverged)}."


def summarise(productions: Productions, weights: np.ndarray, tested: Sequence[int], runs: list[Run]) -> dict[str, Any]:
    language, names = productions.language, productions.constraints
    curves, grammars = np.array([run.curve for run in runs]), np.array([run.grammar for run in runs])
    # The probability that is missing from each input's observed outputs: 1 - p when the input does not vary.
    shortfall = np.maximum(language.shares - curves, 0)
    errors = shortfall @ np.bincount(language.input_of, weights)[language.input_of]
    learned = (np.abs(language.shares - curves) <= CRITERION + 1e-12).all(-1)
    learned_at = np.where(learned.any(1), np.take(tested, learned.argmax(1)), np.nan)
    mean_errors = errors[:, 1:].mean(1)
    higher, lower = np.nonzero(~np.eye(len(names), dtype=bool))
    return {
        "curves": {
            "update": np.repeat(tested, len(weights)),
            "input": language.inputs * len(tested),
            "output": language.outputs * len(tested),
            **mean_and_sd("probability", curves.reshape(len(curves), -1)),
        },
        "errors": {"update": list(tested), **mean_and_sd("error", errors)},
        "rankings": {
            "higher": [names[a] for a in higher],
            "lower": [names[b] for b in lower],
            **mean_and_sd("probability", grammars[:, higher, lower]),
        },
        "runs": {
            "run": range(1, len(curves) + 1),
            "mean_error": mean_errors,
            "error": errors[:, -1],
            "learned_at": learned_at,
        },
        "summary": {
            "runs": len(curves),
            "mean_error": mean_errors.mean(),
            "error": errors[:, -1].mean(),
            "success": learned[:, -1].mean(),
            "learned_at": learned_at.mean(),
        },
    }
