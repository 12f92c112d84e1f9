"""The contexts of rules: how two are generalised, and which ones a context accepts.

A side is read outwards from the change. Its elements are bit masks: single segments, then at most one class, then
the word's edge if the side is closed. An open side accepts anything beyond its last element.
"""

from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache, partial

from soundlaw.methods.morphology.classes import Inventory
from soundlaw.model.limits import Limit

RULES = Limit("rules-per-change", 300_000, "rules for one change", "Use a sample of the paradigms, or the model gcm.")

Side = tuple[int, ...]
Context = tuple[Side, Side]


def generalised(first: Side, second: Side, inventory: Inventory) -> Side:
    """The narrowest side that accepts all that either does."""
    edge = inventory.edge
    for depth, (one, other) in enumerate(zip(first, second, strict=False)):
        if one == other and one.bit_count() == 1:
            continue
        if edge in (one, other) or not (members := inventory.smallest_class(one | other)):
            return first[:depth]
        is_closed = first[depth + 1 :] == second[depth + 1 :] == (edge,)
        return (*first[:depth], members, edge) if is_closed else (*first[:depth], members)
    return min(first, second, key=len)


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
    if len(rights) == 1:
        return {(left, right) for right in rights for left in side_generalisations(lefts, inventory)}
    if len(lefts) == 1:
        return {(left, right) for left in lefts for right in side_generalisations(rights, inventory)}
    # Generalising is associative, so each word need only be combined with the rules and words before it.
    known: dict[Side, set[Side]] = {}
    found: dict[Side, set[Side]] = defaultdict(set)
    for left, right in contexts:
        widened = cache(partial(generalised, right, inventory=inventory))
        new: dict[Side, set[Side]] = defaultdict(set)
        for other, others in known.items():
            new[generalised(left, other, inventory)].update(map(widened, others))
        for side, own in new.items():
            found[side] |= own
            known.setdefault(side, set()).update(own)
        known.setdefault(left, set()).add(right)
        RULES.check(sum(map(len, found.values())))
    return {(left, right) for left, own in found.items() for right in own} - {((), ())}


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
