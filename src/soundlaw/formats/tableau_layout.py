"""Finds the header of a sheet of tableaux and what each column holds."""

import re
from dataclasses import dataclass

from soundlaw.formats.grid import Grid
from soundlaw.formats.numbers import is_number
from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import HEADER_ROWS, find_columns

SCHEMA = Schema(
    (
        Column("input", "The underlying form.", aliases=("inputs", "ur", "underlying", "underlying form")),
        Column(
            "candidate",
            "An output that competes for the input.",
            aliases=("candidates", "cand", "output", "outputs", "sr", "surface", "surface form", "overt"),
        ),
        Column(
            "count",
            "How often the candidate is the output. It may be fractional.",
            "number",
            aliases=(
                *("counts", "frequency", "frequencies", "freq", "tokens", "observed", "probability", "prob"),
                *("winner", "optimal", "p", "n"),
            ),
            required=False,
            nullable=True,
            at_least=0,
        ),
        Column(
            "hidden",
            "One parse of the candidate.",
            aliases=("hr", "hidden form", "hidden structure"),
            required=False,
        ),
    )
)

# U+F046 is the hand of the Wingdings font, as Word and Excel store it.
HAND = re.compile("(?:[☞☛👉→⇒➔➜➡\uf046]\ufe0f?|[-=]>)\\s*")
LETTER = re.compile(r"\(?[a-z][.)](?:\s+|$)")
TYPED_INPUT = re.compile(r"(?:[Ii]nput:?\s*)?(/.+/)")


@dataclass
class Layout:
    """`names` and `short_names` have a cell per column. `places` has the columns of SCHEMA; it is empty when
    they go by position. Constraints start at column `first`, and rows at grid row `start`."""

    names: list[str]
    short_names: list[str]
    places: dict[str, int]
    first: int
    start: int
    typed: bool = False


def find_layout(grid: Grid, source: Source) -> Layout | None:
    rows = grid.rows[:HEADER_ROWS]
    for top, row in enumerate(rows):
        places = find_columns(row, source, SCHEMA.columns)
        if {"input", "candidate"} <= places.keys():
            below = rows[top + 1] if top + 1 < len(rows) else []
            if _indent(below) > max(places.values()) and _is_names(below):
                return _with_short_names(row, below, places, 0, top + 2)
            return Layout(row, row, places, 0, top + 1)
    for top, row in enumerate(rows):
        filled = [place for place, cell in enumerate(row) if cell]
        if not _is_names(row) or top + 1 == len(rows):
            continue
        if len(filled) > 1 and TYPED_INPUT.fullmatch(row[filled[0]]):
            return Layout(row, row, {}, filled[1], top, typed=True)
        if filled[0] >= 2:
            end = next((end for end in range(top, len(rows)) if _indent(rows[end]) < filled[0]), None)
            if end is not None:
                return _with_short_names(rows[max(top, end - 2)], rows[end - 1], {}, filled[0], end)
        elif len(filled) >= 4 and any(is_number(below[2]) for below in rows[top + 1 :] if len(below) > 2):
            named = find_columns(row, source, SCHEMA.columns)
            if all(named.get(name, place) == place for place, name in enumerate(("input", "candidate", "count"))):
                return Layout(row, row, {}, 3, top + 1)
            return Layout(row, row, named, 0, top + 1)
    return None


def _indent(row: list[str]) -> int:
    return next((place for place, cell in enumerate(row) if cell), 0)


def _is_names(row: list[str]) -> bool:
    return not any(is_number(cell) or not cell.strip("*!") for cell in row if cell)


def _with_short_names(full: list[str], short: list[str], places: dict[str, int], first: int, start: int) -> Layout:
    width = max(len(full), len(short))
    pairs = list(zip([*full, *[""] * width][:width], [*short, *[""] * width], strict=False))
    return Layout([a or b for a, b in pairs], [b or a for a, b in pairs], places, first, start)
