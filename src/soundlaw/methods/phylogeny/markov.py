"""Markov models of words on a tree, with given or fitted rates: equal rates (Lewis 2001), and gain and loss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from soundlaw.methods.phylogeny.levels import Batch, Floats, Levels, Shares, batches
from soundlaw.methods.phylogeny.pruning import Process, Pruning
from soundlaw.methods.phylogeny.search import maximise
from soundlaw.model.characters import Character

Rates = Literal["each", "shared"]
RootPrior = Literal["stationary", "flat"]

_LOGITS = np.array([-18, -9, -6, -4, -2.5, -1, 0, 1, 2.5, 4, 6, 9, 18], dtype=float)


@dataclass(frozen=True)
class Fit:
    """By character. Under equal rates, `rates` has one row, of leaving a state; else two, of gain and of loss."""

    rates: Floats
    prior: RootPrior = "stationary"

    def process(self, batch: Batch) -> Process:
        return process_of(batch, self.rates[:, batch.members], self.prior)


@dataclass(frozen=True)
class Likelihood:
    log_likelihoods: Floats
    shares: Shares


def process_of(batch: Batch, rates: Floats, prior: RootPrior = "stationary") -> Process:
    flat = batch.real / batch.sizes
    if len(rates) == 1:
        return Process(flat, rates[0] * batch.sizes / np.maximum(batch.sizes - 1, 1), flat)
    speeds = rates.sum(axis=0)
    frequencies = rates[::-1] / speeds
    return Process(frequencies, speeds, flat if prior == "flat" else frequencies)


def reconstruct(levels: Levels, characters: Sequence[Character], fit: Fit, floors: Floats) -> Likelihood:
    """`floors`, by node of the tree, is the probability above which a state is kept."""
    log_likelihoods, shares = np.zeros(len(characters)), []
    floors = floors[levels.order, None, None]
    for batch in batches(characters, levels):
        pruning = Pruning(levels, batch)
        log_likelihoods[batch.members] = pruning.log_likelihoods(fit.process(batch), levels.lengths)
        for level in pruning.marginals():
            found = np.flatnonzero(level.probabilities > floors[level.nodes])
            rows, states, columns = np.unravel_index(found, level.probabilities.shape)
            nodes = levels.order[level.nodes][rows]
            shares.append(Shares(batch.members[columns], nodes, states, level.probabilities.take(found)))
    return Likelihood(log_likelihoods, Shares.joined(shares))


def fit_equal_rates(levels: Levels, characters: Sequence[Character], rates: Rates) -> Fit:
    parts, grid = list(batches(characters, levels)), _log_rate_grid(levels)
    fitted = np.zeros((1, len(characters)))
    if rates == "shared":
        best, _ = maximise(lambda log_rate: np.array([_total(levels, parts, np.exp(log_rate))]), grid, 1)
        return Fit(fitted + np.exp(best))
    for batch in parts:
        fitted[0, batch.members] = _rate_of_each(_scorer(levels, batch, "flat"), grid, len(batch))
    return Fit(fitted)


def _rate_of_each(score: Callable[[Floats], Floats], grid: Floats, count: int) -> Floats:
    return np.exp(maximise(lambda log_rates: score(np.exp([log_rates])), grid, count)[0])


def fit_gain_loss(levels: Levels, characters: Sequence[Character], rates: Rates, prior: RootPrior) -> Fit:
    """The search is over the logarithm of gain plus loss, and the log odds of gain to loss."""
    parts, grid = list(batches(characters, levels)), _log_rate_grid(levels)
    fitted = np.zeros((2, len(characters)))
    if rates == "each":
        for batch in parts:
            fitted[:, batch.members] = _gain_loss_of_each(_scorer(levels, batch, prior), grid, len(batch))
        return Fit(fitted, prior)
    from scipy.optimize import minimize

    def loss(point: Floats) -> float:
        return -_total(levels, parts, _gain_loss(*point), prior) / len(characters)

    start = min((np.array([log_speed, -2.0]) for log_speed in grid[1:-2:2]), key=loss)
    bounds = [(grid[0], grid[-1]), (_LOGITS[0], _LOGITS[-1])]
    best = minimize(loss, start, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-12, "gtol": 1e-6}).x
    return Fit(fitted + _gain_loss(*best)[:, None], prior)


def _gain_loss_of_each(score: Callable[[Floats], Floats], grid: Floats, count: int) -> Floats:
    """A search within a search, since the two rates lie on a ridge, and often at its end."""

    def best_speeds(logits: Floats) -> tuple[Floats, Floats]:
        return maximise(lambda log_speeds: score(_gain_loss(log_speeds, logits)), grid, count)

    logits, _ = maximise(lambda logits: best_speeds(logits)[1], _LOGITS, count)
    return _gain_loss(best_speeds(logits)[0], logits)


def _gain_loss(log_speeds: Floats, logits: Floats) -> Floats:
    return np.exp(log_speeds) / (1 + np.exp([-logits, logits]))


def _scorer(levels: Levels, batch: Batch, prior: RootPrior) -> Callable[[Floats], Floats]:
    pruning = Pruning(levels, batch)
    return lambda rates: pruning.log_likelihoods(process_of(batch, rates, prior), levels.lengths)


def _total(levels: Levels, parts: Sequence[Batch], rates: Floats, prior: RootPrior = "flat") -> float:
    """The log-likelihood of all characters at the same rates. Only one batch's arrays are held at a time."""
    return sum(_scorer(levels, batch, prior)(np.outer(rates, np.ones(len(batch)))).sum() for batch in parts)


def _log_rate_grid(levels: Levels) -> Floats:
    """From no change in the whole tree to many on its shortest branch, and closest where the usual answers lie."""
    lengths = levels.lengths[1:]
    usual = np.geomspace(0.3 / lengths.sum(), 10 / lengths.mean(), 9)
    return np.log([1e-8 / lengths.sum(), *usual, 100 / lengths.mean(), 1000 / lengths.min()])
