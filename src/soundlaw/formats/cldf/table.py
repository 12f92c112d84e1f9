"""The one reader of CLDF tables: each is read once, as text, into columns."""

import csv
import io
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from operator import methodcaller
from typing import Any

from soundlaw.formats.cldf.collector import paused_collector
from soundlaw.formats.cldf.files import exact_text
from soundlaw.formats.cldf.metadata import Column, Metadata, TableSchema
from soundlaw.formats.grid import EMPTY, QUOTE
from soundlaw.formats.schema import header_key
from soundlaw.formats.source import FILE_BYTES, Source
from soundlaw.formats.table import LONG_ROW, MISSING_COLUMN, REPEATED_COLUMN
from soundlaw.model.findings import Rule, listed

DELIMITER = Rule("cldf.delimiter", "error", "A table has another delimiter than its dialect declares.")
SHORT_ROW = Rule("cldf.short-row", "error", "A row has fewer cells than the header.")
HEADER_AGAIN = Rule("cldf.repeated-header", "error", "A row below the header is the header again.")
BLANK_ROW = Rule("cldf.blank-row", "warning", "A row has no values, and is left out.")
UNDECLARED = Rule("cldf.undeclared-column", "warning", "The header has a column that the metadata lacks.")
ABSENT = Rule("cldf.absent-column", "warning", "The metadata has an optional column that the header lacks.")

# A column with more distinct faults than this has one cause, such as decimal commas, and gets one finding.
MOST_FAULTS = 5
_USED = ("id", "languageReference", "parameterReference", "form", "formReference", "cognatesetReference")
Rows = list[list[str]]
# Gives the message and the remedy for a faulty value.
Explain = Callable[[str], tuple[str, str]]


@dataclass
class Table:
    """`cells` are by the metadata's column name, or else by header. Rows of the wrong length are `ragged`:
    their cells may have shifted, so they are not checked, but other rows may still refer to them."""

    schema: TableSchema
    file: Source
    cells: dict[str, Sequence[str]]
    lines: Sequence[int]
    ragged: dict[str, Sequence[str]]
    _distinct: dict[str, set[str]] = field(default_factory=dict)
    _items: dict[str, set[str]] = field(default_factory=dict)

    def role(self, role: str) -> Column | None:
        """The column with this role, if the file has it."""
        column = self.schema.role(role)
        return column if column and column.name in self.cells else None

    def distinct(self, column: Column) -> set[str]:
        if column.name not in self._distinct:
            self._distinct[column.name] = set(self.cells[column.name])
        return self._distinct[column.name]

    def texts(self, column: Column | None) -> list[str]:
        """A column with its default filled in, and "" for what is missing."""
        if column is None or column.name not in self.cells:
            return [""] * len(self.lines)
        if not column.default and column.null <= {""}:
            return list(self.cells[column.name])
        filled = (cell or column.default for cell in self.cells[column.name])
        return ["" if cell in column.null else cell for cell in filled]

    def named_texts(self, name: str) -> list[str]:
        """`texts` by name, which may be that of a column that the metadata lacks."""
        column = self.schema.named(name)
        return self.texts(column) if column else list(self.cells[name])

    def has(self, columns: Iterable[Column]) -> bool:
        return all(column.name in self.cells for column in columns)

    def items(self, column: Column) -> set[str]:
        """The distinct values that are not missing, with lists taken apart."""
        if column.name not in self._items:
            items = self.distinct(column)
            if column.default:
                items = {item for cell in items for item in column.items(cell) if item is not None}
            elif column.separator:
                split = map(methodcaller("split", column.separator), items - column.null - {""})
                items = set(chain.from_iterable(split))
            self._items[column.name] = items if items.isdisjoint(column.null) else items - column.null
        return self._items[column.name]

    def lists_with_gaps(self, column: Column) -> set[str]:
        """The cells in which an item of the list is missing."""
        cells, separator = self.distinct(column), column.separator
        if separator and column.null == {""} and not column.default:
            twice = separator * 2
            return {cell for cell in cells if cell and twice in f"{separator}{cell}{separator}"}
        return {cell for cell in cells if None in column.items(cell)}

    def report_items(
        self, rule: Rule, column: Column, faulty: Collection[str], explain: Explain, cause: Callable[[str], str] = str
    ) -> None:
        """Report the rows in which the column has one of these values. Values with one `cause` count as one."""
        if faulty:
            by_cell = {cell: [item for item in column.items(cell) if item in faulty] for cell in self.distinct(column)}
            rows: dict[str, list[int]] = {}
            for row, cell in enumerate(self.cells[column.name]):
                for item in by_cell[cell]:
                    rows.setdefault(cause(str(item)), []).append(row)
            self.report_values(rule, column.name, rows, explain)

    def report_values(
        self, rule: Rule, column: str, rows: Mapping[str, list[int]], explain: Explain, *, by_cell: bool = False
    ) -> None:
        """A finding for each cause and its rows, or one for all if there are many.
        Its value is the cause, or with `by_cell` the cell of its first row."""
        if len(rows) <= MOST_FAULTS:
            for cause, places in rows.items():
                self.report_rows(rule, column, places, *explain(cause), None if by_cell else cause)
            return
        first = next(iter(rows))
        message, remedy = explain(first)
        message += f" Likewise on lines {listed((self.lines[places[0]] for places in list(rows.values())[1:]), 8)}."
        every = [row for places in rows.values() for row in places]
        self.report_rows(rule, column, every, message, remedy, None if by_cell else first)

    def report_rows(
        self, rule: Rule, column: str, rows: Sequence[int], message: str, remedy: str, value: str | None = None
    ) -> None:
        """One finding, at the first of these rows."""
        if rows:
            value = self.cells[column][rows[0]] if value is None else value
            line = self.lines[rows[0]]
            self.file.report(rule, message, line=line, column=column, value=value, remedy=remedy, count=len(rows))

    def rows_with(self, column: Column, cells: Collection[str]) -> list[int]:
        return [row for row, cell in enumerate(self.cells[column.name]) if cell in cells] if cells else []


def read_table(
    metadata: Metadata, schema: TableSchema, needed: Collection[Column] = (), *, normalise: bool = False
) -> Table | None:
    """None if the file is not at hand; InputError if it cannot be read. Lesser faults are only reported.
    The header must have the `needed` columns as well as the required ones. `normalise` gives text in NFC."""
    file = None if schema.url in metadata.unavailable else metadata.files.open(schema.url)
    if file is None:
        return None
    text = exact_text(file, file.encoding or schema.dialect.python_encoding)
    with paused_collector():
        rows, lines = _records(unicodedata.normalize("NFC", text) if normalise else text, schema, file)
        header_rows = schema.dialect.headerRowCount if schema.dialect.header else 0
        header = [column.name for column in schema.columns]
        if header_rows:
            if not any(map(any, rows)):
                raise file.fail(EMPTY, "The file is empty.", line=1, remedy="Restore it, or give it its header.")
            top = next(row for row, cells in enumerate(rows) if any(cells))
            _report_blank(file, lines[:top])
            header = _match_header(rows[top], lines[top], schema, needed, file, metadata.is_default)
            rows, lines = _without_header(rows[top], rows[top + header_rows :], lines[top + header_rows :], file)
        rows, lines, ragged = _regular(rows, lines, len(header), file)
        return Table(schema, file, _transposed(header, rows), lines, _transposed(header, ragged))


def read_component(metadata: Metadata, component: str) -> Table | None:
    """A table for a method's use: in NFC, and with no error so far. None if the dataset has none at hand."""
    schema = metadata.component(component)
    if schema is None:
        return None
    used = [column for column in schema.columns if column.role in _USED]
    table = read_table(metadata, schema, used, normalise=bool(metadata.files.metadata.options.get("nfc", True)))
    metadata.files.metadata.stop_on_errors()
    return table


def _transposed(header: Sequence[str], rows: Rows) -> dict[str, Sequence[str]]:
    columns: dict[str, Sequence[str]] = {}
    for name, cells in zip(header, zip(*rows, strict=True) if rows else [()] * len(header), strict=True):
        columns.setdefault(name, cells)
    return columns


def _records(text: str, schema: TableSchema, file: Source) -> tuple[Rows, Sequence[int]]:
    """The rows that the dialect keeps, and the line on which each starts."""
    dialect = schema.dialect
    rows, lines = _parse(text, schema.format | _delimiter(text, schema, file), file)
    prefix = dialect.commentPrefix
    if prefix or dialect.skipRows or dialect.skipBlankRows:
        kept = [
            place
            for place, row in enumerate(rows)
            if place >= dialect.skipRows
            and not (prefix and row and row[0].startswith(prefix))
            and (any(row) or not dialect.skipBlankRows)
        ]
        rows, lines = [rows[place] for place in kept], [lines[place] for place in kept]
    if dialect.trim != "false" or dialect.skipColumns:
        trim = str.strip if dialect.trim == "true" else dialect.trimmer
        rows = [list(map(trim, row[dialect.skipColumns :])) for row in rows]
    return rows, lines


def _parse(text: str, format: dict[str, Any], file: Source) -> tuple[Rows, Sequence[int]]:
    csv.field_size_limit(min(FILE_BYTES.value, 2**31 - 1))
    rows, lines = [], [1]
    try:
        reader = csv.reader(io.StringIO(text, newline=""), **format)
        for row in reader:
            rows.append(row)
            lines.append(reader.line_num + 1)
    except csv.Error as error:
        remedy = 'Put the whole cell in quotes, and double any quote inside it ("").'
        raise file.fail(QUOTE, "A quoted cell does not end with its quote.", line=lines[-1], remedy=remedy) from error
    except (TypeError, ValueError) as error:
        remedy = "Give the dialect one character as its delimiter, and another as its quoteChar."
        raise file.fail(DELIMITER, f"The dialect cannot be used: {error}.", remedy=remedy) from error
    return rows, lines[:-1]


def _delimiter(text: str, schema: TableSchema, file: Source) -> dict[str, str]:
    """The delimiter that the header really has, if it is another, so that one cause gives one finding."""
    first, declared = text[:10_000].partition("\n")[0], schema.dialect.delimiter
    names = {name for column in schema.columns for name in column.headers}
    for other in ";\t,|" if declared not in first else "":
        if other in first and names & {name.strip('"\r') for name in first.split(other)}:
            remedy = f"Save the table with {declared!r} between cells, or declare the delimiter in its dialect."
            message = f"Cells are separated by {other!r}, but the dialect has {declared!r}."
            file.report(DELIMITER, message, line=1, value=other, remedy=remedy)
            return {"delimiter": other}
    return {}


def _match_header(
    header: list[str], line: int, schema: TableSchema, needed: Collection[Column], file: Source, is_default: bool
) -> list[str]:
    """The header in the metadata's names."""
    declared = {title: column.name for column in schema.columns for title in column.headers}
    declared |= {column.name: column.name for column in schema.columns}
    names = [declared.get(title, title) for title in header]
    unknown = {place: title for place, title in enumerate(header) if title not in declared}
    absent = [(place, column) for place, column in enumerate(schema.columns) if column.name not in names]
    if len(absent) == len(schema.columns) > 1:
        message = f"The header has none of the declared columns: {listed(declared)}."
        raise file.fail(MISSING_COLUMN, message, line=line, remedy="Begin the file with its header.")
    for name in (name for name, count in Counter(names).items() if name and count > 1):
        file.report(REPEATED_COLUMN, "The header names it twice.", line=line, column=name, remedy="Rename one.")
    for place, column in absent:
        is_needed = column.required or column in needed
        if is_needed or not is_default:
            alike = [other for other, title in unknown.items() if header_key(title) == header_key(column.name)]
            renamed = unknown.pop(alike[0] if alike else place, None)
            remedy = f"Is it {renamed!r}? Use one name here and in the metadata." if renamed else "Add the column."
            rule = MISSING_COLUMN if is_needed else ABSENT
            file.report(rule, "The header lacks it.", line=line, column=column.name, value=renamed, remedy=remedy)
    for title in () if is_default else unknown.values():
        remedy = "Declare it there, or remove the column."
        file.report(UNDECLARED, "The metadata lacks it.", line=line, column=title or "(unnamed)", remedy=remedy)
    return names


def _without_header(header: list[str], rows: Rows, lines: Sequence[int], file: Source) -> tuple[Rows, Sequence[int]]:
    """Files that were joined bring their headers along."""
    if len(header) < 2 or header not in rows:
        return rows, lines
    kept = [place for place, row in enumerate(rows) if row != header]
    line, count = lines[rows.index(header)], len(rows) - len(kept)
    file.report(HEADER_AGAIN, "The row repeats the header.", line=line, remedy="Remove it.", count=count)
    return [rows[place] for place in kept], [lines[place] for place in kept]


def _regular(rows: Rows, lines: Sequence[int], width: int, file: Source) -> tuple[Rows, Sequence[int], Rows]:
    """The rows that have values and the header's width, their lines, and the ragged rows cut or padded to it."""
    if set(map(len, rows)) <= {width} and all(map(any, rows)):
        return rows, lines, []
    _report_blank(file, [line for row, line in zip(rows, lines, strict=True) if not any(row)])
    ragged = [(row, line) for row, line in zip(rows, lines, strict=True) if len(row) != width and any(row)]
    for rule, amount, remedy in (
        (LONG_ROW, "more", "Put a cell that holds the delimiter in quotes."),
        (SHORT_ROW, "fewer", "Give every column a cell, even an empty one."),
    ):
        if found := [line for row, line in ragged if (len(row) > width) == (rule is LONG_ROW)]:
            message = f"The row has {amount} cells than the header's {width}."
            file.report(rule, message, line=found[0], remedy=remedy, count=len(found))
    kept = [place for place, row in enumerate(rows) if len(row) == width and any(row)]
    padded = [[*row, *[""] * width][:width] for row, _ in ragged]
    return [rows[place] for place in kept], [lines[place] for place in kept], padded


def _report_blank(file: Source, lines: Sequence[int]) -> None:
    if lines:
        file.report(BLANK_ROW, "The row is empty.", line=lines[0], remedy="Remove it.", count=len(lines))
