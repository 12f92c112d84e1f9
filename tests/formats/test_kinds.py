"""What holds for every kind."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import soundlaw
from soundlaw.formats.kinds import kind_module, kind_names
from soundlaw.formats.numbers import Numbers
from soundlaw.formats.table import write_csv
from soundlaw.model.columns import as_columns

TABULAR = [kind for kind in kind_names() if hasattr(kind_module(kind), "tabulate")]
PIECES = [
    "",
    ",",
    ";",
    "\t",
    "\n",
    '"',
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "*",
    "-1",
    "1e999",
    "x",
    "/",
    ":",
    " ",
    "☞",
    "\0",
]


@pytest.mark.parametrize("kind", kind_names())
def test_the_example_is_valid(kind, read):
    name, text = kind_module(kind).EXAMPLE
    value, findings = read(kind, text, name)
    assert value is not None and not findings


@pytest.mark.parametrize("kind", TABULAR)
def test_a_loaded_table_reads_back_and_meets_its_pandera_schema(kind, read):
    module = kind_module(kind)
    name, text = module.EXAMPLE
    table = as_columns(module.tabulate(read(kind, text, name)[0]))
    assert as_columns(module.tabulate(read(kind, write_csv(table))[0])) == table
    if hasattr(module, "SCHEMA"):
        soundlaw.schema(kind).validate(pd.DataFrame(table))


def test_pandera_refuses_what_the_reader_refuses(read):
    from pandera.errors import SchemaError

    for table in ({"constraint": ["A"], "mean": [1], "sd": [0]}, {"constraint": ["A", "A"], "mean": [1, 2]}):
        assert read("prior", write_csv(table))[0] is None
        with pytest.raises(SchemaError):
            soundlaw.schema("prior").validate(pd.DataFrame(table))


@pytest.mark.parametrize("kind", kind_names())
@settings(max_examples=60)
@given(st.lists(st.tuples(st.floats(0, 1), st.integers(0, 12), st.sampled_from(PIECES)), min_size=1, max_size=4))
def test_a_damaged_file_gives_a_value_or_an_error_and_never_a_traceback(kind, read, edits):
    name, text = kind_module(kind).EXAMPLE
    for place, length, piece in edits:
        start = int(place * len(text))
        text = text[:start] + piece + text[start + length :]
    value, findings = read(kind, text, name)
    assert (value is None) == any(finding.severity == "error" for finding in findings)


@pytest.mark.parametrize(
    ("cells", "delimiter", "first"),
    [
        (["1,234", "0,5"], ";", 1.234),
        (["1,234", "0.5"], ",", 1234),
        (["1.234", "0,5"], ";", 1234),
        (["1.234"], ",", 1.234),
        (["1.234", "0,5"], None, 1.234),
        (["1.234,5"], ";", 1234.5),
        (["1\u202f234"], ";", 1234),
        (["−2,5e-1"], ";", -0.25),
        (["45 %"], ",", 0.45),
    ],
)
def test_other_cells_settle_the_decimal_mark(cells, delimiter, first):
    assert Numbers(cells, delimiter).read(cells[0]) == first
