"""A dataset's metadata: loaded by csvw, with each column's inherited properties resolved once."""

import copy
import json
import re
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import csvw

from soundlaw.formats.cldf.files import Files, exact_text
from soundlaw.formats.cldf.locate import LONE_TABLES, NAMESPACE
from soundlaw.formats.json_file import Location, finding_at, read_json
from soundlaw.formats.source import Source
from soundlaw.model.errors import InputError
from soundlaw.model.findings import Rule

INVALID = Rule("cldf.metadata", "error", "The metadata is not a CSVW table group.")
IGNORED = Rule("cldf.metadata-ignored", "warning", "A property of the metadata is unknown or invalid, and is ignored.")

LIMITS = (
    *("length", "minLength", "maxLength", "minimum", "maximum"),
    *("minInclusive", "maxInclusive", "minExclusive", "maxExclusive"),
)
_SINGLE_IN_DIALECT = ("encoding", "commentPrefix", "headerRowCount", "skipRows", "skipColumns", "delimiter")


def term_of(address: object) -> str | None:
    """The name of a CLDF term; None for any other address."""
    return address.removeprefix(NAMESPACE) if isinstance(address, str) and address.startswith(NAMESPACE) else None


class Column:
    def __init__(self, described: csvw.Column, location: Location) -> None:
        self.described, self.location = described, location
        self.name: str = described.header
        self.headers = {self.name, *(title for titles in (described.titles or {}).values() for title in titles)}
        self.address: str | None = getattr(described.propertyUrl, "uri", None)
        self.role = term_of(self.address)
        self.required = bool(described.inherit("required"))
        self.separator: str | None = described.inherit("separator") or None
        self.null = frozenset(described.inherit_null())
        self.default: str = next((level.default for level in _levels(described) if level.default), "")
        self.datatype: csvw.Datatype = described.inherit("datatype") or csvw.Datatype(base="string")
        self.base: str = self.datatype.base or "string"

    def items(self, cell: str) -> list[str | None]:
        """The values of a cell as text. A missing cell has none, and a missing item of a list is None."""
        cell = cell or self.default
        if cell in self.null or (self.separator and not cell):
            return []
        if not self.separator:
            return [cell]
        items = (item or self.default for item in cell.split(self.separator))
        return [None if item in self.null else item for item in items]

    @cached_property
    def parse(self) -> Callable[[str], Any] | None:
        """`datatype.read`, with the format compiled once. None where any text is valid as it stands."""
        if self.base == "string" and not self._format and not self._has_limits:
            return None
        convert = partial(self.datatype.basetype.to_python, **self._format)
        return (lambda text: self.datatype.validate(convert(text))) if self._has_limits else convert

    @property
    def pattern(self) -> re.Pattern[str] | None:
        """csvw's compiled format, where matching it is all that the datatype asks."""
        return self._format.get("regex") if self.base == "string" and not self._has_limits else None

    @cached_property
    def _format(self) -> dict[str, Any]:
        with warnings.catch_warnings(action="ignore"):
            return dict(self.datatype.derived_description)

    @property
    def _has_limits(self) -> bool:
        return any(getattr(self.datatype, limit) is not None for limit in LIMITS)


def _levels(described: Any) -> Iterator[Any]:
    while described is not None:
        yield described
        described = described._parent


class TableSchema:
    def __init__(self, described: csvw.Table, group: csvw.TableGroup, location: Location) -> None:
        self.described, self.location = described, location
        self.url = str(described.url)
        self.address = described.common_props.get("dc:conformsTo")
        self.component = term_of(self.address)
        self.dialect: csvw.Dialect = described.dialect or group.dialect or csvw.Dialect()
        if any(isinstance(getattr(self.dialect, key), list) for key in _SINGLE_IN_DIALECT):
            raise ValueError("a dialect has a list in place of one value")
        self.format: dict[str, Any] = self.dialect.as_python_formatting_parameters()
        self.columns = [
            Column(column, [*location, "tableSchema", "columns", place])
            for place, column in enumerate(described.tableSchema.columns)
            if not column.virtual
        ]

    def role(self, role: str) -> Column | None:
        return next((column for column in self.columns if column.role == role), None)

    def named(self, name: object) -> Column | None:
        return next((column for column in self.columns if column.name == name), None)


@dataclass(frozen=True)
class Metadata:
    """`is_default` is for a lone table. `unavailable` has the tables whose schema or dialect could not be read."""

    files: Files
    group: csvw.TableGroup
    tables: list[TableSchema]
    is_default: bool
    unavailable: frozenset[str]

    @property
    def module(self) -> str | None:
        return term_of(self.group.common_props.get("dc:conformsTo"))

    def component(self, name: str) -> TableSchema | None:
        return next((table for table in self.tables if table.component == name), None)

    def report(self, rule: Rule, location: Location, message: str, remedy: str, value: str | None = None) -> None:
        _report(self.files.metadata, rule, location, message, remedy, value)


def _report(
    source: Source, rule: Rule, location: Location, message: str, remedy: str, value: str | None = None
) -> None:
    source.findings.append(replace(finding_at(source, rule, location, message, remedy), value=value))


def default_metadata(folder: str, name: str) -> Any:
    """pycldf's description of one of the `modules` or `components`."""
    from pycldf.util import pkg_path

    return json.loads(pkg_path(folder, f"{name}-metadata.json").read_bytes())


def read_metadata(source: Source, *, fetch: bool = False) -> Metadata:
    """From a metadata file, or for a lone table its module's default."""
    files = Files(source, fetch)
    is_default = source.path.name in LONE_TABLES
    data = default_metadata("modules", LONE_TABLES[source.path.name]) if is_default else _read_object(source)
    tables = data.get("tables")
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        _report(source, INVALID, ["tables"], "There is no list of tables.", 'Give "tables" an object per table.')
        raise InputError(source.findings)
    is_whole = _inline(data, files)
    unavailable = frozenset(str(table.get("url")) for table in tables if not (_inline(table, files) and is_whole))
    try:
        with warnings.catch_warnings(record=True, action="always") as caught:
            group = _load(csvw.TableGroup, data)
        schemas = [TableSchema(table, group, ["tables", place]) for place, table in enumerate(group.tables)]
    except Exception as error:  # csvw answers bad metadata with anything from AssertionError to KeyError.
        message = f"CSVW does not allow this: {str(error).rstrip('.') or 'a value is invalid'}."
        _report(source, INVALID, _culprit(data), message, "See https://www.w3.org/TR/tabular-metadata/.")
        raise InputError(source.findings) from error
    for warning in caught or ():
        _report_ignored(source, str(warning.message))
    return Metadata(files, group, schemas, is_default, unavailable)


def _report_ignored(source: Source, warning: str) -> None:
    """csvw's warnings give no place, but the commonest names the misspelt key."""
    text, named = source.read_text(), re.match(r"Invalid property (\S+) for", warning)
    place = text.find(f'"{named[1]}"') if named else -1
    line = text.count("\n", 0, place) + 1 if place >= 0 else None
    source.report(IGNORED, f"{warning.rstrip('.!')}.", line=line, remedy="Correct or remove the property.")


def _read_object(source: Source) -> dict[str, Any]:
    data = read_json(source, exact_text(source))
    if not isinstance(data, dict):
        raise source.fail(INVALID, "This is not a JSON object.", line=1, remedy="Put the properties in { }.")
    return data


def _inline(description: dict[str, Any], files: Files) -> bool:
    """Replace the addresses that csvw would follow by what they name. False if one could not be read."""
    is_whole = True
    for key in ("dialect", "tableSchema"):
        if isinstance(description.get(key), str):
            file = files.open(description.pop(key))
            is_whole = is_whole and file is not None
            if file:
                description[key] = _read_object(file)
    return is_whole


def _load(kind: Any, description: Any) -> Any:
    # csvw changes the values that it is given.
    return kind.fromvalue(copy.deepcopy(description))


def _culprit(data: dict[str, Any]) -> Location:
    """The smallest part that csvw refuses on its own, since its errors do not say where they are."""

    def refused(kind: Any, description: Any) -> bool:
        try:
            with warnings.catch_warnings(action="ignore"):
                _load(kind, description)
        except Exception:
            return True
        return False

    for place, table in enumerate(data["tables"]):
        if refused(csvw.Table, table):
            schema = table.get("tableSchema")
            columns = schema.get("columns") if isinstance(schema, dict) else None
            for number, column in enumerate(columns if isinstance(columns, list) else ()):
                if refused(csvw.Column, column):
                    return ["tables", place, "tableSchema", "columns", number]
            return ["tables", place]
    return []
