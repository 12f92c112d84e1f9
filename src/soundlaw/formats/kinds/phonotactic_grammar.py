"""Weighted phonotactic constraints: the `grammar.csv` of `soundlaw phonotactics`, or a grammar of your own.

A constraint is one to three classes, such as `[+nasal][-voice]`. `[]` is any symbol, `#` or `[+wb]` a word edge,
`[^+a,-b]` every segment outside a class, and `{p,t}` a list. A `*` in front is ignored. The Java learner's
`grammar.txt` is read as it is, and its regular expressions say which segments each tier skips. A file with no
header has constraint and weight, with or without `(tier=NAME)` between them.
"""

import re

from soundlaw.formats.grid import Grid
from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import BAD_CELL, grid_for, records_of
from soundlaw.model.alphabet import NotationError, split_classes
from soundlaw.model.columns import Columns
from soundlaw.model.phonotactics import DEFAULT_TIER, WrittenConstraint

EXAMPLE = (
    "grammar.csv",
    "tier,constraint,weight,segments\ndefault,[-syllabic][-syllabic],3.5,\nnasals,[+labial][+labial],2,[+nasal]\n",
)
SCHEMA = Schema(
    (
        Column("tier", "The tier's name; by default `default`.", "text", ("projection", "proj"), False, True),
        Column("constraint", "The classes, in order.", aliases=("constraints",)),
        Column("weight", "The penalty for one violation.", "number", ("weights", "w"), False, True, at_least=0),
        Column(
            "segments",
            "What the tier holds, as a class or a list. It is needed once for each tier, unless the `tiers` setting "
            "gives it or the tier is named after its class.",
            required=False,
            nullable=True,
        ),
        Column("regexp", "The Java learner's regular expression.", "text", ("regex",), False, True),
    ),
    headerless=("constraint", "weight"),
)
_TIER_CELL = re.compile(r"\(tier=(.+)\)")


def read(source: Source) -> tuple[WrittenConstraint, ...]:
    grid = grid_for(source, SCHEMA)
    if all(len(row) > 2 and _TIER_CELL.fullmatch(row[1]) for row in grid.rows):
        rows = [[row[0], _TIER_CELL.sub(r"\1", row[1]), row[2]] for row in grid.rows]
        grid = Grid([["constraint", "tier", "weight"], *rows], [grid.lines[0], *grid.lines], grid.delimiter)
    records = records_of(grid, source, SCHEMA)
    constraints = []
    columns = (records[column.name] for column in SCHEMA.columns)
    for tier, text, weight, segments, regexp, line in zip(*columns, records.lines, strict=True):
        try:
            classes = split_classes(text)
        except NotationError as error:
            source.report(BAD_CELL, error.args[0], line=line, column="constraint", value=text, remedy=error.args[1])
            continue
        skipped = re.search(r"\(([^()]*)\)\*", regexp or "")
        skips = tuple(skipped[1].split("|")) if skipped else ()
        constraints.append(WrittenConstraint(tier or DEFAULT_TIER, classes, weight, line, segments or "", skips))
    return tuple(constraints)


def tabulate(grammar: tuple[WrittenConstraint, ...]) -> Columns:
    return {
        "tier": [own.tier for own in grammar],
        "constraint": ["".join(own.classes) for own in grammar],
        "weight": [own.weight for own in grammar],
        "segments": [own.segments for own in grammar],
        "regexp": [f"({'|'.join(own.skips)})*" if own.skips else "" for own in grammar],
    }
