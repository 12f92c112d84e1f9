"""The declaration of one of our own tables. The reader and the pandera schema both derive from it."""

import unicodedata
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from pandera.pandas import DataFrameSchema


def header_key(header: str) -> str:
    """What is left of a header once letter case, spaces and punctuation are ignored."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", header).casefold()))


@dataclass(frozen=True)
class Column:
    """`required` is about the header, `nullable` about the cells. `choices` match in any letter case,
    and so do the cells of a column of names (`is_name`), which unlike transcriptions have no contrast of case."""

    name: str
    description: str
    type: Literal["text", "number", "integer", "boolean"] = "text"
    aliases: tuple[str, ...] = ()
    required: bool = True
    nullable: bool = False
    at_least: float | None = None
    above: float | None = None
    at_most: float | None = None
    choices: tuple[str, ...] = ()
    is_name: bool = False


@dataclass(frozen=True)
class Schema:
    """`key` columns identify a row. `headerless` gives the column order of a file that may lack its header."""

    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    headerless: tuple[str, ...] = ()

    def to_pandera(self, name: str) -> "DataFrameSchema":
        import pandera.pandas as pa

        types: dict[str, Any] = {"text": str, "number": float, "integer": "Int64", "boolean": "boolean"}
        columns = {}
        for column in self.columns:
            bounds = (
                (pa.Check.ge, column.at_least),
                (pa.Check.gt, column.above),
                (pa.Check.le, column.at_most),
            )
            checks = [check(bound) for check, bound in bounds if bound is not None]
            columns[column.name] = pa.Column(
                types[column.type],
                checks + ([pa.Check.isin(list(column.choices))] if column.choices else []),
                nullable=column.nullable,
                required=column.required,
                description=column.description,
            )
        return pa.DataFrameSchema(columns, unique=list(self.key) or None, coerce=True, name=name)
