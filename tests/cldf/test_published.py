"""Published datasets, unchanged and with one mistake each."""

import json
import shutil
from functools import cache
from pathlib import Path

import pytest
from tests.cldf.edits import apply

import soundlaw
from soundlaw.catalogue.workspace import INSTALLED
from soundlaw.validation.paths import validate_paths

REFERENCE = Path(__file__).parent / "reference"
MISTAKES = json.loads((REFERENCE / "mistakes.json").read_bytes())
ROWS = json.loads((REFERENCE / "rows.json").read_bytes())
PINS = json.loads((INSTALLED / "datasets/cldf-examples/dataset.json").read_bytes())["resources"]


def metadata_path(name):
    return "{repository}/{commit}/{path}".format(**PINS[name]["upstream"])


def causes(path):
    return {(f.severity, f.rule, Path(f.file).name, f.column, f.count) for f in validate_paths([path])}


unchanged = cache(causes)


@pytest.mark.parametrize("name", ROWS)
def test_no_error_and_every_row_read(name, upstream, offline):
    assert {severity for severity, *_ in unchanged(upstream(metadata_path(name)))} <= {"warning"}
    tables = offline(soundlaw.load, f"cldf-examples:{name}")
    assert {url: len(next(iter(columns.values()))) for url, columns in tables.items()} == ROWS[name]


def test_cells_not_in_nfc_are_counted(upstream):
    assert sum(count for _, rule, *_, count in unchanged(upstream(metadata_path("wals"))) if rule == "cldf.nfc") == 797


@pytest.mark.parametrize("mistake", MISTAKES, ids=lambda mistake: mistake["id"])
def test_mistake(mistake, upstream, tmp_path):
    original = upstream(metadata_path(mistake["dataset"]))
    folder = shutil.copytree(original.parent, tmp_path / "cldf", copy_function=shutil.copyfile)
    folder.chmod(0o755)
    apply(folder, mistake["edit"])
    new = causes(folder / original.name) - unchanged(original)
    errors = [cause for cause in new if cause[0] == "error"]
    assert ("error" if errors else "warning" if new else "ok") == mistake["suggested"], new
    if errors:
        assert [file for _, _, file, *_ in errors] == [mistake["edit"]["file"]]
