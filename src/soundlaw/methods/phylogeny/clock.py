"""Branch lengths for a tree that has none: node ages under which all tips are equally far from the root.

Each inner node's age is a share of its parent's. The log odds of that share have a standard normal prior, centred
where they would be if every level of the tree took the same time. The unit is one expected change of word.
"""

from collections.abc import Sequence

import numpy as np

from soundlaw.methods.phylogeny.levels import Batch, Floats, Levels, batches
from soundlaw.methods.phylogeny.markov import process_of
from soundlaw.methods.phylogeny.pruning import Pruning
from soundlaw.model.characters import Character

_MOST_PASSES = 200


def fit_lengths(levels: Levels, characters: Sequence[Character]) -> tuple[Floats, bool]:
    """The most probable lengths under equal rates, in the order of `levels`, and whether the search converged."""
    from scipy.optimize import minimize

    clock, parts = Clock(levels), list(batches(characters, levels))
    options = {"ftol": 1e-10, "maxfun": _MOST_PASSES}
    bounds = [(-8, 8)] * len(clock.inner)
    found = minimize(clock.loss, np.zeros(len(clock.inner)), (parts,), "L-BFGS-B", True, bounds=bounds, options=options)
    return clock.lengths(clock.ages(found.x)), found.status != 1


class Clock:
    """The parameters are the logarithm of the root's age, and each other inner node's distance from its prior."""

    def __init__(self, levels: Levels) -> None:
        self.levels, self.inner = levels, np.flatnonzero(levels.child_counts)
        self.edges = list(zip(self.inner[1:].tolist(), levels.parents[self.inner[1:]].tolist(), strict=True))
        heights = np.minimum(levels.child_counts, 1)
        for node, parent in reversed(self.edges):
            heights[parent] = max(heights[parent], heights[node] + 1)
        own, parents = heights[self.inner[1:]], heights[levels.parents[self.inner[1:]]]
        self.centres = np.log(own / (parents - own))

    def shares(self, parameters: Floats) -> Floats:
        return 1 / (1 + np.exp(-self.centres - parameters[1:]))

    def ages(self, parameters: Floats) -> Floats:
        ages = [0.0] * len(self.levels)
        ages[0] = float(np.exp(parameters[0]))
        for (node, parent), share in zip(self.edges, self.shares(parameters).tolist(), strict=True):
            ages[node] = ages[parent] * share
        return np.array(ages)

    def lengths(self, ages: Floats) -> Floats:
        return np.maximum(ages[self.levels.parents] - ages, 1e-12)

    def loss(self, parameters: Floats, parts: Sequence[Batch]) -> tuple[float, Floats]:
        """Minus the log posterior, and its gradient."""
        levels, ages = self.levels, self.ages(parameters)
        log_likelihood, slopes = 0.0, np.zeros(len(levels))
        for batch in parts:
            pruning, process = Pruning(levels, batch), process_of(batch, np.ones((1, len(batch))))
            log_likelihood += pruning.log_likelihoods(process, self.lengths(ages)).sum()
            slopes += np.concatenate([level.slopes for level in pruning.marginals()]).sum(axis=1)
        # A node's age lengthens its children's branches and shortens its own, and scales every age below it.
        by_log_age = (ages * (np.bincount(levels.parents[1:], slopes[1:], len(levels)) - slopes)).tolist()
        for node, parent in reversed(self.edges):
            by_log_age[parent] += by_log_age[node]
        gradient = np.array(by_log_age)[self.inner] * np.append(1, 1 - self.shares(parameters))
        return float(parameters @ parameters) / 2 - log_likelihood, parameters - gradient
