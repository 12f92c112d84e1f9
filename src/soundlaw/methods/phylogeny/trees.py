"""Pruning, rooting and comparing trees. Every walk is a loop over nodes in preorder, or the reverse."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from math import log

from soundlaw.model.errors import SoundlawError
from soundlaw.model.findings import listed
from soundlaw.model.tree import Tree

Clade = tuple[int, int]
"""A bit for each tip, and the number of unary nodes between the node and the lowest one with those tips."""


class _Draft:
    """A tree that can be edited."""

    def __init__(self, tree: Tree) -> None:
        self.tree, self.children = tree, [list(children) for children in tree.children]
        self.names, self.lengths = list(tree.names), list(tree.lengths)

    def add(self, name: str, length: float | None, children: list[int]) -> int:
        self.names.append(name)
        self.lengths.append(length)
        self.children.append(children)
        return len(self.names) - 1

    def finished(self, root: int, dissolving: Collection[int] = ()) -> Tree:
        """A node in `dissolving` that has one child gives way to it, and their branches are joined."""
        parents: list[int] = []
        names, lengths = [], []
        waiting = [(root, -1)]
        while waiting:
            node, parent = waiting.pop()
            length = self.lengths[node]
            while node in dissolving and len(self.children[node]) == 1:
                node = self.children[node][0]
                own = self.lengths[node]
                length = None if length is None or own is None else length + own
            waiting += [(child, len(parents)) for child in reversed(self.children[node])]
            parents.append(parent)
            names.append(self.names[node])
            lengths.append(length if parent >= 0 else None)
        return Tree(tuple(parents), tuple(names), tuple(lengths), self.tree.name, self.tree.line)


def pruned(tree: Tree, keep: Collection[str]) -> Tree:
    """The tree of these tips. Nodes that pruning leaves with one child go; those that had one already stay."""
    draft = _Draft(tree)
    is_kept = [False] * len(tree)
    for node in reversed(range(len(tree))):
        draft.children[node] = [child for child in tree.children[node] if is_kept[child]]
        is_kept[node] = bool(draft.children[node]) if tree.children[node] else tree.names[node] in keep
    return draft.finished(0, {node for node, children in enumerate(tree.children) if len(children) > 1})


def with_tips_under(tree: Tree, tips: Mapping[str, Sequence[str]]) -> Tree:
    """Each node with one of these labels gives it up, and gets the new tips that are listed for it."""
    draft = _Draft(tree)
    for node, children in enumerate(tree.children):
        if names := tips.get(tree.names[node]):
            length = tree.lengths[children[0] if children else node]
            draft.children[node] += [draft.add(name, length, []) for name in names]
            draft.names[node] = ""
    return draft.finished(0)


def rooted(tree: Tree, outgroup: Collection[str]) -> Tree:
    """The root moves to the middle of the branch that parts the outgroup from the rest, unless it is there already."""
    bits = {name: 1 << number for number, name in enumerate(tree.tip_names)}
    tips, wanted = [tips for tips, _ in clades(tree, bits)], sum(bits[name] for name in set(outgroup))
    below = next((node for node in range(1, len(tree)) if tips[node] in (wanted, tips[0] ^ wanted)), None)
    if below is None or wanted == tips[0]:
        remedy = "Name tips that form a clade, or just one of them."
        raise SoundlawError(f"No branch parts the outgroup ({listed(outgroup)}) from the other tips. {remedy}")
    if tree.parents[below] == 0 and len(tree.children[0]) == 2:
        return tree
    draft, length = _Draft(tree), tree.lengths[below]
    draft.lengths[below] = length = length and length / 2
    root = new_parent = draft.add("", None, [below])
    child, node = below, tree.parents[below]
    while node >= 0 and tips[child] != tips[0]:
        draft.children[node].remove(child)
        draft.children[new_parent].append(node)
        draft.lengths[node], length = length, tree.lengths[node]
        # A label named a clade that no longer exists.
        draft.names[node] = ""
        new_parent, child, node = node, node, tree.parents[node]
    return draft.finished(root, {new_parent})


def star(tree: Tree) -> Tree:
    """All tips on the root, each as far from it as before."""
    depths = [0.0] * len(tree)
    for node, parent in enumerate(tree.parents[1:], 1):
        depths[node] = depths[parent] + max(tree.lengths[node] or 0, 0)
    lengths = (depths[tip] if tree.is_measured else tree.lengths[tip] for tip in tree.tips)
    return Tree((-1, *[0] * len(tree.tips)), ("", *tree.tip_names), (None, *lengths))


def common_ancestor(tree: Tree, nodes: Collection[int]) -> int:
    """In preorder, the last node's first ancestor that comes no later than the first node."""
    first, ancestor = min(nodes), max(nodes)
    while ancestor > first:
        ancestor = tree.parents[ancestor]
    return ancestor


def clades(tree: Tree, bits: Mapping[str, int]) -> list[Clade]:
    found: list[Clade] = [(0, 0)] * len(tree)
    for node in reversed(range(len(tree))):
        children = tree.children[node]
        tips = sum(found[child][0] for child in children) if children else bits[tree.names[node]]
        found[node] = (tips, found[children[0]][1] + 1 if len(children) == 1 else 0)
    return found


def most_credible(sample: Sequence[Tree]) -> tuple[int, list[list[int]]]:
    """The tree whose clades are most frequent in the sample, and for every tree, the node of that tree that each
    of its own nodes stands for (-1 for none)."""
    if len(sample) == 1:
        return 0, [list(range(len(sample[0])))]
    bits = {name: 1 << number for number, name in enumerate(sample[0].tip_names)}
    each = [clades(tree, bits) for tree in sample]
    counts = Counter(clade for own in each for clade in own)
    best = max(range(len(sample)), key=lambda number: sum(log(counts[c] / len(sample)) for c in each[number]))
    nodes = {clade: node for node, clade in enumerate(each[best]) if node}
    return best, [[0, *(nodes.get(clade, -1) for clade in own[1:])] for own in each]


def end_tips(tree: Tree) -> list[tuple[int, int]]:
    """Each node's first and last tip."""
    ends = [(node, node) for node in range(len(tree))]
    for node in reversed(range(len(tree))):
        if children := tree.children[node]:
            ends[node] = (ends[children[0]][0], ends[children[-1]][1])
    return ends


def node_names(tree: Tree, shown: Mapping[str, str]) -> list[str]:
    """A distinct name for each node: its label, or else its first and last tip as `shown`. A number at an inner
    node is a support value, and no name."""
    names, taken = list(tree.names), set(tree.tip_names)
    for node, (first, last) in enumerate(end_tips(tree)):
        if tree.children[node]:
            label = tree.names[node]
            if not any(map(str.isalpha, label)) or label in taken:
                label = f"{shown[tree.names[first]]}..{shown[tree.names[last]]}" if node else "root"
            while label in taken:
                label += "'"
            taken.add(label)
            names[node] = label
    return names
