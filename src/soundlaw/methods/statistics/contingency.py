"""Shares, their intervals, and Fisher's exact test, extended to larger tables by Freeman and Halton (1951)."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import betaincinv, gammaln

from soundlaw.model.counts import Counts
from soundlaw.model.limits import Limit

CELLS = Limit("contingency-cells", 1_000_000, "cells in a cross-tabulation", "Choose columns with fewer values.")
# Past this many numbers in memory, the tables with the given margins are sampled and not listed.
MOST_LISTED = 4_000_000
SAMPLED_CELLS = 20_000_000


@dataclass(frozen=True, eq=False)
class CrossTable:
    """`within` has the values of the leading columns, which split the data into separate tables."""

    within: tuple[str, ...]
    groups: list[str]
    outcomes: list[str]
    counts: np.ndarray

    @property
    def independent(self) -> np.ndarray:
        """The counts expected if outcomes did not depend on groups."""
        return np.outer(self.counts.sum(1), self.counts.sum(0)) / max(self.counts.sum(), 1)

    @property
    def odds_ratio(self) -> float:
        """NaN unless the table is two by two."""
        if self.counts.shape != (2, 2):
            return np.nan
        (a, b), (c, d) = self.counts.astype(float)
        with np.errstate(divide="ignore", invalid="ignore"):
            return float(a * d / (b * c))


def tally(counts: Counts, by: Sequence[str]) -> Counter[tuple[str, ...]]:
    totals: Counter[tuple[str, ...]] = Counter()
    for *key, count in zip(
        *(counts.categories[counts.column(name) or name] for name in by), counts.counts, strict=True
    ):
        totals[tuple(key)] += count
    return totals


def cross_tables(counts: Counts, by: Sequence[str]) -> list[CrossTable]:
    """The last column is the outcome, and the one before it the group."""
    strata: dict[tuple[str, ...], dict[tuple[str, str], int]] = {}
    for key, count in tally(counts, by).items():
        strata.setdefault(key[:-2], {})[key[-2] if len(key) > 1 else "", key[-1]] = count
    tables = []
    for within, cells in strata.items():
        groups, outcomes = (list(dict.fromkeys(names)) for names in zip(*cells, strict=True))
        CELLS.check(len(groups) * len(outcomes))
        matrix = np.array([[cells.get((group, outcome), 0) for outcome in outcomes] for group in groups])
        tables.append(CrossTable(within, groups, outcomes, matrix))
    return tables


def reference_shares(table: CrossTable, by: Sequence[str], reference: Counts) -> np.ndarray:
    """Each cell's share in `reference`, given those of the other columns that it has. NaN where it has no rows."""
    given = [place for place, name in enumerate(by[:-1]) if reference.column(name)]
    cells = tally(reference, [*(by[place] for place in given), by[-1]])
    shares = np.full(table.counts.shape, np.nan)
    for row, group in enumerate(table.groups):
        condition = tuple((*table.within, group)[place] for place in given)
        if total := sum(count for key, count in cells.items() if key[:-1] == condition):
            shares[row] = [cells[*condition, outcome] / total for outcome in table.outcomes]
    return shares


def intervals(counts: np.ndarray, totals: np.ndarray, confidence: float) -> tuple[np.ndarray, np.ndarray]:
    """Clopper and Pearson's exact intervals for binomial shares."""
    tail = (1 - confidence) / 2
    low = np.where(counts > 0, betaincinv(counts, totals - counts + 1, tail), 0.0)
    return low, np.where(counts < totals, betaincinv(counts + 1, totals - counts, 1 - tail), 1.0)


def binomial_test(count: int, total: int, share: float) -> float:
    from scipy.stats import binomtest

    return float(binomtest(count, total, share).pvalue) if total and np.isfinite(share) else np.nan


def exact_test(counts: np.ndarray, rng: np.random.Generator) -> tuple[float, int]:
    """The probability of a table no likelier than this one, given its margins, and how many tables were
    sampled to find it: 0 when it is exact."""
    counts = counts[counts.any(1)][:, counts.any(0)]
    if min(counts.shape) < 2:
        return 1.0, 0
    counts = counts.T if counts.shape[0] > counts.shape[1] else counts
    # Tables as likely as the observed one count too, whatever the rounding.
    threshold = -gammaln(counts + 1).sum() * (1 - 1e-13) + 1e-7
    weights = _all_log_weights(counts.sum(1), np.sort(counts.sum(0)))
    if weights is not None:
        probabilities = np.exp(weights - weights.max())
        return float(probabilities[weights <= threshold].sum() / probabilities.sum()), 0
    from scipy.stats import random_table

    samples = int(np.clip(SAMPLED_CELLS // counts.size, 200, 100_000)) - 1
    tables = random_table(counts.sum(1), counts.sum(0), seed=rng)
    batches = [len(batch) for batch in np.array_split(np.arange(samples), 20)]
    extreme = sum((-gammaln(tables.rvs(size) + 1).sum((1, 2)) <= threshold).sum() for size in batches)
    return float((extreme + 1) / (samples + 1)), samples


def _all_log_weights(rows: np.ndarray, columns: np.ndarray) -> np.ndarray | None:
    """-sum(log cell!) for every table with these margins, built a cell at a time; None if there are too many."""
    remaining, weights = rows[None], np.zeros(1)
    for total in columns[:-1]:
        needed = np.full(len(weights), total)
        for row in range(len(rows)):
            least = np.maximum(needed - remaining[:, row + 1 :].sum(1), 0)
            choices = np.minimum(needed, remaining[:, row]) - least + 1
            if choices.sum() * len(rows) > MOST_LISTED:
                return None
            parent = np.repeat(np.arange(len(weights)), choices)
            cell = least[parent] + np.arange(len(parent)) - (np.cumsum(choices) - choices)[parent]
            remaining, needed, weights = remaining[parent], needed[parent] - cell, weights[parent] - gammaln(cell + 1)
            remaining[:, row] -= cell
    return np.asarray(weights - gammaln(remaining + 1).sum(1))
