"""Underlying forms to derive, one to a row, with their attested outputs if they are known.

A list of forms with no header is read too, and so is any `language`. Spaces in a form separate its segments.
"""

from dataclasses import replace

from soundlaw.formats.grid import read_grid
from soundlaw.formats.kinds import language
from soundlaw.formats.schema import Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import find_columns, records_of
from soundlaw.model.columns import Columns
from soundlaw.model.rewrite import Inputs

EXAMPLE = ("inputs.csv", "input,output\ntia,ca\ntai,\n")
ALSO = ("language",)
_COLUMNS = {column.name: column for column in language.SCHEMA.columns}
SCHEMA = Schema(
    (
        replace(_COLUMNS["input"], aliases=(*_COLUMNS["input"].aliases, "form", "forms", "word", "words")),
        replace(_COLUMNS["output"], required=False, nullable=True),
        _COLUMNS["language"],
    )
)


def read(source: Source) -> Inputs:
    if language.has_pairs(source):
        pairs = language.read(source)
        return _gathered(list(pairs.inputs), list(pairs.outputs), list(pairs.lines))
    grid = read_grid(source)
    is_list = all(len(row) == 1 for row in grid.rows)
    # A header further down is under a title, and a title has spaces.
    tops = grid.rows[:3] if " " in grid.rows[0][0] else grid.rows[:1]
    if is_list and not any(find_columns(row, source, SCHEMA.columns) for row in tops):
        return _gathered([row[0] for row in grid.rows], [""] * len(grid.rows), grid.lines)
    records = records_of(grid, source, SCHEMA)
    language.require_one(records, source)
    return _gathered(records["input"], records["output"], records.lines)


def _gathered(forms: list[str], outputs: list[str], lines: list[int]) -> Inputs:
    inputs = Inputs({}, {})
    for form, output, line in zip(forms, outputs, lines, strict=True):
        inputs.lines.setdefault(form, line)
        known = inputs.attested.setdefault(form, ())
        if output and output not in known:
            inputs.attested[form] = (*known, output)
    return inputs


def tabulate(inputs: Inputs) -> Columns:
    pairs = [(form, output) for form, outputs in inputs.attested.items() for output in outputs or (None,)]
    return {"input": [form for form, _ in pairs], "output": [output for _, output in pairs]}
