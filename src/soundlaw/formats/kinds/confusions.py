"""How often listeners heard each sound (the stimulus) as each other (the response).

Give the columns below, or a matrix: the responses across the top, and a row for each stimulus. Cells may be counts,
shares or percentages; an empty one is 0. Totals, accuracy and columns of notes are left out. In the long form, rows
that repeat a pair are added up, and with no `count` each row is one trial.
"""

from itertools import zip_longest

import numpy as np

from soundlaw.formats.grid import Grid, read_grid
from soundlaw.formats.numbers import Numbers, is_number
from soundlaw.formats.schema import Column, Schema, header_key
from soundlaw.formats.source import Source
from soundlaw.formats.table import (
    HEADER_ROWS,
    LONG_ROW,
    REPEATED_COLUMN,
    REPEATED_KEY,
    convert,
    find_columns,
    records_of,
)
from soundlaw.model.columns import Columns
from soundlaw.model.confusions import Confusions
from soundlaw.model.findings import Rule, nearest
from soundlaw.model.limits import Limit

LAYOUT = Rule("confusions.layout", "error", "The file is neither a confusion matrix nor a table of pairs.")
UNHEARD = Rule("confusions.unheard", "error", "A stimulus is not among the responses.")
SOUNDS = Limit("confusion-sounds", 1000, "sounds in a confusion matrix")

EXAMPLE = ("confusions.csv", ",p,b,f\np,80,12,8\nb,15,82,3\nf,9,2,89\n")
_COUNT = Column(
    "count",
    "How often; 1 for every row if the column is absent.",
    "number",
    aliases=("counts", "frequency", "freq", "tokens", "percent", "proportion", "n"),
    required=False,
    nullable=True,
    at_least=0,
)
SCHEMA = Schema(
    (
        Column("stimulus", "The sound that was played.", aliases=("stim", "input", "presented", "spoken", "target")),
        Column("response", "The sound that was reported.", aliases=("resp", "output", "heard", "perceived")),
        _COUNT,
    )
)
_TOTALS = ("total", "totals", "sum", "grandtotal", "correct", "percentcorrect", "accuracy")
_NONE = ("-", "–", "—", ".")

# Stimulus, response, count and line.
Cell = tuple[str, str, float, int]


def read(source: Source) -> Confusions:
    grid = read_grid(source, lambda sheet: _is_long(sheet, source) or _matrix_top(sheet) is not None)
    cells = _long(grid, source) if _is_long(grid, source) or source.columns else _matrix(grid, source)
    responses = dict.fromkeys(response for _, response, _, _ in cells)
    sounds = dict.fromkeys(stimulus for stimulus, _, _, _ in cells) | responses
    SOUNDS.check(len(sounds))
    place = {sound: number for number, sound in enumerate(sounds)}
    counts = np.zeros((len(sounds), len(sounds)))
    for stimulus, response, count, line in cells:
        if stimulus not in responses:
            message, remedy = f"{stimulus!r} is never a response.", nearest(stimulus, responses)
            raise source.fail(UNHEARD, message, line=line, value=stimulus, remedy=remedy)
        counts[place[stimulus], place[response]] += count
    if len(sounds) < 2 or not counts.trace():
        message = "No sound is heard as itself." if len(sounds) > 1 else "There is only one sound."
        raise source.fail(LAYOUT, message, line=cells[0][3], remedy="Give the right responses and the wrong ones.")
    return Confusions(tuple(sounds), counts)


def tabulate(confusions: Confusions) -> Columns:
    sounds, played = confusions.sounds, confusions.counts.sum(1) > 0
    return {
        "stimulus": [sound for sound, kept in zip(sounds, played, strict=True) if kept for _ in sounds],
        "response": list(sounds) * int(played.sum()),
        "count": confusions.counts[played].ravel().tolist(),
    }


def _sound(label: str) -> str:
    """A sound without the slashes or brackets around it."""
    return label[1:-1] if len(label) > 2 and label[0] + label[-1] in ("//", "[]") else label


def _is_long(grid: Grid, source: Source) -> bool:
    """Its header is not the corner of a matrix whose axes are labelled: no response stands in the row below."""
    for row, below in zip(grid.rows[:HEADER_ROWS], grid.rows[1:], strict=False):
        places = find_columns(row, source, SCHEMA.columns)
        if {"stimulus", "response"} <= places.keys():
            return places["stimulus"] < len(below) and bool(below[places["stimulus"]])
    return False


def _long(grid: Grid, source: Source) -> list[Cell]:
    records = records_of(grid, source, SCHEMA)
    counts = [count or 0.0 for count in records.columns.get("count", [1.0] * len(records.lines))]
    sounds = (map(_sound, records[name]) for name in ("stimulus", "response"))
    return list(zip(next(sounds), next(sounds), counts, records.lines, strict=True))


def _matrix_top(grid: Grid) -> tuple[int, int] | None:
    """The row of responses and the column of stimuli: the first ones that name a sound in common."""
    for top, row in enumerate(grid.rows[:HEADER_ROWS]):
        labels = {_sound(cell).casefold() for cell in row if cell}
        for left in range(len(row) if len(set(row) - {""}) > 1 else 0):
            if any(_sound(below[left]).casefold() in labels for below in grid.rows[top + 1 :] if len(below) > left):
                return top, left
    return None


def _matrix(grid: Grid, source: Source) -> list[Cell]:
    corner = _matrix_top(grid)
    if corner is None:
        remedy = "Spell the sounds alike across the top and before the rows, or use stimulus,response,count."
        raise source.fail(LAYOUT, "No confusion matrix was found.", line=grid.lines[0], remedy=remedy)
    top, left = corner
    header, line = grid.rows[top], grid.lines[top]
    # R's write.table leaves out the corner cell.
    if not left and len(header) == len(grid.rows[top + 1]) - 1 and grid.rows[top + 1][-1]:
        header = ["", *header]
    rows = _stimulus_rows(grid, top, left, header, source)
    if rows.keys().isdisjoint(map(_sound, header[left + 1 :])):
        spelt = {sound.casefold(): sound for sound in rows}
        header = [spelt.get(_sound(name).casefold(), name) for name in header]
    responses: dict[str, list[str]] = {}
    for place, name in enumerate(header):
        texts = ["" if row[place] in _NONE else row[place] for row, _ in rows.values()]
        is_aside = place < left or (any(texts) and not any(map(is_number, texts))) or header_key(name) in _TOTALS
        if name and place != left and (_sound(name) in rows or not is_aside):
            if _sound(name) in responses:
                source.report(
                    REPEATED_COLUMN, "The header names it twice.", line=line, column=name, remedy="Rename one."
                )
            responses[_sound(name)] = texts
    if not responses or not rows:
        raise source.fail(LAYOUT, "The matrix has no counts.", line=line, remedy="Add them.")
    numbers = Numbers(set().union(*responses.values()), grid.delimiter, source.decimal)
    lines = [line for _, line in rows.values()]
    cells: list[Cell] = []
    for response, texts in responses.items():
        counts = convert(texts, lines, _COUNT, numbers, source, response)
        cells += [(sound, response, n or 0.0, line) for sound, n, line in zip(rows, counts, lines, strict=True)]
    source.stop_on_errors()
    return cells


def _stimulus_rows(
    grid: Grid, top: int, left: int, header: list[str], source: Source
) -> dict[str, tuple[list[str], int]]:
    """Each stimulus's cells and line. Notes and totals are left out."""
    rows: dict[str, tuple[list[str], int]] = {}
    for row, line in zip(grid.rows[top + 1 :], grid.lines[top + 1 :], strict=True):
        row = [*row, *[""] * (len(header) - len(row))]
        if any(cell and not name for cell, name in zip_longest(row[left + 1 :], header[left + 1 :])):
            raise source.fail(LONG_ROW, "A cell stands under no response.", line=line, remedy="Name its column.")
        if sum(map(bool, row)) < 2 or header_key(row[left]) in _TOTALS:
            continue
        if not row[left]:
            raise source.fail(LAYOUT, "The row has no stimulus.", line=line, remedy="Fill it in.")
        if (first := rows.setdefault(_sound(row[left]), (row, line))[1]) != line:
            source.report(REPEATED_KEY, f"{row[left]!r} is on line {first} too.", line=line, remedy="Remove one.")
    return rows
