"""A Nexus character matrix as a wordlist.

In a binary matrix a site is a cognate set, named by its number, and sites are grouped into concepts. In any other,
a site is a concept and a symbol is a cognate set.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from soundlaw.formats.newick import COMMENT, QUOTED, unquoted
from soundlaw.formats.nexus import Command, commands
from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import read_table
from soundlaw.model.findings import Rule
from soundlaw.model.wordlist import Languages, Wordlist, wordlist_of

MATRIX = Rule("nexus.matrix", "error", "A Nexus file has no usable matrix, or a row of the wrong length.")
GROUPS = Rule("nexus.concepts", "error", "Nothing says which sites of a binary matrix belong to one concept.")

_ROW = re.compile(rf"\s*({QUOTED}|\S+)(.*)")
_SITE = re.compile(r"\([^)]*\)|\{[^}]*\}|\S")
_SET_NUMBER = re.compile(r"(?:[_ ]cog(?:nate)?)?[_:. -]+(?:\d+|[A-Z])$")
_RANGE = re.compile(r"(\d{1,9})(?:\s*-\s*(\d{1,9}|\.))?")
_PARAMETERS = Schema((Column("name", "The site's label."),))


@dataclass
class _Row:
    sites: list[str]
    line: int


def read_nexus_words(source: Source) -> Wordlist:
    found = list(commands(source.read_text(), source))
    own = [command for command in found if command.block in ("data", "characters")]
    matrices = [command for command in own if command.name == "matrix"]
    options = " ".join(re.sub(COMMENT, "", c.body) for c in own if c.name in ("dimensions", "format"))
    count = re.search(r"nchar\s*=\s*(\d{1,9})", options, re.IGNORECASE)
    if len(matrices) != 1 or not count or re.search(r"\b(transpose|nolabels|tokens)\b", options, re.IGNORECASE):
        remedy = "Give one DATA or CHARACTERS block with NCHAR, and a named row of one-letter symbols per language."
        raise source.fail(MATRIX, "The file has no character matrix that can be read.", line=1, remedy=remedy)
    marks = {name.lower(): mark for name, mark in re.findall(r"(\w+)\s*=\s*['\"]?(\S)", options)}
    is_interleaved = bool(re.search(r"interleave(?!\s*=\s*no)", options, re.IGNORECASE))
    rows = _rows(matrices[0], int(count[1]), is_interleaved, marks.get("matchchar"), source)
    unknown = {marks.get("missing", "?"), marks.get("gap", "-"), "?", *"(){}, "}
    labels = _labels(own, int(count[1]), source)
    symbols = set().union(*(row.sites for row in rows.values()))
    if set("".join(symbols)) - unknown <= {"0", "1"}:
        words = list(_binary_words(rows, labels, _concepts(found, labels, source)))
    else:
        words = list(_multistate_words(rows, labels, unknown))
    if not words:
        raise source.fail(MATRIX, "No language has a word.", line=matrices[0].line, remedy="Check the symbols.")
    _, languages, concepts, forms, sets, lines = map(list, zip(*sorted(words), strict=True))
    wordlist = wordlist_of(languages, concepts, forms, cognates=[(name,) for name in sets], lines=lines)
    return replace(wordlist, languages=Languages(list(rows), list(rows), [""] * len(rows)), file=source.name)


def _rows(matrix: Command, count: int, is_interleaved: bool, same: str | None, source: Source) -> dict[str, _Row]:
    rows: dict[str, _Row] = {}
    text = re.sub(COMMENT, lambda comment: "\n" * comment[0].count("\n"), matrix.body)
    row = None
    for line, rest in enumerate(text.split("\n"), matrix.line):
        if (row is None or is_interleaved or len(row.sites) >= count) and (parts := _ROW.match(rest)):
            row, rest = rows.setdefault(unquoted(parts[1]), _Row([], line)), parts[2]
        if row:
            row.sites += _SITE.findall(rest) if "(" in rest or "{" in rest else "".join(rest.split())
    for name, row in rows.items():
        if len(row.sites) != count:
            message = f"The row of {name!r} does not have the {count:,} sites that NCHAR gives."
            raise source.fail(MATRIX, message, line=row.line, remedy="Mend the row, and quote a name with spaces.")
        if same:
            first = next(iter(rows.values())).sites
            row.sites = [above if site == same else site for site, above in zip(row.sites, first, strict=True)]
    if not rows:
        raise source.fail(MATRIX, "The matrix is empty.", line=matrix.line, remedy="Add a row per language.")
    return rows


def _labels(own: Sequence[Command], count: int, source: Source) -> list[str]:
    """From the file, or else from the parameters.csv beside it, as in Phlorest's datasets."""
    labels: dict[str, str] = {}
    for command in own:
        if command.name == "charlabels":
            labels |= {str(site): label for site, label in enumerate(command.words(), 1)}
        elif command.name == "charstatelabels":
            labels |= {item[0]: item[1].partition("/")[0] for item in command.items() if len(item) > 1}
    if not labels and (parameters := source.sibling("parameters.csv")).exists():
        names = read_table(parameters, _PARAMETERS)["name"]
        labels = {str(site): name for site, name in enumerate(names, 1)} if len(names) == count else {}
    return [labels.get(str(site + 1), "") for site in range(count)]


def _concepts(found: Sequence[Command], labels: Sequence[str], source: Source) -> list[str]:
    """By each site's smallest character set, or else by its label less the number at its end."""
    by_label = [_SET_NUMBER.sub("", label) for label in labels]
    by_set = [""] * len(labels)
    sets = []
    for command in (command for command in found if command.name == "charset"):
        name, _, sites = re.sub(COMMENT, "", command.body).partition("=")
        spans = [(int(a), len(labels) if b == "." else int(b or a)) for a, b in _RANGE.findall(sites)]
        sets.append((unquoted(name.strip()), [s for a, b in spans for s in range(max(a, 1) - 1, min(b, len(labels)))]))
    for name, members in sorted(sets, key=lambda own: -len(own[1])):
        for site in members:
            by_set[site] = name
    if not all(by_set) and not all(by_label):
        remedy = "Add a CHARSET per concept, or CHARSTATELABELS such as hand_1, hand_2."
        raise source.fail(GROUPS, "The sites are not grouped into concepts.", line=1, remedy=remedy)
    return by_set if all(by_set) and (len(set(by_set)) > 1 or not all(by_label)) else by_label


_Word = tuple[int, str, str, str, str, int]
"""Site, language, concept, form, cognate set and line."""


def _binary_words(rows: dict[str, _Row], labels: Sequence[str], concepts: Sequence[str]) -> Iterator[_Word]:
    for language, row in rows.items():
        for site in [site for site, symbol in enumerate(row.sites) if symbol == "1"]:
            yield site, language, concepts[site], labels[site] or str(site + 1), str(site + 1), row.line


def _multistate_words(rows: dict[str, _Row], labels: Sequence[str], unknown: set[str]) -> Iterator[_Word]:
    for language, row in rows.items():
        for site, symbols in enumerate(row.sites):
            for symbol in (symbol for symbol in symbols if symbol not in unknown):
                yield site, language, labels[site] or str(site + 1), symbol, symbol, row.line
