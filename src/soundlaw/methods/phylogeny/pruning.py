"""Felsenstein's (1981) pruning algorithm: the likelihood of characters on a tree, and marginal states at its nodes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from soundlaw.methods.phylogeny.levels import Batch, Floats, Levels

# A product of this many messages cannot underflow.
_RESCALE_EVERY = 8


@dataclass(frozen=True)
class Process:
    """At the rate `speeds`, a character's state is drawn anew from `frequencies`; `prior` is on the root's state.
    Equal rates, and gain and loss, are both of this form, so a branch takes one pass over the states."""

    frequencies: Floats
    speeds: Floats
    prior: Floats


@dataclass(frozen=True)
class Marginals:
    """For one level: each state's probability, and the slope of the log-likelihood in each branch's length."""

    nodes: slice
    probabilities: Floats
    slopes: Floats


class Pruning:
    """One batch on one tree. `marginals` uses what the last call of `log_likelihoods` left behind."""

    def __init__(self, levels: Levels, batch: Batch) -> None:
        self.levels, self.batch = levels, batch
        self.partials = np.empty((len(levels), batch.width, len(batch)))
        self.partials[levels.taxa] = batch.allowed
        if batch.weights is not None:
            self.partials[levels.taxa[batch.taxa], batch.codes, batch.columns] = batch.weights
        self.messages = np.empty_like(self.partials)
        self.means = np.empty((len(levels), len(batch)))
        self.real = batch.real.astype(float)

    def log_likelihoods(self, process: Process, lengths: Floats) -> Floats:
        """By character. A node's message is the likelihood of its clade for each state of its parent."""
        self.process = process
        self.redrawn = -np.expm1(-lengths[:, None] * process.speeds)
        kept, scales = 1 - self.redrawn[:, None, :], []
        for level in reversed(self.levels.below):
            nodes = level.nodes
            np.einsum("nkc,kc->nc", self.partials[nodes], process.frequencies, out=self.means[nodes])
            messages = np.multiply(self.partials[nodes], kept[nodes], out=self.messages[nodes])
            messages += (self.redrawn[nodes] * self.means[nodes])[:, None, :]
            product = self.messages[level.ranks[0]]
            product *= self.real
            for rank, children in enumerate(level.ranks[1:], 1):
                product[: len(children)] *= self.messages[children]
                if rank % _RESCALE_EVERY == 0:
                    scales.append(_rescale(product[: len(children)]))
            scales.append(_rescale(product))
            self.partials[level.parents] = product
        return np.log(np.concatenate(scales)).sum(axis=0) + np.log((self.partials[0] * process.prior).sum(axis=0))

    def marginals(self) -> Iterator[Marginals]:
        """A level at a time, from the root."""
        root = self.partials[:1] * self.process.prior
        above = Marginals(slice(0, 1), root / root.sum(axis=1, keepdims=True), np.zeros((1, len(self.batch))))
        yield above
        for level in self.levels.below:
            nodes, redrawn = level.nodes, self.redrawn[level.nodes]
            # Dividing out the node's own message leaves what the rest of the tree says about its parent.
            outside = above.probabilities[self.levels.parents[nodes] - above.nodes.start]
            outside /= self.messages[nodes]
            total = np.einsum("nkc->nc", outside)
            outside *= (1 - redrawn)[:, None, :]
            outside += (redrawn * total)[:, None, :] * self.process.frequencies
            outside *= self.partials[nodes]
            above = Marginals(nodes, outside, self.process.speeds * (self.means[nodes] * total - 1))
            yield above


def _rescale(partials: Floats) -> Floats:
    sums = np.einsum("nkc->nc", partials)
    partials *= (1 / sums)[:, None, :]
    return sums
