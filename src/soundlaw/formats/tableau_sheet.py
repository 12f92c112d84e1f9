"""Tableaux from delimited text or a workbook."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from soundlaw.formats.grid import Grid, read_grid, typed_text
from soundlaw.formats.labels import unified
from soundlaw.formats.numbers import Numbers, is_number
from soundlaw.formats.schema import header_key
from soundlaw.formats.source import Source
from soundlaw.formats.table import LONG_ROW, REPEATED_COLUMN, body, column_places, convert_with
from soundlaw.formats.tableau_layout import HAND, LETTER, SCHEMA, TYPED_INPUT, Layout, find_layout
from soundlaw.model.findings import Rule, listed
from soundlaw.model.tableaux import Tableaux

LAYOUT = Rule("tableaux.layout", "error", "The header fits no tableau layout, or a row lacks its input or candidate.")
BY_POSITION = Rule("tableaux.by-position", "warning", "The first three headers are unknown, so their order counts.")
NOTES = Rule("tableaux.notes", "warning", "A column holds only text, so it is not read as a constraint.")
PENALTIES = Rule("tableaux.penalties", "warning", "All violations are negative, and are read without their sign.")

_MARKS = re.compile(r"[*∗✱＊﹡!\s]+")
_NO_VIOLATION = {"", "✓", "✔", "√", "-", "–", "—"}
_WINNER = {"yes": 1.0, "true": 1.0, "no": 0.0, "false": 0.0}
_OT_HELP_END = ("endoftableaux", "minimalweight", "positiveweights")


@dataclass
class _Block:
    input: str
    rows: list[int] = field(default_factory=list)
    forms: set[tuple[str, str]] = field(default_factory=set)


def read_sheet(source: Source) -> Tableaux:
    grid = read_grid(source, lambda sheet: find_layout(sheet, source) is not None)
    layout = find_layout(grid, source)
    if layout is None:
        remedy = "Start with a header such as input,candidate,count,*Coda,Max; or use --column input=HEADER."
        raise source.fail(LAYOUT, "No header of a tableau was found.", line=grid.lines[0], remedy=remedy)
    for end, row in enumerate(grid.rows):
        if row[0].startswith("[") and header_key(row[0]) in _OT_HELP_END:
            grid = Grid(grid.rows[:end], grid.lines[:end], grid.delimiter)
            break
    line = grid.lines[min(max(layout.start - 1, 0), len(grid.lines) - 1)]
    if layout.typed:
        grid, layout = _stacked(grid, layout, source)
    elif layout.places:
        column_places(layout.names, source, SCHEMA.columns, line)
    cells, lines = body(grid, layout.start, layout.names, source)
    places, hands = _label_columns(layout, cells, source, line)
    constraints = _constraint_columns(layout, places, cells, source, line)

    counted = [*constraints, *([places["count"]] if "count" in places else [])]
    numbers = Numbers(set().union(*(cells[place] for place in counted)), grid.delimiter, source.decimal)
    marks = [convert_with(partial(_violation, numbers), cells[p], lines, source, layout.names[p]) for p in constraints]
    forms, pointed = _forms(cells[places["candidate"]])
    counts = [float(any(row)) for row in zip(pointed, *(map(HAND.match, cells[p]) for p in hands), strict=True)]
    if "count" in places and any(texts := cells[places["count"]]):
        counts = convert_with(partial(_count, numbers), texts, lines, source, layout.names[places["count"]] or "count")
    for role in places.keys() - {"count"}:
        convert_with(typed_text, cells[places[role]], lines, source, layout.names[places[role]] or role)
    source.stop_on_errors()

    violations = np.array(marks, dtype=float).T
    if violations.max() <= 0 > violations.min():
        source.report(PENALTIES, "All violations are negative; -1 is read as one violation.", line=lines[0])
        violations = np.abs(violations)
    hidden = cells[places["hidden"]] if "hidden" in places else None
    marked = [any(row) for row in zip(*(cells[place] for place in constraints), strict=True)]
    inputs = cells[places["input"]]
    if all(inputs):
        # Case is a contrast in many transcriptions, but one row alone is no tableau.
        inputs = unified(inputs, lines, source, "input", lambda rare, _: inputs.count(rare) == 1)
    blocks = _blocks(inputs, forms, hidden, counts, marked, lines, source)
    order = [row for block in blocks for row in block.rows]
    return Tableaux(
        constraints=tuple(layout.names[place] for place in constraints),
        short_names=tuple(layout.short_names[place] for place in constraints),
        inputs=tuple(block.input for block in blocks),
        starts=np.cumsum([0] + [len(block.rows) for block in blocks[:-1]]),
        candidates=tuple(forms[row] for row in order),
        counts=np.array(counts)[order],
        violations=violations[order],
        hidden=tuple(hidden[row] for row in order) if hidden else None,
    )


def _stacked(grid: Grid, layout: Layout, source: Source) -> tuple[Grid, Layout]:
    """Typed tableaux, each under its own header, as one table."""
    entries: list[tuple[list[str], dict[str, str]]] = []
    lines: list[int] = []
    names: list[str] = []
    pending = ""
    for row, line in zip(grid.rows[layout.start :], grid.lines[layout.start :], strict=True):
        label, rest = " ".join(filter(None, row[: layout.first])), row[layout.first :]
        if heading := TYPED_INPUT.fullmatch(label):
            pending, names = heading[1], rest if any(rest) else names
            if len(set(filter(None, names))) < sum(map(bool, names)):
                raise source.fail(REPEATED_COLUMN, "A constraint is named twice.", line=line, remedy="Rename one.")
        elif any(cell for place, cell in enumerate(rest) if place >= len(names) or not names[place]):
            raise source.fail(LONG_ROW, "A mark stands under no constraint.", line=line, remedy="Name its column.")
        else:
            entries.append(([pending, label], dict.fromkeys(names, "") | dict(zip(names, rest, strict=False))))
            lines.append(line)
            pending = ""
    constraints = list(dict.fromkeys(name for _, marks in entries for name in marks if name))
    header = ["input", "candidate", *constraints]
    rows = [labels + [marks.get(name, "") for name in constraints] for labels, marks in entries]
    stacked = Grid([header, *rows], [grid.lines[layout.start], *lines], grid.delimiter)
    return stacked, find_layout(stacked, source) or Layout(header, header, {}, 2, 1)


def _label_columns(
    layout: Layout, cells: list[list[str]], source: Source, line: int
) -> tuple[dict[str, int], list[int]]:
    """The places of input, candidate and count, and the columns that hold only hands and letters."""
    unnamed = range(layout.first) if layout.first else [p for p, name in enumerate(layout.names) if not name]
    ornaments = [p for p in unnamed if not any(LETTER.sub("", HAND.sub("", text)) for text in set(cells[p]))]
    for place in ornaments:
        cells[place] = [LETTER.sub("", text) for text in cells[place]]
    if layout.places:
        return layout.places, ornaments
    labels = [place for place in unnamed if place not in ornaments]
    if len(labels) == 3 and all(layout.names[place] for place in labels):
        message = (
            f"The columns {listed(layout.names[place] for place in labels)} are read as input, candidate and count."
        )
        source.report(BY_POSITION, message, line=line, remedy="If they are not, name them with --column ROLE=HEADER.")
    if len(labels) not in (2, 3):
        remedy = "Put the input, the candidate and the count before the constraints."
        raise source.fail(LAYOUT, f"{len(labels)} columns come before the constraints.", line=line, remedy=remedy)
    return dict(zip(("input", "candidate", "count"), labels, strict=False)), ornaments


def _constraint_columns(
    layout: Layout, places: dict[str, int], cells: list[list[str]], source: Source, line: int
) -> list[int]:
    filters = {header_key(name) for name in source.where}
    columns: dict[str, int] = {}
    for place, name in enumerate(layout.names):
        texts = set(cells[place]) - _NO_VIOLATION
        if place < layout.first or place in places.values() or (name and header_key(name) in filters):
            continue
        if not name and (place < places["input"] or all(map(HAND.match, texts))):
            continue
        if texts and not any(_MARKS.fullmatch(text) or is_number(text.rstrip("!")) for text in texts):
            source.report(NOTES, "It holds only text, and is left out.", line=line, column=name or str(place + 1))
        elif not name:
            source.report(LAYOUT, f"Column {place + 1} has violations but no name.", line=line, remedy="Name it.")
        elif columns.setdefault(name, place) != place:
            source.report(REPEATED_COLUMN, "The header names it twice.", line=line, column=name, remedy="Rename one.")
    if not columns:
        source.report(LAYOUT, "There is no constraint.", line=line, remedy="Add a column per constraint.")
    source.stop_on_errors()
    return list(columns.values())


def _violation(numbers: Numbers, text: str) -> float:
    if text in _NO_VIOLATION:
        return 0.0
    if _MARKS.fullmatch(text):
        return float(len(re.sub(r"[!\s]", "", text)))
    return numbers.read(text.rstrip("! "))


def _count(numbers: Numbers, text: str) -> float:
    if HAND.fullmatch(text):
        return 1.0
    count = _WINNER[text.casefold()] if text.casefold() in _WINNER else numbers.read(text or "0")
    if count < 0:
        raise ValueError(f"{text} is negative.", "A count must be at least 0.")
    return count


def _forms(texts: list[str]) -> tuple[list[str], list[bool]]:
    """Candidates without their hands and letters, and which had a hand."""
    parts = re.compile(f"(?:{LETTER.pattern})?({HAND.pattern})?(?:{LETTER.pattern})?(.+)", re.DOTALL)
    matches = {text: parts.fullmatch(text) for text in set(texts)}
    forms = {text: (match[2], bool(match[1])) if match else ("", False) for text, match in matches.items()}
    # "a. tat" is lettered only if all are: a lone "a. ta" may be a form with a syllable break.
    if not all(LETTER.match(HAND.sub("", text, count=1)) or forms[text][1] for text in forms if text):
        forms = {text: (form, True) if hand else (text, False) for text, (form, hand) in forms.items()}
    return [forms[text][0] for text in texts], [forms[text][1] for text in texts]


def _blocks(
    inputs: Sequence[str],
    forms: list[str],
    hidden: Sequence[str] | None,
    counts: list[float],
    marked: Sequence[bool],
    lines: Sequence[int],
    source: Source,
) -> list[_Block]:
    """Group rows into tableaux. Parses take their overt form from above, in `forms` and `counts`."""
    blocks: list[_Block] = []
    overt: dict[str, int] = {}
    above: int | None = None
    for row, (name, line) in enumerate(zip(inputs, lines, strict=True)):
        parse = hidden[row] if hidden else ""
        if name and (not blocks or name != blocks[-1].input or (forms[row], parse) in blocks[-1].forms):
            blocks.append(_Block(name))
            overt, above = {}, None
        if not blocks:
            raise source.fail(LAYOUT, "The first row has no input.", line=line, remedy="Fill it in.")
        if parse and not forms[row] and above is not None:
            forms[row], counts[row] = forms[above], counts[above]
        if not forms[row]:
            if marked[row] or counts[row] or parse:
                source.report(LAYOUT, "The row has no candidate.", line=line, remedy="Fill it in, or remove the row.")
            continue
        if hidden and not parse and not marked[row] and row + 1 < len(forms) and not forms[row + 1] and hidden[row + 1]:
            above = row
            continue
        if hidden and (first := overt.setdefault(forms[row], row)) != row:
            counts[first], counts[row] = max(counts[first], counts[row]), 0.0
        blocks[-1].rows.append(row)
        blocks[-1].forms.add((forms[row], parse))
    blocks = [block for block in blocks if block.rows]
    if not blocks:
        source.report(LAYOUT, "There is no candidate.", line=lines[0], remedy="Add a row per candidate.")
    source.stop_on_errors()
    return _rejoined(blocks) if all(inputs) else blocks


def _rejoined(blocks: list[_Block]) -> list[_Block]:
    """Sorting a sheet scatters an input's rows; blocks that share no candidate are one tableau."""
    latest: dict[str, _Block] = {}
    whole = []
    for block in blocks:
        earlier = latest.get(block.input)
        if earlier and earlier.forms.isdisjoint(block.forms):
            earlier.rows += block.rows
            earlier.forms |= block.forms
        else:
            latest[block.input] = block
            whole.append(block)
    return whole
