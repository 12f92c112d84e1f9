"""Spreadsheets and LingPy or EDICTOR files with a row per word."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from soundlaw.formats.grid import EMPTY, Grid, read_grid
from soundlaw.formats.labels import unified
from soundlaw.formats.schema import Schema, header_key
from soundlaw.formats.source import Source
from soundlaw.formats.table import HEADER_ROWS, MISSING_COLUMN, find_columns, records_of, widest_row
from soundlaw.formats.word_matrix import read_matrix
from soundlaw.formats.word_rows import FIELDS, SCHEMA, field_headers, forms_of
from soundlaw.model.findings import Rule, listed
from soundlaw.model.wordlist import Concepts, Languages, TextColumns, Wordlist

NO_WORD = Rule("wordlist.no-word", "warning", "A row has no word, and is left out.")
NOT_IDS = Rule("wordlist.ids", "warning", "The id column has gaps or repeats, so words are numbered instead.")

# What stands for the word where a file has no form, in order of choice.
_SPELLINGS = ("form", "value", "segments")
_WORD_ROLES = (*_SPELLINGS, "cognates", "partial_cognates")
# A header this wide with no concept column lists concepts, one of which may well be "word".
_MATRIX_WIDTH = 40


def read_word_sheet(source: Source) -> Wordlist:
    grid = _without_comments(
        read_grid(source, lambda sheet: any(_roles(row, source) for row in sheet.rows[:HEADER_ROWS]))
    )
    if not grid.rows:
        raise source.fail(EMPTY, "The file has only comments.", line=1, remedy="Add a header and rows.")
    counts = [len(_roles(row, source)) for row in grid.rows[:HEADER_ROWS]]
    top = counts.index(max(counts)) if max(counts) > 1 else widest_row(grid)
    if top and counts[0] and len(grid.rows[0]) > 1:
        top = top if counts[top] > counts[0] else 0
    grid = Grid(grid.rows[top:], grid.lines[top:], grid.delimiter)
    roles = _roles(grid.rows[0], source)
    if _glosses_itself(grid, roles, source):
        return read_matrix(grid, {"concept": 0}, source)
    return read_matrix(grid, roles, source) if _is_matrix(grid.rows[0], roles, source) else _read_rows(grid, source)


def _roles(row: Sequence[str], source: Source) -> dict[str, int]:
    return find_columns(row, source, SCHEMA.columns)


def _is_matrix(header: Sequence[str], roles: dict[str, int], source: Source) -> bool:
    if "rows" in source.options:
        return source.options["rows"] != "words"
    if source.columns.keys() & set(_WORD_ROLES):
        return False
    if len(header) > _MATRIX_WIDTH and roles.get("language") == 0 and not {"form", "concept"} <= roles.keys():
        return True
    has_axes = {"language", "concept"} <= roles.keys()
    return len(header) > 1 and not has_axes and not roles.keys() & {*_WORD_ROLES, "loan"}


def _glosses_itself(grid: Grid, roles: dict[str, int], source: Source) -> bool:
    """Under `Word, English, German`, the first column has the meanings if it mostly repeats the English words."""
    if roles.keys() != {"form", "concept"} or roles["form"] or source.columns or "rows" in source.options:
        return False
    header, english = grid.rows[0], roles["concept"]
    if len(header) <= 2 or header_key(header[english]) != "english":
        return False
    alike = [header_key(row[0]) == header_key(row[english]) for row in grid.rows[1:] if len(row) > english]
    return 2 * sum(alike) > len(alike)


def _is_lingpy(grid: Grid) -> bool:
    return grid.delimiter == "\t" and any(
        header_key(row[0]) == "id" and {"doculect", "taxa", "taxon"} & set(map(header_key, row))
        for row in grid.rows[: 10 * HEADER_ROWS]
    )


def _without_comments(grid: Grid) -> Grid:
    """LingPy's comments (#), properties (@) and <blocks>. In other files only a line of one cell is a comment."""
    is_lingpy = _is_lingpy(grid)
    is_table = any(len(row) > 1 for row in grid.rows)
    kept, closing = Grid([], [], grid.delimiter), None
    for row, line in zip(grid.rows, grid.lines, strict=True):
        first = row[0]
        if closing:
            closing = None if first.startswith("</") else closing
        elif is_lingpy and first.startswith("<") and first.endswith(">"):
            closing = first
        elif not (first.startswith(("#", "@")) and (is_lingpy or (is_table and len(row) == 1))):
            kept.rows.append(row)
            kept.lines.append(line)
    return kept


def _read_rows(grid: Grid, source: Source) -> Wordlist:
    found = _roles(grid.rows[0], source)
    schema = Schema(tuple(replace(column, required=column.name in found) for column in SCHEMA.columns))
    records = records_of(grid, source, schema)
    texts = {role: [cell or "" for cell in cells] for role, cells in records.columns.items()}
    headers, others, lines = records.headers, records.extra, records.lines
    if not texts.keys() & set(_WORD_ROLES):
        if len(others) != 1 or not texts:
            message = f"There is no column 'form' among: {listed(filter(None, grid.rows[0]))}."
            remedy = "Add it, or say which it is: --column form=HEADER."
            raise source.fail(MISSING_COLUMN, message, line=grid.lines[0], column="form", remedy=remedy)
        headers["form"], texts["form"] = others.popitem()
    texts["form"] = _words(texts, _SPELLINGS)
    if not any(texts["form"]):
        texts["form"] = _words(texts, _WORD_ROLES)
    attested = _words(texts, _WORD_ROLES)
    # Every row of a LingPy file is a word, which may be written in any of its columns.
    if not all(attested) and not _is_lingpy(grid):
        kept = [row for row, word in enumerate(attested) if word]
        if not kept:
            raise source.fail(
                EMPTY, "No row has a word.", line=lines[0], column=headers.get("form"), remedy="Add words."
            )
        place = {"line": lines[attested.index("")], "column": headers.get("form"), "count": len(lines) - len(kept)}
        source.report(NO_WORD, "The row has no word.", remedy="Fill it in, or remove the row.", **place)
        texts, others = (
            {name: [cells[row] for row in kept] for name, cells in part.items()} for part in (texts, others)
        )
        lines = [lines[row] for row in kept]
    if "id" in texts and len(set(texts["id"]) - {""}) < len(lines):
        header = headers.pop("id")
        remedy = "Give each word its own id, or rename the column."
        source.report(NOT_IDS, "The ids have gaps or repeats.", line=grid.lines[0], column=header, remedy=remedy)
        others[header] = texts.pop("id")
    texts.setdefault("id", [str(row + 1) for row in range(len(lines))])
    texts.setdefault("language", [source.path.stem] * len(lines))
    if "concept" in texts:
        is_slip = partial(_is_same_concept, texts["language"], texts["concept"])
        texts["concept"] = unified(texts["concept"], lines, source, headers["concept"], is_slip)
    texts.setdefault("concept", [""] * len(lines))
    languages = _described("language", ("language_name", "glottocode"), texts, headers, others)
    concepts = _described("concept", ("concept_name", "concepticon_id", "concepticon_gloss"), texts, headers, others)
    forms = forms_of({role: texts[role] for role in FIELDS if role in texts}, headers, others, lines, source)
    return Wordlist(forms, Languages(*languages), Concepts(*concepts), source.name, field_headers(headers))


def _is_same_concept(languages: list[str], concepts: list[str], rare: str, usual: str) -> bool:
    """Turkey is not turkey, and then languages have a word for each."""
    having = [{own for own, other in zip(languages, concepts, strict=True) if other == name} for name in (rare, usual)]
    return len(having[0] & having[1]) < min(2, len(set(languages)))


def _words(texts: TextColumns, roles: Sequence[str]) -> list[str]:
    words = [""] * len(next(iter(texts.values())))
    for role in roles:
        if role in texts and not all(words):
            spelt = ["".join(cell.split()) for cell in texts[role]] if role == "segments" else texts[role]
            words = [word or other for word, other in zip(words, spelt, strict=True)]
    return words


def _described(
    axis: str, roles: Sequence[str], texts: TextColumns, headers: dict[str, str], others: TextColumns
) -> list[list[str]]:
    """The ids of the languages or concepts, their names, and a list for each further role.
    A column that says two things of one id belongs to the words after all, and moves to `others`."""
    ids = list(dict.fromkeys(texts[axis]))
    described = [ids]
    for role in roles:
        pairs = {pair for pair in zip(texts[axis], texts.get(role, ()), strict=False) if pair[1]}
        values = dict(pairs)
        if len(values) < len(pairs):
            others[headers[role]], values = texts[role], {}
        described.append([values.get(key, key if role == roles[0] else "") for key in ids])
    return described
