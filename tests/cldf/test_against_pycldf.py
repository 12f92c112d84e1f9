"""Whatever pycldf rejects among generated edits, we report."""

import json
import logging
import tempfile
import warnings
from pathlib import Path

import pycldf
from hypothesis import given, settings
from hypothesis import strategies as st
from tests.cldf.edits import apply, rows_of
from tests.cldf.sample import FILES, METADATA, TERMS, metadata, write_sample

from soundlaw.validation.paths import validate_paths

TABLES = {name: rows_of(text) for name, text in FILES.items() if name.endswith(".csv")}
CELLS = sorted({cell for rows in TABLES.values() for row in rows for cell in row})
ODD = [
    "",
    " ",
    "x y",
    "TRUE",
    "1e3",
    "1,5",
    "95",
    "01",
    "Stan1295",
    "kluge2002",
    "Kluge2002[",
    ";",
    "a\t",
    "é",
    "e\u0301",
]
PROPERTIES = {
    "required": [True],
    "separator": [" ", ";", None],
    "null": ["deu", ["", "1"]],
    "default": ["x", "deu"],
    "name": ["ID", "Other"],
    "datatype": ["integer", "boolean", "date", {"maxLength": 2}, {"format": "[a-z]"}, {"minimum": 3}, 7],
    "propertyUrl": [None, *(TERMS + term for term in ("id", "nonsense", "source", "glottocode", "languageReference"))],
}


@st.composite
def table_edits(draw):
    file = draw(st.sampled_from(sorted(TABLES)))
    header, *rows = TABLES[file]
    operations = ["set_cell"] * 6 + ["repeat_row", "delete_row", "truncate_row", "extend_row", "insert_line"]
    return {
        "file": file,
        "op": draw(st.sampled_from(operations)),
        "row": draw(st.integers(0, len(rows))),
        "column": draw(st.sampled_from(header)),
        "value": draw(st.sampled_from(ODD) | st.sampled_from(CELLS)),
        "keep": draw(st.integers(1, len(header) - 1)),
        "after_row": draw(st.integers(-1, len(rows))),
        "text": draw(st.sampled_from(["", "," * (len(header) - 1), "# note", '"'])),
    }


@st.composite
def text_edits(draw):
    file = draw(st.sampled_from(sorted(FILES)))
    text = FILES[file]
    place = draw(st.integers(0, len(text) - 1))
    new = text[:place] + draw(st.sampled_from(["", *',;"{}()[]:@=x \n'])) + text[place + draw(st.integers(0, 2)) :]
    whole = [{"op": "delete_file"}, {"op": "empty_file"}, {"op": "encode", "encoding": "utf-16"}]
    return {"file": file, **draw(st.sampled_from([{"op": "replace_first", "old": text, "new": new}] * 12 + whole))}


@st.composite
def schema_edits(draw):
    changed = metadata()
    columns = draw(st.sampled_from(changed["tables"]))["tableSchema"]["columns"]
    key = draw(st.sampled_from(sorted(PROPERTIES)))
    columns[draw(st.integers(0, len(columns) - 1))][key] = draw(st.sampled_from(PROPERTIES[key]))
    if not draw(st.integers(0, 7)):
        parts = draw(st.sampled_from([columns, changed["tables"]]))
        del parts[draw(st.integers(0, len(parts) - 1))]
    return {"file": METADATA, "op": "replace_first", "old": FILES[METADATA], "new": json.dumps(changed, indent=1)}


def pycldf_accepts(path):
    log = logging.Logger("quiet", logging.CRITICAL)
    try:
        with warnings.catch_warnings(action="ignore"):
            return pycldf.Dataset.from_metadata(path).validate(log=log)
    except Exception:
        return False


def test_both_accept_the_sample(tmp_path):
    path = write_sample(tmp_path) / METADATA
    assert pycldf_accepts(path)
    assert validate_paths([path]) == []


def check_edit(edit):
    with tempfile.TemporaryDirectory() as name:
        folder = write_sample(Path(name))
        apply(folder, edit)
        findings = validate_paths([folder / METADATA]) if (folder / METADATA).exists() else None
        # Only an edit that we pass needs pycldf's verdict.
        if findings is not None and not any(finding.severity == "error" for finding in findings):
            assert findings or pycldf_accepts(folder / METADATA)


@settings(max_examples=200)
@given(table_edits() | text_edits() | schema_edits())
def test_we_report_what_pycldf_rejects(edit):
    check_edit(edit)
