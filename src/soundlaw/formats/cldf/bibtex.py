"""The keys of a BibTeX file. Entries of the usual shape are only scanned; pybtex judges the others."""

import re
import warnings

from soundlaw.formats.cldf.files import exact_text
from soundlaw.formats.source import Source
from soundlaw.model.findings import Rule

SYNTAX = Rule("bibtex.syntax", "error", "A BibTeX entry cannot be parsed.")
REPEATED_ENTRY = Rule("bibtex.repeated-key", "error", "Two BibTeX entries have the same key, in any letter case.")


def _braced(depth: int) -> str:
    return r"\{(?:[^{}]++" + (f"|{_braced(depth - 1)}" if depth else "") + r")*+\}"


_VALUE = rf'(?:{_braced(3)}|"[^"{{}}]*+"|[0-9]++)'
_FIELD = re.compile(rf"\s*+([A-Za-z][\w-]*+)\s*+=\s*+({_VALUE})", re.ASCII)
_HEAD = r"@\s*+(?!(?i:string|comment|preamble)\b)[A-Za-z]++\s*+"
_ENTRY = re.compile(
    rf"{_HEAD}\{{\s*+([^\s,}}]++)((?:\s*+,\s*+[A-Za-z][A-Za-z0-9_-]*+\s*+=\s*+{_VALUE})*+)[\s,]*+\}}",
)
_KEY = re.compile(rf"{_HEAD}[{{(]\s*+([^\s,}}]+)")
_NEXT_ENTRY = re.compile(r"^[ \t]*@", re.MULTILINE)
_NAME_BREAK = re.compile(r"\sand\s")


def read_keys(file: Source) -> set[str]:
    """After a broken entry the keys are still gathered, so that it does not make every citation an error."""
    text = exact_text(file)
    places: dict[str, int] = {}
    keys: set[str] = set()
    macros: dict[str, str] = {}
    start = text.find("@")
    while start >= 0:
        entry = _ENTRY.match(text, start)
        if entry and _is_plain(entry[2]):
            found, end = [entry[1]], entry.end()
        else:
            try:
                found, end = _parse_entry(text, start, macros)
            except ValueError as error:
                remedy = "Check that its braces pair up, and that a comma follows the key and each field."
                named = f"The entry {key[1]!r}" if (key := _KEY.match(text, start)) else "The entry"
                file.report(SYNTAX, f"{named} cannot be read: {error}.", line=_line(text, start), remedy=remedy)
                return keys.union(_KEY.findall(text, start))
        for name in found:
            keys.add(name)
            if (first := places.setdefault(name.lower(), start)) != start:
                message = f"{name!r} is the key on line {_line(text, first)} too."
                file.report(REPEATED_ENTRY, message, line=_line(text, start), value=name, remedy="Remove one entry.")
        start = text.find("@", end)
    return keys


def _line(text: str, place: int) -> int:
    return text.count("\n", 0, place) + 1


def _is_plain(body: str) -> bool:
    """No field comes twice, and no person's name has more than the two commas that BibTeX allows."""
    pairs = _FIELD.findall(body)
    fields = {name.lower(): value for name, value in pairs}
    people = (fields.get("author", ""), fields.get("editor", ""))
    return len(fields) == len(pairs) and not any(
        name.count(",") > 2 for names in people if names.count(",") > 2 for name in _NAME_BREAK.split(names)
    )


def _parse_entry(text: str, start: int, macros: dict[str, str]) -> tuple[list[str], int]:
    """The keys up to the next line that starts with @ outside braces, and that place. `macros` gains any @string."""
    from simplepybtex.database.input.bibtex import Parser, month_names

    end, depth = start, 0
    while end == start or (depth > 0 and end < len(text)):
        stop = following.start() if (following := _NEXT_ENTRY.search(text, end + 1)) else len(text)
        depth, end = depth + text.count("{", end, stop) - text.count("}", end, stop), stop
    parser = Parser(macros=month_names | macros)
    try:
        with warnings.catch_warnings(action="ignore"):
            entries = parser.parse_string(text[start:end]).entries
    except Exception as error:  # pybtex's errors, and those of its name parser.
        raise ValueError(re.sub(r" in line \d+", "", str(error))) from error
    macros.update(parser.macros)
    return list(entries), end
