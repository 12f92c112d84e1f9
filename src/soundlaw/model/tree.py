"""Rooted trees as flat lists, so that nothing that walks them recurses."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property


@dataclass(frozen=True)
class Tree:
    """Nodes are numbered in preorder: the root is 0, with the parent -1, and a clade is a run of numbers.

    A node without a label has the name "". `lengths` are of the branch above each node, None where there is none.
    """

    parents: tuple[int, ...]
    names: tuple[str, ...]
    lengths: tuple[float | None, ...]
    name: str = ""
    line: int | None = field(default=None, compare=False)

    def __len__(self) -> int:
        return len(self.parents)

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.parents]
        for node, parent in enumerate(self.parents[1:], 1):
            children[parent].append(node)
        return children

    @cached_property
    def tips(self) -> list[int]:
        inner = set(self.parents)
        return [node for node in range(len(self)) if node not in inner]

    @property
    def tip_names(self) -> list[str]:
        return [self.names[tip] for tip in self.tips]

    @property
    def has_lengths(self) -> bool:
        """Whether every branch below the root has a length, and not all are 0."""
        return None not in self.lengths[1:] and any(self.lengths[1:])

    @property
    def is_measured(self) -> bool:
        """Whether it has lengths that differ. Classifications such as Glottolog's give every branch the same."""
        return self.has_lengths and len(set(self.lengths[1:])) > 1


@dataclass(frozen=True)
class Trees:
    """The trees of one file: a single tree, or a sample. `aliases` are a node's other names, such as its Glottocode."""

    trees: tuple[Tree, ...]
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
