"""The contexts of rules: how they are generalised, and which ones a context accepts.

A side is read outwards from the change. Its elements are bit masks: single segments, then at most one class, then
the word's edge if the side is closed. An open side accepts anything beyond its last element.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cache

from soundlaw.methods.morphology.classes import Inventory
from soundlaw.model.limits import Limit

RULES = Limit("rules-per-change", 300_000, "rules for one change", "Use a sample of the paradigms, or the model gcm.")

Side = tuple[int, ...]
Context = tuple[Side, Side]


def side_generalisations(sides: Collection[Side], inventory: Inventory) -> set[Side]:
    """What every set of two or more distinct words generalises to, when only one side varies.

    The words form a trie, and a node's rules follow from its children alone, so no two words are compared.
    """
    edge, found = inventory.edge, set()
    nodes = [(0, list(sides))]
    while nodes:
        depth, words = nodes.pop()
        children = defaultdict(list)
        for word in words:
            children[word[depth]].append(word)
        nodes += [(depth + 1, own) for own in children.values() if len(own) > 1]
        if len(children) < 2:
            continue
        shared = words[0][:depth]
        if children.pop(edge, None):
            found.add(shared)
        earlier: set[tuple[int, bool]] = set()
        combined: set[tuple[int, bool]] = set()
        for segment, own in children.items():
            endings = {word[depth + 1] == edge for word in own}
            combined |= {
                (inventory.smallest_class(members | segment), closed and ends)
                for members, closed in earlier
                if members
                for ends in endings
            }
            earlier |= combined | {(segment, ends) for ends in endings}
        for members, closed in combined:
            found.add(shared if not members else (*shared, members, edge) if closed else (*shared, members))
        RULES.check(len(found))
    return found


def generalisations(contexts: Collection[Context], inventory: Inventory) -> set[Context]:
    """What every set of two or more distinct contexts generalises to, except for the context that accepts all."""
    lefts, rights = ({context[side] for context in contexts} for side in (0, 1))
    if len(rights) < len(lefts):
        mirrored = generalisations([(right, left) for left, right in contexts], inventory)
        return {(left, right) for right, left in mirrored}
    if len(lefts) == 1:
        return {(left, right) for left in lefts for right in side_generalisations(rights, inventory)}
    # Each rule accepts its own set of words. So pair every left side with what the right sides of its words
    # generalise to, and of the pairs that accept the same words keep the first, whose left side is the narrowest.
    words = list(contexts)
    index = ContextIndex(words)
    with_left = {left: index.accepted((left, ())) for left in lefts | side_generalisations(lefts, inventory)}
    with_right = cache(lambda right: index.accepted(((), right)))
    rules: dict[int, Context] = {}
    for left, rows in sorted(with_left.items(), key=lambda item: item[1].bit_count()):
        own = {words[row][1] for row in set_bits(rows)}
        for right in own | side_generalisations(own, inventory):
            if (accepted := rows & with_right(right)).bit_count() > 1:
                rules.setdefault(accepted, (left, right))
        RULES.check(len(rules))
    return set(rules.values()) - {((), ())}


class ContextIndex:
    """Gives each of many contexts one bit of an integer, so that a few ANDs find those that a rule accepts.
    A None takes up a bit that is never set."""

    def __init__(self, contexts: Sequence[Context | None]) -> None:
        size = len(contexts) // 8 + 1
        self._rows = bit_mask([context is not None for context in contexts])
        places: dict[tuple[int, int, int], bytearray] = defaultdict(lambda: bytearray(size))
        for row, context in enumerate(contexts):
            byte, bit = row >> 3, 1 << (row & 7)
            for side, elements in enumerate(context or ()):
                for depth, element in enumerate(elements):
                    places[side, depth, element][byte] |= bit
        self._having: dict[tuple[int, int], dict[int, int]] = defaultdict(dict)
        for (side, depth, element), rows in places.items():
            self._having[side, depth][element] = int.from_bytes(rows, "little")
        self._within = cache(self._rows_within)

    def _rows_within(self, side: int, depth: int, members: int) -> int:
        rows = 0
        for element, own in self._having[side, depth].items():
            if element & members == element:
                rows |= own
        return rows

    def accepted(self, context: Context) -> int:
        rows = self._rows
        for side, elements in enumerate(context):
            for depth, members in enumerate(elements):
                rows &= self._within(side, depth, members)
        return rows


def bit_mask(flags: Sequence[bool]) -> int:
    """The integer whose lowest bit is the first flag."""
    return int("".join("1" if flag else "0" for flag in reversed(flags)) or "0", 2)


def set_bits(mask: int) -> Iterator[int]:
    while mask:
        highest = mask.bit_length() - 1
        mask ^= 1 << highest
        yield highest
