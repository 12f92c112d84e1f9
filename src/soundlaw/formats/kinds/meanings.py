"""A semantic domain for each concept of a wordlist, and whether it is core vocabulary.

Concepts are matched by name or id, in any letter case.
"""

from soundlaw.formats import labels
from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import read_table
from soundlaw.model.columns import Columns
from soundlaw.model.profile import Meaning

EXAMPLE = ("meanings.csv", "concept,domain,core\nhand,BODY,yes\nto sew,ACTION,no\n")
OPTIONS = labels.OPTIONS
SCHEMA = Schema(
    (
        Column("concept", "The concept's name or id.", aliases=("meaning", "gloss", "name", "concept id")),
        Column(
            "domain",
            "Its semantic class.",
            aliases=("semantic domain", "semantic field", "field", "class"),
            is_name=True,
        ),
        Column("core", "Whether it is core vocabulary.", "boolean", ("is core", "is core vocab"), False, True),
        Column(
            "reconstructed", "Whether the residual table counts its words as inherited.", "boolean", (), False, True
        ),
    ),
    key=("concept",),
)


def read(source: Source) -> tuple[Meaning, ...]:
    records = read_table(source, SCHEMA)
    rows = zip(*(records[column.name] for column in SCHEMA.columns), strict=True)
    return tuple(Meaning(concept, domain, core, bool(reconstructed)) for concept, domain, core, reconstructed in rows)


def tabulate(meanings: tuple[Meaning, ...]) -> Columns:
    return {column.name: [getattr(meaning, column.name) for meaning in meanings] for column in SCHEMA.columns}
