"""Rules for citations and the BibTeX file."""

from collections.abc import Collection, Sequence

from soundlaw.formats.cldf.bibtex import read_keys
from soundlaw.formats.cldf.keys import closest
from soundlaw.formats.cldf.metadata import INVALID, Column, Metadata
from soundlaw.formats.cldf.table import Table
from soundlaw.formats.source import NOT_CHECKED
from soundlaw.model.findings import Rule

UNKNOWN_SOURCE = Rule("cldf.source", "error", "A citation is not key or key[context], with a key of the BibTeX file.")
SOURCE_CASE = Rule("cldf.source-case", "warning", "A citation's key differs from the BibTeX key in letter case.")


def check_sources(metadata: Metadata, tables: Sequence[Table]) -> None:
    named = metadata.group.common_props.get("dc:source")
    if named and not isinstance(named, str):
        metadata.report(INVALID, ["dc:source"], "dc:source is not a file name.", 'Write "sources.bib".')
        return
    citing = [(table, column) for table in tables if (column := table.role("source")) and table.items(column)]
    address = named or "sources.bib"
    if not named and not metadata.files.has(address):
        for table, column in citing:
            message = "The citations were not checked, since there is no BibTeX file."
            table.file.report(NOT_CHECKED, message, column=column.name, remedy="Add sources.bib.")
    elif file := metadata.files.open(address):
        keys = read_keys(file)
        if citing and not keys:
            message = f"The file has no entries, but {citing[0][0].schema.url} cites some."
            raise file.fail(UNKNOWN_SOURCE, message, line=1, remedy="Add the entries.")
        for table, column in citing:
            _check_citations(table, column, keys, address)


def _key(citation: str) -> str | None:
    key, bracket, context = citation.strip().partition("[")
    return key.strip() or None if not bracket or context.endswith("]") else None


def _check_citations(table: Table, column: Column, keys: Collection[str], address: str) -> None:
    cited = {item: key for item in table.items(column) if (key := _key(item)) not in keys}
    folded = {key.lower(): key for key in keys} if cited else {}
    miscased = {item: key for item, key in cited.items() if key and key.lower() in folded}

    def explain(key: str) -> tuple[str, str]:
        if key.lower() in folded:
            return f"{key!r} is spelt {folded[key.lower()]!r} in {address}.", "Use that spelling."
        if "[" in key or not key.strip():
            return f"{key!r} is not key or key[context].", f"Close the bracket, and use no {column.separator!r} in it."
        return f"{key!r} is no key of {address}.", closest(key, keys)

    unknown = {item: key or item for item, key in cited.items() if item not in miscased}
    for rule, faulty in ((SOURCE_CASE, miscased), (UNKNOWN_SOURCE, unknown)):
        table.report_items(rule, column, faulty, explain, cause=faulty.__getitem__)
