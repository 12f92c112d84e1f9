"""A dataset whose data changed must have a new version."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from soundlaw.catalogue.history import Revision
from soundlaw.catalogue.manifest import Manifest, read_dataset
from soundlaw.catalogue.workspace import MANIFEST, Workspace, enclosing_root
from soundlaw.formats.json_file import finding_at, read_model
from soundlaw.formats.source import Source, shown
from soundlaw.model.errors import InputError, UsageError
from soundlaw.model.findings import Finding, Rule, listed

STALE = Rule("dataset.version", "error", "With --since: a dataset's data changed, but its version did not rise.")


def check_versions(within: Path, since: str) -> Iterator[Finding]:
    """Of the datasets that lie at or below `within`."""
    within = within.resolve()
    root = enclosing_root(within)
    if root is None:
        raise UsageError(f"--since compares the datasets of a workspace, and {shown(within)} is in none.")
    revision = Revision.at(root, since)
    for name, path in Workspace((root,)).datasets().items():
        folder = f"datasets/{name}/"
        changed = {file.removeprefix(folder) for file in revision.changed if file.startswith(folder)}
        stored = revision.read(folder + MANIFEST) if changed and path.is_relative_to(within) else None
        if stored is None:
            continue
        try:
            dataset, before = read_dataset(path), read_model(Source(path, contents={path: stored}), Manifest)
        except InputError:
            continue  # The dataset's own check reports a broken manifest.
        data = sorted(file for file in changed if file != MANIFEST and not file.lower().endswith(".md"))
        data += ["the resources"] if _resources(before) != _resources(dataset.manifest) else []
        if data and dataset.manifest.version_number <= before.version_number:
            message = f"Changed since {since}: {listed(data)}. The version was {before.version}, and has not risen."
            remedy = f'Set "version" to {before.next_version}, and rerun the experiments that use it with --update.'
            yield finding_at(dataset.source, STALE, ["version"], message, remedy)


def _resources(manifest: Manifest) -> dict[str, Any]:
    prose: Any = {"description": True, "upstream": {"licence"}}
    return {name: resource.model_dump(exclude=prose) for name, resource in manifest.resources.items()}
