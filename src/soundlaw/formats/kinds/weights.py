"""A weight per constraint, such as the `weights.csv` of a fitted grammar.

Names are matched to the tableaux's full or short names. Other columns are ignored, and the header may be left out.
"""

from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import read_table
from soundlaw.model.columns import Columns
from soundlaw.model.prior import Weights

EXAMPLE = ("weights.csv", "constraint,weight\n*Coda,1.5\nMax,0.7\n")
SCHEMA = Schema(
    (
        Column("constraint", "The constraint's name.", aliases=("constraints", "name", "constraint name")),
        Column("weight", "The penalty for one violation.", "number", ("weights", "w")),
    ),
    key=("constraint",),
    headerless=("constraint", "weight"),
)


def read(source: Source) -> Weights:
    records = read_table(source, SCHEMA)
    return Weights(tuple(records["constraint"]), tuple(records["weight"]), tuple(records.lines))


def tabulate(weights: Weights) -> Columns:
    return {"constraint": list(weights.constraints), "weight": list(weights.values)}
