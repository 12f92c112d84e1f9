"""The page over all datasets and experiments: which claims of which paper reproduce."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from soundlaw.catalogue.claims import Judgement
from soundlaw.catalogue.experiment import read_experiment
from soundlaw.catalogue.manifest import Manifest, read_dataset
from soundlaw.catalogue.outcome import Outcome
from soundlaw.catalogue.spec import Spec
from soundlaw.catalogue.workspace import Workspace
from soundlaw.model.errors import InputError
from soundlaw.report import bibliography
from soundlaw.report.html import render

Read = TypeVar("Read")


@dataclass(frozen=True)
class _Entry:
    """An experiment, with its result and the address of that result's page if it was run."""

    id: str
    spec: Spec
    outcome: Outcome | None = None
    address: str = ""

    @property
    def claims(self) -> list[Judgement]:
        return self.outcome.claims if self.outcome else [Judgement(c, c.verdict) for c in self.spec.claims]


@dataclass(frozen=True)
class _Group:
    anchor: str
    name: str
    reference: str
    entries: list[_Entry]

    @property
    def claims(self) -> list[Judgement]:
        return [judgement for entry in self.entries for judgement in entry.claims]

    @property
    def only_recorded(self) -> int:
        return sum(len(entry.claims) for entry in self.entries if not entry.outcome)


def index(results: Mapping[str, Outcome], workspace: Workspace) -> str:
    """`results` are by the address of their page."""
    broken: list[str] = []
    experiments = _readable(workspace.experiments(), read_experiment, broken)
    entries = {experiment.id: _Entry(experiment.id, experiment.spec) for experiment in experiments}
    own = []
    for address, outcome in results.items():
        entry, known = _Entry(outcome.id, outcome.spec, outcome, address), entries.get(outcome.id)
        if known and not known.outcome and outcome.as_specified and outcome.spec.claims == known.spec.claims:
            entries[outcome.id] = entry
        else:
            own.append(entry)
    groups = [_Group("results", "Your own runs", "", own), *_by_paper(list(entries.values()))]
    return render(
        "index.html",
        groups=[group for group in groups if group.entries],
        experiments=list(entries.values()),
        datasets=_readable(workspace.datasets(), read_dataset, broken),
        broken=broken,
        licences=_licences,
    )


def _licences(manifest: Manifest) -> list[str]:
    """A pinned file has its publisher's licence, and not the folder's."""
    resources = manifest.resources.values()
    return list(dict.fromkeys(r.upstream.licence if r.upstream else manifest.licence for r in resources))


def _by_paper(entries: list[_Entry]) -> list[_Group]:
    """The papers that have claims, those with most first, and then the rest."""
    claims: Counter[str] = Counter()
    for entry in entries:
        if entry.claims and (paper := bibliography.paper_of(entry.id)):
            claims[paper] += len(entry.claims)
    groups = {
        key: _Group(key, bibliography.short_name(key), bibliography.reference(key), [])
        for key, _ in claims.most_common()
    }
    others = _Group("others", "Other experiments", "", [])
    for entry in entries:
        groups.get(bibliography.paper_of(entry.id) or "", others).entries.append(entry)
    return [*groups.values(), others]


def _readable(paths: Mapping[str, Path], read: Callable[[Path], Read], broken: list[str]) -> list[Read]:
    found = []
    for name, path in paths.items():
        try:
            found.append(read(path))
        except InputError:
            broken.append(name)
    return found
