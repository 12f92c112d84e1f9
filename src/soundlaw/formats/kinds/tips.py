"""Which language of a wordlist each tip of a tree is. Tips that match by themselves need no row.

A language is given by its id, name or Glottocode. An empty cell says that the tip has none, for `--prune` to remove.
"""

from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import read_table
from soundlaw.model.columns import Columns

EXAMPLE = ("tips.csv", "tip,language\nBas,Barasano\nTuk,Tukano\n")
SCHEMA = Schema(
    (
        Column("tip", "The label in the tree.", aliases=("tips", "taxon", "taxa", "label", "leaf", "tip label")),
        Column("language", "The language.", aliases=("language id", "doculect", "glottocode", "name"), nullable=True),
    ),
    key=("tip",),
)


def read(source: Source) -> dict[str, str]:
    records = read_table(source, SCHEMA)
    return {tip: language or "" for tip, language in zip(records["tip"], records["language"], strict=True)}


def tabulate(languages: dict[str, str]) -> Columns:
    return {"tip": list(languages), "language": list(languages.values())}
