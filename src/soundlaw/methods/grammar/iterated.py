"""Iterated learning of a lexicon by MaxEnt grammars (Kuo 2024).

Each generation forgets some words and fills them in from its grammar. Words with the same tableau are
interchangeable, so a chain tracks counts and not words, and all chains are fitted as one batch.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from soundlaw.methods.grammar.maxent import Design, fit, r_squared
from soundlaw.model.prior import Prior
from soundlaw.model.tableaux import Tableaux


@dataclass(frozen=True, eq=False)
class Average:
    """A generation's means and standard deviations over its chains."""

    weights: np.ndarray
    weights_sd: np.ndarray
    probabilities: np.ndarray
    probabilities_sd: np.ndarray
    unconverged: int


@dataclass(frozen=True, eq=False)
class Generation:
    """One row per chain."""

    weights: np.ndarray
    probabilities: np.ndarray
    converged: np.ndarray

    def over_chains(self) -> Average:
        def sd(values: np.ndarray) -> np.ndarray:
            return np.asarray(values.std(0, ddof=min(1, len(values) - 1)))

        weights, probabilities = self.weights, self.probabilities
        return Average(
            weights.mean(0),
            sd(weights),
            probabilities.mean(0),
            sd(probabilities),
            int((~self.converged).sum()),
        )


Learn = Callable[[np.ndarray, np.ndarray | None], tuple[np.ndarray, np.ndarray]]
"""From a batch of counts and the last generation's weights: new weights, and whether each fit converged."""


def batch_learner(design: Design, prior: Prior) -> Learn:
    """Finds the optimum. The last generation's weights only shorten the search."""

    def learn(counts: np.ndarray, start: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        grammar = fit(design, counts, prior, start=start)
        return grammar.weights, grammar.converged

    return learn


def online_learner(design: Design, prior: Prior, trials: int, plasticity: float, rng: np.random.Generator) -> Learn:
    """Starts from the prior's means and hears so many words. Its bias is whatever these leave of that start."""
    from soundlaw.methods.grammar.online import Learner

    learner = Learner(design, "maxent", rng, lower=prior.lower, upper=prior.upper)

    def learn(counts: np.ndarray, start: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
        weights = np.tile(np.clip(prior.mean, prior.lower, prior.upper), (len(counts), 1))
        for own, heard in zip(weights, counts, strict=True):
            if heard.any():
                learner.learn(own, heard, [(trials, plasticity)])
        return weights, np.ones(len(counts), dtype=bool)

    return learn


def generations(
    design: Design,
    counts: np.ndarray,
    learn: Learn,
    *,
    chains: int,
    forget: float,
    scheme: Literal["teacher", "learner"],
    rng: np.random.Generator | None,
) -> Iterator[Generation]:
    """Grammars without end. With no `rng`, every draw is replaced by its mean.

    The teacher scheme fits the whole lexicon; the learner scheme only the words that are remembered.
    """
    lexicon = np.tile(counts, (chains, 1))
    weights = None
    while True:
        forgotten = rng.binomial(np.rint(lexicon).astype(np.int64), forget) if rng else lexicon * forget
        remembered = lexicon - forgotten
        weights, converged = learn(lexicon if scheme == "teacher" else remembered, weights)
        probabilities = np.exp(design.log_probabilities(weights))
        yield Generation(weights, probabilities, converged)
        lexicon = remembered + draw_counts(design, design.totals(forgotten), probabilities, rng)


def draw_counts(
    design: Design, totals: np.ndarray, probabilities: np.ndarray, rng: np.random.Generator | None
) -> np.ndarray:
    """Share out each tableau's total among its candidates, at random or by expectation."""
    if rng is None:
        return np.asarray(totals * probabilities)
    drawn = np.empty_like(probabilities)
    for size in np.unique(design.sizes):
        rows = design.starts[design.sizes == size, None] + np.arange(size)
        drawn[..., rows] = rng.multinomial(totals[..., rows[:, 0]].astype(np.int64), probabilities[..., rows])
    return drawn


def summarise(
    tableaux: Tableaux, design: Design, history: Sequence[Average], chains: int, target: Tableaux | None
) -> dict[str, dict[str, Any]]:
    """Tables by generation, with one row for each input and candidate however many tableaux repeat it."""
    first: dict[tuple[str, str], int] = {}
    for row, pair in enumerate(zip(tableaux.row_inputs, tableaux.candidates, strict=True)):
        first.setdefault(pair, row)
    rows = design.row_of[list(first.values())]
    inputs, candidates = zip(*first, strict=True)
    _, input_of = np.unique(inputs, return_inverse=True)
    probabilities = np.array([generation.probabilities[rows] for generation in history])
    sds = np.array([generation.probabilities_sd[rows] for generation in history])

    counts, stages = {}, {}
    for name, stage in (("start", tableaux), ("target", target)):
        if stage:
            counts[name] = np.array([stage.pair_counts.get(pair, 0.0) for pair in first])
            with np.errstate(invalid="ignore"):
                stages[name] = counts[name] / np.bincount(input_of, counts[name])[input_of]

    length, numbers = len(history), np.arange(1, len(history) + 1)
    tables: dict[str, dict[str, Any]] = {
        "trajectory": {
            "generation": np.repeat(numbers, len(rows)),
            "input": inputs * length,
            "candidate": candidates * length,
            "probability": probabilities.ravel(),
            "sd": sds.ravel(),
            "se": sds.ravel() / np.sqrt(chains),
            **{name: np.tile(shares, length) for name, shares in stages.items()},
        },
        "weights": {
            "generation": np.repeat(numbers, len(tableaux.constraints)),
            "constraint": tableaux.constraints * length,
            "weight": np.concatenate([generation.weights for generation in history]),
            "sd": np.concatenate([generation.weights_sd for generation in history]),
        },
        "final": {
            "input": inputs,
            "candidate": candidates,
            "probability": probabilities[-1],
            "sd": sds[-1],
            **stages,
        },
    }
    if target:
        r2, size = r_squared(probabilities, stages["target"]), np.isfinite(stages["target"]).sum()
        attested = counts["target"] > 0
        with np.errstate(divide="ignore"):
            tables["fit"] = {
                "generation": numbers,
                "log_likelihood": np.log(probabilities[:, attested]) @ counts["target"][attested],
                "r2": r2,
                "adjusted_r2": 1 - (1 - r2) * (size - 1) / (size - 2) if size > 2 else None,
            }
    return tables
