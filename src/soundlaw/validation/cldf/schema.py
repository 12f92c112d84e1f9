"""Rules for the metadata alone: its terms, its module's tables, and its keys."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from pycldf.terms import TERMS

from soundlaw.formats.cldf.locate import NAMESPACE
from soundlaw.formats.cldf.metadata import Column, Metadata, TableSchema, default_metadata, term_of
from soundlaw.formats.json_file import Location
from soundlaw.formats.source import NOT_CHECKED
from soundlaw.model.findings import Rule, listed, nearest

TERM = Rule("cldf.term", "error", "A module, component or role is not a term of the CLDF ontology.")
MISSING_PART = Rule("cldf.module", "error", "A table or role that the module needs is not declared.")
CARDINALITY = Rule(
    "cldf.separator", "error", "A role with many values has no separator, or one with a single value has."
)
DECLARED_TWICE = Rule(
    "cldf.declared-twice", "error", "A component, or a table's column name or role, is declared twice."
)
BAD_KEY = Rule("cldf.key", "error", "A key names no declared table or column, or its two ends do not match.")
PRIMARY_KEY = Rule("cldf.primary-key", "warning", "A table has no primary key, or one of several columns.")
TEMPLATE = Rule("cldf.template", "warning", "An address template names a variable that is no column.")

# Beyond the module's main tables: what must be there for media and trees to be read at all.
_NEEDED_ROLES = {"MediaTable": ("id", "mediaType"), "TreeTable": ("id", "name", "mediaReference")}
# Roles that other rules cannot read as lists, in whichever table.
_SINGLE_ROLES = ("id", "grammaticalityJudgement", "speakerArea", "downloadUrl", "pathInZip")


@dataclass(frozen=True)
class ForeignKey:
    table: TableSchema
    columns: list[Column]
    target: TableSchema
    targets: list[Column]


@dataclass
class Keys:
    """The keys that are sound, declared or implied."""

    primary: dict[TableSchema, list[Column]] = field(default_factory=dict)
    foreign: list[ForeignKey] = field(default_factory=list)

    def columns(self) -> set[Column]:
        ends = [*self.primary.values(), *(key.columns + key.targets for key in self.foreign)]
        return {column for end in ends for column in end}


def check_schema(metadata: Metadata) -> Keys:
    tables = [table for table in metadata.tables if table.url not in metadata.unavailable]
    # A misspelt term would also leave a table or a role missing; that is the same mistake.
    if _check_terms(metadata):
        _check_module(metadata)
    keys = Keys()
    for table in tables:
        _check_columns(metadata, table)
        _check_cardinality(metadata, table)
        if primary := _primary_key(metadata, table):
            keys.primary[table] = primary
        keys.foreign += _foreign_keys(metadata, table)
    return keys


def expected_columns(table: TableSchema) -> set[Column]:
    """The columns that the table's component requires, even where the metadata does not."""
    needed = _NEEDED_ROLES.get(table.component or "", ())
    roles = _required_roles(table.component) if table.component in TERMS.components else ()
    return {column for column in table.columns if column.role in roles or column.role in needed}


@cache
def _required_roles(component: str) -> set[str | None]:
    columns = default_metadata("components", component)["tableSchema"]["columns"]
    return {term_of(column.get("propertyUrl")) for column in columns if column.get("required")} - {None}


@cache
def _main_tables(module: str | None) -> dict[str, dict[str, Any]]:
    """The module's default columns, by component and role."""
    tables = default_metadata("modules", module)["tables"] if module and module in TERMS.modules else []
    return {
        str(term_of(table["dc:conformsTo"])): {
            str(term_of(c["propertyUrl"])): c for c in table["tableSchema"]["columns"]
        }
        for table in tables
    }


def _check_terms(metadata: Metadata) -> bool:
    module = metadata.group.common_props.get("dc:conformsTo")
    uses: list[tuple[Any, str, Any, Location]] = [(module, "module", TERMS.modules, ["dc:conformsTo"])]
    properties = TERMS.properties
    for table in metadata.tables:
        uses.append((table.address, "component", TERMS.components, [*table.location, "dc:conformsTo"]))
        uses += [(column.address, "role", properties, [*column.location, "propertyUrl"]) for column in table.columns]
    are_known = True
    for address, kind, terms, location in uses:
        is_ours = kind == "module" or "//cldf.clld.org" in str(address)
        if is_ours and term_of(address) not in terms:
            are_known, name = False, str(address).rpartition("#")[2]
            message = f"{address!r} is not a CLDF {kind}." if address else "dc:conformsTo does not name a CLDF module."
            remedy = f"Write {NAMESPACE}{name}." if name in terms else nearest(name, terms)
            metadata.report(TERM, location, message, remedy, value=str(address) if address else None)
    seen = set()
    for table in metadata.tables:
        if table.component and table.component in seen:
            remedy = "Merge the tables, or remove dc:conformsTo from one."
            metadata.report(DECLARED_TWICE, table.location, f"{table.url} is a second {table.component}.", remedy)
        seen.add(table.component)
    return are_known


def _check_module(metadata: Metadata) -> None:
    needs = {name: (name, roles) for name, roles in _NEEDED_ROLES.items() if metadata.component(name)}
    if metadata.component("TreeTable"):
        needs = {"MediaTable": ("TreeTable", ()), "LanguageTable": ("TreeTable", ("id",)), **needs}
    for component, columns in _main_tables(metadata.module).items():
        roles = tuple(
            role for role, column in columns.items() if column.get("required") or column.get("dc:isRequiredBy")
        )
        needs[component] = (str(metadata.module), roles)
    for component, (needer, roles) in needs.items():
        if (table := metadata.component(component)) is None:
            remedy = f"Give a table the dc:conformsTo {NAMESPACE}{component}."
            metadata.report(MISSING_PART, ["tables"], f"A {needer} needs a {component}.", remedy)
        elif table.url not in metadata.unavailable:
            for role in (role for role in roles if not table.role(role)):
                remedy = f"Give a column the propertyUrl {NAMESPACE}{role}."
                metadata.report(MISSING_PART, table.location, f"{table.url} has no column for {role}.", remedy)


def _check_cardinality(metadata: Metadata, table: TableSchema) -> None:
    extents = dict.fromkeys((*_SINGLE_ROLES, *_NEEDED_ROLES.get(table.component or "", ())), "singlevalued")
    if table.role("grammaticalityJudgement"):
        extents["languageReference"] = "singlevalued"
    for role, default in _main_tables(metadata.module).get(table.component or "", {}).items():
        extents.setdefault(role, default.get("dc:extent") or TERMS[role].cardinality)
    for column in table.columns:
        extent = extents.get(column.role or "")
        if extent and (extent == "multivalued") != bool(column.separator):
            amount, remedy = ("one value", "Remove its") if column.separator else ("a list", "Give it a")
            message = f"{column.name} in {table.url} holds {amount}, as its role {column.role} says."
            metadata.report(CARDINALITY, column.location, message, f"{remedy} separator.")


def _check_columns(metadata: Metadata, table: TableSchema) -> None:
    names = {column.header for column in table.described.tableSchema.columns}
    seen: set[tuple[str, str]] = set()
    for column in table.columns:
        for kind, text in (("column", column.name), ("propertyUrl", column.address)):
            if text and (kind, text) in seen:
                message = f"{table.url} has the {kind} {text} twice."
                metadata.report(DECLARED_TWICE, column.location, message, "Change or remove one.", value=text)
            seen.add((kind, text or ""))
    levels = [(table.described, table.location), (table.described.tableSchema, [*table.location, "tableSchema"])]
    for described, location in [*levels, *((column.described, column.location) for column in table.columns)]:
        for key in ("aboutUrl", "valueUrl", "propertyUrl"):
            for name in sorted(getattr(getattr(described, key), "variable_names", ())):
                if name not in names and not name.startswith("_"):
                    message = f"{table.url} has no column for {{{name}}} in {key}."
                    metadata.report(TEMPLATE, [*location, key], message, nearest(name, names), value=name)


def _resolve(metadata: Metadata, table: TableSchema, names: Any, location: Location) -> list[Column] | None:
    """The columns of one end of a key. None if there is a fault, or a virtual column, which has no cells."""
    if not isinstance(names, list) or not names or not all(isinstance(name, str) for name in names):
        metadata.report(BAD_KEY, location, f"{names!r} is not a list of column names.", "Name the key's columns.")
        return None
    columns = []
    for name in names:
        column = table.named(name) or next((column for column in table.columns if name in column.headers), None)
        if column:
            columns.append(column)
        elif not table.described.get_column(name):
            remedy = nearest(name, (column.name for column in table.columns))
            metadata.report(BAD_KEY, location, f"{table.url} declares no column {name!r}.", remedy, value=name)
    return columns if len(columns) == len(names) else None


def _primary_key(metadata: Metadata, table: TableSchema) -> list[Column] | None:
    location = [*table.location, "tableSchema", "primaryKey"]
    if names := table.described.tableSchema.primaryKey:
        if len(names) > 1:
            message = f"The primary key of {table.url} has several columns, which `cldf createdb` may not take."
            metadata.report(PRIMARY_KEY, location, message, "Add an id column.")
        return _resolve(metadata, table, names, location)
    if column := table.role("id"):
        return [column]
    metadata.report(PRIMARY_KEY, location, f"{table.url} has no primary key.", "Declare one, or add an id column.")
    return None


def _foreign_keys(metadata: Metadata, table: TableSchema) -> list[ForeignKey]:
    declared = table.described.tableSchema.foreignKeys
    wanted: list[tuple[Any, str, Any, Location]] = []
    for place, key in enumerate(declared):
        location = [*table.location, "tableSchema", "foreignKeys", place]
        if key.reference.schemaReference:
            message = f"A foreign key of {table.url} names a schema, and was not checked."
            metadata.report(NOT_CHECKED, location, message, "Name the table with resource.")
        else:
            wanted.append((key.columnReference, str(key.reference.resource), key.reference.columnReference, location))
    for column in table.columns:
        component = TERMS[column.role].references if column.role in TERMS else None
        target = metadata.component(component) if component else None
        if target and not any(key.columnReference == [column.name] for key in declared):
            target_id = target.role("id")
            wanted.append(([column.name], target.url, [target_id.name if target_id else "ID"], column.location))
    return [key for ends in wanted if (key := _foreign_key(metadata, table, *ends))]


def _foreign_key(
    metadata: Metadata, table: TableSchema, names: Any, url: str, target_names: Any, location: Location
) -> ForeignKey | None:
    by_url = {other.url: other for other in metadata.tables}
    if url not in by_url:
        metadata.report(BAD_KEY, location, f"No table {url!r} is declared.", nearest(url, by_url), value=url)
        return None
    if url in metadata.unavailable:
        return None
    columns = _resolve(metadata, table, names, location)
    targets = _resolve(metadata, by_url[url], target_names, location)
    if not columns or not targets:
        return None
    if [column.base for column in columns] != [column.base for column in targets]:
        message = f"{_typed(columns)} in {table.url} cannot refer to {_typed(targets)} in {url}."
        metadata.report(BAD_KEY, location, message, "Give both ends as many columns, with the same datatypes.")
        return None
    return ForeignKey(table, columns, by_url[url], targets)


def _typed(columns: Sequence[Column]) -> str:
    return listed(f"{column.name} ({column.base})" for column in columns)
