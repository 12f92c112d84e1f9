"""An ancestor's known words, to score a reconstruction against. The header may be left out.

A word is written as the states are (a cognate set, or morphemes), or as one of the attested forms. Synonyms take a
row each, or share a cell with commas between them. A concept with `-`, `?` or nothing is not scored.
"""

import re

from soundlaw.formats.grid import Grid, read_grid
from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import UNREADABLE, Source
from soundlaw.formats.table import HEADER_ROWS, find_columns, records_of
from soundlaw.model.characters import Gold
from soundlaw.model.columns import Columns

EXAMPLE = ("gold.csv", 'concept,word\nmoon,月\nbird,"鸟, 禽"\nbark,-\n')
SCHEMA = Schema(
    (
        Column("concept", "The concept's id or name.", aliases=("parameter id", "meaning", "gloss", "concepts")),
        Column(
            "word",
            "The ancestor's word or words.",
            aliases=("gold", "state", "words", "cognates", "cogid", "cogids", "cognateset id", "form", "forms", "root"),
            nullable=True,
        ),
    )
)


def read(source: Source) -> Gold:
    if not source.path.suffix and not source.exists():
        remedy = "Check the path. To score against a language of the wordlist, give it as --gold-language."
        raise source.fail(UNREADABLE, "There is no such file.", remedy=remedy)
    grid = read_grid(source)
    found = [find_columns(row, source, SCHEMA.columns) for row in grid.rows[:HEADER_ROWS]]
    if not source.columns and not any(len(places) == 2 for places in found):
        # Either there is no header, or it calls the words after the ancestor.
        start = next((row + 1 for row, places in enumerate(found) if places.get("concept") == 0), 0)
        if max(len(list(filter(None, row))) for row in grid.rows) == 2:
            grid = Grid([["concept", "word"], *grid.rows[start:]], [1, *grid.lines[start:]], grid.delimiter)
    records = records_of(grid, source, SCHEMA)
    words: dict[str, list[str]] = {}
    for concept, cell in zip(records["concept"], records["word"], strict=True):
        synonyms = map(str.strip, re.split("[,;|，、]", cell or ""))
        words.setdefault(concept, []).extend(word for word in synonyms if word not in ("", "-", "?"))
    return Gold(words)


def tabulate(gold: Gold) -> Columns:
    return {"concept": list(gold.words), "word": [", ".join(words) for words in gold.words.values()]}
