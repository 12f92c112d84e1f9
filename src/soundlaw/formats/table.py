"""The one reader of tables with a header: cells are read as text and converted as a schema says."""

import csv
import io
import math
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Any

from soundlaw.formats.grid import EMPTY, NOT_AVAILABLE, QUOTE, Grid, read_grid, typed_text
from soundlaw.formats.labels import unified
from soundlaw.formats.numbers import NO_NUMBER, Numbers, is_number
from soundlaw.formats.schema import Column, Schema, header_key
from soundlaw.formats.source import FILE_BYTES, Source
from soundlaw.model.columns import Columns, as_text, matching_rows
from soundlaw.model.findings import Rule, listed, nearest

MISSING_COLUMN = Rule("table.missing-column", "error", "A required or named column is not in the header.")
REPEATED_COLUMN = Rule("table.repeated-column", "error", "Two columns have the same name.")
LONG_ROW = Rule("table.long-row", "error", "A row has a value beyond the last column of the header.")
BAD_CELL = Rule("table.bad-cell", "error", "A cell is empty, or is not of its column's type or range.")
REPEATED_KEY = Rule("table.repeated-key", "error", "Two rows have the same key.")
TOTAL_ROW = Rule("table.total-row", "warning", "The last row sums the others, and is left out.")

HEADER_ROWS = 30
_BOOLEANS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "wahr", "vrai"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "falsch", "faux"), False),
}


@dataclass
class Records:
    """`columns` has the schema's columns that are present, converted, with None for an empty cell.
    `extra` has the other columns as text, by header. `headers` gives the file's name for each of `columns`."""

    columns: Columns
    extra: dict[str, list[str]]
    headers: dict[str, str]
    lines: list[int]
    delimiter: str | None

    def __getitem__(self, name: str) -> list[Any]:
        """A schema column; all None when the file lacks it."""
        return self.columns.get(name) or [None] * len(self.lines)


def read_table(source: Source, schema: Schema) -> Records:
    """Read a table, raising InputError if it has errors."""
    return records_of(grid_for(source, schema), source, schema)


def grid_for(source: Source, schema: Schema) -> Grid:
    """Of a workbook, the sheet that has the schema's header."""
    return read_grid(source, lambda sheet: _header_row(sheet, source, schema) is not None)


def records_of(grid: Grid, source: Source, schema: Schema) -> Records:
    top = _header_row(grid, source, schema)
    if top is not None:
        header, start = grid.rows[top], top + 1
    elif _lacks_header(grid.rows[0], schema):
        header, start = list(schema.headerless), 0
    else:
        top = widest_row(grid)
        header, start = grid.rows[top], top + 1
    line = grid.lines[top or 0]
    places = column_places(header, source, schema.columns, line)
    cells, lines = body(grid, start, header, source)
    extra: dict[str, list[str]] = {}
    for place, name in enumerate(header):
        if place not in places.values() and (name or any(cells[place])):
            if name and (name in extra or name in (header[taken] for taken in places.values())):
                source.report(
                    REPEATED_COLUMN,
                    "The header names it twice.",
                    line=line,
                    column=name,
                    remedy="Rename one.",
                )
            extra[name or f"column {place + 1}"] = cells[place]
    present = [column for column in schema.columns if column.name in places]
    numeric = {text for c in present if c.type in ("number", "integer") for text in cells[places[c.name]]}
    numbers = Numbers(numeric, grid.delimiter, source.decimal)
    headers = {name: header[place] for name, place in places.items()}
    columns = {c.name: convert(cells[places[c.name]], lines, c, numbers, source, headers[c.name]) for c in present}
    source.stop_on_errors()
    records = Records(columns, extra, headers, lines, grid.delimiter)
    _check_key(records, schema.key, source)
    source.stop_on_errors()
    return records


def find_columns(header: Sequence[str], source: Source, columns: Iterable[Column]) -> dict[str, int]:
    """Where each column stands. The user's `columns` option comes first, then names, then aliases."""
    keys = [header_key(name) for name in header]
    places: dict[str, int] = {}
    for name, given in source.columns.items():
        if (place := _place(given, header)) is not None:
            places[name] = place
    free = [column for column in columns if column.name not in source.columns]
    for column, name in [(c, c.name) for c in free] + [(c, alias) for c in free for alias in c.aliases]:
        found = [p for p, key in enumerate(keys) if key == header_key(name) and p not in places.values()]
        if found and column.name not in places:
            places[column.name] = next((place for place in found if header[place] == name), found[0])
    return places


def column_places(header: Sequence[str], source: Source, columns: Sequence[Column], line: int) -> dict[str, int]:
    """`find_columns`, raising InputError when one that is needed is absent."""
    places = find_columns(header, source, columns)
    names = [column.name for column in columns]
    for name, given in source.columns.items():
        if name not in names:
            source.report(MISSING_COLUMN, f"This table has no role {name!r}.", value=name, remedy=nearest(name, names))
        elif name not in places:
            remedy = nearest(given, filter(None, header))
            source.report(MISSING_COLUMN, f"There is no column {given!r}.", line=line, value=given, remedy=remedy)
    for column in columns:
        if column.required and column.name not in places and column.name not in source.columns:
            message = f"There is no column {column.name!r} among: {listed(filter(None, header))}."
            remedy = f"Add it, or say which it is: --column {column.name}=HEADER."
            source.report(MISSING_COLUMN, message, line=line, column=column.name, remedy=remedy)
    source.stop_on_errors()
    return places


def body(grid: Grid, start: int, header: Sequence[str], source: Source) -> tuple[list[list[str]], list[int]]:
    """The cells below the header, column by column, and their lines, after the `where` option."""
    width = len(header)
    rows, lines = grid.rows[start:], grid.lines[start:]
    for row, line in zip(rows, lines, strict=True):
        if len(row) > width and any(row[width:]):
            remedy = "Quote a cell that holds the separator, or name the column."
            source.report(LONG_ROW, f"The row has more cells than the header's {width}.", line=line, remedy=remedy)
    source.stop_on_errors()
    rows = [row if len(row) == width else [*row, *[""] * width][:width] for row in rows]
    if len(rows) > 1 and _is_total(rows[-1], rows[:-1]):
        source.report(TOTAL_ROW, "The row of totals is left out.", line=lines[-1])
        rows, lines = rows[:-1], lines[:-1]
    for name, wanted in source.where.items():
        place = _place(name, header)
        if place is None:
            raise source.fail(MISSING_COLUMN, f"There is no column {name!r}.", remedy=nearest(name, header))
        values = [row[place] for row in rows]
        kept = matching_rows({name: values}, {name: wanted})
        if not kept:
            raise source.fail(EMPTY, f"No row has {wanted!r}.", column=name, remedy=nearest(str(wanted), values))
        rows, lines = [rows[row] for row in kept], [lines[row] for row in kept]
    if not rows:
        raise source.fail(EMPTY, "There are no rows below the header.", line=grid.lines[-1], remedy="Add rows.")
    return [list(column) for column in zip(*rows, strict=True)], lines


def convert(
    cells: list[str], lines: list[int], column: Column, numbers: Numbers, source: Source, header: str
) -> list[Any]:
    """Typed values for one column of text. Bad cells are reported and become None."""
    if column.is_name:
        cells = unified(cells, lines, source, header)
    return convert_with(lambda text: _value(text, column, numbers), cells, lines, source, header)


def convert_with(
    parse: Callable[[str], Any], cells: list[str], lines: list[int], source: Source, header: str
) -> list[Any]:
    """Parse each distinct text once. `parse` raises ValueError(message, remedy) for a bad cell."""
    values: dict[str, Any] = {}
    first: tuple[str, ValueError] | None = None
    bad = 0
    for text, count in Counter(cells).items():
        try:
            values[text] = parse(text)
        except ValueError as error:
            values[text], first, bad = None, first or (text, error), bad + count
    if first:
        text, (message, remedy) = first[0], first[1].args
        line = lines[cells.index(text)]
        source.report(BAD_CELL, message, line=line, column=header, value=text, remedy=remedy, count=bad)
    return [values[text] for text in cells]


def write_csv(table: Columns) -> bytes:
    return write_rows([list(table), *zip(*(map(as_text, values) for values in table.values()), strict=True)])


def write_rows(rows: Iterable[Sequence[str]]) -> bytes:
    # Before Python 3.13, a cell with a carriage return is quoted only if the line ending has one too.
    lines: list[str] = []
    csv.writer(SimpleNamespace(write=lines.append), lineterminator="\r\n").writerows(rows)
    return "".join(line[:-2] + "\n" for line in lines).encode()


def read_csv(source: Source) -> Columns:
    """The cells of a file from `write_csv`, as text and exactly as they were written."""
    csv.field_size_limit(min(FILE_BYTES.value, 2**31 - 1))
    try:
        header, *rows = [*csv.reader(io.StringIO(source.decode(source.read_bytes()), newline=""))] or [[]]
    except csv.Error as error:
        raise source.fail(QUOTE, f"This is not CSV: {error}.", remedy="Restore the file.") from error
    return {name: [row[p] if p < len(row) else "" for row in rows if row] for p, name in enumerate(header)}


def _value(text: str, column: Column, numbers: Numbers) -> Any:
    is_missing = text == NOT_AVAILABLE if column.type == "text" else text.casefold() in NO_NUMBER
    if not text or (column.nullable and is_missing):
        if column.nullable:
            return None
        raise ValueError("The cell is empty.", "Fill it in, or remove the row.")
    if column.type == "boolean":
        if text.casefold() not in _BOOLEANS:
            raise ValueError(f"{text!r} is neither true nor false.", "Write true or false.")
        return _BOOLEANS[text.casefold()]
    if column.choices:
        for choice in column.choices:
            if choice.casefold() == text.casefold():
                return choice
        raise ValueError(f"{text!r} is not allowed here.", nearest(text, column.choices))
    if column.type == "text":
        return typed_text(text)
    value = numbers.read(text, whole=column.type == "integer")
    for words, bound, holds in (
        ("at least", column.at_least, value.__ge__),
        ("above", column.above, value.__gt__),
        ("at most", column.at_most, value.__le__),
    ):
        if bound is not None and not holds(bound):
            raise ValueError(f"{text} is out of range.", f"It must be {words} {bound:g}.")
    return int(value) if column.type == "integer" else value


def _place(name: str, header: Sequence[str]) -> int | None:
    name = unicodedata.normalize("NFC", name)
    if name in header:
        return header.index(name)
    return next((p for p, other in enumerate(header) if header_key(other) == header_key(name) != ""), None)


def _header_row(grid: Grid, source: Source, schema: Schema) -> int | None:
    """The row that names the required columns; titles and notes may stand above it."""
    required = {column.name for column in schema.columns if column.required}
    if not required:
        return widest_row(grid)
    found = [find_columns(row, source, schema.columns) for row in grid.rows[:HEADER_ROWS]]
    fitting = [top for top, places in enumerate(found) if required <= places.keys()]
    return max(fitting, key=lambda top: len(found[top]), default=None)


def widest_row(grid: Grid) -> int:
    """The first row that reaches the table's right edge with few gaps, which a title does not."""
    rows = grid.rows[:HEADER_ROWS]
    used = {place for row in rows for place, cell in enumerate(row) if cell}
    for top, row in enumerate(rows):
        # R and pandas leave the first header cell empty.
        if all(place < len(row) and row[place] for place in sorted(used)[1:] or used):
            return (
                top
                if top == 0 or not any(map(is_number, row))
                else max(range(top), key=lambda above: sum(map(bool, rows[above])))
            )
    return max(range(len(rows)), key=lambda top: sum(map(bool, rows[top])))


def _lacks_header(row: Sequence[str], schema: Schema) -> bool:
    numeric = {column.name for column in schema.columns if column.type in ("number", "integer")}
    cells = [cell for name, cell in zip(schema.headerless, row, strict=False) if name in numeric]
    return bool(schema.headerless) and all(map(is_number, cells))


def _is_total(last: list[str], rows: list[list[str]]) -> bool:
    label, *others = [place for place, cell in enumerate(last) if cell]
    if header_key(last[label]) not in ("total", "totals", "sum", "grandtotal"):
        return False
    if not others or not all(is_number(last[place]) for place in others):
        return False
    for mark in ".,":
        read = Numbers((), None, mark).read
        try:
            sums = [(sum(read(row[place] or "0") for row in rows), read(last[place])) for place in others]
        except ValueError:
            continue
        if all(math.isclose(*pair, rel_tol=1e-3) for pair in sums):
            return True
    return False


def _check_key(records: Records, key: Sequence[str], source: Source) -> None:
    seen: dict[tuple[Any, ...], int] = {}
    for values, line in zip(zip(*(records[name] for name in key), strict=True), records.lines, strict=False):
        first = seen.setdefault(values, line)
        if first != line:
            value = ", ".join(map(as_text, values))
            column = records.headers.get(key[0])
            remedy = "Remove or rename one of the rows."
            source.report(
                REPEATED_KEY,
                f"{value!r} is on line {first} too.",
                line=line,
                column=column,
                value=value,
                remedy=remedy,
            )
