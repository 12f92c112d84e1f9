"""Tables as a reader wants them: rounded, with the decimal points of a column under each other."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from soundlaw.catalogue.outcome import Outcome
from soundlaw.catalogue.runners import get_runner
from soundlaw.model.columns import Value, as_text, row_count

MOST_DECIMALS = 3


@dataclass(frozen=True)
class Column:
    name: str
    texts: list[str]
    is_number: bool
    is_key: bool


@dataclass(frozen=True)
class Sheet:
    """The first rows of a table that has `total` in all."""

    name: str
    description: str
    columns: list[Column]
    total: int

    @property
    def rows(self) -> list[tuple[str, ...]]:
        return list(zip(*(column.texts for column in self.columns), strict=True))


def sheets(outcome: Outcome, most_cells: int) -> list[Sheet]:
    """The tables that the command prints come first. Keys are never rounded, and empty columns are left out."""
    declared, found = get_runner(outcome.spec.runner).tables, []
    for name, table in outcome.columns.items():
        keys = {*outcome.axes, *(declared[name].keys if name in declared else ())}
        most_rows = max(1, most_cells // max(1, len(table)))
        columns = []
        for heading, values in table.items():
            values = values[:most_rows]
            if values and heading not in keys and all(value in (None, "") for value in values):
                continue
            is_number = not any(isinstance(value, str | bool) for value in values)
            texts = rounded(values) if is_number and heading not in keys else list(map(as_text, values))
            columns.append(Column(heading, texts, is_number, heading in keys))
        description = declared[name].description.replace("`", "") if name in declared else ""
        found.append(Sheet(name, description, columns, row_count(table)))
    return sorted(found, key=lambda sheet: not (sheet.name in declared and declared[sheet.name].shown))


def rounded(values: Sequence[Value], *, exponents: bool = True) -> list[str]:
    """With `exponents`, a number that would round to zero, such as a p-value, keeps two digits."""
    finite = [abs(value) for value in values if isinstance(value, float) and math.isfinite(value)]
    if all(value.is_integer() for value in finite):
        return list(map(as_text, values))
    decimals = MOST_DECIMALS if max(finite) < 100 else MOST_DECIMALS - 1

    def text(value: Value) -> str:
        if not isinstance(value, int | float):
            return as_text(value)
        if abs(value) >= 1e12 or (exponents and 0 < abs(value) < 10**-decimals):
            return f"{value:.1e}"
        return f"{value:z.{decimals}f}"

    return list(map(text, values))
