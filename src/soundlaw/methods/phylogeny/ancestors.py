"""Ancestral words on one tree or averaged over a sample, and the words that are proposed for one node."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from soundlaw.methods.phylogeny.levels import Floats, Shares
from soundlaw.methods.phylogeny.models import Reconstruction, Reconstructor
from soundlaw.methods.phylogeny.trees import common_ancestor, most_credible
from soundlaw.model.tree import Tree

# Likelihood gives every state some probability at every node. Below this, only the ancestor's are kept.
FLOOR = 1e-3
_TIE = 1e-7


@dataclass(frozen=True)
class Ancestors:
    """`found` is on `tree`, the sample's most credible. `support` is the share of trees that have each node."""

    tree: Tree
    found: Reconstruction
    support: Floats
    ancestor: int
    trees: int


def reconstruct(
    reconstructor: Reconstructor,
    sample: Sequence[Tree],
    descendants: Sequence[str] = (),
    scenarios: int = 0,
    rng: Any = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Ancestors:
    """The ancestor is the last one common to the labels in `descendants`, or else the root. It is averaged over
    all trees, and any other node over those that have its clade."""
    best, counterparts = most_credible(sample)
    ancestor = _ancestor(sample[best], descendants)
    support, results = np.zeros(len(sample[best])), []
    parts: list[Shares] = []
    for number, tree in enumerate(sample):
        own, nodes = _ancestor(tree, descendants), np.array(counterparts[number])
        nodes[nodes == ancestor], nodes[own] = -1, ancestor
        floors = np.where(nodes < 0, np.inf, FLOOR if len(sample) == 1 else FLOOR / 10)
        floors[own] = 0
        found = reconstructor.on(tree, floors, scenarios if number == best else 0, rng)
        shares = replace(found.shares, nodes=nodes[found.shares.nodes])
        parts = [Shares.joined([*parts, shares.take(shares.nodes >= 0)]).summed()]
        support[nodes[nodes >= 0]] += 1
        results.append(replace(found, shares=shares.take(np.arange(0))))
        progress((number + 1) / len(sample))
    shares = replace(parts[0], shares=np.minimum(parts[0].shares / support[parts[0].nodes], 1))
    values = dict(results[best].values)
    if len(sample) > 1:
        for name in values.keys() - {"scenarios"}:
            values[name] = np.mean([result.values[name] for result in results], axis=0).tolist()
    warnings = list(dict.fromkeys(warning for result in results for warning in result.warnings))
    found = replace(results[best], values=values, shares=shares, warnings=warnings)
    return Ancestors(sample[best], found, support / len(sample), ancestor, len(sample))


def _ancestor(tree: Tree, labels: Sequence[str]) -> int:
    return common_ancestor(tree, [tree.names.index(label) for label in labels]) if labels else 0


@dataclass(frozen=True)
class Candidate:
    code: int
    share: float
    is_proposed: bool


def candidates(reconstructor: Reconstructor, ancestors: Ancestors) -> list[list[Candidate]]:
    """Each concept's words at the ancestor, the largest share first.

    Parsimony on one tree proposes every optimal word. Otherwise the best word is proposed, with any that tie, and
    under a binary model every word that is more likely present than not.
    """
    shares, model = ancestors.found.shares, reconstructor.model
    own = shares.take(shares.nodes == ancestors.ancestor)
    own = own.take(np.lexsort((own.states, -own.shares.round(9), own.characters)))
    found: list[list[Candidate]] = [[] for _ in reconstructor.concepts]
    for concept, code, share in zip(own.characters.tolist(), own.states.tolist(), own.shares.tolist(), strict=True):
        bar = found[concept][0].share if found[concept] else share
        if model.is_parsimony and ancestors.trees == 1:
            bar = 0
        found[concept].append(Candidate(code, share, share >= min(bar, 0.5 if model.is_binary else 1) - _TIE))
    return found


def by_concept(reconstructor: Reconstructor, values: dict[str, list[Any]]) -> dict[str, list[Any]]:
    """A binary model's costs and log-likelihoods add up over a concept's words, and its scenarios multiply."""
    if not reconstructor.sets:
        return values
    members: list[list[int]] = [[] for _ in reconstructor.concepts]
    for character, concept in enumerate(reconstructor.sets.concepts):
        members[concept].append(character)
    totals: dict[str, Callable[..., Any]] = {"cost": sum, "log_likelihood": sum, "scenarios": math.prod}
    return {
        name: [total(values[name][character] for character in own) for own in members]
        for name, total in totals.items()
        if name in values
    }
