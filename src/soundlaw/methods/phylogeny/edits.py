"""The morphemes that are added, dropped and replaced between the words of a concept."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from soundlaw.methods.phylogeny.levels import Floats, Ints
from soundlaw.model.characters import Word

Alignment = Literal["cheapest", "similarity", "published"]
"""`cheapest` minimises the cost. `similarity` maximises matches less mismatches and gaps, and prices the result.
`published` does too, but then reads a literal hyphen as a gap, as the code of List (2016) does."""

_HYPHEN = 0
_PAIRS_AT_ONCE = 200_000


@dataclass(frozen=True)
class Prices:
    substitution: float
    insertion: float
    deletion: float


def edit_costs(concepts: Sequence[Sequence[Word]], prices: Prices, alignment: Alignment) -> list[Floats]:
    """For each concept's words, the cost of each (parent, child) pair. All pairs are aligned side by side."""
    words = [word for concept in concepts for word in concept]
    lengths = np.array([len(word) for word in words])
    numbers = {"-": _HYPHEN}
    codes = np.full((lengths.max(), len(words)), -1, dtype=np.int32)
    codes.T[np.arange(len(codes)) < lengths[:, None]] = [numbers.setdefault(m, len(numbers)) for w in words for m in w]
    sizes = np.array([len(concept) for concept in concepts])
    partners = np.repeat(sizes, sizes)
    parents = np.repeat(np.arange(len(words)), partners)
    first_partner = np.repeat(np.cumsum(sizes) - sizes, sizes)
    children = np.arange(len(parents)) + (first_partner - (np.cumsum(partners) - partners))[parents]
    longest = np.maximum(lengths[parents], lengths[children])
    costs = np.zeros(len(parents))
    for length in np.unique(lengths):
        alike = np.flatnonzero(longest == length)
        for pairs in np.array_split(alike, len(alike) // _PAIRS_AT_ONCE + 1):
            a, b = parents[pairs], children[pairs]
            costs[pairs] = _aligned(codes[:length, a], codes[:length, b], lengths[a], lengths[b], prices, alignment)
    return [part.reshape(size, size) for part, size in zip(np.split(costs, np.cumsum(sizes**2)), sizes, strict=False)]


def _aligned(
    parents: NDArray, children: NDArray, parent_lengths: Ints, child_lengths: Ints, prices: Prices, alignment: Alignment
) -> Floats:
    """Needleman and Wunsch's table, a row at a time. A cell holds the penalty and the cost of its best path."""
    penalties, match = (prices, 0) if alignment == "cheapest" else (Prices(1, 1, 1), -1)
    zeros = np.zeros(len(parent_lengths))
    row = [(zeros + j * penalties.insertion, zeros + j * prices.insertion) for j in range(len(children) + 1)]
    costs = zeros + child_lengths * prices.insertion
    has_hyphens = alignment == "published"
    for i, parent in enumerate(parents, 1):
        deletion = _hyphenated(parent, _HYPHEN, prices) if has_hyphens else prices.deletion
        above, row = row, [(row[0][0] + penalties.deletion, row[0][1] + deletion)]
        for j, child in enumerate(children, 1):
            differs = parent != child
            insertion = _hyphenated(_HYPHEN, child, prices) if has_hyphens else prices.insertion
            substitution = _hyphenated(parent, child, prices) if has_hyphens else differs * prices.substitution
            # A tie goes to the insertion, then to the diagonal.
            penalty, cost = row[j - 1][0] + penalties.insertion, row[j - 1][1] + insertion
            for other_penalty, other_cost in (
                (above[j - 1][0] + np.where(differs, penalties.substitution, match), above[j - 1][1] + substitution),
                (above[j][0] + penalties.deletion, above[j][1] + deletion),
            ):
                cost = np.where(other_penalty < penalty, other_cost, cost)
                penalty = np.minimum(penalty, other_penalty)
            row.append((penalty, cost))
        ending = np.flatnonzero(parent_lengths == i)
        costs[ending] = np.array([cost for _, cost in row])[child_lengths[ending], ending]
    return costs


def _hyphenated(parent: NDArray | int, child: NDArray | int, prices: Prices) -> Floats:
    """The price of a column in which a hyphen is a gap. Two gaps are free only where gaps cost the same both ways."""
    is_same = (parent == child) & ((parent != _HYPHEN) | (prices.insertion == prices.deletion))
    cases = np.broadcast_arrays(is_same, parent == _HYPHEN, child == _HYPHEN)
    return np.select(cases, [0.0, prices.insertion, prices.deletion], prices.substitution)
