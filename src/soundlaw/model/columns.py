"""A table as named lists. It stands in for a DataFrame, whose import would double a short run."""

from collections.abc import Mapping, Sequence
from typing import Any

Value = str | int | float | bool | None
Columns = dict[str, list[Any]]


def as_columns(table: Any) -> Columns:
    """From a DataFrame, a list of row dicts, or a dict of columns in which a lone value fills its column."""
    if isinstance(table, Sequence):
        names = dict.fromkeys(name for row in table for name in row)
        table = {name: [row.get(name) for row in table] for name in names}
    elif not isinstance(table, Mapping):
        table = table.astype(object).where(table.notna(), None)
    plain = {str(name): _native(values) for name, values in table.items()}
    lengths = {len(values) for values in plain.values() if _is_column(values)}
    if len(lengths) > 1:
        raise ValueError(f"the columns {list(plain)} differ in length")
    length = lengths.pop() if lengths else 1
    return {
        name: [_cell(value) for value in values] if _is_column(values) else [_cell(values)] * length
        for name, values in plain.items()
    }


def _is_column(values: Any) -> bool:
    return isinstance(values, list | tuple | range)


def _native(values: Any) -> Any:
    return values.tolist() if hasattr(values, "tolist") else values


def _cell(value: Any) -> Any:
    value = _native(value)
    return None if value != value else value


def row_count(table: Columns) -> int:
    return len(next(iter(table.values()), ()))


def take(table: Columns, rows: Sequence[int]) -> Columns:
    return {name: [values[row] for row in rows] for name, values in table.items()}


def concatenated(tables: Sequence[Columns]) -> Columns:
    whole: Columns = {name: [] for table in tables for name in table}
    for table in tables:
        for name, values in whole.items():
            values.extend(table[name] if name in table else [None] * row_count(table))
    return whole


def as_text(value: Value) -> str:
    """A cell as results spell it. Twelve digits leave out the rounding noise of arithmetic."""
    if value is None:
        return ""
    if isinstance(value, bool):
        return "true" if value else "false"
    return f"{value + 0.0:.12g}" if isinstance(value, float) else str(value)


def matching_rows(table: Columns, where: Mapping[str, Any]) -> list[int]:
    """Rows in which every named column has the given value, or one of a list of values."""
    rows = list(range(row_count(table)))
    for name, wanted in where.items():
        texts = {as_text(value) for value in (wanted if isinstance(wanted, list) else [wanted])}
        rows = [row for row in rows if as_text(table[name][row]) in texts]
    return rows
