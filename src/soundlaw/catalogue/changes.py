"""What changed between two results: settings, inputs, numbers and verdicts."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from soundlaw.catalogue.diff import Difference, diff_table
from soundlaw.catalogue.outcome import Outcome
from soundlaw.catalogue.runners import get_runner
from soundlaw.contract import Table


@dataclass(frozen=True)
class Change:
    """None stands for a value that is not there."""

    name: str
    before: Any
    after: Any

    def __str__(self) -> str:
        return f"{self.name}: {_text(self.before)} → {_text(self.after)}"


@dataclass(frozen=True)
class Changes:
    """It is true when more than the programs' `versions` changed. In `tables`, `expected` is the first result's
    value and `found` the second's. `within_tolerance` counts the numbers that differ too little to be listed."""

    settings: list[Change]
    inputs: list[Change]
    tables: list[Difference]
    claims: list[Change]
    versions: list[Change]
    within_tolerance: int

    def __bool__(self) -> bool:
        return bool(self.settings or self.inputs or self.tables or self.claims)


def changes(before: Outcome, after: Outcome, *, exact: bool = False) -> Changes:
    every = list(_differences(before, after, exact=True))
    tables = every if exact else list(_differences(before, after, exact=False))
    return Changes(
        settings=_changed(_settings(before), _settings(after)),
        inputs=_changed(_inputs(before), _inputs(after)),
        tables=tables,
        claims=_changed(*({j.claim.says: j.verdict or "not judged" for j in o.claims} for o in (before, after))),
        versions=[c for c in _changed(before.versions, after.versions) if c.before and c.after],
        within_tolerance=len(every) - len(tables),
    )


def _text(value: Any) -> str:
    if value is None:
        return "none"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _changed(before: Mapping[str, Any], after: Mapping[str, Any]) -> list[Change]:
    pairs = (Change(name, before.get(name), after.get(name)) for name in {**before, **after})
    return [change for change in pairs if change.before != change.after]


def _settings(outcome: Outcome) -> dict[str, Any]:
    """With the defaults filled in, so that spelling one out is no change."""
    spec = outcome.spec
    fields = get_runner(spec.runner).settings.model_fields
    defaults = {name: f.get_default(call_default_factory=True) for name, f in fields.items() if not f.is_required()}
    settings = {"runner": spec.runner, "seed": spec.seed, **json.loads(json.dumps(defaults, default=str))}
    settings |= spec.settings
    for axis, levels in spec.sweep.items():
        settings.pop(axis, None)
        settings[f"sweep {axis}"] = list(levels)
        for label, group in levels.items() if isinstance(levels, dict) else ():
            settings |= {f"sweep {axis}={label}, {name}": value for name, value in group.items()}
    return settings | {"failed cells": [failure.labels for failure in outcome.failures] or None}


def _inputs(outcome: Outcome) -> dict[str, Any]:
    facts: dict[str, Any] = {}
    for record in outcome.inputs:
        if "dataset" in record:
            facts[f"dataset {record['dataset']}"] = f"version {record['version']}"
        for file, sha256 in record["sha256"].items():
            # The cells of a sweep may give one setting several files of one name.
            name, digest = f"{record['setting']}, {file}", sha256[:12]
            if digest not in facts.setdefault(name, "sha256"):
                facts[name] += f" {digest}"
    return facts


def _differences(before: Outcome, after: Outcome, *, exact: bool) -> Iterator[Difference]:
    tables = get_runner(before.spec.runner).tables | get_runner(after.spec.runner).tables
    axes = [axis for axis in before.axes if axis in after.axes]
    for name in {**before.columns, **after.columns}:
        declared = tables.get(name, Table("", (), {}))
        if exact:
            declared = replace(declared, values={}, more=None)
        yield from diff_table(name, before.columns.get(name), after.columns.get(name), declared, axes)
