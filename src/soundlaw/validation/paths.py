"""Decides what a path is, and checks it as that. A CLDF dataset is checked without importing the catalogue's models."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from soundlaw.catalogue.workspace import INSTALLED, MANIFEST, SPEC, Workspace, enclosing_root
from soundlaw.formats.cldf.collector import paused_collector
from soundlaw.formats.cldf.locate import datasets_at, metadata_naming, required_datasets
from soundlaw.formats.kinds import kind_names, read_kind
from soundlaw.formats.source import Source, shown
from soundlaw.model.errors import InputError, UsageError
from soundlaw.model.findings import Finding, listed, merged
from soundlaw.validation.cldf.resource import with_cldf_rules


def validate_paths(
    paths: Iterable[str | os.PathLike[str]],
    *,
    kind: str | None = None,
    fetch: bool = False,
    since: str | None = None,
    **reading: Any,
) -> list[Finding]:
    """With no path: the workspace around the working directory, else its CLDF dataset, else the installed catalogue."""
    findings: list[Finding] = []
    datasets: dict[Path, Source] = {}
    for path in [_located(path) for path in paths] or [_default_path()]:
        source = Source(path, **reading)
        if since:
            from soundlaw.validation.versions import check_versions

            findings += check_versions(path, since)
        if kind and kind != "cldf":
            findings += with_cldf_rules(kind, source, read_kind(kind, source)[1], fetch=fetch)
            continue
        try:
            found = required_datasets(source) if kind else _cldf_datasets(source)
        except InputError as error:
            findings += error.findings
        else:
            datasets |= {dataset.path: dataset for dataset in found}
            findings += [] if found else _check_catalogue(path, fetch)
    for dataset in datasets.values():
        with paused_collector():  # It would also run all through the imports.
            from soundlaw.validation.cldf.dataset import check_cldf

            findings += check_cldf(dataset, fetch=fetch)
    return merged(findings)


def _default_path() -> Path:
    here = Path.cwd()
    return enclosing_root(here) or (here if datasets_at(Source(here)) else INSTALLED)


def _located(target: str | os.PathLike[str]) -> Path:
    if os.path.lexists(target):
        return Path(target)
    workspace = Workspace.around()
    known = workspace.experiments() | workspace.datasets()
    if target not in known:
        raise UsageError(f"There is no file, folder, dataset or experiment {str(target)!r}.")
    return known[str(target)]


def _cldf_datasets(source: Source) -> list[Source]:
    """None for the catalogue's own files and folders. A table or BibTeX file stands for the dataset that names it."""
    path = source.path
    if path.name in (MANIFEST, SPEC) or any((path / name).exists() for name in (MANIFEST, SPEC)):
        return []
    if path.is_dir():
        return [] if enclosing_root(path) == path.resolve() else datasets_at(source)
    return datasets_at(source) or metadata_naming(source)


def _check_catalogue(path: Path, fetch: bool) -> Iterable[Finding]:
    from soundlaw.catalogue.inputs import Loader
    from soundlaw.validation.catalogue import check_dataset, check_experiment, check_workspace

    if path.is_dir() and ((path / "datasets").is_dir() or (path / "experiments").is_dir()):
        return check_workspace(path, Loader(offline=not fetch, root=path))
    file = next((path / name for name in (MANIFEST, SPEC) if (path / name).exists()), path)
    loader = Loader(offline=not fetch, root=enclosing_root(file.parent) or file.parent)
    if file.name == MANIFEST:
        return check_dataset(file, loader)
    if file.suffix.lower() == ".json":
        return check_experiment(file, loader)
    if path.is_dir():
        raise UsageError(f"{shown(path)} has no {MANIFEST}, {SPEC} or CLDF metadata, and is no workspace.")
    raise UsageError(f"Say what {shown(path)} holds with --kind: {listed(kind_names(), 40)}.")
