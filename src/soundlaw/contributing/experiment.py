"""Starts an experiment from a runner's settings or from a result."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from soundlaw.catalogue.experiment import Experiment, one_off, read_experiment
from soundlaw.catalogue.inputs import Loaded, Loader
from soundlaw.catalogue.manifest import read_dataset
from soundlaw.catalogue.outcome import portable
from soundlaw.catalogue.plan import expand, make_plan, needs_download
from soundlaw.catalogue.runners import get_runner
from soundlaw.catalogue.store import write_files
from soundlaw.catalogue.workspace import INSTALLED, SPEC, Workspace
from soundlaw.contract import Input
from soundlaw.contributing.dataset import Draft
from soundlaw.contributing.folders import new_folder, own_root
from soundlaw.formats.cldf.write import with_global_sets, write_wordlist
from soundlaw.formats.json_file import write_json
from soundlaw.formats.kinds import kind_module
from soundlaw.formats.source import shown
from soundlaw.model.columns import as_columns
from soundlaw.model.errors import SoundlawError, UsageError


def from_settings(runner: str, settings: dict[str, Any]) -> Experiment:
    """With no input given, the settings of the runner's simplest experiment stand in, to be edited."""
    if settings.keys() & get_runner(runner).settings.kinds().keys():
        return one_off(runner, settings)
    experiments = map(read_experiment, Workspace((INSTALLED,)).experiments().values())
    examples = [e for e in experiments if e.spec.runner == runner and not e.spec.slow]
    for example in sorted(examples, key=lambda e: len(str(e.spec.settings) + str(e.spec.sweep))):
        if not needs_download(example):
            first = expand(example, get_runner(runner))[0].settings
            return one_off(runner, first.model_dump(mode="json", exclude_defaults=True) | settings)
    raise UsageError(f"Give the experiment's inputs. `soundlaw {runner} --help` lists them.")


def write_experiment(name: str, origin: Experiment, title: str | None, draft: Draft | None) -> tuple[Path, list[str]]:
    """The new folder, and what became of each local file.

    A file that a dataset of the workspace holds becomes a reference to it. Others go into `draft`, or else
    beside the spec.
    """
    folder = new_folder("experiments", name)
    if folder.exists():
        raise SoundlawError(f"{shown(folder)} already exists. Choose another id.")
    plan = make_plan(origin, Loader(offline=True))
    notes: list[str] = []
    added = []

    def reference(setting: str, given: Input, loaded: Loaded) -> Input:
        found = next(_holders(loaded), None)
        if found is None and draft is not None:
            resource = draft.free_name(setting.replace("_", "-"))
            draft.add(resource, loaded.kind, str(loaded.source.path), given.reading())
            added.append(found := f"{draft.id}:{resource}")
        notes.append(
            f"{loaded.file} is {found}" if found else f"{loaded.file} is in no dataset, so a copy is in inputs/"
        )
        return Input(resource=found) if found else given

    spec, _, files = portable(plan, reference)
    spec = spec.model_copy(update={"title": title or spec.title, "datasets": {}})
    if draft and added:
        draft.write()
    memory = {folder / file: data for file, data in files.items()}
    make_plan(
        replace(origin, spec=spec, folder=folder, workspace=Workspace.around(), memory=memory), Loader(offline=True)
    )
    write_files(folder, {SPEC: write_json(spec.plain()), **files})
    return folder, notes


def _holders(loaded: Loaded) -> Iterator[str]:
    """The workspace's own resources that read to the same value, however they are stored."""
    for name, path in Workspace((own_root(),)).datasets().items():
        dataset = read_dataset(path)
        for resource, entry in dataset.manifest.resources.items():
            if entry.kind == loaded.kind and entry.path:
                other = Loader().load_resource(dataset, resource)
                if other.value is not None and _content(other) == _content(loaded):
                    yield f"{name}:{resource}"


def _content(loaded: Loaded) -> object:
    if loaded.kind == "wordlist":
        return write_wordlist(with_global_sets(loaded.value))  # Storing it may have respelt its ids.
    tabulate = getattr(kind_module(loaded.kind), "tabulate", None)
    source = loaded.source
    return as_columns(tabulate(loaded.value)) if tabulate else ([*loaded.files.values()], source.where, source.options)
