"""Decides what a path is, and checks it as that."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from soundlaw.catalogue.inputs import Loader, load_source
from soundlaw.catalogue.workspace import INSTALLED, MANIFEST, SPEC, Workspace, enclosing_root
from soundlaw.formats.kinds import kind_names
from soundlaw.formats.source import Source, shown
from soundlaw.model.errors import UsageError
from soundlaw.model.findings import Finding, listed, merged
from soundlaw.validation.catalogue import check_dataset, check_experiment, check_workspace


def validate_paths(
    paths: Iterable[str | os.PathLike[str]], *, kind: str | None = None, fetch: bool = False, **reading: Any
) -> list[Finding]:
    """With no path, the workspace around the working directory, or else the installed catalogue."""
    findings: list[Finding] = []
    for path in [_located(path) for path in paths] or [enclosing_root(Path.cwd()) or INSTALLED]:
        findings += load_source(kind, Source(path, **reading)).findings if kind else _check(path, fetch)
    return merged(findings)


def _located(target: str | os.PathLike[str]) -> Path:
    if os.path.lexists(target):
        return Path(target)
    workspace = Workspace.around()
    known = workspace.experiments() | workspace.datasets()
    if target not in known:
        raise UsageError(f"There is no file, folder, dataset or experiment {str(target)!r}.")
    return known[str(target)]


def _check(path: Path, fetch: bool) -> Iterator[Finding]:
    if path.is_dir() and ((path / "datasets").is_dir() or (path / "experiments").is_dir()):
        return check_workspace(path, Loader(offline=not fetch, root=path))
    file = next((path / name for name in (MANIFEST, SPEC) if (path / name).exists()), path)
    loader = Loader(offline=not fetch, root=enclosing_root(file.parent) or file.parent)
    if file.name == MANIFEST:
        return check_dataset(file, loader)
    if file.suffix.lower() == ".json":
        return check_experiment(file, loader)
    raise UsageError(f"Say what {shown(path)} holds with --kind: {listed(kind_names(), 40)}.")
