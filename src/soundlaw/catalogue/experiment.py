"""A spec together with where it stands: read from a file, made for a one-off run, or changed by `--set`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from soundlaw.catalogue.runners import get_runner, runner_summaries
from soundlaw.catalogue.spec import Spec
from soundlaw.catalogue.workspace import SPEC, Workspace
from soundlaw.contract import Input
from soundlaw.formats.json_file import Location, finding_at, problems, read_model
from soundlaw.formats.source import Source
from soundlaw.formats.table import write_csv
from soundlaw.model.columns import as_columns, as_text
from soundlaw.model.errors import InputError, UsageError
from soundlaw.model.findings import Finding, Rule, nearest

RUNNER = Rule("spec.runner", "error", "A spec names a runner that does not exist.")


@dataclass(frozen=True)
class Experiment:
    """Paths in the spec are relative to `folder`. A one-off run has no `source`. `memory` has the
    DataFrames given from Python, as the files that they stand for."""

    id: str
    spec: Spec
    folder: Path
    workspace: Workspace
    source: Source | None = None
    changed: bool = False
    memory: Mapping[Path, bytes] = field(default_factory=dict)

    def finding(self, rule: Rule, location: Location, message: str, remedy: str | None = None) -> Finding:
        if self.source is None:
            return rule.at(self.id, message, remedy=remedy)
        return finding_at(self.source, rule, location, message, remedy)


def read_experiment(path: Path) -> Experiment:
    source = Source(path, root=path.parent)
    spec = read_model(source, Spec)
    if spec.runner not in runner_summaries():
        message, remedy = f"There is no runner {spec.runner!r}.", nearest(spec.runner, runner_summaries())
        raise InputError([finding_at(source, RUNNER, ["runner"], message, remedy)])
    name = path.parent.resolve().name if path.name == SPEC else path.stem
    return Experiment(name, spec, path.parent, Workspace.around(path.parent), source)


def spec_path(target: str | os.PathLike[str], workspace: Workspace) -> Path:
    """The spec of an experiment id, a folder or a file."""
    experiments, path = workspace.experiments(), Path(target)
    if isinstance(target, str) and target in experiments:
        return experiments[target]
    path = path / SPEC if os.path.isdir(path) else path
    if not os.path.isfile(path):
        raise UsageError(f"There is no experiment or spec {str(target)!r}. {nearest(str(target), experiments)}")
    return path


def one_off(runner: str, settings: Mapping[str, Any]) -> Experiment:
    title = runner_summaries()[runner].rstrip(".")
    blank = Experiment(runner, Spec(format=1, title=title, runner=runner), Path(), Workspace.around())
    return replace(with_settings(blank, settings), changed=False)


def with_settings(experiment: Experiment, changes: Mapping[str, Any]) -> Experiment:
    """Change settings, `seed` or `sweep`, or keep one label of an axis of groups.

    The stored tables and the claims belong to the spec as it was, so they are dropped.
    """
    if not changes:
        return experiment
    spec = {key: value for key, value in experiment.spec.plain().items() if key not in ("claims", "compare")}
    memory = dict(experiment.memory)
    kinds = get_runner(experiment.spec.runner).settings.kinds()
    settings, sweep = spec.setdefault("settings", {}), spec.setdefault("sweep", {})
    for name, value in changes.items():
        if name in ("seed", "sweep"):
            spec[name] = _plain(value) if name == "seed" else sweep | _plain(value)
            sweep = spec["sweep"]
        elif isinstance(groups := sweep.get(name), dict):
            if (label := as_text(value)) not in groups:
                raise UsageError(f"The axis {name} has no {label!r}. {nearest(label, groups)}")
            sweep[name] = {label: groups[label]}
        else:
            sweep.pop(name, None)
            for group in (group for axis in sweep.values() if isinstance(axis, dict) for group in axis.values()):
                group.pop(name, None)
            settings[name] = _input(value, name, memory) if name in kinds else _plain(value)
    try:
        return replace(experiment, spec=Spec.model_validate(spec), changed=True, memory=memory)
    except ValidationError as error:
        raise UsageError(" ".join(message for _, message, _ in problems(error, Spec))) from error


def _plain(value: Any) -> Any:
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(item) for item in value]
    if isinstance(value, os.PathLike):
        return os.path.abspath(value)
    return value.tolist() if hasattr(value, "tolist") else value


def _input(value: Any, name: str, memory: dict[Path, bytes]) -> Any:
    """An input from the caller, whose paths are relative to the working directory and not to the spec."""
    if isinstance(value, list | tuple):
        return [_input(item, f"{name}-{number}", memory) for number, item in enumerate(value, 1)]
    if hasattr(value, "iloc"):
        path = Path(f"{name} (DataFrame).csv").absolute()
        memory[path] = write_csv(as_columns(value.reset_index(drop=not any(value.index.names))))
        return str(path)
    try:
        given = Input.model_validate(value)
    except ValidationError:
        return value  # Planning reports it, with the other wrong settings.
    if given.path:
        given = given.model_copy(update={"path": os.path.abspath(os.path.expanduser(given.path))})
    return given.plain()
