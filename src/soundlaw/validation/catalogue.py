"""Checks datasets, experiments and whole workspaces."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from soundlaw.catalogue.experiment import read_experiment
from soundlaw.catalogue.inputs import Loader
from soundlaw.catalogue.manifest import Dataset, read_dataset
from soundlaw.catalogue.plan import make_plan
from soundlaw.catalogue.workspace import MANIFEST, SPEC
from soundlaw.contract.settings import ID
from soundlaw.formats.json_file import Location, finding_at
from soundlaw.formats.kinds import REFUSED
from soundlaw.formats.source import NOT_CHECKED, OUTSIDE, shown
from soundlaw.model.errors import InputError, SoundlawError, UnavailableError
from soundlaw.model.findings import Finding, Rule
from soundlaw.validation.cldf.resource import with_cldf_rules
from soundlaw.validation.licence import SPDX_REMEDY, spdx
from soundlaw.validation.segments import check_segments

BAD_ID = Rule("folder.id", "error", "A folder's name is not an id: lower-case letters, digits, - and _.")
LICENCE = Rule("dataset.licence", "error", "A licence is not an SPDX expression.")
PIN = Rule("dataset.pin", "error", "A pinned file does not have its pinned hash.")


def check_workspace(root: Path, loader: Loader) -> Iterator[Finding]:
    yield from _check_folders(root / "datasets", MANIFEST, partial(check_dataset, loader=loader, pin_warnings=False))
    unchecked = []
    for finding in _check_folders(root / "experiments", SPEC, partial(check_experiment, loader=loader)):
        if finding.rule == NOT_CHECKED.name and Path(finding.file).name == SPEC:
            unchecked.append(Path(finding.file).parent.name)
        else:
            yield finding
    if unchecked:
        message = f"Not checked in full, as an input is unfetched or comes from a run: {', '.join(unchecked)}."
        yield NOT_CHECKED.at(shown(root / "experiments"), message, remedy="`soundlaw run` checks them.")


def _check_folders(group: Path, name: str, check: Callable[[Path], Iterator[Finding]]) -> Iterator[Finding]:
    root = group.parent
    for folder in sorted(path for path in group.glob("[!.]*") if path.is_dir()):
        if not folder.resolve().is_relative_to(root.resolve()):
            yield OUTSIDE.at(shown(folder), f"The link leads outside {shown(root)}.", remedy="Move the folder here.")
            continue
        if not re.fullmatch(ID, folder.name):
            yield BAD_ID.at(shown(folder), f"{folder.name!r} is not an id.", remedy="Use a name such as kuo2024.")
        yield from check(folder / name)


def check_dataset(path: Path, loader: Loader, *, pin_warnings: bool = True) -> Iterator[Finding]:
    """Warnings about pinned files can be left out: only their publishers can act on them."""
    try:
        dataset = read_dataset(path)
    except InputError as error:
        yield from error.findings
        return
    yield from _check_licence(dataset, ["licence"], dataset.manifest.licence)
    resources, unfetched = [], []
    for name, resource in dataset.manifest.resources.items():
        place = ["resources", name]
        if resource.upstream:
            yield from _check_licence(dataset, [*place, "upstream", "licence"], resource.upstream.licence)
        try:
            resources.append(loaded := loader.load_resource(dataset, name))
            findings = with_cldf_rules(resource.kind, loaded.source, loaded.findings, fetch=not loader.offline)
            yield from (f for f in findings if pin_warnings or not resource.upstream or f.severity == "error")
        except UnavailableError:
            unfetched.append(name)
        except SoundlawError as error:
            yield finding_at(dataset.source, PIN, place, str(error))
    if unfetched:
        message = f"Not fetched, and so not checked: {', '.join(unfetched)}."
        remedy = "Run `soundlaw fetch`, or add --fetch."
        yield finding_at(dataset.source, NOT_CHECKED, ["resources", unfetched[0]], message, remedy)
    yield from check_segments(resources)


def _check_licence(dataset: Dataset, place: Location, licence: str) -> Iterator[Finding]:
    if spdx(licence) is None:
        yield finding_at(dataset.source, LICENCE, place, f"{licence!r} is not an SPDX licence.", SPDX_REMEDY)


def check_experiment(path: Path, loader: Loader) -> Iterator[Finding]:
    try:
        plan = make_plan(read_experiment(path), loader)
    except InputError as error:
        yield from error.findings
    except SoundlawError as error:
        yield REFUSED.at(shown(path), str(error))
    else:
        yield from plan.findings
        if plan.unavailable:
            message = f"The inputs were not checked against each other. {plan.unavailable[0].brief}"
            yield plan.experiment.finding(NOT_CHECKED, ["settings"], message)
