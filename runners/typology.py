"""List the languages that the constraints predict (factorial typology), in OT or HG.

A language is a winner for every input, such that one ranking, or one weighting, picks them all.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from soundlaw.contract import EXACT, Context, Input, Kind, RunnerSettings, Table, Tables
from soundlaw.contract.constraints import check_overt
from soundlaw.model.findings import Finding

REFERENCES = ("tesar2000", "potts2010")


class Settings(RunnerSettings):
    tableaux: Annotated[Input, Kind("tableaux")]
    """Inputs, candidates and violations. Counts or marked winners, if any, say which language is attested."""
    framework: Literal["ot", "hg"] = "ot"
    """Ranked constraints (Optimality Theory) or weighted ones (Harmonic Grammar)."""
    implications: bool = False
    """Also list the implicational universals (the T-order)."""


TABLES = {
    "summary": Table(
        "How many languages there are, how many candidates win in one, and how many have all the observed winners.",
        keys=(),
        values={"languages": EXACT, "contenders": EXACT, "attested": EXACT},
        shown=True,
    ),
    "overview": Table(
        "Each language's first winners, and whether it has all the observed ones.",
        keys=("language",),
        values={"attested": EXACT, "winners": EXACT},
        shown=True,
    ),
    "languages": Table(
        "Each language's winner for each input, and any later candidates that have the same violations.",
        keys=("language", "input"),
        values={"winner": EXACT, "tied": EXACT},
    ),
    "grammars": Table(
        "A grammar for each language: strata (OT), or the weights with the least sum of squares (HG).",
        keys=("language", "constraint"),
        values={"stratum": EXACT, "weight": 1e-6},
    ),
    "candidates": Table("In how many languages each candidate wins.", ("input", "candidate"), {"languages": EXACT}),
    "implications": Table(
        "Every language with the first mapping has the second. Mappings that all languages have are left out.",
        keys=("input", "winner", "implied_input", "implied_winner"),
        values={},
    ),
}


def check(settings: Settings) -> Iterator[Finding]:
    # Parses are candidates like any other, until a language is to be matched with counts.
    if settings.tableaux.value.counts.any():
        yield from check_overt(settings.tableaux)


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.grammar.typology import typology
    from soundlaw.methods.grammar.typology_tables import implications, tabulate

    tableaux = settings.tableaux.value
    found = typology(tableaux, settings.framework, context.progress)
    tables: Tables = tabulate(tableaux, found, settings.framework)
    if tables["summary"]["attested"] == 0:
        context.warn("No language has all the observed winners. `soundlaw ranking` shows which of them conflict.")
    if settings.implications:
        tables["implications"] = implications(tableaux, found)
    return tables


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import ranking

    yield "languages", ranking.languages(tables["languages"], axes)
