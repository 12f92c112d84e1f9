"""All of a grammar's tiers as one machine: exact within a budget of states, and pruned beyond it."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from soundlaw.methods.phonotactics import passes
from soundlaw.methods.phonotactics.machine import (
    UNLIMITED,
    Indices,
    Machine,
    OverBudgetError,
    TierMachine,
    blank_machine,
    commonest_contexts,
    product,
    pruned_product,
    tier_machine,
)
from soundlaw.methods.phonotactics.words import Floats, Words, distinct_rows
from soundlaw.model.alphabet import EDGE, Members
from soundlaw.model.phonotactics import Constraint


@dataclass(frozen=True)
class Lattice:
    """`order` lists the constraints as the inner and then the outer machine hold them. `opening` is their
    violations by the first edge, which no step reads."""

    inner: TierMachine
    outer: Machine
    graph: passes.Graph
    order: NDArray[np.intp]
    opening: Floats
    exact: bool

    @property
    def states(self) -> int:
        return len(self.graph.inner)

    @property
    def counts_length(self) -> NDArray[np.bool_]:
        """The constraints that all words of one length violate equally, such as []."""
        completes, marks = self.inner.completes[:, 1:], np.zeros(len(self.order), bool)
        marks[self.order[: len(completes)]] = self.inner.ready.all(axis=0) & (np.ptp(completes, axis=1) == 0)
        return marks

    @property
    def groups(self) -> NDArray[np.intp]:
        """Each state's group."""
        return np.repeat(np.arange(len(self.graph.outer)), np.diff(self.graph.firsts))

    def remembering(self, tier: Members) -> tuple["Lattice", Indices]:
        """The same model with outer states that know the last symbol on a tier, and that symbol for each."""
        memory = tier_machine(tier, (), self.inner.following.shape[1], True)
        outer, pairs = product(self.outer, memory)
        graph = _joined(self.inner, outer)
        return Lattice(self.inner, outer, graph, self.order, self.opening, self.exact), memory.last[pairs[:, 1]]


def build(constraints: Sequence[Constraint], size: int, budget: int, pilot: Callable[[], Words]) -> Lattice:
    """Past the budget, the other tiers keep only the contexts that are commonest in the `pilot` words."""
    everything = (1 << size) - 1
    by_tier: dict[Members, list[int]] = {everything: []}
    for number, constraint in enumerate(constraints):
        by_tier.setdefault(constraint.tier.members, []).append(number)
    inner, *others = (
        tier_machine(tier, tuple(constraints[number].classes for number in numbers), size, tier == everything)
        for tier, numbers in by_tier.items()
    )
    order = np.array([number for numbers in by_tier.values() for number in numbers], np.intp)
    opening = np.array([len(own.classes) == 1 and own.classes[0] & EDGE for own in constraints], float)
    with suppress(OverBudgetError):
        outer = blank_machine(size)
        for machine in others:
            outer, _ = product(outer, machine, budget)
        return Lattice(inner, outer, _joined(inner, outer, budget if others else UNLIMITED), order, opening, True)
    contexts = commonest_contexts(others, pilot())
    kept = min(len(contexts), max(budget // 8, 1))
    while True:
        outer = pruned_product(others, contexts[:kept])
        graph = _joined(inner, outer)
        if len(graph.inner) <= budget or kept == 1:
            return Lattice(inner, outer, graph, order, opening, False)
        kept = max(int(0.9 * kept * budget / len(graph.inner)), 1)


def _joined(inner: TierMachine, outer: Machine, most: int = UNLIMITED) -> passes.Graph:
    firsts, kinds = distinct_rows(inner.following)
    pairs, groups, following = passes.reachable(
        kinds.astype(np.int32), inner.following[firsts], outer.following, inner.start, outer.start, most
    )
    if not len(pairs):
        raise OverBudgetError
    order = np.lexsort((inner.last[pairs[:, 0]], groups))
    places = np.empty(len(order), np.uint32)
    places[order] = np.arange(len(order))
    starts = np.concatenate([[0], np.bincount(groups).cumsum()]).astype(np.uint32)
    inners, outers = pairs[order].T.astype(np.uint32, order="C")
    return passes.Graph(starts, inners, outers[starts[:-1]], places[following], int(places[0]))
