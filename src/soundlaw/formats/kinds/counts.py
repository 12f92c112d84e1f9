"""Things to count: one per row, or with a `count` column that says how many each row stands for.

Every other column is a category, and its cells are text. A column headed `frequency` or `tokens` may instead describe
the row, as a word's frequency does. Where rows would be added up by it, say which it is.
"""

from soundlaw.formats import labels
from soundlaw.formats.schema import Column, Schema, header_key
from soundlaw.formats.source import OPTION, Source
from soundlaw.formats.table import read_table
from soundlaw.model.columns import Columns
from soundlaw.model.counts import Counts
from soundlaw.model.findings import Rule

FREQUENCY = Rule("counts.frequency", "error", "A column of frequencies may or may not say how often a row counts.")

EXAMPLE = ("counts.csv", "stage,alternant,count\nold,r,52\nold,t,163\nnew,r,231\nnew,t,89\n")
OPTIONS = {"count": "`rows`: every row counts once, whatever its columns say.", **labels.OPTIONS}
SCHEMA = Schema(
    (
        Column(
            "count",
            "How many there are; 1 for every row if the column is absent.",
            "integer",
            aliases=("counts", "frequency", "freq", "n", "tokens"),
            required=False,
            at_least=0,
        ),
    )
)


def read(source: Source) -> Counts:
    if (choice := source.options.get("count")) not in (None, "rows"):
        raise source.fail(OPTION, f"count cannot be {choice!r}.", remedy="Write rows, or use --column count=HEADER.")
    records, if_summed = read_table(source, Schema(()) if choice else SCHEMA), None
    if header_key(name := records.headers.get("count", "")).startswith(("freq", "tokens")) and not source.columns:
        message = "Each row may count once, or as often as this column says."
        remedy = f"Add --option count=rows, or --column count={name}."
        if_summed = FREQUENCY.at(source.name, message, line=records.lines[0], column=name, remedy=remedy)
    counts = Counts({}, records.columns.get("count") or [1] * len(records.lines), if_summed=if_summed)
    for header, cells in records.extra.items():
        counts.categories[header], doubt = labels.levels(cells, records.lines, source, header)
        if doubt:
            counts.variants[header] = doubt
    return counts


def tabulate(counts: Counts) -> Columns:
    return {**counts.categories, "count": counts.counts}
