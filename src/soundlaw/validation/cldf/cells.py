"""Rules for one column at a time."""

import re
import unicodedata
from collections.abc import Callable, Collection
from itertools import filterfalse

from soundlaw.formats.cldf.locate import GLOTTOCODE
from soundlaw.formats.cldf.metadata import LIMITS, Column
from soundlaw.formats.cldf.table import Table
from soundlaw.formats.table import BAD_CELL
from soundlaw.model.findings import Rule, nearest
from soundlaw.model.limits import Limit
from soundlaw.validation.cldf.deadline import deadline
from soundlaw.validation.cldf.schema import expected_columns

BAD_GLOTTOCODE = Rule(
    "cldf.glottocode", "error", "A Glottocode is not four lower-case letters or digits, then four digits."
)
ISO_CODE = Rule("cldf.iso-code", "error", "An ISO 639-3 code is not three lower-case letters.")
EMPTY_ITEM = Rule("cldf.empty-item", "error", "A list of glosses, analysed words or sources has an empty item.")
ODD_ID = Rule("cldf.id", "warning", "An id has other characters than a-z, A-Z, digits, _ and -, or # at its start.")
MEDIA_TYPE = Rule("cldf.media-type", "warning", "A media type is not of the form type/subtype.")
EMPTY_SEGMENT = Rule("cldf.empty-segment", "warning", "A list of segments or an alignment has an empty item.")
EMPTY_REFERENCE = Rule("cldf.empty-reference", "warning", "A row lacks the language, concept or other row it is about.")
NOT_NFC = Rule(
    "cldf.nfc", "warning", "Text is not in Unicode's composed form, so it differs from text that looks alike."
)
SLOW_PATTERN = Rule("cldf.slow-format", "error", "A column's regular expression takes too long to match.")
PATTERN_SECONDS = Limit(
    "pattern-seconds", 10, "seconds to match a CLDF column's format", "Rewrite nested repeats, such as (a+)+."
)

# By role: the rule, the pattern, what a value should be, and the remedy.
_PATTERNS = {
    "glottocode": (BAD_GLOTTOCODE, GLOTTOCODE, "a Glottocode", "Write one such as stan1295, in lower case."),
    "iso639P3code": (ISO_CODE, "[a-z]{3}", "an ISO 639-3 code", "Write three lower-case letters, such as deu."),
    "id": (ODD_ID, "#?[A-Za-z0-9_-]+", "a portable id", "Use only a-z, A-Z, digits, _ and -."),
    "mediaType": (MEDIA_TYPE, r"[a-z]+/[^\s/;]+(?:\s*;.*)?", "a media type", "Write one such as text/plain."),
}
_SUBJECTS = {f"{subject}Reference" for subject in ("language", "parameter", "form", "entry", "cognateset")}
_GAPS = {
    "segments": (EMPTY_SEGMENT, "Remove the spare separator."),
    "alignment": (EMPTY_SEGMENT, "Remove the spare separator, or write a gap as -."),
    "source": (EMPTY_ITEM, "Remove the spare separator."),
    "gloss": (EMPTY_ITEM, "Remove the spare separator, or write … for a word with no gloss."),
    "analyzedWord": (EMPTY_ITEM, "Remove the spare separator."),
}


def check_cells(table: Table) -> None:
    expected = expected_columns(table.schema)
    for column in table.schema.columns:
        if column.name in table.cells:
            if column.required:
                _check_filled(table, column, BAD_CELL)
            elif column in expected and column.role in _SUBJECTS:
                _check_filled(table, column, EMPTY_REFERENCE)
            invalid = _check_datatype(table, column)
            if column.role in _PATTERNS:
                _check_pattern(table, column, invalid)
            if column.role in _GAPS and column.separator:
                rule, remedy = _GAPS[str(column.role)]
                rows = table.rows_with(column, table.lists_with_gaps(column))
                table.report_rows(rule, column.name, rows, "The list has an empty item.", remedy)
    for name in table.cells:
        _check_normal_form(table, name)


def _check_filled(table: Table, column: Column, rule: Rule) -> None:
    missing = {cell for cell in table.distinct(column) & {"", *column.null} if (cell or column.default) in column.null}
    remedy = "Fill it in, or remove the row."
    table.report_rows(rule, column.name, table.rows_with(column, missing), "The cell has no value.", remedy)


def _check_datatype(table: Table, column: Column) -> Collection[str]:
    """The values that the datatype refuses."""
    if column.parse is None:
        return ()
    parse, invalid = column.parse, set()
    items = table.items(column)
    with deadline(PATTERN_SECONDS.value if column.base == "string" else 0) as late:
        # Ids mostly have a pattern and nothing else, and then only those that miss it need parsing.
        for item in filterfalse(column.pattern.match, items) if column.pattern else items:
            try:
                parse(item)
            except Exception:  # csvw's datatypes raise what their parsers raise.
                invalid.add(item)
    if late:
        message = f"The format {column.datatype.format!r} took over {PATTERN_SECONDS.value} s, so not all was checked."
        remedy = f"{PATTERN_SECONDS.advice} To wait longer, set {PATTERN_SECONDS.variable}."
        table.report_rows(SLOW_PATTERN, column.name, [0], message, remedy)
    table.report_items(BAD_CELL, column, invalid, _explainer(column))
    return invalid


def _explainer(column: Column) -> Callable[[str], tuple[str, str]]:
    datatype = column.datatype
    terms = [f"{name} {value}" for name in ("format", *LIMITS) if (value := getattr(datatype, name)) is not None]
    wanted = column.base + (f" ({', '.join(terms)})" if terms else "")
    words = datatype.format or ("true|false" if column.base == "boolean" else "")

    def explain(value: str) -> tuple[str, str]:
        if isinstance(words, str) and re.fullmatch(r"[\w -]+(\|[\w -]+)+", words):
            remedy = nearest(value, words.split("|"))
        elif value != value.strip():
            remedy = "Remove the spaces around it."
        elif column.base != "string" and re.fullmatch(r"-?\d+,\d+", value):
            remedy = "Write a decimal point, not a comma."
        else:
            remedy = "Correct the cell, or the column's datatype in the metadata."
        return f"{value!r} does not fit the datatype {wanted}.", remedy

    return explain


def _check_pattern(table: Table, column: Column, invalid: Collection[str]) -> None:
    rule, pattern, wanted, remedy = _PATTERNS[str(column.role)]
    faulty = set(filterfalse(re.compile(pattern).fullmatch, table.items(column))).difference(invalid)
    table.report_items(rule, column, faulty, lambda value: (f"{value!r} is not {wanted}.", remedy))


def _check_normal_form(table: Table, name: str) -> None:
    cells = table.cells[name]
    if not unicodedata.is_normalized("NFC", "\n".join(filterfalse(str.isascii, cells))):
        rows = [row for row, cell in enumerate(cells) if not unicodedata.is_normalized("NFC", cell)]
        table.report_rows(NOT_NFC, name, rows, "The text is not in NFC.", "Convert the file to Unicode NFC.")
