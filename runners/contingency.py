"""Cross-tabulate counts: shares, intervals, expected counts and an exact test."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import Field, field_validator

from soundlaw.contract import EXACT, Context, Input, Kind, RunnerSettings, Table, Tables
from soundlaw.model.findings import Finding, Rule, nearest

COLUMN = Rule("contingency.column", "error", "`by` names a column that the counts lack.")


class Settings(RunnerSettings):
    counts: Annotated[Input, Kind("counts")]
    """Rows to count, or rows with a count column."""
    by: Annotated[list[str], Field(min_length=1)]
    """Columns: the last is the outcome, the one before it the group, and any others give separate tables."""
    against: Annotated[Input | None, Kind("counts")] = None
    """Other counts, whose shares of each outcome give the expected counts in place of independence."""
    confidence: Annotated[float, Field(gt=0, lt=1)] = 0.95
    """The level of the intervals."""

    @field_validator("by", mode="before")
    @classmethod
    def _one_column(cls, given: Any) -> Any:
        return [given] if isinstance(given, str) else given


TABLES = {
    "shares": Table(
        "Each outcome's share of its group, with an exact interval. `p` is a binomial test of the `against` share.",
        keys=("within", "group", "outcome"),
        values={"count": EXACT, "total": EXACT} | dict.fromkeys(("share", "low", "high", "expected", "p"), 1e-8),
        shown=True,
    ),
    "test": Table(
        "Fisher's two-sided test that outcomes do not depend on groups. `p` is exact when `samples` is 0.",
        keys=("within",),
        values={"total": EXACT, "odds_ratio": 1e-8, "p": 1e-8, "samples": EXACT},
        shown=True,
    ),
}


def check(settings: Settings) -> Iterator[Finding]:
    needed = [(settings.counts, name) for name in settings.by]
    for given, name in needed + ([(settings.against, settings.by[-1])] if settings.against else []):
        if not (header := given.value.column(name)):
            remedy = nearest(name, given.value.categories)
            yield COLUMN.at(given.file, f"There is no column {name!r}.", value=name, remedy=remedy)
        elif header in given.value.variants:
            yield given.value.variants[header]
    counts = settings.counts.value
    if counts.if_summed and all(headers := list(map(counts.column, settings.by))):
        cells = set(zip(*(counts.categories[header] for header in headers), strict=True))
        if len(cells) < len(counts.counts):
            yield counts.if_summed


def run(settings: Settings, context: Context) -> Tables:
    import numpy as np

    from soundlaw.methods.statistics import contingency

    shares, tests = [], []
    for table in contingency.cross_tables(settings.counts.value, settings.by):
        within, counts, totals = ", ".join(table.within), table.counts, table.counts.sum(1)
        low, high = contingency.intervals(counts, totals[:, None], settings.confidence)
        against = contingency.reference_shares(table, settings.by, settings.against.value) if settings.against else None
        expected = table.independent if against is None else against * totals[:, None]
        for cell, count in np.ndenumerate(counts):
            total = totals[cell[0]]
            row: dict[str, Any] = {"within": within, "group": table.groups[cell[0]], "outcome": table.outcomes[cell[1]]}
            row |= {"count": count, "total": total, "share": count / total if total else None}
            row |= {"low": low[cell], "high": high[cell], "expected": expected[cell]}
            if against is not None:
                row["p"] = contingency.binomial_test(count, total, float(against[cell]))
            shares.append(row)
        if len(table.groups) > 1:
            p, samples = contingency.exact_test(counts, context.rng)
            tests.append(
                {"within": within, "total": totals.sum(), "odds_ratio": table.odds_ratio, "p": p, "samples": samples}
            )
    return {"shares": shares, "test": tests} if tests else {"shares": shares}


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures.contingency import shares

    yield "shares", shares(tables["shares"], axes)
