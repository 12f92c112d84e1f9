"""Wordlists with a row per word: the roles that columns play, and how their text becomes a `Wordlist`."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from soundlaw.formats.schema import Column, Schema, header_key
from soundlaw.formats.source import Source
from soundlaw.model.findings import Rule
from soundlaw.model.wordlist import Forms, TextColumns

UNKNOWN_LOAN = Rule("wordlist.loan", "warning", "A loan flag is neither yes nor no, and counts as unknown.")

Value = TypeVar("Value")


def _role(name: str, description: str, *aliases: str) -> Column:
    return Column(
        name, description, aliases=aliases, required=False, nullable=name != "language", is_name=name == "language"
    )


SCHEMA = Schema(
    (
        _role("id", "The word's id; by default its number in the list.", "form id"),
        _role(
            "language",
            "The language. A list of one language needs none, and is named after its file.",
            *("language id", "doculect", "taxon", "taxa", "variety", "dialect", "lect", "lang", "languages"),
            "language name",
        ),
        _role(
            "concept",
            "The meaning.",
            *("parameter id", "concept id", "meaning", "gloss", "parameter", "concepts", "meanings", "concept name"),
            *("translation", "english"),
        ),
        _role("form", "The word.", "ipa", "word", "transcription", "lexeme", "counterpart", "forms", "words"),
        _role("value", "The word as its source writes it.", "orthography", "spelling"),
        _role("segments", "The sounds, separated by spaces, with + between morphemes.", "tokens"),
        _role(
            "cognates",
            "The cognate set, or several separated by commas or semicolons.",
            *("cognateset id", "cogid", "cognacy", "cognate set", "cognate class", "cognate id", "cognate", "cogset"),
        ),
        _role(
            "partial_cognates", "A set per morpheme, separated by spaces.", "cogids", "partial cognacy", "partialids"
        ),
        _role("loan", "Whether the word is borrowed: yes or no.", "borrowed", "loanword", "is loan", "borrowing"),
        _role("language_name", "The language's name, where `language` is an id."),
        _role("glottocode", "The language's Glottocode."),
        _role("concept_name", "The concept's name, where `concept` is an id."),
        _role("concepticon_id", "The concept's id in Concepticon."),
        _role("concepticon_gloss", "The concept's gloss in Concepticon.", "concepticon"),
    )
)
# The roles that belong to the word itself, and the field of `Forms` that each fills.
FIELDS = {
    "id": "ids",
    "language": "languages",
    "concept": "concepts",
    "form": "forms",
    "value": "values",
    "segments": "segments",
    "cognates": "cognates",
    "partial_cognates": "partial_cognates",
    "loan": "loans",
}

_YES = ("true", "t", "yes", "y", "1", "1.0", "x", "+", "l", "loan", "loanword", "borrowed", "wahr", "vrai", "ja")
_NO = ("false", "f", "no", "n", "0", "0.0", "-", "inherited", "native", "not borrowed", "falsch", "faux", "nein")
_FLAGS: dict[str, bool | None] = {
    **dict.fromkeys((*_YES, "1. clearly borrowed", "2. probably borrowed"), True),
    **dict.fromkeys((*_NO, "3. perhaps borrowed", "4. very little evidence for borrowing"), False),
    "5. no evidence for borrowing": False,
    **dict.fromkeys(("", "?", "na", "n/a", "nan", "unknown"), None),
}
_RETYPED = re.compile(r"-?\d{1,15}\.0|\d(?:\.\d+)?[eE]\+0\d|[０-９]{1,15}")
_UNCODED = {"", "?", "-", "NA", "N/A"}


def forms_of(
    texts: Mapping[str, list[str]], headers: Mapping[str, str], others: TextColumns, lines: Sequence[int], file: Source
) -> Forms:
    """`texts` and `headers` are by role; `texts` must have id, language and form."""
    blank = [""] * len(lines)
    forms, flags = texts["form"], texts.get("loan", blank)
    loans = _each(flags, lambda text: _FLAGS.get(text.strip().casefold()))
    if unknown := {text for text in set(flags) if text.strip().casefold() not in _FLAGS}:
        rows = [row for row, text in enumerate(flags) if text in unknown]
        value, header = flags[rows[0]], headers["loan"]
        place = {"line": lines[rows[0]], "column": header, "value": value, "count": len(rows)}
        file.report(UNKNOWN_LOAN, f"{value!r} is neither yes nor no.", remedy="Write yes or no.", **place)
        others = {**others, header: flags}
    cognates = _each(texts.get("cognates", blank), _sets)
    if header_key(headers.get("cognates", "")) == "cogid":
        # In LingPy's column, 0 is no set, and a negative number marks a loan.
        cognates = [() if sets == ("0",) else sets for sets in cognates]
        marked = (bool(sets) and sets[0].startswith("-") for sets in cognates)
        loans = [True if is_marked and loan is None else loan for loan, is_marked in zip(loans, marked, strict=True)]
    return Forms(
        ids=texts["id"],
        languages=texts["language"],
        concepts=texts.get("concept", blank),
        forms=forms,
        values=[value or form for value, form in zip(texts.get("value", blank), forms, strict=True)],
        segments=_each(texts.get("segments", blank), lambda text: tuple(text.split())),
        cognates=cognates,
        partial_cognates=_each(texts.get("partial_cognates", blank), _morpheme_sets),
        loans=loans,
        lines=list(lines),
        columns=others,
    )


def field_headers(headers: Mapping[str, str]) -> dict[str, str]:
    return {FIELDS[role]: header for role, header in headers.items() if role in FIELDS}


def _each(texts: list[str], parse: Callable[[str], Value]) -> list[Value]:
    values = {text: parse(text) for text in set(texts)}
    return list(map(values.__getitem__, texts))


def _sets(text: str) -> tuple[str, ...]:
    # pandas writes 12 as 12.0 in a column that has gaps, and a spreadsheet may write it as 1.2E+01.
    parts = map(str.strip, re.split("[,;]", text))
    names = (str(round(float(name))) if _RETYPED.fullmatch(name) else name for name in parts)
    return tuple(name for name in names if name not in _UNCODED)


def _morpheme_sets(text: str) -> tuple[str, ...]:
    return () if text in _UNCODED else tuple(name for name in text.split() if name != "+")
