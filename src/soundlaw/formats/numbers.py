"""Numbers as people and spreadsheets spell them."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

# How R, pandas and Excel write a missing number. In a text column these are words.
NO_NUMBER = {"na", "nan", "n/a", "#n/a"}

_DIGIT = re.compile(r"\d")
_PLAIN = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?")
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+(?:[{mark}]\d*)?") for mark, group in (".,", ",.")
}


def _read(text: str, mark: str) -> float | None:
    """The value when `mark` is the decimal mark, or None when the text is no number that way."""
    other = "," if mark == "." else "."
    text = unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-")
    scale = 100 if text.endswith("%") else 1
    text = text.removesuffix("%").rstrip()
    if _GROUPED[mark].fullmatch(text):
        text = re.sub(f"[{other} '’]", "", text)
    if other in text or not _PLAIN.fullmatch(text := text.replace(mark, ".")):
        return None
    value = float(text) / scale
    return value if math.isfinite(value) else None


def is_number(text: str) -> bool:
    return _read(text, ".") is not None or _read(text, ",") is not None


def mostly_numbers(cells: Iterable[str]) -> bool:
    """Whether a column of no declared type is meant to hold numbers, though a few cells may be mistyped."""
    counts = Counter(cells)
    filled = [text for text in counts if text and text.casefold() not in NO_NUMBER]
    numbers = sum(counts[text] for text in filter(_DIGIT.search, filled) if is_number(text))
    return 2 * numbers > sum(counts[text] for text in filled)


class Numbers:
    """Reads one table's numbers. Its other cells settle whether 1,234 is a fraction or a thousand."""

    def __init__(self, cells: Iterable[str], delimiter: str | None, stated: str | None = None) -> None:
        marks = set()
        for text in cells:
            if "." in text or "," in text:
                point, comma = _read(text, "."), _read(text, ",")
                if (point is None) != (comma is None):
                    marks.add("," if point is None else ".")
        self._stated = stated
        self._mark = marks.pop() if len(marks) == 1 and delimiter is not None else None
        # Semicolons suggest a locale in which a point groups thousands.
        self._point_is_decimal = delimiter != ";"

    def read(self, text: str, *, whole: bool = False) -> float:
        """The cell's value. The ValueError for a bad cell has a message and a remedy as its arguments."""
        values = {mark: value for mark in self._stated or ".," if (value := _read(text, mark)) is not None}
        if not values:
            raise ValueError(f"{text!r} is not a number.", "Write a number such as 12 or 0.5.")
        if whole:
            values = {mark: value for mark, value in values.items() if value.is_integer()}
            if not values:
                raise ValueError(f"{text!r} is not a whole number.", "Write a number such as 12.")
        if len(set(values.values())) == 1:
            return next(iter(values.values()))
        mark = self._mark or ("." if "." in text and self._point_is_decimal else None)
        if mark is None:
            message = f"{text!r} could be {values['.']:g} or {values[',']:g}."
            raise ValueError(message, 'Name the decimal mark with --decimal, or with "decimal" in the manifest.')
        return values[mark]
