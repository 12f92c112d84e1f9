"""All of a result's tables as one Excel workbook, in which text stays text."""

import io
import math
from datetime import datetime
from typing import Any

from xlsxwriter import Workbook

from soundlaw.catalogue.outcome import Outcome
from soundlaw.model.columns import Value, as_text, row_count
from soundlaw.model.errors import SoundlawError

# Excel's own limits.
ROWS_A_SHEET = 1_048_575
MOST_COLUMNS = 16_384
MOST_CHARACTERS = 32_767
MOST_DIGITS = 15


def workbook(outcome: Outcome) -> bytes:
    """A sheet for each table; one that is too long goes on in `name 2`."""
    book = Workbook(buffer := io.BytesIO(), {"in_memory": True})
    book.set_properties({"title": outcome.spec.title, "created": datetime.fromisoformat(outcome.started)})
    # Under the format @, =ka is still text after its cell has been edited.
    text, heading = book.add_format({"num_format": "@"}), book.add_format({"num_format": "@", "bold": True})
    for name, table in outcome.columns.items():
        longest = max((len(v) for values in table.values() for v in values if isinstance(v, str)), default=0)
        if len(table) > MOST_COLUMNS or longest > MOST_CHARACTERS:
            raise SoundlawError(f"The table {name} has more columns, or a longer cell, than Excel takes. Use its CSV.")
        for part, start in enumerate(range(0, row_count(table) or 1, ROWS_A_SHEET), 1):
            sheet = book.add_worksheet(name[:28] if part == 1 else f"{name[:28]} {part}")
            for place, (column, values) in enumerate(table.items()):
                values = values[start : start + ROWS_A_SHEET]
                _write(sheet, 0, place, column, heading)
                for row, value in enumerate(values, 1):
                    _write(sheet, row, place, value, text)
                width = max(len(as_text(value)) for value in (column, *values[:200]))
                sheet.set_column(place, place, min(width + 3, 50))
            sheet.freeze_panes(1, 0)
    book.close()
    return buffer.getvalue()


def _write(sheet: Any, row: int, column: int, value: Value, text_format: Any) -> None:
    if value is None or value == "":
        return
    if isinstance(value, bool):
        sheet.write_boolean(row, column, value)
    elif math.isfinite(value) if isinstance(value, float) else isinstance(value, int) and abs(value) < 10**MOST_DIGITS:
        sheet.write_number(row, column, float(as_text(value)))
    elif (text := as_text(value)).startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:], text_format)
    else:
        sheet.write_string(row, column, text, text_format)
