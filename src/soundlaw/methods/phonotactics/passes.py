"""The loops over a lattice, compiled.

A state pairs an `inner` state, on the default tier, with an `outer` one, for all other tiers. States that lead to
the same successors form a group, which runs from `firsts[group]` to `firsts[group + 1]`. A group's mass is summed
in short dense rows, which the processor vectorises, and is scattered to the successors only once.
Symbol 0 ends the word. Mass is divided by `growth` at each step, so that long words do not overflow.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numba import njit
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.int32]
Function = TypeVar("Function", bound=Callable[..., Any])


def compiled(function: Function) -> Function:
    return cast(Function, njit(cache=True, fastmath={"reassoc", "contract", "nsz"}, error_model="numpy")(function))


class Graph(NamedTuple):
    """Unsigned indices spare the compiled loops a test for negative ones."""

    firsts: NDArray[np.uint32]
    inner: NDArray[np.uint32]
    outer: NDArray[np.uint32]
    following: NDArray[np.uint32]
    start: int


@compiled
def reachable(
    kinds: Indices, rows: Indices, others: Indices, start: int, other_start: int, most: int
) -> tuple[Indices, Indices, Indices]:
    """The pairs of states that two machines reach together, each pair's group, and each group's successors.
    The first machine's state s leads to `rows[kinds[s]]`. There are no pairs if they would be more than `most`."""
    size = rows.shape[1]
    most = min(most, len(kinds) * len(others))
    pair_numbers = np.zeros((len(others), len(kinds)), np.int32)
    group_numbers = np.zeros((len(others), len(rows)), np.int32)
    pairs, groups = np.empty((most, 2), np.int32), np.empty(most, np.int32)
    following = np.empty((min(most, len(rows) * len(others)), size), np.int32)
    pairs[0, 0], pairs[0, 1], pair_numbers[other_start, start] = start, other_start, 1
    found, done, grouped = 1, 0, 0
    while done < found:
        kind, other = kinds[pairs[done, 0]], pairs[done, 1]
        if not group_numbers[other, kind]:
            following[grouped, 0] = 0
            for symbol in range(1, size):
                one, two = rows[kind, symbol], others[other, symbol]
                if not pair_numbers[two, one]:
                    if found == most:
                        return pairs[:0], groups[:0], following[:0]
                    pairs[found, 0], pairs[found, 1] = one, two
                    found += 1
                    pair_numbers[two, one] = found
                following[grouped, symbol] = pair_numbers[two, one] - 1
            grouped += 1
            group_numbers[other, kind] = grouped
        groups[done] = group_numbers[other, kind] - 1
        done += 1
    return pairs[:found], groups[:found], following[:grouped]


@compiled
def walk(following: Indices, start: int, codes: NDArray[np.intp]) -> Indices:
    """The state after each code."""
    states = np.empty(len(codes), np.int32)
    state = start
    for place in range(len(codes)):
        state = following[state, codes[place]] if codes[place] else start
        states[place] = state
    return states


@compiled
def forward(graph: Graph, inner: Floats, outer: Floats, steps: int) -> tuple[Floats, Floats, Floats]:
    """The mass of prefixes by length and state, the mass of whole words by length, and each step's growth."""
    size = inner.shape[1]
    mass = np.zeros((steps + 2, len(graph.inner)))
    ends, growth, leaving = np.zeros(steps + 1), np.ones(steps + 1), np.zeros(size)
    mass[0, graph.start] = 1.0
    for step in range(steps + 1):
        now, after = mass[step], mass[step + 1]
        for group in range(len(graph.outer)):
            total = 0.0
            for state in range(graph.firsts[group], graph.firsts[group + 1]):
                own, row = now[state], graph.inner[state]
                if own > 0:
                    total += own
                    for symbol in range(size):
                        leaving[symbol] += own * inner[row, symbol]
            if total > 0:
                row = graph.outer[group]
                ends[step] += leaving[0] * outer[row, 0]
                leaving[0] = 0.0
                for symbol in range(size):
                    after[graph.following[group, symbol]] += leaving[symbol] * outer[row, symbol]
                    leaving[symbol] = 0.0
        total = 1e-300
        for state in range(len(after)):
            total += after[state]
        growth[step] = total
        for state in range(len(after)):
            after[state] *= 1 / total
    return mass, ends, growth


@compiled
def backward(
    graph: Graph, inner: Floats, outer: Floats, mass: Floats, growth: Floats, stops: Floats
) -> tuple[Floats, Floats, Floats]:
    """The worth of each state by length, and how often each step of the inner and the outer machine is taken.
    A word that ends after n symbols is worth `stops[n]`."""
    size = inner.shape[1]
    worth = np.zeros(mass.shape)
    inner_flow, outer_flow = np.zeros(inner.shape), np.zeros(outer.shape)
    onward = np.zeros(size)
    for step in range(len(stops) - 1, -1, -1):
        after, shrink = worth[step + 1], 1 / growth[step]
        for group in range(len(graph.outer)):
            other = graph.outer[group]
            for symbol in range(size):
                onward[symbol] = after[graph.following[group, symbol]] * outer[other, symbol] * shrink
            onward[0] = stops[step] * outer[other, 0]
            for state in range(graph.firsts[group], graph.firsts[group + 1]):
                own, row = mass[step, state], graph.inner[state]
                if own > 0:
                    total = 0.0
                    for symbol in range(size):
                        value = inner[row, symbol] * onward[symbol]
                        total += value
                        inner_flow[row, symbol] += own * value
                        outer_flow[other, symbol] += own * value
                    worth[step, state] = total
    return worth, inner_flow, outer_flow


@compiled
def trigram_flow(
    graph: Graph,
    inner: Floats,
    outer: Floats,
    mass: Floats,
    worth: Floats,
    growth: Floats,
    stops: Floats,
    last: Indices,
    on_tier: NDArray[np.uint32],
    off_tier: NDArray[np.uint32],
) -> Floats:
    """Expected trigram counts on a tier whose last symbol, as a place in `on_tier`, each state knows."""
    width = len(on_tier)
    counts = np.zeros((width, width, width))
    # A state's worth, split by the next symbol on the tier. No mass leads to a state that has none, so it needs none.
    split, split_after = np.zeros((len(last), width)), np.zeros((len(last), width))
    inner_on, inner_off = inner[:, on_tier].copy(), inner[:, off_tier].copy()
    direct, skipping, leaving = np.zeros(width), np.zeros((width, len(off_tier))), np.zeros(width)
    for step in range(len(stops) - 1, -1, -1):
        split, split_after, shrink = split_after, split, 1 / growth[step]
        for group in range(len(graph.outer)):
            other, end, total = graph.outer[group], graph.firsts[group + 1], 0.0
            for state in range(graph.firsts[group], end):
                total += mass[step, state]
            if total == 0:
                continue
            direct[0] = stops[step] * outer[other, 0]
            for third in range(1, width):
                symbol = on_tier[third]
                direct[third] = worth[step + 1, graph.following[group, symbol]] * outer[other, symbol] * shrink
            for place, symbol in enumerate(off_tier):
                target, factor = graph.following[group, symbol], outer[other, symbol] * shrink
                for third in range(width):
                    skipping[third, place] = split_after[target, third] * factor
            for state in range(graph.firsts[group], end):
                own, row = mass[step, state], graph.inner[state]
                if own > 0:
                    for third in range(width):
                        leaving[third] += own * inner_on[row, third]
                        split[state, third] = inner_on[row, third] * direct[third]
                    for third in range(width if len(off_tier) else 0):
                        total = 0.0
                        for place in range(len(off_tier)):
                            total += inner_off[row, place] * skipping[third, place]
                        split[state, third] += total
                if state + 1 == end or last[state + 1] != last[state]:
                    first = np.uint32(last[state])
                    for second in range(1, width):
                        symbol = on_tier[second]
                        target, factor = graph.following[group, symbol], leaving[second] * outer[other, symbol] * shrink
                        leaving[second] = 0.0
                        if factor > 0:
                            for third in range(width):
                                counts[first, second, third] += factor * split_after[target, third]
    return counts


@compiled
def count_matches(
    graph: Graph,
    inner: Floats,
    outer: Floats,
    growth: Floats,
    stops: Floats,
    tracker: NDArray[np.uint32],
    hits: NDArray[np.uint32],
    start: int,
    below: int,
) -> Floats:
    """The expected number of words with 0, 1, ... `below` - 1 matches of a pattern. Its machine has the steps
    `tracker`, and `hits` marks those that complete a match."""
    size, states = inner.shape[1], len(graph.inner)
    now, after = np.zeros((len(tracker), below + 1, states)), np.zeros((len(tracker), below + 1, states))
    words, leaving = np.zeros(below + 1), np.zeros(size)
    offsets = np.zeros(tracker.shape, np.uint64)
    for place in range(len(tracker)):
        for symbol in range(size):
            offsets[place, symbol] = (tracker[place, symbol] * (below + 1) + hits[place, symbol]) * states
    now[start, 0, graph.start] = 1.0
    for step in range(len(stops)):
        shrink = 1 / growth[step]
        for count in range(min(below, step + 1)):
            targets = after.reshape(-1)[count * states :]
            for place in range(len(tracker)):
                sources = now[place, count]
                for group in range(len(graph.outer)):
                    total = 0.0
                    for state in range(graph.firsts[group], graph.firsts[group + 1]):
                        own, row = sources[state], graph.inner[state]
                        if own > 0:
                            total += own
                            sources[state] = 0.0
                            for symbol in range(size):
                                leaving[symbol] += own * inner[row, symbol]
                    if total > 0:
                        row = graph.outer[group]
                        words[count + hits[place, 0]] += leaving[0] * outer[row, 0] * stops[step]
                        leaving[0] = 0.0
                        for symbol in range(size):
                            target = offsets[place, symbol] + graph.following[group, symbol]
                            targets[target] += leaving[symbol] * outer[row, symbol] * shrink
                            leaving[symbol] = 0.0
        now, after = after, now
    return words[:below]
