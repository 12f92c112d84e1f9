"""A tree and its characters laid out for NumPy: a level of nodes at a time, and a batch of characters at once.

Arrays over a batch have the axes (node, state, character). Characters with fewer states than the widest are padded.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, pairwise

import numpy as np
from numpy.typing import NDArray

from soundlaw.model.characters import Character
from soundlaw.model.tree import Tree

Ints = NDArray[np.intp]
Floats = NDArray[np.float64]

_BATCH_CELLS = 4_000_000
# Padding this many cells costs about as much as the calls that one more batch makes at one level.
_CELLS_PER_LEVEL = 15_000


@dataclass(frozen=True)
class Level:
    """The nodes of one depth. `parents` are those with most children first, so `ranks[r]`, which has
    the r-th child of each, lines up with the start of `parents`."""

    nodes: slice
    parents: Ints
    ranks: list[Ints]


class Levels:
    """Nodes are renumbered breadth first: `order` gives their numbers in the tree. `below` starts under the root."""

    def __init__(self, tree: Tree, taxa: Sequence[str]) -> None:
        order, bounds = [0], [0, 1]
        while bounds[-2] < bounds[-1]:
            order += [child for node in order[bounds[-2] :] for child in tree.children[node]]
            bounds.append(len(order))
        self.order = np.array(order)
        position = np.argsort(self.order)
        self.parents = position[np.array(tree.parents)[self.order]]
        self.child_counts = np.bincount(self.parents[1:], minlength=len(order))
        self.first_children = np.cumsum(self.child_counts) - self.child_counts + 1
        tips = dict(zip(tree.tip_names, tree.tips, strict=True))
        self.taxa = position[[tips[taxon] for taxon in taxa]]
        self.has_lengths = tree.has_lengths
        lengths = np.array([tree.lengths[node] or 0.0 for node in order]) if tree.has_lengths else np.ones(len(order))
        # No change can happen on a branch of length 0, so two such sisters with different words would be impossible.
        self.lengths = np.where(lengths > 0, lengths, np.abs(lengths[1:]).mean() * 1e-9)
        self.below = [self._level(*span) for span in pairwise(bounds[1:-1])]

    def __len__(self) -> int:
        return len(self.order)

    def _level(self, start: int, stop: int) -> Level:
        parents = np.flatnonzero(np.bincount(self.parents[start:stop] - self.parents[start])) + self.parents[start]
        parents = parents[np.argsort(-self.child_counts[parents], kind="stable")]
        counts, first = self.child_counts[parents], self.first_children[parents]
        return Level(slice(start, stop), parents, [first[counts > rank] + rank for rank in range(counts[0])])


class Batch:
    """Characters of about the same width. `members` are their numbers among all the characters."""

    def __init__(self, characters: Sequence[Character], members: Sequence[int], taxa: int) -> None:
        self.members = np.array(members)
        self.characters = [characters[member] for member in members]
        self.sizes = np.array([len(character.states) for character in self.characters])
        self.width = int(self.sizes.max())
        self.real = np.arange(self.width)[:, None] < self.sizes
        self.taxa = np.fromiter(chain.from_iterable(character.taxa for character in self.characters), np.intp)
        self.codes = np.fromiter(chain.from_iterable(character.codes for character in self.characters), np.intp)
        self.columns = np.repeat(np.arange(len(members)), [len(character.taxa) for character in self.characters])
        weights = [character.weights for character in self.characters if character.weights]
        self.weights = np.concatenate(weights) if weights else None
        self.word_counts = np.bincount(self.taxa * len(members) + self.columns, minlength=taxa * len(members))
        self.word_counts = self.word_counts.reshape(taxa, len(members))

    def __len__(self) -> int:
        return len(self.members)

    @cached_property
    def allowed(self) -> NDArray[np.bool_]:
        """The states that each taxon may have: any of its synonyms, or any at all if its word is unknown."""
        allowed = (self.word_counts == 0)[:, None, :] & self.real
        allowed[self.taxa, self.codes, self.columns] = True
        return allowed


def batches(characters: Sequence[Character], levels: Levels) -> Iterator[Batch]:
    """Widest first. A batch ends when it is too large, or has more padding than a new batch would cost."""
    members: list[int] = []
    width = padding = 0
    for member in sorted(range(len(characters)), key=lambda member: -len(characters[member].states)):
        size = len(characters[member].states)
        cells = len(levels) * width * (len(members) + 1)
        if members and (cells > _BATCH_CELLS or padding * len(levels) > _CELLS_PER_LEVEL * len(levels.below)):
            yield Batch(characters, members, len(levels.taxa))
            members = []
        width, padding = (width, padding + width - size) if members else (size, 0)
        members.append(member)
    if members:
        yield Batch(characters, members, len(levels.taxa))


@dataclass(frozen=True)
class Shares:
    """Parallel arrays: the share that a state of a character has at a node, numbered as in the tree."""

    characters: Ints
    nodes: Ints
    states: Ints
    shares: Floats

    @classmethod
    def joined(cls, parts: Sequence["Shares"]) -> "Shares":
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in cls.__annotations__))

    def take(self, rows: NDArray) -> "Shares":
        return Shares(self.characters[rows], self.nodes[rows], self.states[rows], self.shares[rows])

    def summed(self) -> "Shares":
        """One row for each character, node and state, in that order."""
        places = (self.characters, self.nodes, self.states)
        shape = [int(column.max(initial=0)) + 1 for column in places]
        keys, rows = np.unique(np.ravel_multi_index(places, shape), return_inverse=True)
        characters, nodes, states = np.unravel_index(keys, shape)
        return Shares(characters, nodes, states, np.bincount(rows, self.shares).astype(float))
