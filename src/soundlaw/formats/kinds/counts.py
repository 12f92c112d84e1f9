"""Things to count: one per row, or with a `count` column that says how many each row stands for.

Every other column is a category, and its cells are text.
"""

from soundlaw.formats import labels
from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import read_table
from soundlaw.model.columns import Columns
from soundlaw.model.counts import Counts

EXAMPLE = ("counts.csv", "stage,alternant,count\nold,r,52\nold,t,163\nnew,r,231\nnew,t,89\n")
OPTIONS = labels.OPTIONS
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
    records = read_table(source, SCHEMA)
    counts = Counts({}, records.columns.get("count") or [1] * len(records.lines))
    for header, cells in records.extra.items():
        counts.categories[header], doubt = labels.levels(cells, records.lines, source, header)
        counts.variants.update({header: doubt} if doubt else {})
    return counts


def tabulate(counts: Counts) -> Columns:
    return {**counts.categories, "count": counts.counts}
