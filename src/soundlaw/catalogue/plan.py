"""Expands a spec into cells and checks all of it, inputs included, before anything runs."""

import hashlib
import itertools
import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from pydantic import ValidationError

from soundlaw.catalogue.experiment import Experiment, read_experiment, spec_path
from soundlaw.catalogue.inputs import BadReferenceError, Loaded, Loader, find_resource, input_key
from soundlaw.catalogue.runners import Runner, get_runner
from soundlaw.catalogue.spec import Quantity
from soundlaw.contract import Input, RunnerSettings
from soundlaw.formats.json_file import Location, problems
from soundlaw.model.columns import Value, as_text
from soundlaw.model.errors import InputError, UnavailableError, UsageError
from soundlaw.model.findings import Finding, Rule, has_errors, merged, nearest
from soundlaw.model.limits import Limit

SETTING = Rule("spec.setting", "error", "A setting is unknown or missing, or its value is not allowed.")
AXIS = Rule("spec.axis", "error", "An axis is empty, repeats a value, or shares a column's name or another's setting.")
NAME = Rule("spec.name", "error", "A claim or a compared table names a table, column or label that is not declared.")
INPUT = Rule("spec.input", "error", "An input does not exist, or is of the wrong kind.")
VERSION = Rule("spec.version", "warning", "A dataset's version is not the one that gave the expected tables.")
CELLS = Limit("cells", 200_000, "cells in the sweep", "Shorten an axis.")


@dataclass(frozen=True)
class Cell:
    labels: dict[str, Value]
    settings: RunnerSettings
    seed: int


@dataclass
class Plan:
    """`inputs` are by `input_key`. `unavailable` says which could not be loaded, and so were not checked."""

    experiment: Experiment
    runner: Runner
    cells: list[Cell]
    inputs: dict[str, Loaded] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    unavailable: list[UnavailableError] = field(default_factory=list)

    @property
    def values(self) -> dict[str, tuple[Any, str]]:
        """What `bound` needs: each input's value and file name."""
        return {key: (loaded.value, loaded.file) for key, loaded in self.inputs.items()}

    @property
    def dataset_versions(self) -> dict[str, str]:
        datasets = (loaded.dataset for loaded in self.inputs.values())
        return dict(sorted((dataset.id, dataset.manifest.version) for dataset in datasets if dataset))


def bound(settings: RunnerSettings, values: Mapping[str, tuple[Any, str]]) -> RunnerSettings:
    """The settings with every input's value in place."""
    return settings.with_inputs(lambda kind, given: given.holding(*values[input_key(kind, given)]))


def make_plan(experiment: Experiment, loader: Loader) -> Plan:
    """Raises InputError when the spec or an input has errors."""
    runner = get_runner(experiment.spec.runner)
    plan = Plan(experiment, runner, expand(experiment, runner))
    _load_inputs(plan, loader)
    if not has_errors(plan.findings):
        values = plan.values
        for cell in plan.cells:
            if all(input_key(kind, given) in values for _, kind, given in cell.settings.given_inputs()):
                plan.findings += runner.check(bound(cell.settings, values))
    for dataset, version in plan.dataset_versions.items():
        if (recorded := experiment.spec.datasets.get(dataset, version)) != version:
            message = f"The spec records version {recorded} of {dataset}, which is now at {version}."
            plan.findings.append(experiment.finding(VERSION, ["datasets", dataset], message, "Rerun with --update."))
    plan.findings = merged(plan.findings)
    if has_errors(plan.findings):
        raise InputError(plan.findings)
    return plan


def expand(experiment: Experiment, runner: Runner) -> list[Cell]:
    spec = experiment.spec
    axes = {axis: levels_of(axis, levels) for axis, levels in spec.sweep.items()}
    CELLS.check(math.prod(map(len, axes.values())))
    findings = [*_check_axes(experiment, runner, axes), *_check_names(experiment, runner, axes)]
    wrong: dict[tuple[str, str | None], Location] = {}
    cells = []
    for levels in itertools.product(*axes.values()):
        labels = {axis: label for axis, (label, _) in zip(axes, levels, strict=True)}
        settings = spec.settings | {name: value for _, group in levels for name, value in group.items()}
        try:
            cells.append(Cell(labels, runner.settings.model_validate(settings), _seed(spec.seed, labels)))
        except ValidationError as error:
            for location, message, remedy in problems(error, runner.settings):
                wrong.setdefault((message, remedy), _where_set(experiment, location, labels))
    if wrong and (experiment.source is None or experiment.changed):
        raise UsageError("\n".join(f"{message} {remedy or ''}".strip() for message, remedy in wrong))
    findings += [experiment.finding(SETTING, location, *problem) for problem, location in wrong.items()]
    if findings:
        raise InputError(findings)
    return cells


Levels = list[tuple[Value, dict[str, Any]]]


def levels_of(axis: str, levels: list[Any] | dict[str, dict[str, Any]]) -> Levels:
    if isinstance(levels, dict):
        return list(levels.items())
    return [(json.dumps(v, ensure_ascii=False) if isinstance(v, list | dict) else v, {axis: v}) for v in levels]


def _seed(seed: int, labels: dict[str, Value]) -> int:
    """From the labels and not the cell's position, so that adding a level leaves the other cells alone."""
    text = json.dumps([seed, sorted((axis, as_text(label)) for axis, label in labels.items())])
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:4]) >> 1


def _where_set(experiment: Experiment, location: Location, labels: dict[str, Value]) -> Location:
    for axis, levels in experiment.spec.sweep.items():
        if location and isinstance(levels, list) and axis == location[0]:
            return ["sweep", axis]
        if location and isinstance(levels, dict) and location[0] in levels[str(labels[axis])]:
            return ["sweep", axis, str(labels[axis]), *location]
    return ["settings", *location]


def _check_axes(experiment: Experiment, runner: Runner, axes: dict[str, Levels]) -> Iterator[Finding]:
    columns = {column for table in runner.tables.values() for column in table.columns}
    owners: dict[str, str] = {}
    for axis, levels in axes.items():
        place = ["sweep", axis]
        if axis in columns:
            remedy = "Use named groups under another name."
            yield experiment.finding(AXIS, place, f"The axis {axis!r} has the name of a column.", remedy)
        if not levels or len({as_text(label) for label, _ in levels}) < len(levels):
            yield experiment.finding(AXIS, place, f"The axis {axis!r} is empty or repeats a value.", "List each once.")
        for name in dict.fromkeys(name for _, group in levels for name in group):
            if owners.setdefault(name, axis) != axis:
                message = f"The axes {owners[name]!r} and {axis!r} both set {name}."
                yield experiment.finding(AXIS, place, message, "Set it in one of them.")


def _check_names(experiment: Experiment, runner: Runner, axes: dict[str, Levels]) -> Iterator[Finding]:
    uses: list[tuple[Location, str, list[str], Mapping[str, Any]]] = []
    for number, compared in enumerate(experiment.spec.compare or ()):
        named = [*(compared.columns or ()), *compared.tolerances]
        uses.append((["compare", number], compared.table, named, compared.where))
    for number, claim in enumerate(experiment.spec.claims):
        for side in ("value", "above"):
            quantity: Quantity | None = getattr(claim, side)
            while quantity:
                uses.append((["claims", number, side], quantity.table, [quantity.column], quantity.where))
                quantity = quantity.minus
    for place, name, columns, where in uses:
        table = runner.tables.get(name)
        if table is None:
            yield experiment.finding(NAME, place, f"{runner.name} has no table {name!r}.", nearest(name, runner.tables))
            continue
        known = [*axes, *table.columns]
        for column in (*columns, *where):
            if column not in known and table.more is None:
                yield experiment.finding(NAME, place, f"{name} has no column {column!r}.", nearest(column, known))
        for axis in where.keys() & axes.keys():
            labels = [as_text(label) for label, _ in axes[axis]]
            for label in map(as_text, where[axis] if isinstance(where[axis], list) else [where[axis]]):
                if label not in labels:
                    yield experiment.finding(NAME, place, f"The axis {axis} has no {label!r}.", nearest(label, labels))


def _load_inputs(plan: Plan, loader: Loader) -> None:
    experiment, tried = plan.experiment, set()
    for cell in plan.cells:
        for name, kind, given in cell.settings.given_inputs():
            if (key := input_key(kind, given)) in tried:
                continue
            tried.add(key)
            try:
                if given.experiment:
                    _check_table(experiment, given.experiment, str(given.table))
                plan.inputs[key] = loader.load(kind, given, experiment)
                plan.findings += plan.inputs[key].findings
            except BadReferenceError as error:
                plan.findings.append(experiment.finding(INPUT, _where_set(experiment, [name], cell.labels), str(error)))
            except UnavailableError as error:
                plan.unavailable.append(error)


def _check_table(experiment: Experiment, name: str, table: str) -> None:
    experiments = experiment.workspace.experiments()
    if name not in experiments:
        raise BadReferenceError(f"There is no experiment {name!r}. {nearest(name, experiments)}")
    tables = get_runner(read_experiment(experiments[name]).spec.runner).tables
    if table not in tables:
        raise BadReferenceError(f"{name} has no table {table!r}. {nearest(table, tables)}")


def references(experiment: Experiment) -> list[str]:
    """Every `dataset:resource` that the experiment needs, itself or through the experiments that feed it."""
    return list(dict.fromkeys(given.resource for given in all_inputs(experiment) if given.resource))


def needs_download(experiment: Experiment) -> bool:
    resources = (find_resource(reference, experiment.workspace) for reference in references(experiment))
    return any(dataset.manifest.resources[name].upstream for dataset, name in resources)


def all_inputs(experiment: Experiment) -> Iterator[Input]:
    """The experiment's inputs and, in turn, those of the experiments among them."""
    waiting, seen = [experiment], {experiment.id}
    while waiting:
        current = waiting.pop()
        for cell in expand(current, get_runner(current.spec.runner)):
            for _, _, given in cell.settings.given_inputs():
                yield given
                if given.experiment and given.experiment not in seen:
                    seen.add(given.experiment)
                    waiting.append(read_experiment(spec_path(given.experiment, current.workspace)))
