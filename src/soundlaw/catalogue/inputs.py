"""Turns the inputs that settings name into values, reading each once."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from soundlaw.catalogue import pins
from soundlaw.catalogue.experiment import Experiment, read_experiment
from soundlaw.catalogue.manifest import Dataset, Resource, read_dataset
from soundlaw.catalogue.workspace import EXPECTED, Workspace
from soundlaw.contract import Input
from soundlaw.contract.settings import REFERENCE
from soundlaw.formats.kinds import accepted_kinds, kind_names, read_kind
from soundlaw.formats.source import Source
from soundlaw.formats.table import read_csv, write_csv
from soundlaw.model.columns import Columns
from soundlaw.model.errors import InputError, SoundlawError, UnavailableError, UsageError
from soundlaw.model.findings import Finding, has_errors, listed, nearest


class BadReferenceError(SoundlawError):
    """An input names something that does not exist, or is of another kind."""


@dataclass
class Loaded:
    """`value` is None when `findings` has errors. `files` are by path from their common folder, the main one first."""

    kind: str
    value: Any
    file: str
    findings: list[Finding]
    files: dict[str, bytes]
    source: Source
    dataset: Dataset | None = None
    resource: Resource | None = None

    def provenance(self) -> dict[str, Any]:
        record: dict[str, Any] = {"kind": self.kind}
        if self.dataset and self.resource:
            manifest, upstream = self.dataset.manifest, self.resource.upstream
            record |= {
                "dataset": self.dataset.id,
                "version": manifest.version,
                "licence": upstream.licence if upstream else manifest.licence,
                "citation": manifest.citation,
            }
        return record | {"sha256": {name: hashlib.sha256(data).hexdigest() for name, data in self.files.items()}}


def input_key(kind: str, given: Input) -> str:
    return f"{kind} {given.plain()!r}"


def _stored_table(user: Experiment, name: str, table: str) -> Columns:
    """Where nothing may be run, a table that `expected/` has whole stands in for the one that a run would give."""
    feeder = read_experiment(user.workspace.experiments()[name])
    source = Source(feeder.folder / EXPECTED / f"{table}.csv", feeder.folder)
    is_part = any(part.table == table and (part.where or part.columns) for part in feeder.spec.compare or ())
    if is_part or not source.exists():
        raise UnavailableError(f"The table {table} of {name} exists only once that experiment has run.")
    return read_csv(source)


@dataclass
class Loader:
    """With `root`, a spec's own files may not lie outside that folder."""

    offline: bool = False
    root: Path | None = None
    table_of: Callable[[Experiment, str, str], Columns] = _stored_table
    _read: dict[str, Loaded] = field(default_factory=dict)

    def load(self, kind: str, given: Input, experiment: Experiment) -> Loaded:
        if given.resource:
            dataset, name = find_resource(given.resource, experiment.workspace)
            if (actual := dataset.manifest.resources[name].kind) not in accepted_kinds(kind):
                raise BadReferenceError(f"{given.resource} is of kind {actual}, but {kind} is needed.")
            return self.load_resource(dataset, name, given.reading(), kind)
        if given.experiment and given.table:
            path = Path(given.experiment, f"{given.table}.csv")
            contents = {path: write_csv(self.table_of(experiment, given.experiment, given.table))}
            return load_source(kind, Source(path, contents=contents, **given.reading()))
        path = Path(os.path.abspath(experiment.folder / str(given.path)))
        contents = {path: experiment.memory[path]} if path in experiment.memory else {}
        return load_source(kind, Source(path, self.root, contents=contents, **given.reading()))

    def load_resource(
        self, dataset: Dataset, name: str, reading: dict[str, Any] | None = None, kind: str | None = None
    ) -> Loaded:
        resource = dataset.manifest.resources[name]
        kind = kind or resource.kind
        options = resource.reading()
        for option, value in (reading or {}).items():
            options[option] = options.get(option, {}) | value if isinstance(value, dict) else value
        if resource.upstream:
            path = pins.fetch(resource.upstream, offline=self.offline)
            root = pins.cache_folder() / pins.pinned_folder(resource.upstream)
            pinned = frozenset({path, *(root / companion for companion in resource.upstream.companions)})
        else:
            path, root, pinned = dataset.folder / str(resource.path), dataset.folder, None
        key = f"{dataset.folder} {name} {kind} {options!r}"
        if key not in self._read:
            self._read[key] = load_source(kind, Source(path, root, pinned=pinned, **options))
            self._read[key].dataset, self._read[key].resource = dataset, resource
        return self._read[key]


def find_resource(reference: str, workspace: Workspace) -> tuple[Dataset, str]:
    dataset_id, _, name = reference.partition(":")
    datasets = workspace.datasets()
    if dataset_id not in datasets:
        raise BadReferenceError(f"There is no dataset {dataset_id!r}. {nearest(dataset_id, datasets)}")
    dataset = read_dataset(datasets[dataset_id])
    if name not in dataset.manifest.resources:
        raise BadReferenceError(f"{dataset_id} has no resource {name!r}. {nearest(name, dataset.manifest.resources)}")
    return dataset, name


def load_source(kind: str, source: Source) -> Loaded:
    value, findings = read_kind(kind, source)
    contents = {os.path.abspath(path): data for path, data in source.contents.items()}
    paths = sorted(contents, key=lambda path: path != os.path.abspath(source.path))
    folder = os.path.commonpath([os.path.dirname(path) for path in paths] or ["."])
    files = {Path(path).relative_to(folder).as_posix(): contents[path] for path in paths}
    return Loaded(kind, value, source.name, findings, files, source)


def checked(loaded: Loaded) -> Loaded:
    if has_errors(loaded.findings):
        raise InputError(loaded.findings)
    return loaded


def load_named(target: str | os.PathLike[str], kind: str | None, offline: bool = False, **reading: Any) -> Loaded:
    """`dataset:resource`, or a file of the given kind, outside any experiment. Raises InputError if it has errors."""
    if isinstance(target, str) and REFERENCE.fullmatch(target):
        return checked(Loader(offline).load_resource(*find_resource(target, Workspace.around()), reading, kind))
    if kind is None:
        raise UsageError(f"Say what {target} holds with kind=: {listed(kind_names(), 40)}.")
    return checked(load_source(kind, Source(Path(target), **reading)))
