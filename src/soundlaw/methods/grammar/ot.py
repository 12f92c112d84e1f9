"""Optimality Theory's evaluation (Prince and Smolensky 1993), for a batch of rankings at once.

A ranking lists constraint indices, highest first. Under it, a candidate's violations are the digits of one number,
so the winners under many rankings come from a matrix product and a minimum.
"""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from soundlaw.methods.grammar.conditions import column_sets

# Whole numbers below this are exact in a float.
_EXACT_BITS = 53
# The scores of one block of rankings should fit the processor's cache.
_BLOCK_CELLS = 1 << 16
_GROUP_ROWS = 128
# Dropping bounded candidates does not repay its cost in a tableau this small.
_SMALL = 8
_SETS_PER_ROW = 8


def rankings_of(values: np.ndarray) -> np.ndarray:
    """The rankings that ranking values (Stochastic OT) give: a greater value ranks higher."""
    return np.argsort(-values, axis=-1, kind="stable")


def unbounded(violations: np.ndarray) -> np.ndarray:
    """The rows of one tableau that no rival simply bounds, in order. Of identical rows, the first is kept."""
    rows = np.argsort(violations.sum(1), kind="stable")
    remaining = np.ascontiguousarray(violations[rows].T)
    kept = []
    while len(rows):
        kept.append(rows[0])
        somewhere_better = (remaining < remaining[:, :1]).any(0)
        rows, remaining = rows[somewhere_better], remaining[:, somewhere_better]
    return np.sort(kept)


def survivor_sets(block: np.ndarray) -> Iterator[tuple[int, list[int]]]:
    """Each set of one block's survivors, the full set first, with the number of the set that each constraint leaves."""
    levels = [column_sets(column[:, None] == np.unique(column)) for column in block.T]
    sets = [(1 << len(block)) - 1]
    numbers = {sets[0]: 0}
    for survivors in sets:
        successors = []
        for own in levels:
            best = next(survivors & level for level in own if survivors & level)
            if best not in numbers:
                numbers[best] = len(sets)
                sets.append(best)
            successors.append(numbers[best])
        yield survivors, successors


def possible_winners(violations: np.ndarray) -> np.ndarray:
    """The rows of one tableau that can win, or a few more if there are too many sets of survivors to search."""
    if len(violations) <= _SMALL:
        return np.arange(len(violations))
    rows = unbounded(violations)
    most = _SETS_PER_ROW * len(rows)
    sets = [survivors for survivors, _ in itertools.islice(survivor_sets(violations[rows]), most)]
    sole = sorted(survivors.bit_length() - 1 for survivors in sets if survivors.bit_count() == 1)
    return rows[sole] if len(sets) < most else rows


def twins(violations: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """For each row, the first row of its tableau with the same violations. Only such rows can tie."""
    tableau = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(violations)))
    first: dict[bytes, int] = {}
    keys = np.column_stack([tableau, violations + 0.0])
    return np.array([first.setdefault(key.tobytes(), row) for row, key in enumerate(keys)])


@dataclass(frozen=True, eq=False)
class _Group:
    """Tableaux of about one size, padded with copies of their last contender."""

    tableaux: np.ndarray
    rows: np.ndarray
    digits: np.ndarray


class Evaluator:
    """Tableaux prepared for evaluation. `starts` gives each tableau's first row in `violations`.
    With `is_pruned`, they hold only their `possible_winners` already."""

    def __init__(self, violations: np.ndarray, starts: np.ndarray, *, is_pruned: bool = False) -> None:
        self.tableaux = len(starts)
        by_width: dict[int, list[tuple[int, np.ndarray]]] = {}
        for tableau, (start, end) in enumerate(zip(starts, [*starts[1:], len(violations)], strict=True)):
            rows = np.arange(start, end) if is_pruned else start + possible_winners(violations[start:end])
            by_width.setdefault(_width(len(rows)), []).append((tableau, rows))
        self._groups: list[_Group] = []
        for width, members in by_width.items():
            most = max(1, _GROUP_ROWS // width)
            self._groups += (
                _group(violations, width, members[top : top + most]) for top in range(0, len(members), most)
            )
        self._bits = np.frexp(np.max([group.digits.max((0, 1))[:-1] for group in self._groups], axis=0))[1]
        self._place_bits = (max(by_width) - 1).bit_length()
        # How many constraints fit in one number, whichever they are.
        self._span = int((np.cumsum(np.sort(self._bits)[::-1]) <= _EXACT_BITS - self._place_bits).sum())

    def winners(self, rankings: np.ndarray) -> np.ndarray:
        """The winning row of each tableau: (..., constraints) gives (..., tableaux). The first listed wins a tie."""
        batch = np.reshape(rankings, (-1, len(self._bits)))
        stages = [self._worth(batch[:, top : top + self._span]) for top in range(0, batch.shape[1], self._span)]
        won = np.empty((self.tableaux, len(batch)), dtype=np.intp)
        for group in self._groups:
            block = max(64, _BLOCK_CELLS // group.rows.size)
            offsets = np.arange(0, group.rows.size, group.rows.shape[1])[:, None]
            for first in range(0, len(batch), block):
                part = slice(first, first + block)
                places = self._best_places(group, [stage[:, part] for stage in stages])
                won[group.tableaux, part] = group.rows.take(places + offsets)
        return won.T.reshape(*np.shape(rankings)[:-1], self.tableaux)

    def _worth(self, ranked: np.ndarray) -> np.ndarray:
        """What one unit of each digit is worth under each ranking. The last digit is the candidate's place."""
        count, bases = len(ranked), np.ldexp(1.0, self._bits)
        worth, columns = np.zeros((len(self._bits) + 1, count)), np.arange(count)
        unit, cells = np.full(count, 2.0**self._place_bits), worth.reshape(-1)
        for constraints in ranked.T[::-1].astype(np.intp, order="C"):
            cells[constraints * count + columns] = unit
            unit *= bases.take(constraints)
        worth[-1] = 1
        return worth

    def _best_places(self, group: _Group, stages: list[np.ndarray]) -> np.ndarray:
        count, width, _ = group.digits.shape
        digits = group.digits.reshape(count * width, -1)
        beaten = None
        for number, worth in enumerate(stages, 1):
            scores = (digits @ worth).reshape(count, width, -1)
            if beaten is not None:
                scores[beaten] = np.inf
            best = scores.min(1).astype(np.int64)
            if number < len(stages):
                beaten = scores >= (((best >> self._place_bits) + 1) << self._place_bits)[:, None]
        return best & ((1 << self._place_bits) - 1)


def _width(size: int) -> int:
    """The size rounded up to three binary digits, so that there are few widths and little padding."""
    spare = max(size.bit_length() - 3, 0)
    return -(-size >> spare) << spare


def _group(violations: np.ndarray, width: int, members: list[tuple[int, np.ndarray]]) -> _Group:
    rows = np.array([own[np.minimum(np.arange(width), len(own) - 1)] for _, own in members])
    # Only the order of violations matters, so each becomes its rank within the tableau.
    order = np.argsort(violations[rows], axis=1)
    ascending = np.take_along_axis(violations[rows], order, axis=1)
    ranks = np.cumsum(np.diff(ascending, axis=1, prepend=ascending[:, :1]) > 0, axis=1)
    digits = np.empty(ranks.shape)
    np.put_along_axis(digits, order, ranks, axis=1)
    places = np.tile(np.arange(width), (len(rows), 1))
    return _Group(np.array([tableau for tableau, _ in members]), rows, np.dstack([digits, places]))
