"""Finite-state machines that remember just as much of a word as a grammar's constraints need."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from soundlaw.methods.phonotactics import passes
from soundlaw.methods.phonotactics.classes import flags
from soundlaw.methods.phonotactics.words import Floats, Words, distinct_rows
from soundlaw.model.alphabet import Members

Indices = NDArray[np.int32]
Patterns = tuple[tuple[Members, ...], ...]
UNLIMITED = 2**31 - 1


class OverBudgetError(Exception):
    """A product of machines has more states than were allowed."""


@dataclass(frozen=True)
class Machine:
    """`following` is states by symbols, and `start` is the state after the first edge. Reading a symbol violates
    the constraints that are `ready` (states by constraints) and that it `completes` (constraints by symbols)."""

    following: Indices
    start: int
    ready: Floats
    completes: Floats

    def __len__(self) -> int:
        return len(self.following)

    def factors(self, weights: Floats) -> Floats:
        """What each step multiplies a word's probability by."""
        return np.exp(self.ready @ (-weights[:, None] * self.completes))

    def violations(self, flow: Floats) -> Floats:
        """Each constraint's count, given how often each step is taken."""
        return np.einsum("ca,ca->c", self.ready.T @ flow, self.completes)


@dataclass(frozen=True)
class TierMachine(Machine):
    """`last` is a state's last symbol, if the machine keeps it; `shorter` is the state with only that in mind."""

    last: Indices
    shorter: Indices


@lru_cache(maxsize=64)
def tier_machine(tier: Members, patterns: Patterns, size: int, keep_last: bool = False) -> TierMachine:
    """Contexts (the last two symbols on the tier) share a state when they leave the same constraints open.
    State 0 is the empty context."""
    on_tier = flags(tier, size)
    symbols = np.flatnonzero(on_tier)
    # Every constraint's three classes; a short one is padded in front with one that always matches.
    # Row 0 stands for no symbol.
    slots = np.ones((3, len(symbols) + 1, len(patterns)), bool)
    completes = np.zeros((len(patterns), size))
    for number, classes in enumerate(patterns):
        for slot, members in enumerate(classes, 3 - len(classes)):
            slots[slot, 0, number], slots[slot, 1:, number] = False, flags(members, size)[symbols]
        completes[number] = flags(classes[-1] & tier, size)
    is_trigram = ~slots[0, 0]
    identity = np.eye(len(symbols) + 1, dtype=bool)[:, : None if keep_last else 0]
    _, lasts = distinct_rows(np.hstack([slots[0], slots[1], identity, np.ones((len(symbols) + 1, 1), bool)]))
    open_pairs = np.packbits(slots[0][:, None, is_trigram] & slots[1][None, :, is_trigram], axis=2)
    last_kinds = np.broadcast_to(lasts.astype(np.uint16)[:, None].view(np.uint8), (*open_pairs.shape[:2], 2))
    firsts, kinds = distinct_rows(np.concatenate([open_pairs, last_kinds], axis=2).reshape(len(lasts) ** 2, -1))
    order = np.argsort(firsts)
    states = np.argsort(order)[kinds].reshape(len(lasts), len(lasts)).astype(np.int32)
    before, last = np.divmod(firsts[order], len(lasts))
    following = np.repeat(np.arange(len(order), dtype=np.int32)[:, None], size, axis=1)
    following[:, symbols] = states[last, 1:]
    ready = (slots[0][before] & slots[1][last]).astype(float)
    last_symbols = symbols[np.maximum(last - 1, 0)].astype(np.int32)
    return TierMachine(following, int(states[0, 1]), ready, completes, last_symbols, states[0, last])


def blank_machine(size: int) -> Machine:
    return Machine(np.zeros((1, size), np.int32), 0, np.zeros((1, 0)), np.zeros((0, size)))


def product(one: Machine, other: Machine, most: int = UNLIMITED) -> tuple[Machine, Indices]:
    """Both machines at once, and the pair of states for each of its own."""
    kinds = np.arange(len(one), dtype=np.int32)
    pairs, _, following = passes.reachable(kinds, one.following, other.following, one.start, other.start, most)
    if not len(pairs):
        raise OverBudgetError
    return _combined([one, other], pairs, following, 0), pairs


def commonest_contexts(machines: list[TierMachine], pilot: Words) -> Indices:
    """The combinations of the machines' states that the pilot words visit, the most visited first."""
    visits = np.column_stack([passes.walk(machine.following, machine.start, pilot.codes) for machine in machines])
    firsts, kinds = distinct_rows(visits)
    counts = np.bincount(kinds)
    counts[kinds[0]] = len(kinds)
    return visits[firsts[np.lexsort((firsts, -counts))]]


def pruned_product(machines: list[TierMachine], kept: Indices) -> Machine:
    """A product with only the `kept` combinations of states, of which the first is the start. A step that leaves
    them goes to the nearest: tier by tier, it forgets the older symbol, then both, or else takes the commonest."""
    kept_prefixes = np.zeros(len(kept), np.intp)
    prefixes = np.zeros((len(kept), machines[0].following.shape[1]), np.intp)
    for machine, states in zip(machines, kept.T, strict=True):
        _, firsts, longer = np.unique(kept_prefixes * len(machine) + states, return_index=True, return_inverse=True)
        children = np.full((kept_prefixes.max() + 1, len(machine)), -1, np.int32)
        children[kept_prefixes, states] = longer
        commonest = longer[np.unique(kept_prefixes, return_index=True)[1]]
        wanted = machine.following[states]
        found = children[prefixes, wanted]
        for fallback in (children[prefixes, machine.shorter[wanted]], children[prefixes, 0], commonest[prefixes]):
            found = np.where(found < 0, fallback, found)
        kept_prefixes, prefixes = longer, found
    return _combined([*machines], kept, firsts[prefixes].astype(np.int32), 0)


def _combined(machines: list[Machine], states: Indices, following: Indices, start: int) -> Machine:
    ready = np.hstack([machine.ready[own] for machine, own in zip(machines, states.T, strict=True)])
    return Machine(following, start, ready, np.vstack([machine.completes for machine in machines]))
