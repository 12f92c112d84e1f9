"""A Gaussian prior per constraint, matched to the tableaux by full or short name.

Give `sd` or `variance`, not both. Empty cells and missing constraints take the `prior_mean` and `prior_sd` or
`prior_variance` settings. A file with no header (name, mean, spread), as maxent.ot and the MaxEnt Grammar Tool
read it, does not say what its spread is: the `prior_spread` setting does.
"""

from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import read_table
from soundlaw.model.columns import Columns
from soundlaw.model.findings import Rule
from soundlaw.model.prior import PriorTable

SPREADS = Rule("prior.two-spreads", "error", "A prior has more than one of sd, variance and spread.")

EXAMPLE = ("prior.csv", "constraint,mean,sd\n*Coda,0,10\nMax,2,0.5\n")
SCHEMA = Schema(
    (
        Column("constraint", "The constraint's name.", aliases=("constraints", "name", "constraint name")),
        Column("mean", "The preferred weight.", "number", ("mu", "μ"), nullable=True),
        Column(
            "sd",
            "The standard deviation.",
            "number",
            ("sigma", "σ", "stdev", "standard deviation"),
            False,
            True,
            above=0,
        ),
        Column(
            "variance",
            "The variance.",
            "number",
            ("var", "sigma2", "σ2", "sigma squared"),
            False,
            True,
            above=0,
        ),
        Column("spread", "Either of these, as `prior_spread` says.", "number", (), False, True, above=0),
    ),
    key=("constraint",),
    headerless=("constraint", "mean", "spread"),
)


def read(source: Source) -> PriorTable:
    records = read_table(source, SCHEMA)
    present = [name for name in ("sd", "variance", "spread") if any(records[name])]
    spread, *others = [name for name in present if name in source.columns] or present or ["spread"]
    if others:
        message = f"The prior has both {spread} and {others[0]}."
        raise source.fail(SPREADS, message, line=records.lines[0], remedy="Keep one of the columns.")
    return PriorTable(
        tuple(records["constraint"]),
        tuple(records["mean"]),
        tuple(records[spread]),
        "sd" if spread == "sd" else "variance" if spread == "variance" else None,
        tuple(records.lines),
    )


def tabulate(prior: PriorTable) -> Columns:
    spread = prior.spread_is or "spread"
    return {"constraint": list(prior.constraints), "mean": list(prior.means), spread: list(prior.spreads)}
