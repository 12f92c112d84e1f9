"""Primary and foreign keys, checked on sets of distinct values."""

import unicodedata
from collections.abc import Collection, Hashable, Sequence

from soundlaw.formats.cldf.metadata import Column
from soundlaw.formats.cldf.table import Table
from soundlaw.formats.table import REPEATED_KEY
from soundlaw.model.findings import Rule, nearest

DANGLING = Rule("cldf.foreign-key", "error", "A reference names no row of the table that it refers to.")
EMPTY_KEY = Rule("cldf.empty-key", "error", "A row has no primary key.")


def closest(given: str, valid: Collection[str]) -> str:
    """`nearest`, quick among a hundred thousand ids, and naming the differences that cannot be seen."""
    from rapidfuzz import fuzz, process

    if given.strip() in valid:
        return "Remove the spaces around it."
    if any(unicodedata.normalize(form, given) in valid for form in ("NFC", "NFD")):
        return "It is there in another Unicode normal form: convert both files to NFC."
    alike = process.extract(given, list(valid), scorer=fuzz.ratio, processor=str.casefold, limit=12)
    return nearest(given, sorted(name for name, _, _ in alike))


def check_primary_key(table: Table, columns: Sequence[Column]) -> None:
    keys = _keys(table, columns)
    first = columns[0]
    missing = [(None,)] if len(columns) == 1 else []
    if missing and not first.required:
        blank = {cell for cell in table.distinct(first) & {"", *first.null} if not first.items(cell)}
        table.report_rows(EMPTY_KEY, first.name, table.rows_with(first, blank), "The key is empty.", "Fill it in.")
    if len(table.distinct(first) if keys is None else set(keys)) == len(table.lines):
        return
    seen: dict[Hashable, int] = {}
    repeats: dict[str, list[int]] = {}
    earlier: dict[str, int] = {}
    for row, key in enumerate(keys or [(text or None,) for text in table.texts(first)]):
        if seen.setdefault(key, row) != row and key not in missing:
            shown = _shown(table, columns, row)
            repeats.setdefault(shown, []).append(row)
            earlier[shown] = table.lines[seen[key]]
    remedy = "Remove or rename one of the rows."
    table.report_values(
        REPEATED_KEY, first.name, repeats, lambda key: (f"{key!r} is on line {earlier[key]} too.", remedy)
    )


def check_foreign_key(table: Table, columns: Sequence[Column], target: Table, targets: Sequence[Column]) -> None:
    where = f"{' and '.join(column.name for column in targets)} in {target.schema.url}"
    if len(columns) > 1:
        ragged = zip(*(_typed(column, target.ragged[column.name]) for column in targets), strict=True)
        known_keys = {*(_keys(target, targets) or ()), *ragged}
        rows: dict[str, list[int]] = {}
        for row, key in enumerate(_keys(table, columns) or ()):
            if None not in key and key not in known_keys:
                rows.setdefault(_shown(table, columns, row), []).append(row)
        remedy = "Add that row, or correct the reference."
        table.report_values(DANGLING, columns[0].name, rows, lambda key: (f"{key!r} is no {where}.", remedy))
        return
    column, known = columns[0], target.items(targets[0]).union(target.ragged[targets[0].name])
    dangling = table.items(column) - known
    if dangling and column.parse:
        # A value that is not of its datatype has been reported as that; "01" and "1" are the same integer.
        values = set(_typed(targets[0], list(known)))
        dangling = {item for item in dangling if (value := _value(column, item)) is not None and value not in values}
    table.report_items(DANGLING, column, dangling, lambda item: (f"{item!r} is no {where}.", closest(item, known)))
    if column.separator and column.role != "source":
        gaps = table.lists_with_gaps(column)
        remedy = f"Remove the spare {column.separator!r}."
        table.report_rows(DANGLING, column.name, table.rows_with(column, gaps), "The list has an empty item.", remedy)


def _keys(table: Table, columns: Sequence[Column]) -> list[tuple[Hashable, ...]] | None:
    """Each row's key as typed values; None for the usual key, one column whose text is its value."""
    if len(columns) == 1 and columns[0].base == "string" and not columns[0].default:
        return None
    return list(zip(*(_typed(column, table.texts(column)) for column in columns), strict=True))


def _typed(column: Column, texts: Sequence[str]) -> list[Hashable]:
    if column.base == "string":
        return [text or None for text in texts]
    values = {text: _value(column, text) for text in set(texts)}
    return [(text or None) if values[text] is None else values[text] for text in texts]


def _value(column: Column, text: str) -> Hashable:
    try:
        value = column.parse(text) if column.parse else text
    except Exception:  # csvw's datatypes raise what their parsers raise.
        return None
    return value if isinstance(value, Hashable) else text


def _shown(table: Table, columns: Sequence[Column], row: int) -> str:
    return ", ".join(table.cells[column.name][row] or column.default for column in columns)
