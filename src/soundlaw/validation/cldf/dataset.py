"""Runs the rules over one dataset. What cannot be read is reported once, and the rules that need it are left out."""

from dataclasses import replace

from soundlaw.formats.cldf.collector import paused_collector
from soundlaw.formats.cldf.keys import check_foreign_key, check_primary_key
from soundlaw.formats.cldf.metadata import Metadata, TableSchema, read_metadata
from soundlaw.formats.cldf.table import Table, read_table
from soundlaw.formats.source import Source
from soundlaw.model.findings import Finding, merged
from soundlaw.validation.cldf.attempt import attempt
from soundlaw.validation.cldf.cells import check_cells
from soundlaw.validation.cldf.media import check_media, check_trees
from soundlaw.validation.cldf.relations import check_relations
from soundlaw.validation.cldf.schema import Keys, check_schema, expected_columns
from soundlaw.validation.cldf.sources import check_sources


def check_cldf(source: Source, *, fetch: bool = False) -> list[Finding]:
    """`source` is a metadata file or a lone table. `fetch` allows requests for remote tables, schemas and trees."""
    source = replace(source, findings=[], contents=dict(source.contents))
    with paused_collector(), attempt(source):
        metadata = read_metadata(source, fetch=fetch)
        keys = check_schema(metadata)
        tables = _read_tables(metadata, keys)
        for table in tables.values():
            check_cells(table)
        _check_keys(tables, keys)
        components = {schema.component: table for schema, table in tables.items() if schema.component}
        check_relations(list(tables.values()), components)
        with attempt(source):
            check_sources(metadata, list(tables.values()))
        check_media(metadata, components)
        check_trees(metadata, components)
    return sorted(merged(source.findings), key=lambda found: (found.severity, found.file, found.line or 0))


def _read_tables(metadata: Metadata, keys: Keys) -> dict[TableSchema, Table]:
    tables = {}
    for schema in metadata.tables:
        with attempt(metadata.files.metadata, schema.url):
            if table := read_table(metadata, schema, keys.columns() | expected_columns(schema)):
                tables[schema] = table
    return tables


def _check_keys(tables: dict[TableSchema, Table], keys: Keys) -> None:
    for schema, columns in keys.primary.items():
        if (table := tables.get(schema)) and table.has(columns):
            check_primary_key(table, columns)
    for key in keys.foreign:
        table, target = tables.get(key.table), tables.get(key.target)
        if table and target and table.has(key.columns) and target.has(key.targets):
            check_foreign_key(table, key.columns, target, key.targets)
