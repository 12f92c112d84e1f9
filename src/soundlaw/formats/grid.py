"""CSV, TSV and workbooks as rows of text cells, each with its physical line."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from soundlaw.formats.source import FILE_BYTES, UNREADABLE, Source
from soundlaw.model.findings import Rule, listed, nearest
from soundlaw.model.limits import Limit

EMPTY = Rule("table.empty", "error", "A table has no rows.")
QUOTE = Rule("table.quote", "error", "A quotation mark opens a cell and never closes it.")
SHEET = Rule("table.sheet", "error", "The named sheet does not exist, or several sheets could be meant.")
COLUMNS = Limit("columns", 100_000, "columns in a table", "Check that each row is on a line of its own.")

# What a lookup leaves where it finds nothing. It is an empty cell, where one is allowed.
NOT_AVAILABLE = "#N/A"
FORMULA_ERRORS = {NOT_AVAILABLE, "#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!", "#SPILL!"}
FORMULA_REMEDY = "Format the column as text and type the cell again, or correct its formula."

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DELIMITERS = "\t;,"
_SAMPLE_LINES = 200


@dataclass
class Grid:
    """Cells are trimmed and in NFC, and empty rows are left out. A workbook's `delimiter` is None."""

    rows: list[list[str]]
    lines: list[int]
    delimiter: str | None


def typed_text(text: str) -> str:
    """A parser of text cells. A spreadsheet takes `-ana` or `+son` for a formula, and leaves an error in its place."""
    if text in FORMULA_ERRORS:
        raise ValueError(f"The cell holds the spreadsheet error {text}.", FORMULA_REMEDY)
    return text


def is_workbook(source: Source) -> bool:
    return source.read_bytes().startswith(_WORKBOOK_SIGNATURES)


def read_grid(source: Source, recognise: Callable[[Grid], bool] = lambda grid: True) -> Grid:
    """Read a table. In a workbook with no sheet named, `recognise` picks its sheet, which the source keeps."""
    grid = _read_workbook(source, recognise) if is_workbook(source) else _read_delimited(source)
    if not grid.rows:
        raise source.fail(EMPTY, "The file is empty.", line=1, remedy="Add a header and rows.")
    return grid


def _read_delimited(source: Source) -> Grid:
    csv.field_size_limit(min(FILE_BYTES.value, 2**31 - 1))
    text = source.read_text()
    if text.startswith("```"):
        text = re.sub(r"^```\w*$", "", text, flags=re.MULTILINE)
    declared = re.match(r'"?sep=(.)"?[^\w\n]*\n', text)
    if declared:
        text = text[declared.end() - 1 :]
    delimiter = declared[1] if declared else _delimiter(text)
    if delimiter == "\t" and not _is_quoted(text):
        records = [line.split("\t") for line in text.split("\n")]
        return _grid(records, list(range(1, len(records) + 1)), delimiter)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    records, lines = [], [1]
    try:
        for record in reader:
            records.append(record)
            lines.append(reader.line_num + 1)
    except csv.Error as error:
        remedy = 'Put the whole cell in quotes, and double any quote inside it ("").'
        raise source.fail(QUOTE, "A quoted cell does not end with its quote.", line=lines[-1], remedy=remedy) from error
    return _grid(records, lines, delimiter)


def _is_quoted(text: str) -> bool:
    """Tab-separated files often use " as a letter (X-SAMPA stress); there it encloses no whole cell."""
    if '"' not in text:
        return False
    unquoted = re.sub(r'(?:^|(?<=\t)) *"(?:[^"\t]|"")*"(?=\t|$)', "", text, flags=re.MULTILINE)
    return not re.search(r'(?:^|\t)"', unquoted, flags=re.MULTILINE)


def _delimiter(text: str) -> str:
    """The delimiter that splits the most lines. Commas come last, since cells hold them too."""
    unquoted = re.sub(r'"(?:[^"\t]|"")*+"(?=[\t;,\n]|$)', "x", text[:200_000])
    sample = [line for line in unquoted.split("\n") if line.strip()][:_SAMPLE_LINES]
    split = {delimiter: sum(delimiter in line for line in sample) for delimiter in _DELIMITERS}
    best = max(split.values())
    if best * 2 < len(sample):
        return "\t"
    leader = max(_DELIMITERS, key=split.__getitem__)
    if len({line.count(leader) for line in sample if leader in line}) == 1:
        return leader
    # Commas in a title and in decimals can outnumber the true delimiter's lines, but then they are uneven.
    return next(delimiter for delimiter in _DELIMITERS if split[delimiter] >= min(best, max(2, best - 2)))


def _read_workbook(source: Source, recognise: Callable[[Grid], bool]) -> Grid:
    from python_calamine import CalamineError, CalamineWorkbook

    if source.read_bytes().startswith(_WORKBOOK_SIGNATURES[0]):
        source.read_zip()
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(source.read_bytes()))
        names = {name.casefold(): name for name in book.sheet_names}
        if source.sheet is not None and source.sheet.casefold() not in names:
            remedy = nearest(source.sheet, book.sheet_names)
            raise source.fail(SHEET, f"There is no sheet {source.sheet!r}.", value=source.sheet, remedy=remedy)
        grids = {}
        for name in book.sheet_names if source.sheet is None else [names[source.sheet.casefold()]]:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            first = sheet.start[0] + 1 if sheet.start else 1
            records = [[_cell_text(cell) for cell in row] for row in sheet.to_python(preserve_errors=True)]
            grids[name] = _grid(records, list(range(first, first + len(records))), None)
    except CalamineError as error:
        remedy = "Save it again as .xlsx or .csv."
        raise source.fail(UNREADABLE, f"The workbook cannot be read: {error}.", remedy=remedy) from error
    filled = [name for name, grid in grids.items() if grid.rows]
    fitting = [name for name in filled if recognise(grids[name])] or filled
    if len(fitting) > 1:
        remedy = 'Name one with --sheet, or with "sheet" in the manifest or spec.'
        raise source.fail(SHEET, f"The table could be on several sheets: {listed(fitting)}.", remedy=remedy)
    if not fitting:
        return Grid([], [], None)
    source.sheet = fitting[0]
    return grids[source.sheet]


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    # An error, such as #NAME?, is spelt as in a CSV file.
    return unicodedata.normalize("NFC", str(getattr(cell, "value", cell)))


def _grid(records: list[list[str]], lines: list[int], delimiter: str | None) -> Grid:
    COLUMNS.check(max(map(len, records), default=0))
    grid = Grid([], [], delimiter)
    for record, line in zip(records, lines, strict=False):
        cells = list(map(str.strip, record))
        if any(cells):
            grid.rows.append(cells)
            grid.lines.append(line)
    return grid
