"""Segments by features: a row per segment, its symbol first, under a header of feature names.

Cells are `+`, `-`, and `0` or nothing for unspecified, as in the UCLA Phonotactic Learner's `Features.txt`. A chart
with the segments across the top is read too. Rows that are `+wb`, the word edges, are left out. A table may hold
numbers instead:

| Numbers used | Meaning |
| --- | --- |
| 1 and 0 | plus and minus |
| 1, -1 and 0 | plus, minus and unspecified |
| any others, or a Minimal Generalization Learner `.fea` file | steps on a scale, with -1 for unspecified |
"""

from soundlaw.formats.grid import EMPTY, Grid, read_grid
from soundlaw.formats.numbers import Numbers, is_number
from soundlaw.formats.schema import header_key
from soundlaw.formats.source import Source
from soundlaw.formats.table import BAD_CELL, LONG_ROW, REPEATED_COLUMN, REPEATED_KEY
from soundlaw.model.columns import Columns
from soundlaw.model.features import MINUS, PLUS, Features
from soundlaw.model.findings import Rule, listed

ALIKE = Rule("features.alike", "warning", "Segments have the same values, so no natural class tells them apart.")
UNNAMED = Rule("features.unnamed", "error", "A row has no segment, or a column of values has no feature name.")

EXAMPLE = ("features.csv", "segment,syllabic,nasal,labial\np,-,-,+\nt,-,-,0\nm,-,+,+\nn,-,+,0\na,+,0,0\n")
OPTIONS = {"segments": "`rows` or `columns`: where the segments are, when the feature names do not show it."}

_SIGNS = {"+": PLUS, "＋": PLUS, "✓": PLUS, **dict.fromkeys("-−–—‐‑", MINUS)}
_WORDS = {"true": PLUS, "false": MINUS, **dict.fromkeys(("", "0", "0.0", "±", "∅", "na", "n/a", "nan"))}
_SEGMENT_HEADERS = ("segment", "segments", "seg", "symbol", "phoneme", "phone", "ipa", "sound")
# The features to which the phonotactic learner gives a meaning.
_RESERVED = {"wb": "wb", "wordboundary": "wb", "mb": "mb", "morphemeboundary": "mb", "copy": "copy"}
_FAMILIAR = ("syl", "son", "cons", "cont", "voi", "nas", "lab", "cor", "dor", "high", "low", "back", "round", "lat")


def read(source: Source) -> Features:
    grid = read_grid(source, lambda sheet: _first_values(sheet) is not None)
    header, rows, lines, line = _layout(grid, source)
    is_mgl = header_key(header[0]) == "ascii"
    if is_mgl:
        real = [place for place, row in enumerate(rows) if row[1] != "~"]  # That program's sign for no segment.
        rows, lines = [rows[place] for place in real], [lines[place] for place in real]
    first = 1 if is_mgl else _segment_column(header, rows)
    order = [first, *(place for place in range(is_mgl, len(header)) if place != first)]
    header, *rows = ([row[place] for place in order] for row in (header, *rows))
    if _is_transposed(header, rows, source):
        header, *rows = map(list, zip(header, *rows, strict=True))
        lines, line = [line] * len(rows), lines[0]
    places = [place for place in range(1, len(header)) if _holds_values([row[place] for row in rows], header[place])]
    names, segments = [header[place].strip("[]±") for place in places], [row[0] for row in rows]
    names = [_RESERVED.get(header_key(name), name) for name in names]
    _check_names(names, segments, lines, line, source)
    cells = [[row[place] for place in places] for row in rows]
    meanings = _meanings({cell for row in cells for cell in row}, is_mgl, Numbers((), grid.delimiter, source.decimal))
    for row, own_line in zip(cells, lines, strict=True):
        for name, cell in zip(names, row, strict=True):
            if cell not in meanings:
                message = f"{cell!r} is not a feature value."
                source.report(BAD_CELL, message, line=own_line, column=name, value=cell, remedy="Write +, - or 0.")
    source.stop_on_errors()
    values = {segment: tuple(meanings[cell] for cell in row) for segment, row in zip(segments, cells, strict=True)}
    if "wb" in names:
        # Every model has word edges of its own.
        values = {segment: row for segment, row in values.items() if row[names.index("wb")] != PLUS}
    features = Features(tuple(values), tuple(names), tuple(values.values()))
    for group in features.alike():
        message = f"The features do not tell {listed(group)} apart."
        source.report(ALIKE, message, line=lines[segments.index(group[1])], remedy="Add a feature that does.")
    return features


def tabulate(features: Features) -> Columns:
    def cell(value: float | None) -> str:
        if features.scales:
            return "-1" if value is None else f"{value:g}"
        return "0" if value is None else "+" if value == PLUS else "-"

    columns = {name: [cell(row[place]) for row in features.values] for place, name in enumerate(features.names)}
    return {"segment": list(features.segments), **columns}


def _is_value(cell: str) -> bool:
    return cell in _SIGNS or cell.casefold() in _WORDS or is_number(cell)


def _first_values(grid: Grid) -> int | None:
    """The first row below a header that is mostly feature values."""
    for top, row in enumerate(grid.rows):
        filled = [cell for cell in row[1:] if cell]
        if top and filled and 2 * sum(map(_is_value, filled)) >= len(filled):
            return top
    return None


def _layout(grid: Grid, source: Source) -> tuple[list[str], list[list[str]], list[int], int]:
    """The header, the rows at its width, their lines, and the header's line."""
    start = _first_values(grid)
    if start is None:
        remedy = "Give a header of feature names, and below it each segment with its +, - and 0."
        raise source.fail(EMPTY, "There is no row of feature values.", line=grid.lines[-1], remedy=remedy)
    # A title is narrower than the header, and so are a row with no values and the short names in a .fea file.
    top = max(range(start), key=lambda above: sum(map(bool, grid.rows[above])))
    while start > top + 1 and grid.rows[start - 1][0] and not any(grid.rows[start - 1][1:]):
        start -= 1
    header, rows, lines = list(grid.rows[top]), grid.rows[start:], grid.lines[start:]
    while not header[-1]:
        header.pop()
    widths = [max(place for place, cell in enumerate(row) if cell) + 1 for row in rows]
    if header[0] and min(widths) == len(header) + 1:
        header.insert(0, "")  # R writes no header cell above its row names.
    for width, line in zip(widths, lines, strict=True):
        if width > len(header):
            message = f"The row has more cells than the header's {len(header)}."
            source.report(LONG_ROW, message, line=line, remedy="Remove the extra cell, or name its feature.")
    source.stop_on_errors()
    rows = [[*row, *[""] * len(header)][: len(header)] for row in rows]
    margin = next(place for place in range(len(header)) if any(row[place] for row in rows))
    if not header[margin] and [row[margin] for row in rows] in (
        [str(number + first) for number in range(len(rows))] for first in (0, 1)
    ):
        margin += 1  # Row numbers from pandas or R.
    if margin + 1 >= len(header):
        raise source.fail(EMPTY, "There are no features.", line=grid.lines[top], remedy="Add a column for each.")
    return header[margin:], [row[margin:] for row in rows], lines, grid.lines[top]


def _segment_column(header: list[str], rows: list[list[str]]) -> int:
    """Of the columns that are not feature values, the one headed as segments, else the first."""
    texts = [place for place in range(len(header)) if not all(_is_value(row[place]) for row in rows)]
    named = [place for place in texts if header_key(header[place]) in _SEGMENT_HEADERS]
    return [*named, *texts, 0][0]


def _is_transposed(header: list[str], rows: list[list[str]], source: Source) -> bool:
    if "segments" in source.options:
        return str(source.options["segments"]).casefold().startswith("col")

    def familiar(names: list[str]) -> int:
        return sum(header_key(name).startswith(_FAMILIAR) for name in names)

    return familiar([row[0] for row in rows]) > familiar(header[1:])


def _holds_values(column: list[str], name: str) -> bool:
    """False for a blank column, and for one of remarks."""
    filled = [cell for cell in column if cell]
    return any(map(_is_value, filled)) if filled else bool(name)


def _check_names(names: list[str], segments: list[str], lines: list[int], line: int, source: Source) -> None:
    for place, name in enumerate(names):
        if not name:
            source.report(UNNAMED, "A column of values has no name.", line=line, remedy="Name the feature.")
        elif name in names[:place]:
            source.report(REPEATED_COLUMN, "The header names it twice.", line=line, column=name, remedy="Rename one.")
    first: dict[str, int] = {}
    for place, (segment, own_line) in enumerate(zip(segments, lines, strict=True)):
        if not segment:
            source.report(UNNAMED, "The row has no segment.", line=own_line, remedy="Put its symbol first.")
        elif first.setdefault(segment, place) != place:
            message = f"{segment!r} is on line {lines[first[segment]]} too."
            source.report(REPEATED_KEY, message, line=own_line, value=segment, remedy="Remove or rename one.")


def _meanings(cells: set[str], is_mgl: bool, numbers: Numbers) -> dict[str, float | None]:
    """What each valid cell stands for, by the table in the module's docstring."""
    meanings: dict[str, float | None] = {cell: _SIGNS[cell] for cell in cells if cell in _SIGNS}
    has_signs = bool(meanings)
    meanings |= {cell: _WORDS[cell.casefold()] for cell in cells if cell.casefold() in _WORDS}
    if has_signs:
        return meanings
    steps = {}
    for cell in filter(is_number, cells):
        try:
            steps[cell] = numbers.read(cell)
        except ValueError:
            continue
    used = set(steps.values())
    if not is_mgl and -1 in used and used <= {-1, 0, 1}:
        return meanings | {cell: {1.0: PLUS, -1.0: MINUS}.get(step) for cell, step in steps.items()}
    return meanings | {cell: None if step == -1 else step for cell, step in steps.items()}
