"""Bases and their inflected forms, one pair per row.

Write segments with spaces between them, or without: the longest symbol of the feature table that fits is then taken.
Words to be tested need no `form`, and a plain list of them needs no header. Other numeric columns are ratings, with
which a model's scores can be correlated. A Minimal Generalization Learner `.in` file is read too, with its test forms.
"""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import replace

from soundlaw.formats import labels
from soundlaw.formats.grid import EMPTY, Grid, read_grid, typed_text
from soundlaw.formats.numbers import Numbers, mostly_numbers
from soundlaw.formats.schema import Column, Schema, header_key
from soundlaw.formats.source import OPTION, Source
from soundlaw.formats.table import convert, convert_with, find_columns, records_of
from soundlaw.model.columns import Columns
from soundlaw.model.findings import Rule
from soundlaw.model.limits import Limit
from soundlaw.model.paradigms import Paradigms

WUG = Rule("paradigms.wug", "warning", "A lone column starts with `wug`, which may be a header or a word.")
LENGTH = Limit("form-characters", 300, "characters in a base or form", "Check that the right columns are read.")

EXAMPLE = ("paradigms.csv", "base,form\nwɔk,wɔkt\nhʌg,hʌgd\nsɪŋ,sæŋ\n")
OPTIONS = {
    **labels.OPTIONS,
    "respell": "Replacements in bases and forms, made in one pass, such as `ɝ>ɚ t_ʃ>C`; `_` is a space.",
}
SCHEMA = Schema(
    (
        Column(
            "base",
            "The form that is given.",
            aliases=("bases", "stem", "lemma", "input", "present", "singular", "form1", "word", "wug"),
        ),
        Column(
            "form",
            "The form that is derived from it.",
            aliases=("forms", "output", "inflected", "inflected form", "derived", "past", "plural", "form2"),
            required=False,
            nullable=True,
        ),
        Column(
            "group",
            "The set of test items within which ratings are compared.",
            required=False,
            nullable=True,
            is_name=True,
        ),
    )
)

_RATING = Column("rating", "", "number", nullable=True)
_HEADINGS = ("inputforms", "testforms", "illicitsequences", "end")


def read(source: Source) -> Paradigms:
    grid = read_grid(source, lambda sheet: _has_header(sheet, source))
    sections = _sections(grid)
    if "inputforms" in sections:
        paradigms = _listed(*sections["inputforms"], source, with_forms=True)
        if any(sections.get("testforms", ())):
            paradigms = replace(paradigms, tests=_listed(*sections["testforms"], source, with_forms=False))
    elif not source.columns and not _has_header(grid, source) and not any(any(row[1:]) for row in grid.rows):
        paradigms = _listed(grid.rows, grid.lines, source, with_forms=False)
    else:
        paradigms = _table(grid, source)
    LENGTH.check(max(map(len, [*paradigms.bases, *paradigms.forms])))
    return _respelled(paradigms, _speller(source)) if "respell" in source.options else paradigms


def tabulate(paradigms: Paradigms) -> Columns:
    optional = {"form": paradigms.forms, "group": paradigms.groups}
    return {"base": paradigms.bases, **{name: own for name, own in optional.items() if any(own)}, **paradigms.ratings}


def _has_header(grid: Grid, source: Source) -> bool:
    return any(
        "base" in find_columns(row, source, SCHEMA.columns) and (sum(map(bool, row)) > 1 or _heads(grid, top, source))
        for top, row in enumerate(grid.rows[:5])
    )


def _heads(grid: Grid, top: int, source: Source) -> bool:
    """Whether a lone cell is a header. `present` and `wug` are words to test as well."""
    key = header_key("".join(grid.rows[top]))
    if top:
        return key in ("base", "bases") or grid.lines[top] > grid.lines[top - 1] + 1
    return key != "wug" or source.path.suffix.lower() == ".csv" or grid.delimiter is None


def _table(grid: Grid, source: Source) -> Paradigms:
    records = records_of(grid, source, SCHEMA)
    if header_key("".join(grid.rows[0])) == "wug":
        source.report(
            WUG, "`wug` is read as the header.", line=grid.lines[0], remedy="To test it, put `base` above it."
        )
    numeric = {header: cells for header, cells in records.extra.items() if mostly_numbers(cells)}
    numbers = Numbers({cell for cells in numeric.values() for cell in cells}, records.delimiter, source.decimal)
    ratings = {}
    for header, cells in numeric.items():
        # A column that is not all numbers is a remark, and no error in a file that needs no ratings.
        trial = replace(source, findings=[])
        values = convert(cells, records.lines, _RATING, numbers, trial, header)
        if trial.findings:
            source.findings += (replace(finding, severity="warning") for finding in trial.findings)
        else:
            ratings[header] = values
    forms, groups = ([text or "" for text in records[name]] for name in ("form", "group"))
    return Paradigms(records["base"], forms, groups, records.lines, ratings)


def _sections(grid: Grid) -> dict[str, tuple[list[list[str]], list[int]]]:
    """The rows and lines under each heading of a `.in` file."""
    sections: dict[str, tuple[list[list[str]], list[int]]] = {}
    current = None
    for row, line in zip(grid.rows, grid.lines, strict=True):
        if row[0].endswith((":", "]")) and header_key(row[0]) in _HEADINGS:
            current = sections.setdefault(header_key(row[0]), ([], []))
        elif current and row[0]:
            current[0].append(row)
            current[1].append(line)
    return sections


def _listed(rows: list[list[str]], lines: list[int], source: Source, *, with_forms: bool) -> Paradigms:
    if not rows:
        raise source.fail(EMPTY, "There are no input forms.", remedy="List them below the heading.")
    forms = [row[1] if with_forms and len(row) > 1 else "" for row in rows]
    bases = convert_with(typed_text, [next(filter(None, row)) for row in rows], lines, source, "base")
    source.stop_on_errors()
    return Paradigms(bases, forms, [""] * len(rows), lines)


def _speller(source: Source) -> Callable[[str], str]:
    text = unicodedata.normalize("NFC", str(source.options["respell"]))
    pairs = [pair.replace("_", " ").partition(">") for pair in text.split()]
    if not pairs or not all(old and arrow for old, arrow, _ in pairs):
        raise source.fail(OPTION, f"{text!r} is not a list of replacements.", remedy="Write them as: old>new old>new.")
    new = {old: replacement for old, _, replacement in pairs}
    pattern = re.compile("|".join(map(re.escape, sorted(new, key=len, reverse=True))))
    return lambda form: pattern.sub(lambda found: new[found[0]], form)


def _respelled(paradigms: Paradigms, spell: Callable[[str], str]) -> Paradigms:
    tests = paradigms.tests and _respelled(paradigms.tests, spell)
    return replace(paradigms, bases=[*map(spell, paradigms.bases)], forms=[*map(spell, paradigms.forms)], tests=tests)
