"""Ranking conditions, and Recursive Constraint Demotion (Tesar and Smolensky 2000).

A condition compares a winner with a rival: some constraint that prefers the winner (W) must outrank every
constraint that prefers the rival (L). A set of conditions is an integer with one bit for each.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import or_

import numpy as np

# A conflict is grown from this many conditions in turn, and the smallest is kept.
_SEEDS = 200


def union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)


def members(bits: int) -> Iterator[int]:
    """The positions of the bits that are set, in order."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def column_sets(marks: np.ndarray) -> list[int]:
    """For each column of a boolean matrix, the set of rows that are true."""
    return [int.from_bytes(column.tobytes(), "little") for column in np.packbits(marks.T, axis=1, bitorder="little")]


def irreducible(rows: Iterable[int], conflicts: Callable[[list[int]], bool]) -> list[int]:
    """Thin out conflicting rows until none can be dropped."""
    kept = list(rows)
    for row in kept[::-1]:
        if conflicts(rest := [other for other in kept if other != row]):
            kept = rest
    return kept


@dataclass(frozen=True)
class Demotion:
    """The strata, highest first. `remaining` has the conditions that they leave unmet."""

    strata: list[list[int]]
    unranked: list[int]
    remaining: int

    def levels(self) -> np.ndarray:
        """Each constraint's stratum, counted from 1, when all are ranked."""
        level = {constraint: number for number, stratum in enumerate(self.strata, 1) for constraint in stratum}
        return np.array([level[constraint] for constraint in range(len(level))])


@dataclass(frozen=True)
class Conditions:
    """For each constraint, the set of conditions in which it is a W, and the set in which it is an L."""

    winning: list[int]
    losing: list[int]

    @classmethod
    def of(cls, differences: np.ndarray) -> "Conditions":
        """A condition for each row of the rivals' violations minus their winners'."""
        return cls(column_sets(differences > 0), column_sets(differences < 0))

    @property
    def informative(self) -> int:
        """The conditions that have an L. Every ranking meets the others."""
        return union(self.losing)

    def demote(self, rows: int | None = None, withheld: int | None = None) -> Demotion:
        """Rank every constraint as high as the conditions allow, never placing the one that is `withheld`."""
        remaining = self.informative if rows is None else rows
        unranked = [constraint for constraint in range(len(self.losing)) if constraint != withheld]
        strata = []
        while stratum := [constraint for constraint in unranked if not self.losing[constraint] & remaining]:
            strata.append(stratum)
            unranked = [constraint for constraint in unranked if self.losing[constraint] & remaining]
            for constraint in stratum:
                remaining &= ~self.winning[constraint]
        return Demotion(strata, unranked, remaining)

    def consistent(self, rows: int | None = None) -> bool:
        return not self.demote(rows).unranked

    def conflict(self) -> list[int]:
        """Conditions that no ranking meets, although one does once any of them is dropped. Empty if there are none."""
        remaining = self.demote().remaining
        seeds = (self.covered(seed, remaining) for seed, _ in zip(members(remaining), range(_SEEDS), strict=False))
        conflicts = (irreducible(members(rows), self._conflicting) for rows in dict.fromkeys(seeds))
        return min(conflicts, key=len, default=[])

    def _conflicting(self, rows: list[int]) -> bool:
        return not self.consistent(union(1 << row for row in rows))

    def covered(self, seed: int, remaining: int) -> int:
        """The seed, and enough of the remaining conditions that each W among them is an L in one: a conflict."""
        rows = 1 << seed
        columns = list(zip(self.winning, self.losing, strict=True))
        while uncovered := [losing for winning, losing in columns if winning & rows and not losing & rows]:
            rows |= 1 << next(members(uncovered[0] & remaining))
        return rows
