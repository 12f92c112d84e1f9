"""The generated pages of `docs/reference/`."""

import importlib
import pkgutil
from collections.abc import Iterator
from typing import TypeVar

from benchmarks.page import table as timings

import soundlaw
from soundlaw.catalogue.experiment import read_experiment
from soundlaw.catalogue.manifest import read_dataset
from soundlaw.catalogue.workspace import INSTALLED, Workspace
from soundlaw.model.findings import Rule
from soundlaw.model.limits import Limit
from tools.markdown import literal, page, table

Declared = TypeVar("Declared", Rule, Limit)


def declared(kind: type[Declared]) -> list[Declared]:
    """Every module constant of this class, by name."""
    modules = (info.name for info in pkgutil.walk_packages(soundlaw.__path__, "soundlaw."))
    values = (v for name in modules if "__main__" not in name for v in vars(importlib.import_module(name)).values())
    return sorted({value for value in values if isinstance(value, kind)}, key=lambda value: value.name)


def files() -> Iterator[tuple[str, bytes]]:
    rules = ((f"`{rule.name}`", rule.severity, literal(rule.description)) for rule in declared(Rule))
    about = (
        "`soundlaw validate` and every run apply these. An error fails the command; a warning only under `--strict`."
    )
    yield "rules.md", page("Rules", about, table(("Rule", "Severity", "What is wrong"), rules))

    limits = ((limit.counts, f"{limit.default:,}", f"`{limit.variable}`", limit.advice) for limit in declared(Limit))
    about = (
        "Work past a limit is refused, with a message that names the environment variable that moves it. "
        "The states of a phonotactic model are the exception: past `--max-states`, the model is "
        "[approximated](../methods/phonotactics.md#computation)."
    )
    yield "limits.md", page("Limits", about, table(("What is counted", "Limit", "Variable", "Or else"), limits))

    about = "[Benchmarks](../benchmarks.md) says how these are measured, and on what."
    yield "timings.md", page("Timings", about, timings())
    yield "datasets.md", _datasets()
    yield "claims.md", _claims()


def _datasets() -> bytes:
    rows = []
    for name, path in Workspace((INSTALLED,)).datasets().items():
        manifest = read_dataset(path).manifest
        resources = manifest.resources.values()
        licences = dict.fromkeys(
            f"{r.upstream.licence} (pinned)" if r.upstream else manifest.licence for r in resources
        )
        kinds = dict.fromkeys(resource.kind for resource in resources)
        link = f"[{name}](../../datasets/{name}/dataset.json)"
        rows.append((link, literal(manifest.title), ", ".join(kinds), ", ".join(licences)))
    about = "Pinned files are downloaded on first use. Each manifest has the citation."
    return page("Datasets", about, table(("Dataset", "Title", "Kinds", "Licence"), rows))


def _claims() -> bytes:
    overview, sections = [], []
    for name, path in Workspace((INSTALLED,)).experiments().items():
        spec = read_experiment(path).spec
        reproduced = sum(claim.verdict == "reproduced" for claim in spec.claims)
        score = f"[{reproduced} of {len(spec.claims)}](#{name})" if spec.claims else ""
        link = f"[{name}](../../experiments/{name}/experiment.json)"
        overview.append((link, literal(spec.title) + (" (slow)" if spec.slow else ""), score))
        if spec.claims:
            rows = (
                (literal(c.says), literal(c.source), "yes" if c.verdict == "reproduced" else "**no**", literal(c.why))
                for c in spec.claims
            )
            sections += [f"## {name}", table(("Claim", "Source", "Reproduced", "Why not"), rows)]
    about = "These are the recorded verdicts. `soundlaw run ID` judges them again, and prints the rerun's figures."
    return page("What reproduces", about, table(("Experiment", "Title", "Claims reproduced"), overview), *sections)
