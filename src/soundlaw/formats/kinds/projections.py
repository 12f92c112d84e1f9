"""Tiers on which constraints are learned, such as the `tiers.csv` of an earlier run.

The Java learner's `projections.txt` is read as it is. It has no header, and its columns are the name, the segments,
the visible features, and then either the longest constraint or the shortest and the longest.
"""

from soundlaw.formats.grid import Grid, read_grid
from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import BAD_CELL, find_columns, records_of
from soundlaw.model.alphabet import LONGEST_CONSTRAINT
from soundlaw.model.columns import Columns
from soundlaw.model.phonotactics import Projection

EXAMPLE = ("tiers.csv", 'tier,segments,shortest,longest\nvowels,[+syllabic],2,3\nstops,"{p,t,k,+}",2,2\n')
SCHEMA = Schema(
    (
        Column("tier", "The tier's name.", aliases=("name", "projection")),
        Column(
            "segments",
            "A class such as `[-sonorant,-continuant]`, a list such as `{p,t,k}`, or `any`.",
            aliases=("members", "class"),
        ),
        Column("features", "The features that constraints may name, or `all`.", required=False, nullable=True),
        Column("shortest", "The fewest classes in a constraint.", "integer", ("min",), False, True, 1, at_most=3),
        Column("longest", "The most classes in a constraint.", "integer", ("max",), False, True, 1, at_most=3),
    ),
    key=("tier",),
)


def read(source: Source) -> tuple[Projection, ...]:
    grid = read_grid(source)
    if not source.columns and not any(len(find_columns(row, source, SCHEMA.columns)) > 1 for row in grid.rows):
        rows = [[cell for cell in row if cell] for row in grid.rows]
        rows = [[*row[:3], "", row[3]] if len(row) == 4 else row for row in rows]
        header = [column.name for column in SCHEMA.columns]
        grid = Grid([header, *rows], [grid.lines[0], *grid.lines], grid.delimiter)
    records = records_of(grid, source, SCHEMA)
    projections = []
    columns = (records[column.name] for column in SCHEMA.columns)
    for name, segments, features, shortest, longest, line in zip(*columns, records.lines, strict=True):
        visible = () if (features or "all").casefold() == "all" else tuple(map(str.strip, features.split(",")))
        members = "" if segments.casefold() in ("any", "all") else segments
        own = Projection(name, members, visible, shortest or 1, longest or LONGEST_CONSTRAINT, line)
        if own.shortest > own.longest:
            source.report(BAD_CELL, "The shortest length is above the longest.", line=line, remedy="Swap them.")
        projections.append(own)
    return tuple(projections)


def tabulate(projections: tuple[Projection, ...]) -> Columns:
    return {
        "tier": [own.name for own in projections],
        "segments": [own.segments or "any" for own in projections],
        "features": [",".join(own.features) or "all" for own in projections],
        "shortest": [own.shortest for own in projections],
        "longest": [own.longest for own in projections],
    }
