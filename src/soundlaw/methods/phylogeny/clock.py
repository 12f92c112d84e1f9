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

_FARTHEST = 8
_MOST_PASSES = 200
# A pass takes time in proportion to the tree's depth, so a ladder of thousands of tips gets fewer.
_MOST_LEVELS, _FEWEST_PASSES = 100_000, 10


def fit_lengths(levels: Levels, characters: Sequence[Character]) -> tuple[Floats, bool]:
    """The most probable lengths under equal rates, in the order of `levels`, and whether the search converged."""
    from scipy.optimize import minimize

    clock, parts = Clock(levels), list(batches(characters, levels))
    passes = np.clip(_MOST_LEVELS // len(levels.below), _FEWEST_PASSES, _MOST_PASSES)
    # Every branch bears on the root's age, so the search takes smaller steps in it, and ends three times sooner.
    scales = np.append(len(clock.inner) ** -0.5, np.ones(len(clock.inner) - 1))

    def loss(point: Floats) -> tuple[float, Floats]:
        value, gradient = clock.loss(point * scales, parts)
        return value, gradient * scales

    options = {"ftol": 1e-10, "maxfun": int(passes), "maxcor": 40}
    bounds = np.outer(_FARTHEST / scales, [-1, 1])
    found = minimize(loss, np.zeros(len(scales)), method="L-BFGS-B", jac=True, bounds=bounds, options=options)
    return clock.lengths(clock.ages(found.x * scales)), found.status != 1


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
