"""Find the rankings (OT) or weights (HG) under which the observed winners win.

The winner of a tableau is its most frequent candidate. If no grammar fits, the result has a minimal set of
comparisons that conflict.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from soundlaw.contract import EXACT, Context, Input, Kind, RunnerSettings, Table, Tables
from soundlaw.contract.constraints import check_counts, check_overt
from soundlaw.model.findings import Finding, listed

REFERENCES = ("tesar2000", "brasoveanu2011", "potts2010")


class Settings(RunnerSettings):
    tableaux: Annotated[Input, Kind("tableaux")]
    """Inputs, candidates, counts or marked winners, and violations."""
    framework: Literal["ot", "hg"] = "ot"
    """Ranked constraints (Optimality Theory) or weighted ones (Harmonic Grammar)."""


_PAIR = ("input", "winner", "rival")
_MARKS = {"w": EXACT, "l": EXACT}

TABLES = {
    "summary": Table(
        "Whether a grammar fits, and the number of total rankings that do (OT) or the least sum of weights (HG).",
        keys=(),
        values={"consistent": EXACT, "rankings": EXACT, "total_weight": 1e-6},
        shown=True,
    ),
    "strata": Table("OT: each constraint ranked as high as it can be.", ("stratum", "constraint"), {}, shown=True),
    "arguments": Table(
        "OT: the skeletal basis. In each row, one constraint of `w` outranks all of `l`.", ("w", "l"), {}, shown=True
    ),
    "informative": Table("OT: the most informative basis, which adds the L's that transitivity gives.", ("w", "l"), {}),
    "hasse": Table("OT: the edges of the Hasse diagram.", ("higher", "lower"), {}),
    "weights": Table("HG: one set of weights with the least sum.", ("constraint",), {"weight": 1e-6}, shown=True),
    "conflict": Table(
        "If no grammar fits: comparisons that conflict, and no longer do once any is dropped.",
        _PAIR,
        _MARKS,
        shown=True,
    ),
    "unranked": Table("OT, if no ranking fits: the constraints that no stratum can take.", ("constraint",), {}),
    "remaining": Table("OT, if no ranking fits: the comparisons that the strata leave unmet.", _PAIR, _MARKS),
    "comparisons": Table(
        "Each distinct comparison in which a constraint prefers the rival. `w` prefer the winner, `l` the rival.",
        keys=_PAIR,
        values=_MARKS,
    ),
    "ties": Table("Rivals with exactly their winner's violations, which no grammar can tell from it.", _PAIR, {}),
    "bounded": Table(
        "Candidates that win under no grammar of the framework: bounded by one rival (simple), or by several.",
        keys=("input", "candidate"),
        values={"bounding": EXACT, "by": EXACT},
    ),
}


def check(settings: Settings) -> Iterator[Finding]:
    yield from check_overt(settings.tableaux)
    yield from check_counts(settings.tableaux)


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.grammar import ranking
    from soundlaw.methods.grammar.arguments import SEARCH

    tableaux, is_ot = settings.tableaux.value, settings.framework == "ot"
    everything = ranking.Pairs.of(tableaux)
    pairs, ties = everything.informative(), everything.tied().labels()
    tables = ranking.ranked(pairs) if is_ot else ranking.weighted(pairs)

    if varying := everything.only(tableaux.counts[everything.rivals] > 0).labels():
        inputs = listed(dict.fromkeys(pair["input"] for pair in varying), 4)
        context.warn(f"Several outputs are observed for {inputs}. The first most frequent is taken as the winner.")
    if ties:
        forms = listed((f"{pair['winner']} and {pair['rival']}" for pair in ties), 4)
        context.warn(f"No constraint tells these winners from a rival: {forms}.")
    if not tables["summary"]["consistent"]:
        advice = "--framework hg tries weights." if is_ot else "`soundlaw maxent` finds the closest fit."
        context.warn(f"No {'ranking' if is_ot else 'weighting'} fits: see the conflict. {advice}")
    elif is_ot:
        searched = {"list of arguments": tables.get("arguments"), "number of rankings": tables["summary"]["rankings"]}
        for part in (part for part, found in searched.items() if found is None):
            context.warn(f"The {part} is left out: its search passed the limit, which {SEARCH.variable} moves.")
    bounded = ranking.bounded_table(tableaux, settings.framework)
    return tables | {"comparisons": pairs.table(), "ties": ties, "bounded": bounded}


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import grammar, ranking

    if "hasse" in tables:
        yield "hasse", ranking.hasse(tables, axes)
    if "weights" in tables:
        yield "weights", grammar.weights(tables["weights"], axes)
    if "conflict" in tables:
        yield "conflict", ranking.conflict(tables["conflict"], axes)
