"""A wordlist as a matrix: a row per concept and a column per language, or the other way round."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from soundlaw.formats.grid import EMPTY, NOT_AVAILABLE, Grid, typed_text
from soundlaw.formats.schema import header_key
from soundlaw.formats.source import Source
from soundlaw.formats.table import MISSING_COLUMN, REPEATED_COLUMN, body, convert_with
from soundlaw.model.findings import Rule, listed
from soundlaw.model.wordlist import Concepts, Languages, TextColumns, Wordlist, wordlist_of

LAYOUT = Rule("wordlist.layout", "error", "It is not clear whether a row is a word, a language or a concept.")

_MISSING = {"?", "-", "--", "–", "—", "NA", "N/A", "n/a", NOT_AVAILABLE}
# A separator inside brackets belongs to a note on the word.
_SYNONYM = re.compile(r"(?:\([^()]*\)|\[[^\[\]]*\]|[^,;/\n])+")
_NOTES = {"id", "nr", "notes", "comment", "comments", "remarks", "source"}
# Columns that describe a row, and hold no words.
_DESCRIPTIONS = {
    "language": _NOTES | {"glottocode", "iso", "iso639p3code", "subgroup", "latitude", "longitude"},
    "concept": _NOTES | {"no", "number", "note", "pos", "concepticonid", "concepticongloss", "semanticfield"},
}


def read_matrix(grid: Grid, roles: Mapping[str, int], source: Source) -> Wordlist:
    header = grid.rows[0]
    cells, lines = body(grid, 1, header, source)
    if not cells[0][0].isdecimal() and header_key(header[0]) not in _DESCRIPTIONS["concept"]:
        # Beside a column of labels, "English" is a language and not the glosses; so is anything beside an empty corner.
        roles = {
            role: place
            for role, place in roles.items()
            if not place or role in source.columns or (header[0] and header_key(header[place]) != "english")
        }
    axis = _row_axis(grid, roles, source)
    key = roles.get(axis, 0)
    labels, described, places = cells[key], {}, {}
    if "" in labels:
        remedy = "Fill it in, or remove the row."
        raise source.fail(LAYOUT, f"The row names no {axis}.", line=lines[labels.index("")], remedy=remedy)
    for place, name in enumerate(header):
        if place == key or not (name or any(cells[place])):
            continue
        if header_key(name) in _DESCRIPTIONS[axis] or name == "#" or place < key < len(header) - 1:
            described[name or "number"] = cells[place]
        elif not name or name in places:
            rule, fault = (REPEATED_COLUMN, "is named twice") if name else (MISSING_COLUMN, "has no name")
            raise source.fail(rule, f"Column {place + 1} {fault}.", line=grid.lines[0], remedy="Give it its own name.")
        else:
            places[name] = place
    synonyms = {place: convert_with(_synonyms, cells[place], lines, source, name) for name, place in places.items()}
    source.stop_on_errors()
    words = [
        (label, name, synonym, cells[place][row], line)
        for row, (label, line) in enumerate(zip(labels, lines, strict=True))
        for name, place in places.items()
        for synonym in synonyms[place][row]
    ]
    if not words:
        raise source.fail(EMPTY, "The matrix has no words.", line=lines[0], remedy="Add words.")
    of_rows, of_columns, forms, values, word_lines = map(list, zip(*words, strict=True))
    pair = (of_rows, of_columns) if axis == "language" else (of_columns, of_rows)
    wordlist = wordlist_of(*pair, forms, values=values, lines=word_lines)
    rows, columns = _per_label(labels, described), (list(places), dict[str, list[str]]())
    languages, concepts = (rows, columns) if axis == "language" else (columns, rows)
    return replace(wordlist, languages=_languages(*languages), concepts=_concepts(*concepts), file=source.name)


def _synonyms(cell: str) -> list[str]:
    if cell in _MISSING:
        return []
    words = dict.fromkeys(map(str.strip, _SYNONYM.findall(typed_text(cell))))
    return [word for word in words if word and word not in _MISSING]


def _row_axis(grid: Grid, roles: Mapping[str, int], source: Source) -> str:
    """By the option, else the corner's name, else capitals: languages have them and concepts seldom do."""
    header = grid.rows[0]
    if (given := source.options.get("rows")) in ("languages", "concepts"):
        return str(given).removesuffix("s")
    if not given:
        named = [axis for axis in ("language", "concept") if axis in roles]
        if named:
            return min(named, key=roles.__getitem__)
        across, down = _capitalised(header[1:]), _capitalised([row[0] for row in grid.rows[1:]])
        if abs(across - down) > 0.6 and len(header) > 2 and not header[0]:
            return "language" if down > across else "concept"
    message = f"No column says what a row is: {listed(filter(None, header))}."
    remedy = (
        "With a row per word, name the columns: --column form=HEADER, and likewise language and concept. "
        "In a matrix, write language or concept above the first column, or give --option rows=languages or concepts."
    )
    raise source.fail(LAYOUT, message, line=grid.lines[0], remedy=remedy)


def _capitalised(names: Sequence[str]) -> float:
    return sum(name[:1].isupper() for name in names) / len(names)


def _per_label(labels: list[str], described: TextColumns) -> tuple[list[str], TextColumns]:
    """A label may come back on a further row of synonyms; its first row describes it."""
    first: dict[str, int] = {}
    for row, label in enumerate(labels):
        first.setdefault(label, row)
    return list(first), {name: [cells[row] for row in first.values()] for name, cells in described.items()}


def _take(columns: TextColumns, key: str, count: int) -> list[str]:
    return columns.pop(next((name for name in columns if header_key(name) == key), ""), [""] * count)


def _languages(ids: list[str], columns: TextColumns) -> Languages:
    return Languages(ids, list(ids), _take(columns, "glottocode", len(ids)), columns=columns)


def _concepts(ids: list[str], columns: TextColumns) -> Concepts:
    concepticon = [_take(columns, key, len(ids)) for key in ("concepticonid", "concepticongloss")]
    return Concepts(ids, list(ids), *concepticon, columns=columns)
