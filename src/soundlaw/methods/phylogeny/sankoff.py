"""Weighted parsimony with directed costs (Sankoff 1975), with exact counts of the optimal scenarios.

A pass from the tips prices every state at every node. A pass from the root then keeps only the states that some
optimal scenario uses, which are few. Counting, shares and sampling all work on that small graph.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

from soundlaw.methods.phylogeny.levels import Batch, Floats, Ints, Levels, Shares, batches
from soundlaw.model.characters import Character
from soundlaw.model.errors import SoundlawError

DECIMALS = 6
_CELLS_AT_ONCE = 1_000_000


@dataclass(frozen=True)
class Parsimony:
    """By character. `samples` has the axes (scenario, node, character), and holds states."""

    costs: list[int | float]
    scenarios: list[int]
    shares: Shares
    samples: Ints


@dataclass(frozen=True)
class _Layer:
    """The optimal (node, character, state) entries of one depth."""

    nodes: Ints
    columns: Ints
    states: Ints


@dataclass(frozen=True)
class _Branches:
    """What joins a layer to the next. A branch leads from the entry `sources[branch]` to one child of its node.
    Its options, the entries that the child may then take, are the `targets` where `branch_of` names it."""

    sources: Ints
    branch_of: Ints
    targets: Ints


def reconstruct(
    levels: Levels,
    characters: Sequence[Character],
    costs: Sequence[Floats],
    samples: int = 0,
    rng: np.random.Generator | None = None,
) -> Parsimony:
    """`costs[character][a, b]` is for the parent's state a becoming the child's b. It may be infinite."""
    totals: list[int | float] = [0] * len(characters)
    scenarios = [0] * len(characters)
    shares, drawn = [], np.zeros((samples, len(levels), len(characters)), dtype=np.intp)
    for batch in batches(characters, levels):
        steps, unit, forbidden = _whole_costs([costs[member] for member in batch.members], batch, len(levels))
        least, excess, messages = _price(levels, batch, steps)
        layers, links = _optimal_graph(levels, steps, excess, messages)
        counts, probabilities = _count(layers, links, np.float64)
        if not counts.sum() < 2**53:
            counts, probabilities = _count(layers, links, object)
        per_character = np.add.reduceat(counts, _starts(layers[0].columns))
        root_shares = (counts / per_character[layers[0].columns]).astype(float)
        shares += _shares(levels, batch, layers, links, root_shares, probabilities)
        for member, cost, count in zip(batch.members, least.tolist(), per_character.tolist(), strict=True):
            if cost >= forbidden:
                concept = characters[member].concept
                raise SoundlawError(f"Every scenario for {concept!r} has a forbidden change. Make some costs finite.")
            totals[member] = cost * unit.numerator if unit.denominator == 1 else float(cost * unit)
            scenarios[member] = int(count)
        if samples and rng:
            drawn[:, :, batch.members] = _sample(levels, layers, links, root_shares, probabilities, samples, rng)
    return Parsimony(totals, scenarios, Shares.joined(shares), drawn)


def _whole_costs(costs: Sequence[Floats], batch: Batch, nodes: int) -> tuple[NDArray, Fraction, int]:
    """The costs in whole units, so that ties are exact, and in the narrowest type, which is the fastest.
    Also the unit, and the cost that stands for a forbidden change. The axes are (character, parent, child)."""
    padded = np.zeros((len(batch), batch.width, batch.width))
    for column, matrix in enumerate(costs):
        padded[column, : len(matrix), : len(matrix)] = matrix
    finite = np.isfinite(padded)
    padded[~finite] = 0
    scale = 1 if (padded == np.rint(padded)).all() else 10**DECIMALS
    steps = np.rint(padded * scale).astype(np.int64)
    divisor = 1 if scale == 1 else max(int(np.gcd.reduce(steps, axis=None)), 1)
    steps //= divisor
    forbidden = int(steps.max()) * nodes + 1
    if not finite.all() and forbidden * nodes >= 2**62:
        raise SoundlawError("The costs have too many digits for a tree of this size. Round them.")
    steps[~finite] = forbidden
    return steps.astype(np.min_scalar_type(-2 * int(steps.max()) - 2)), Fraction(divisor, scale), forbidden


def _price(levels: Levels, batch: Batch, steps: NDArray) -> tuple[Ints, NDArray, NDArray]:
    """Each character's least cost; how much more a clade costs with each state at its top than with the best;
    and the same for each state of the clade's parent. An excess above every step can never pay, and is capped."""
    cap = int(steps.max()) + 1
    excess = np.empty((len(levels), batch.width, len(batch)), dtype=steps.dtype)
    messages = np.empty_like(excess)
    excess[levels.taxa] = ~batch.allowed * steps.dtype.type(cap)
    messages[levels.taxa] = _tip_messages(batch, steps)
    total_type = np.min_scalar_type(-cap * (int(levels.child_counts.max()) + 2))
    total_type = np.promote_types(total_type, steps.dtype)
    padding = np.where(batch.real, 0, cap * (levels.child_counts.max() + 1)).astype(total_type)
    by_child = np.ascontiguousarray(steps.transpose(2, 1, 0))
    is_uniform = (steps == cap - 1).sum() == (batch.sizes * (batch.sizes - 1)).sum()
    least = np.zeros(len(batch), dtype=np.int64)
    for level in reversed(levels.below):
        total = messages[level.ranks[0]].astype(total_type)
        for children in level.ranks[1:]:
            total[: len(children)] += messages[children]
        np.maximum(total, padding, out=total)
        best = total.min(axis=1, keepdims=True)
        least += best.sum(axis=(0, 1))
        excess[level.parents] = own = np.minimum(total - best, cap).astype(steps.dtype)
        messages[level.parents] = np.minimum(own, cap - 1) if is_uniform else _cheapest(by_child, own)
    return least, excess, messages


def _tip_messages(batch: Batch, steps: NDArray) -> NDArray:
    """The cost of reaching a tip's word, or the nearest of its synonyms. An unknown word costs nothing."""
    to_words = steps.transpose(0, 2, 1).copy()[batch.columns, batch.codes]
    messages = np.zeros((*batch.word_counts.shape, batch.width), dtype=steps.dtype)
    messages[batch.taxa, batch.columns] = to_words
    several = batch.word_counts[batch.taxa, batch.columns] > 1
    np.minimum.at(messages, (batch.taxa[several], batch.columns[several]), to_words[several])
    return messages.transpose(0, 2, 1)


def _cheapest(by_child: NDArray, excess: NDArray) -> NDArray:
    """For each state of the parent, the least over the child's states of the step plus the child's excess."""
    count = max(1, _CELLS_AT_ONCE // by_child.size)
    parts = (excess[start : start + count, :, None, :] for start in range(0, len(excess), count))
    return np.concatenate([(by_child + part).min(axis=1) for part in parts])


def _optimal_graph(
    levels: Levels, steps: NDArray, excess: NDArray, messages: NDArray
) -> tuple[list[_Layer], list[_Branches]]:
    _, width, count = excess.shape
    excess_rows, step_rows = excess.transpose(0, 2, 1).reshape(-1, width), steps.reshape(-1, width)
    columns, states = np.nonzero(excess[0].T == 0)
    layers, links = [_Layer(np.zeros_like(columns), columns, states)], []
    for _ in levels.below:
        above = layers[-1]
        child_counts = levels.child_counts[above.nodes]
        sources = np.repeat(np.arange(len(child_counts)), child_counts)
        offsets = levels.first_children[above.nodes] - (np.cumsum(child_counts) - child_counts)
        children, columns, states = (
            offsets[sources] + np.arange(len(sources)),
            above.columns[sources],
            above.states[sources],
        )
        rows = children * count + columns
        prices = step_rows.take(columns * width + states, axis=0) + excess_rows.take(rows, axis=0)
        best = messages.take((children * width + states) * count + columns)
        branch_of, states = np.divmod(np.flatnonzero(prices == best[:, None]), width)
        entries, targets = np.unique(rows[branch_of] * width + states, return_inverse=True)
        rows, states = np.divmod(entries, width)
        layers.append(_Layer(*np.divmod(rows, count), states))
        links.append(_Branches(sources, branch_of, targets))
    return layers, links


def _starts(groups: Ints) -> Ints:
    """Where each run of equal numbers starts."""
    is_first = np.ones(len(groups), dtype=bool)
    is_first[1:] = groups[1:] != groups[:-1]
    return np.flatnonzero(is_first)


def _count(layers: list[_Layer], links: list[_Branches], number: type) -> tuple[NDArray, list[Floats]]:
    """The scenarios under each root entry, and each option's share of those through its branch.
    Floats are exact below 2**53; past that, `number` is `object`, for Python's unbounded integers."""
    counts: NDArray = np.ones(len(layers[-1].nodes), dtype=number)
    probabilities = []
    with np.errstate(over="ignore", invalid="ignore"):
        for layer, link in zip(layers[-2::-1], links[::-1], strict=True):
            by_option = counts[link.targets]
            by_branch = np.add.reduceat(by_option, _starts(link.branch_of))
            probabilities.append((by_option / by_branch[link.branch_of]).astype(float))
            counts = np.ones(len(layer.nodes), dtype=number)
            np.multiply.at(counts, link.sources, by_branch)
    return counts, probabilities[::-1]


def _shares(
    levels: Levels, batch: Batch, layers: list[_Layer], links: list[_Branches], root: Floats, options: list[Floats]
) -> list[Shares]:
    shares: list[NDArray] = [root]
    for link, probabilities in zip(links, options, strict=True):
        shares.append(np.bincount(link.targets, shares[-1][link.sources[link.branch_of]] * probabilities))
    return [
        Shares(batch.members[layer.columns], levels.order[layer.nodes], layer.states, own)
        for layer, own in zip(layers, shares, strict=True)
    ]


def _sample(
    levels: Levels,
    layers: list[_Layer],
    links: list[_Branches],
    root: Floats,
    options: list[Floats],
    count: int,
    rng: np.random.Generator,
) -> Ints:
    """Scenarios drawn uniformly. Every branch draws an option, and those under a chosen entry take effect."""
    drawn = np.zeros((count, len(levels), layers[0].columns[-1] + 1), dtype=np.intp)
    scenarios = np.repeat(np.arange(count), drawn.shape[2])
    entries = _draw(layers[0].columns, root, count, rng).ravel()
    for depth, layer in enumerate(layers):
        drawn[scenarios, levels.order[layer.nodes[entries]], layer.columns[entries]] = layer.states[entries]
        if depth < len(links):
            link, chosen = links[depth], np.zeros((count, len(layer.nodes)), dtype=bool)
            chosen[scenarios, entries] = True
            scenarios, branches = np.nonzero(chosen[:, link.sources])
            entries = link.targets[_draw(link.branch_of, options[depth], count, rng)[scenarios, branches]]
    return drawn


def _draw(groups: Ints, probabilities: Floats, count: int, rng: np.random.Generator) -> Ints:
    """One member of each group, `count` times. A group's probabilities sum to 1, so group g spans g to g + 1."""
    starts = _starts(groups)
    points = np.arange(len(starts)) + rng.random((count, len(starts)))
    return np.clip(np.searchsorted(np.cumsum(probabilities), points), starts, np.append(starts[1:], len(groups)) - 1)
