"""What all the rankings that meet consistent conditions have in common, and how many they are.

The ranking arguments come from Fusional Reduction (Brasoveanu and Prince 2011).
"""

from dataclasses import dataclass
from math import comb, factorial

from soundlaw.methods.grammar.conditions import Conditions, union
from soundlaw.model.limits import Limit

SEARCH = Limit(
    "ranking-search",
    200_000,
    "sets of ranking conditions searched for the arguments, or for the number of rankings",
    "That part of the result is left out, with a note.",
)


@dataclass(frozen=True, order=True)
class Argument:
    """At least one of `higher` outranks all of `lower`."""

    higher: tuple[int, ...]
    lower: tuple[int, ...]


def bases(conditions: Conditions) -> tuple[list[Argument], list[Argument]] | None:
    """The most informative basis and the skeletal basis; None if the search passes its limit."""
    informative, skeletal = set(), set()
    waiting, seen, limit = [conditions.informative], {0, conditions.informative}, SEARCH.value
    while waiting:
        if len(seen) > limit:
            return None
        rows = waiting.pop()
        lower = [constraint for constraint, losing in enumerate(conditions.losing) if losing & rows]
        higher = [c for c, winning in enumerate(conditions.winning) if winning & rows and c not in lower]
        residues = {rows & ~conditions.winning[constraint] for constraint in higher}
        anywhere = union(residues)
        if own := [constraint for constraint in lower if not conditions.losing[constraint] & anywhere]:
            informative.add(Argument(tuple(higher), tuple(lower)))
            skeletal.add(Argument(tuple(higher), tuple(own)))
        waiting += residues - seen
        seen |= residues
    return sorted(informative), sorted(skeletal)


def hasse(conditions: Conditions) -> list[tuple[int, int]]:
    """The pairs (higher, lower) that hold in every ranking, less those that follow by transitivity."""
    below = [set(conditions.demote(withheld=higher).unranked) for higher in range(len(conditions.losing))]
    return [
        (higher, lower)
        for higher, own in enumerate(below)
        for lower in sorted(own.difference(*(below[middle] for middle in own)))
    ]


def count_rankings(conditions: Conditions) -> int | None:
    """How many total rankings meet the conditions; None if the search passes its limit.

    Rankings are built from the top. Constraints that share no condition are counted apart and then interleaved.
    """
    involving = [winning | losing for winning, losing in zip(conditions.winning, conditions.losing, strict=True)]
    # For a set of conditions: the orders of the constraints that they involve, and how many those constraints are.
    counted = {0: (1, 0)}
    waiting, limit = [conditions.informative], SEARCH.value
    parts: dict[int, tuple[list[int], bool]] = {}
    while waiting:
        if len(counted) > limit:
            return None
        rows = waiting[-1]
        if rows in counted:
            waiting.pop()
        elif rows not in parts:
            parts[rows] = _smaller_sets(conditions, involving, rows)
            waiting += parts[rows][0]
        else:
            smaller, independent = parts.pop(rows)
            counts, size = [counted[part] for part in smaller], sum(bool(own & rows) for own in involving)
            orders = _interleaved(counts) if independent else sum(_among(size - 1, *count) for count in counts)
            counted[rows] = orders, size
    return _among(len(involving), *counted[conditions.informative])


def _smaller_sets(conditions: Conditions, involving: list[int], rows: int) -> tuple[list[int], bool]:
    """The independent groups of these conditions, or else what each constraint that can come next leaves of them."""
    involved = [constraint for constraint, own in enumerate(involving) if own & rows]
    groups: list[int] = []
    for constraint in involved:
        own = involving[constraint] & rows
        groups = [group for group in groups if not group & own] + [own | union(g for g in groups if g & own)]
    if len(groups) > 1:
        return groups, True
    return [rows & ~conditions.winning[c] for c in involved if not conditions.losing[c] & rows], False


def _among(total: int, orders: int, size: int) -> int:
    """The orders of `total` constraints, of which all but `size` are free."""
    return orders * factorial(total) // factorial(size)


def _interleaved(counts: list[tuple[int, int]]) -> int:
    orders, placed = 1, 0
    for own, size in counts:
        placed += size
        orders *= own * comb(placed, size)
    return orders
