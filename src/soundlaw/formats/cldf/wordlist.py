"""A CLDF Wordlist as a `Wordlist`."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from soundlaw.formats.cldf.collector import paused_collector
from soundlaw.formats.cldf.files import Files
from soundlaw.formats.cldf.keys import check_foreign_key, check_primary_key
from soundlaw.formats.cldf.lazy import LazyTables
from soundlaw.formats.cldf.metadata import Column, Metadata, read_metadata
from soundlaw.formats.cldf.table import Table, read_component
from soundlaw.formats.grid import EMPTY
from soundlaw.formats.schema import header_key
from soundlaw.formats.source import Source
from soundlaw.formats.table import BAD_CELL, MISSING_COLUMN
from soundlaw.formats.word_rows import FIELDS, SCHEMA, field_headers, forms_of
from soundlaw.model.columns import matching_rows
from soundlaw.model.errors import InputError
from soundlaw.model.findings import Rule, nearest
from soundlaw.model.wordlist import Concepts, Forms, Languages, TextColumns, Wordlist

NO_FORMS = Rule("wordlist.no-forms", "error", "A CLDF dataset has no FormTable, or its file is not at hand.")

_TERMS = {
    "id": "id",
    "language": "languageReference",
    "concept": "parameterReference",
    "form": "form",
    "value": "value",
    "segments": "segments",
    "cognates": "cognatesetReference",
}


def read_cldf_wordlist(source: Source) -> Wordlist:
    with paused_collector():
        metadata = read_metadata(source)
        table = _read(metadata, "FormTable")
        if table is None:
            raise source.fail(NO_FORMS, "There is no FormTable to read.", remedy="Give a CLDF Wordlist with its forms.")
        judgements = _read_judgements(metadata, table, source)
        headers = _headers(table, source, has_judgements=judgements is not None)
        others = {name: table.named_texts(name) for name in table.cells}
        texts = {role: _items(table, header, role) for role, header in headers.items()}
        others = {name: cells for name, cells in others.items() if name not in headers.values()}
        forms = forms_of(texts, headers, others, table.lines, table.file)
        forms = _with_borrowings(_with_judgements(forms, judgements), metadata, table)
        ids, lists, columns = _described(metadata, "LanguageTable", table, headers["language"], ("glottocode",))
        languages = Languages(ids, *lists, columns=columns)
        terms = ("concepticonReference", "concepticonGloss")
        ids, lists, columns = _described(metadata, "ParameterTable", table, headers["concept"], terms, forms.concepts)
        concepts = Concepts(ids, *lists, columns=columns)
        source.stop_on_errors()
        wordlist = Wordlist(
            forms, languages, concepts, table.file.name, field_headers(headers), _further_tables(metadata)
        )
        return _selected(wordlist, table, source)


def _read(metadata: Metadata, component: str) -> Table | None:
    table = read_component(metadata, component)
    if table and component != "CognateTable" and (key := table.role("id")):
        check_primary_key(table, [key])
    return table


def _items(table: Table, name: str, role: str) -> list[str]:
    """A column spelt as a spreadsheet would have it, whatever its separator or its words for true and false."""
    texts, column = table.named_texts(name), table.schema.named(name)
    if column and column.separator not in (None, " "):
        joint = {"segments": " + " if "+" in column.separator else " ", "cognates": ",", "partial_cognates": " "}
        if role in joint:
            return [joint[role].join(text.split(column.separator)) for text in texts]
        if role == "concept":
            return [text.partition(column.separator)[0] for text in texts]
    if column and column.base == "boolean" and column.datatype.format:
        spelt = dict(zip(str(column.datatype.format).split("|"), ("true", "false"), strict=False))
        return [spelt.get(text, text) for text in texts]
    return texts


def _headers(table: Table, source: Source, has_judgements: bool) -> dict[str, str]:
    """The column for each role: the user's choice, else the ontology's term, else a filled column's header."""
    headers = {role: column.name for role, term in _TERMS.items() if (column := table.role(term))}
    by_header = {"segments", "value", "loan", *(() if has_judgements else ("cognates", "partial_cognates"))}
    filled = {header_key(name): name for name, cells in reversed(table.cells.items()) if any(cells)}
    for known in (known for known in SCHEMA.columns if known.name in by_header):
        for key in (key for key in map(header_key, (known.name, *known.aliases)) if key in filled):
            headers.setdefault(known.name, filled[key])
    for role, given in source.columns.items():
        if role not in FIELDS:
            raise table.file.fail(MISSING_COLUMN, f"This table has no role {role!r}.", remedy=nearest(role, FIELDS))
        headers[role] = _named(table, given)
    for role in ("id", "language", "concept", "form"):
        if role not in headers:
            remedy = f"Give a column the term {_TERMS[role]}, or say which it is: --column {role}=HEADER."
            raise table.file.fail(MISSING_COLUMN, f"No column holds the {role}.", line=1, remedy=remedy)
    form = table.schema.named(headers["form"])
    for role in ("language", "form") if form and form.required else ("language",):
        empty = [row for row, text in enumerate(table.named_texts(headers[role])) if not text]
        table.report_rows(BAD_CELL, headers[role], empty, "The cell has no value.", "Fill it in, or remove the row.")
    return headers


def _named(table: Table, given: str) -> str:
    for name in [given] if given in table.cells else table.cells:
        if header_key(name) == header_key(given):
            return name
    raise table.file.fail(MISSING_COLUMN, f"There is no column {given!r}.", line=1, remedy=nearest(given, table.cells))


def _refer(table: Table, column: Column | None, target: Table) -> None:
    if column and (key := target.role("id")):
        check_foreign_key(table, [column], target, [key])


def _read_judgements(metadata: Metadata, forms: Table, source: Source) -> Table | None:
    """The CognateTable, if it has rows and the user names no column in its place."""
    if source.columns.keys() & {"cognates", "partial_cognates"}:
        return None
    table = _read(metadata, "CognateTable")
    if table:
        _refer(table, table.role("formReference"), forms)
    return table if table and table.lines else None


def slices_of(table: Table) -> list[str]:
    """The part of its word that each judgement is about. Lexibank datasets often leave the column without its term."""
    by_header = (name for name in table.cells if header_key(name) in ("segmentslice", "morphemeindex"))
    name = column.name if (column := table.role("segmentSlice")) else next(by_header, None)
    return table.named_texts(name) if name else table.texts(None)


def _with_judgements(forms: Forms, table: Table | None) -> Forms:
    """A judgement on a slice or a morpheme is partial cognacy; any other is on the whole word."""
    if table is None:
        return forms
    slices = slices_of(table)
    starts = {text: int(start[0]) for text in set(slices) if (start := re.search(r"\d{1,9}", text))}
    whole: dict[str, tuple[str, ...]] = {}
    parts: dict[str, list[tuple[int, str]]] = {}
    references = (table.texts(table.role(term)) for term in ("formReference", "cognatesetReference"))
    for form, name, part in zip(*references, slices, strict=True):
        if name and part in starts:
            parts.setdefault(form, []).append((starts[part], name))
        elif name and name not in whole.get(form, ()):
            whole[form] = (*whole.get(form, ()), name)
    partial = {form: tuple(name for _, name in sorted(sets)) for form, sets in parts.items()}
    return replace(
        forms,
        cognates=[whole.get(key, own) for key, own in zip(forms.ids, forms.cognates, strict=True)],
        partial_cognates=[partial.get(key, ()) for key in forms.ids],
    )


def _with_borrowings(forms: Forms, metadata: Metadata, table: Table) -> Forms:
    """The BorrowingTable speaks where the loan column is silent, since it may list doubtful loans too."""
    borrowings = _read(metadata, "BorrowingTable")
    if borrowings is None:
        return forms
    _refer(borrowings, borrowings.role("targetFormReference"), table)
    borrowed = set(borrowings.texts(borrowings.role("targetFormReference")))
    flags = zip(forms.ids, forms.loans, strict=True)
    return replace(forms, loans=[True if loan is None and key in borrowed else loan for key, loan in flags])


def _described(
    metadata: Metadata, component: str, forms: Table, header: str, terms: Sequence[str], used: Sequence[str] = ()
) -> tuple[list[str], list[list[str]], TextColumns]:
    """The ids of the languages or concepts; their names and a list for each term; and their other columns."""
    table = _read(metadata, component)
    ids, lists, others = [], [list[str]() for _ in range(1 + len(terms))], {}
    if table and (key := table.role("id")):
        if (column := forms.schema.named(header)) and (column.role or "").endswith("Reference"):
            _refer(forms, column, table)
        by_header = {header_key(name): name for name in table.cells}
        spelt = {"concepticonReference": "concepticonid"}
        names = [
            found.name if (found := table.role(term)) else by_header.get(spelt.get(term, term.lower()))
            for term in ("name", *terms)
        ]
        ids, lists = table.texts(key), [table.named_texts(name) if name else table.texts(None) for name in names]
        others = {name: table.named_texts(name) for name in table.cells if name not in (key.name, *names)}
    known = set(ids)
    added = [key for key in dict.fromkeys(used or forms.named_texts(header)) if key not in known]
    for cells in (*lists, *others.values()):
        cells += [""] * len(added)
    ids = ids + added
    lists[0] = [name or key for name, key in zip(lists[0], ids, strict=True)]
    return ids, lists, others


def _selected(wordlist: Wordlist, table: Table, source: Source) -> Wordlist:
    """The forms that the `where` option keeps, and that have a word in the column that the user chose."""
    rows = [row for row, form in enumerate(wordlist.forms.forms) if form or "form" not in source.columns]
    for name, wanted in source.where.items():
        values = table.named_texts(_named(table, name))
        rows = sorted(set(rows).intersection(matching_rows({name: values}, {name: wanted})))
        if not rows:
            raise table.file.fail(EMPTY, f"No row has {wanted!r}.", column=name, remedy=nearest(str(wanted), values))
    if not rows:
        raise table.file.fail(EMPTY, "There are no words.", line=1, remedy="Add rows.")
    return wordlist if len(rows) == len(wordlist.forms) else wordlist.take(rows)


def _further_tables(metadata: Metadata) -> LazyTables:
    """The tables that the wordlist does not wholly hold. Their bytes are read now, so that a result keeps them."""
    origin = metadata.files.metadata
    quiet, urls = Files(replace(origin, findings=[])), []
    for schema in metadata.tables:
        with suppress(InputError):
            if schema.component not in ("FormTable", "LanguageTable", "ParameterTable") and quiet.open(schema.url):
                urls.append(schema.url)
    return LazyTables(origin, urls)
