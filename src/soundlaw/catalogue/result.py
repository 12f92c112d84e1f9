"""The result folder: writing it, adding to it, and opening it again."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from soundlaw.catalogue.claims import Judgement
from soundlaw.catalogue.diff import Difference
from soundlaw.catalogue.experiment import Experiment
from soundlaw.catalogue.inputs import Loaded, Loader
from soundlaw.catalogue.outcome import Outcome
from soundlaw.catalogue.spec import Spec, Verdict
from soundlaw.catalogue.store import RECORD, check_free, own_files, sha256, write_files
from soundlaw.catalogue.sweep import Failure
from soundlaw.catalogue.workspace import SPEC, Workspace
from soundlaw.contract import Input
from soundlaw.formats.json_file import read_json, read_model, write_json
from soundlaw.formats.source import Source, shown
from soundlaw.formats.table import read_csv, write_csv
from soundlaw.model.columns import Columns, Value
from soundlaw.model.errors import SoundlawError, UsageError
from soundlaw.model.findings import Rule

FORMAT = 1
DAMAGED = Rule("result.damaged", "error", "A table of a stored result lacks a column, or has a value of another type.")

ColumnType = Literal["boolean", "integer", "number", "text", "optional text"]
_PARSERS: dict[ColumnType, Callable[[str], Value]] = {
    "boolean": lambda text: {"true": True, "false": False}[text.lower()],
    "integer": int,
    "number": float,
    "text": str,
    "optional text": str,
}


class _Part(BaseModel):
    model_config = ConfigDict(defer_build=True)


class _Input(_Part):
    setting: str
    input: Input
    kind: str
    sha256: dict[str, str]


class _Judged(_Part):
    says: str
    verdict: Verdict | None
    found: Value
    other: Value = None
    problem: str = ""


class _Record(_Part):
    """What is read of `result.json`. A key that a release adds needs a default here."""

    format: Literal[1]
    id: str
    versions: dict[str, str]
    started: str
    seconds: float
    as_specified: bool = False
    cells: int = 1
    reused: int = 0
    failures: list[Failure] = []
    inputs: list[_Input]
    warnings: list[str]
    tables: dict[str, dict[str, ColumnType]]
    differences: list[Difference] | None
    claims: list[_Judged]
    files: dict[str, str]


def save(outcome: Outcome, folder: Path) -> None:
    """Write the result folder, in place of an earlier result there."""
    files = {f"{name}.csv": write_csv(table) for name, table in outcome.columns.items()}
    files |= {SPEC: write_json(outcome.spec.plain()), **outcome.local_files}
    own = own_files(folder)
    files = _to_write(folder, files, own)
    files[RECORD] = write_json(_record(outcome) | {"files": {name: sha256(data) for name, data in files.items()}})
    write_files(folder, files, remove=own - files.keys())


def add_files(folder: Path, files: Mapping[str, bytes]) -> None:
    """Add a page or exports to a stored result. They are recorded, so that a rerun leaves no stale one."""
    if files := _to_write(folder, files, own_files(folder)):
        record = json.loads((folder / RECORD).read_bytes())
        record["files"] |= {name: sha256(data) for name, data in files.items()}
        write_files(folder, files | {RECORD: write_json(record)})


def _to_write(folder: Path, files: Mapping[str, bytes], own: set[str]) -> dict[str, bytes]:
    """A file of the user's that already has these bytes, such as an input, stays theirs."""
    needed = {
        name: data
        for name, data in files.items()
        if name in own or not (folder / name).is_file() or (folder / name).read_bytes() != data
    }
    check_free(folder, [*needed, RECORD])
    return needed


def _record(outcome: Outcome) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "id": outcome.id,
        "runner": outcome.spec.runner,
        "versions": outcome.versions,
        "seed": outcome.spec.seed,
        "started": outcome.started,
        "seconds": round(outcome.seconds, 3),
        "as_specified": outcome.as_specified,
        "cells": outcome.cells,
        "reused": outcome.reused,
        "failures": list(map(asdict, outcome.failures)),
        "inputs": outcome.inputs,
        "warnings": outcome.warnings,
        "tables": {name: {c: _type(values) for c, values in table.items()} for name, table in outcome.columns.items()},
        "differences": None if outcome.differences is None else list(map(asdict, outcome.differences)),
        "claims": [
            {"says": j.claim.says, "verdict": j.verdict, "found": j.found, "other": j.other, "problem": j.problem}
            for j in outcome.claims
        ],
    }


def _type(values: list[Any]) -> ColumnType:
    """Recorded so that reading the CSV back needs no guess. In optional text, an empty cell is no value."""
    types = set(map(type, values))
    filled = types - {type(None)}
    if filled in ({bool}, {int}):
        return "boolean" if bool in filled else "integer"
    if filled <= {int, float}:
        return "number"
    return "text" if filled == types else "optional text"


def result_folders(path: Path) -> list[Path]:
    """The result at this path, or else the results directly below it."""
    folder = path.parent if path.name == RECORD and path.is_file() else path
    found = [folder] if (folder / RECORD).is_file() else sorted(p.parent for p in folder.glob(f"[!.]*/{RECORD}"))
    if not found:
        raise UsageError(f"There is no result in {shown(folder)}. A run writes one with --out DIR.")
    return found


def open_result(path: Path, *, tables: bool = True) -> Outcome:
    """A stored result as it was judged then. Nothing is rerun, and no dataset is needed.

    Without `tables`, only what `result.json` and the spec say is read.
    """
    folder, *others = result_folders(path)
    if others:
        raise UsageError(f"{shown(path)} holds several results. Name one, such as {shown(folder)}.")
    source = Source(folder / RECORD, folder)
    written = read_json(source)
    if isinstance(written, dict) and isinstance(number := written.get("format"), int) and number > FORMAT:
        raise SoundlawError(f"{source.name} has format {number}, from a later soundlaw. Upgrade to open it.")
    record, spec = read_model(source, _Record), read_model(Source(folder / SPEC, folder), Spec)
    own, claims = own_files(folder), {claim.says: claim for claim in spec.claims}
    in_order = [claim.says for claim in spec.claims] == [judged.says for judged in record.claims]
    edited = [name for name in (SPEC, *(f"{name}.csv" for name in record.tables)) if name in record.files.keys() - own]
    wanted = record.tables if tables else {}
    return Outcome(
        id=record.id,
        spec=spec,
        columns={name: _table(Source(folder / f"{name}.csv", folder), types) for name, types in wanted.items()},
        inputs=written["inputs"],
        local_files=_local_files(folder, record) if tables else {},
        warnings=[*(f"{name} was changed after the run." for name in edited), *record.warnings],
        differences=record.differences,
        claims=[
            Judgement(spec.claims[place] if in_order else claims[j.says], j.verdict, j.found, j.other, j.problem)
            for place, j in enumerate(record.claims)
            if j.says in claims
        ],
        versions=record.versions,
        started=record.started,
        seconds=record.seconds,
        as_specified=record.as_specified,
        cells=record.cells,
        reused=record.reused,
        failures=record.failures,
        folder=folder.absolute(),
    )


def _table(source: Source, types: Mapping[str, ColumnType]) -> Columns:
    texts, table = read_csv(source), {}
    for name, type_ in types.items():
        parse = _PARSERS[type_]
        try:
            table[name] = [parse(text) if text or type_ == "text" else None for text in texts[name]]
        except (KeyError, ValueError) as error:
            message = f"Not every value is of the type {type_}." if name in texts else "The column is missing."
            raise source.fail(DAMAGED, message, column=name, remedy="Restore the file, or rerun.") from error
    return table


def _local_files(folder: Path, record: _Record) -> dict[str, bytes]:
    """The copies under `inputs/`, as far as they are still there."""
    files = {}
    for given in record.inputs:
        if path := given.input.path:
            prefix = path.removesuffix(next(iter(given.sha256), ""))
            for name in (prefix + name for name in given.sha256):
                if name.startswith("inputs/") and ".." not in name.split("/"):
                    with suppress(SoundlawError):
                        files[name] = Source(folder / name, folder).read_bytes()
    return files


def loaded_input(outcome: Outcome, place: int) -> Loaded | None:
    """One of the run's inputs, or None if this machine does not have those very bytes."""
    if place not in outcome.loaded and (folder := outcome.folder):
        record = outcome.inputs[place]
        experiment = Experiment(outcome.id, outcome.spec, folder, Workspace.around(folder))
        with suppress(SoundlawError):
            loader = Loader(offline=True, root=folder)
            loaded = loader.load(record["kind"], Input.model_validate(record["input"]), experiment)
            if loaded.value is not None and loaded.provenance()["sha256"] == record["sha256"]:
                outcome.loaded[place] = loaded
    return outcome.loaded.get(place)
