"""What all the rankings that meet consistent conditions have in common, and how many they are.

The ranking arguments come from Fusional Reduction (Brasoveanu and Prince 2011).
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import comb, factorial

from soundlaw.methods.grammar.conditions import Conditions, union
from soundlaw.model.limits import Limit

SEARCH = Limit(
    "ranking-search",
    100_000,
    "sets of ranking conditions searched for the arguments, or for the number of rankings",
    "That part of the result is left out, with a note.",
)

# Conditions that are still to be met, and the constraints that are still to be ranked.
_Problem = tuple[int, tuple[int, ...]]


@dataclass(frozen=True, order=True)
class Argument:
    """At least one of `higher` outranks all of `lower`."""

    higher: tuple[int, ...]
    lower: tuple[int, ...]


def bases(conditions: Conditions) -> tuple[list[Argument], list[Argument]] | None:
    """The most informative basis and the skeletal basis; None if the search passes its limit."""
    informative, skeletal = set(), set()
    columns = list(zip(conditions.winning, conditions.losing, strict=True))
    waiting, seen, limit = [conditions.informative], {0, conditions.informative}, SEARCH.value
    while waiting:
        if len(seen) > limit:
            return None
        rows = waiting.pop()
        lower = [constraint for constraint, losing in enumerate(conditions.losing) if losing & rows]
        higher = [c for c, winning in enumerate(conditions.winning) if winning & rows and c not in lower]
        # Conditions that share only constraints without a W never fuse into an argument, so each group goes alone.
        groups = _groups((winning | losing) & rows for winning, losing in columns if winning & rows)
        residues = set(groups) if len(groups) > 1 else {rows & ~conditions.winning[c] for c in higher}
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

    Rankings are built from whichever end has fewer choices. Constraints that share no condition are counted apart
    and then interleaved.
    """
    whole = _problem(conditions, conditions.informative, range(len(conditions.losing)))
    counted: dict[_Problem, int] = {(0, ()): 1}
    parts: dict[_Problem, tuple[list[_Problem], bool]] = {}
    waiting, limit = [whole], SEARCH.value
    while waiting:
        if len(counted) > limit:
            return None
        problem = waiting[-1]
        if problem in counted:
            waiting.pop()
        elif problem not in parts:
            parts[problem] = _smaller_problems(conditions, *problem)
            waiting += parts[problem][0]
        else:
            smaller, independent = parts.pop(problem)
            counts, rest = [(counted[part], len(part[1])) for part in smaller], len(problem[1]) - 1
            counted[problem] = _interleaved(counts) if independent else sum(_among(rest, *count) for count in counts)
    return _among(len(conditions.losing), counted[whole], len(whole[1]))


def _problem(conditions: Conditions, rows: int, constraints: Sequence[int]) -> _Problem:
    """The conditions that have an L among these constraints, and the constraints that they involve."""
    rows &= union(conditions.losing[constraint] for constraint in constraints)
    return rows, tuple(c for c in constraints if (conditions.winning[c] | conditions.losing[c]) & rows)


def _smaller_problems(conditions: Conditions, rows: int, constraints: tuple[int, ...]) -> tuple[list[_Problem], bool]:
    """The independent parts, or else what is left after each choice of the highest or of the lowest constraint."""
    winning, losing = conditions.winning, conditions.losing
    if len(groups := _groups((winning[c] | losing[c]) & rows for c in constraints)) > 1:
        return [_problem(conditions, group, constraints) for group in groups], True
    with_one_w = with_two_ws = 0
    for constraint in constraints:
        with_two_ws |= with_one_w & winning[constraint]
        with_one_w |= winning[constraint]
    highest = [(c, rows & ~winning[c]) for c in constraints if not losing[c] & rows]
    lowest = [(c, rows) for c in constraints if not winning[c] & rows & ~with_two_ws]
    choices = min(highest, lowest, key=len)
    return [_problem(conditions, left, [c for c in constraints if c != placed]) for placed, left in choices], False


def _groups(sets: Iterable[int]) -> list[int]:
    """The unions of the sets that overlap."""
    groups: list[int] = []
    for own in sets:
        groups = [group for group in groups if not group & own] + [own | union(g for g in groups if g & own)]
    return groups


def _among(total: int, orders: int, size: int) -> int:
    """The orders of `total` constraints, of which all but `size` are free."""
    return orders * factorial(total) // factorial(size)


def _interleaved(counts: list[tuple[int, int]]) -> int:
    orders, placed = 1, 0
    for own, size in counts:
        placed += size
        orders *= own * comb(placed, size)
    return orders
