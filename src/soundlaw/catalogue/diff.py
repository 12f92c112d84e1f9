"""Compares two versions of a table, row by row key."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from soundlaw.contract import Table
from soundlaw.model.columns import Columns, as_text, row_count


@dataclass(frozen=True)
class Difference:
    """With no `key` it is about a whole column, with no `column` about a whole row, with neither the table."""

    table: str
    key: dict[str, str] | None
    column: str | None
    expected: str
    found: str

    def __str__(self) -> str:
        place = [self.table]
        if self.key is not None:
            place.append(f"row {', '.join(f'{name}={value}' for name, value in self.key.items()) or 1}")
        if self.column is not None:
            place.append(f"column {self.column}")
        return f"{', '.join(place)}: expected {self.expected}, found {self.found}"


def diff_table(
    name: str,
    expected: Columns | None,
    found: Columns | None,
    declared: Table,
    axes: Sequence[str],
    tolerances: Mapping[str, float] | None = None,
) -> Iterator[Difference]:
    if expected is None or found is None:
        yield Difference(name, None, None, *_presence("table", expected is not None))
        return
    for column in {**expected, **found}:
        if (column in expected) != (column in found):
            yield Difference(name, None, column, *_presence("column", column in expected))
    shared = [column for column in expected if column in found]
    keys = [column for column in (*axes, *declared.keys) if column in shared]
    allowed = {**declared.values, **(tolerances or {})}
    before, after = _rows_by_key(expected, keys), _rows_by_key(found, keys)
    for identity in {**before, **after}:
        key = dict(zip(keys, identity[0], strict=True))
        if identity not in before or identity not in after:
            yield Difference(name, key, None, *_presence("row", identity in before))
            continue
        for column in shared:
            old, new = as_text(expected[column][before[identity]]), as_text(found[column][after[identity]])
            if old != new and not _close(old, new, allowed.get(column, declared.more or 0)):
                yield Difference(name, key, column, old or "no value", new or "no value (NaN)")


def _presence(part: str, was_expected: bool) -> tuple[str, str]:
    return (f"this {part}", "none") if was_expected else (f"no such {part}", "one")


def _rows_by_key(table: Columns, keys: Sequence[str]) -> dict[tuple[tuple[str, ...], int], int]:
    """Rows that share a key, such as trials of one input, are told apart by their order."""
    seen: Counter[tuple[str, ...]] = Counter()
    rows = {}
    for row in range(row_count(table)):
        key = tuple(as_text(table[name][row]) for name in keys)
        seen[key] += 1
        rows[key, seen[key]] = row
    return rows


def _close(expected: str, found: str, tolerance: float) -> bool:
    try:
        stored = float(expected)
        return tolerance > 0 and abs(stored - float(found)) <= tolerance * max(1, abs(stored)) < math.inf
    except (ValueError, OverflowError):
        return False
