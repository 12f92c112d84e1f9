"""A language to learn: inputs, their outputs, and how often each mapping is heard.

An input that varies has a row per output, and rows that repeat a mapping are added up. A file with several languages
names them in a `language` column; choose one with `--where language=NAME`.

Praat's PairDistribution files and the Hidden Structure Suite's distribution files are read too.
"""

import re

import numpy as np

from soundlaw.formats import labels
from soundlaw.formats.praat import is_praat, read_pairs
from soundlaw.formats.schema import Column, Schema
from soundlaw.formats.source import Source
from soundlaw.formats.table import Records, read_table
from soundlaw.model.columns import Columns
from soundlaw.model.findings import Rule, listed
from soundlaw.model.language import Language

SEVERAL = Rule("language.several", "error", "The rows belong to more than one language.")
SILENT = Rule("language.silent", "error", "Every frequency is 0.")

EXAMPLE = ("language.csv", "input,output,frequency\nti,ci,18\nta,ta,18\ntai,ci,18\n")
OPTIONS = labels.OPTIONS
SCHEMA = Schema(
    (
        Column("input", "The underlying form.", aliases=("inputs", "ur", "underlying", "underlying form")),
        Column("output", "The form that is heard.", aliases=("outputs", "sr", "surface", "surface form", "overt")),
        Column(
            "frequency",
            "How often; 1 for every row if the column is absent.",
            "number",
            aliases=("frequencies", "freq", "count", "counts", "tokens", "n", "probability"),
            required=False,
            at_least=0,
        ),
        Column("type", "The kind of item, such as `interacting`.", "text", ("trial type",), False, True, is_name=True),
        Column("foil", "The wrong option of a forced choice.", "text", ("wrong", "distractor"), False, True),
        Column("language", "The language that the row belongs to.", required=False, nullable=True),
    )
)


def read(source: Source) -> Language:
    if has_pairs(source):
        inputs, outputs, frequencies, lines = map(list, zip(*read_pairs(source), strict=True))
        return _pooled({"input": inputs, "output": outputs, "frequency": frequencies}, lines, source)
    records = read_table(source, SCHEMA)
    require_one(records, source)
    return _pooled(records.columns, records.lines, source)


def has_pairs(source: Source) -> bool:
    return is_praat(source) or bool(re.match(rb"\W*\d+\s+pairs\s", source.read_bytes()))


def require_one(records: Records, source: Source) -> None:
    names = list(dict.fromkeys(filter(None, records["language"])))
    if len(names) > 1:
        remedy = f"Choose one: --where {records.headers['language']}={names[0]}."
        line = records.lines[records["language"].index(names[1])]
        raise source.fail(SEVERAL, f"The file has the languages {listed(names)}.", line=line, remedy=remedy)


def _pooled(columns: Columns, lines: list[int], source: Source) -> Language:
    first: dict[tuple[str, str], int] = {}
    pairs = zip(columns["input"], columns["output"], strict=True)
    first_rows = [first.setdefault(pair, row) for row, pair in enumerate(pairs)]
    rows = list(first.values())
    frequencies = np.bincount(first_rows, columns.get("frequency"))[rows].astype(float)
    if not frequencies.any():
        raise source.fail(SILENT, "No mapping is ever heard.", line=lines[0], remedy="Give frequencies above 0.")

    def texts(name: str) -> tuple[str, ...]:
        return tuple(columns[name][row] or "" if name in columns else "" for row in rows)

    kept = tuple(lines[row] for row in rows)
    return Language(texts("input"), texts("output"), frequencies, texts("type"), texts("foil"), kept)


def tabulate(language: Language) -> Columns:
    optional = {"type": language.types, "foil": language.foils}
    return {
        "input": list(language.inputs),
        "output": list(language.outputs),
        "frequency": language.frequencies.tolist(),
        **{name: list(values) for name, values in optional.items() if any(values)},
    }
