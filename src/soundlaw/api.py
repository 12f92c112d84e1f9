"""What `import soundlaw` offers."""

import os
from collections.abc import Iterable
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from soundlaw.catalogue.experiment import one_off, read_experiment, spec_path, with_settings
from soundlaw.catalogue.inputs import Loader, find_resource, load_source
from soundlaw.catalogue.outcome import Outcome, save
from soundlaw.catalogue.rerun import Batch
from soundlaw.catalogue.runners import runner_summaries
from soundlaw.catalogue.workspace import Workspace
from soundlaw.contract.settings import REFERENCE
from soundlaw.formats.kinds import kind_module, kind_names
from soundlaw.formats.source import Source
from soundlaw.model.errors import InputError, SoundlawError, UsageError
from soundlaw.model.findings import Finding, has_errors, listed
from soundlaw.report import export

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame
    from pandera.pandas import DataFrameSchema

__all__ = ["Result", "SoundlawError", "load", "run", "schema", "validate"]

Target = str | os.PathLike[str]


class Result(Outcome):
    """A finished run: `tables`, `warnings`, `differences`, `claims` and `ok`."""

    @cached_property
    def tables(self) -> "dict[str, DataFrame]":
        return export.data_frames(self)

    def figures(self) -> "dict[str, Figure]":
        return export.draw(self)

    def save(self, folder: Target, *, exports: Iterable[str] = ()) -> None:
        """Write the result folder. `exports` are figure formats: png, svg or pdf."""
        save(self, Path(folder), export.exported(self, exports))

    def __repr__(self) -> str:
        return f"<Result of {self.id}: {listed(self.columns)}>"

    def _repr_html_(self) -> str:
        tables = (
            f"<h4>{escape(name)}</h4>{table.to_html(max_rows=20, index=False)}" for name, table in self.tables.items()
        )
        warnings = (f"<p>Warning: {escape(warning)}</p>" for warning in self.warnings)
        return f"<h3>{escape(self.spec.title)}</h3>{''.join((*warnings, *tables))}"


def run(
    target: Target, /, *, out: Target | None = None, jobs: int = 1, offline: bool = False, **settings: Any
) -> Result:
    """Run an experiment (an id, a folder or a spec), or a runner by its name.

    The keywords are the runner's settings, `seed`, and `sweep`. An input is a path, `dataset:resource`,
    a DataFrame, or a dict with reading options.
    """
    if isinstance(target, str) and target in runner_summaries():
        experiment = one_off(target, settings)
    else:
        experiment = with_settings(read_experiment(spec_path(target, Workspace.around())), settings)
    result = Result(**vars(Batch(offline=offline, jobs=jobs).run(experiment)))
    if out is not None:
        result.save(out)
    return result


def load(target: Target, kind: str | None = None, *, offline: bool = False, **reading: Any) -> Any:
    """Read `dataset:resource`, or a file of the given kind. A table comes as a DataFrame that `run` accepts."""
    if isinstance(target, str) and REFERENCE.fullmatch(target):
        loaded = Loader(offline).load_resource(*find_resource(target, Workspace.around()), reading)
    elif kind is None:
        raise UsageError(f"Say what {target} holds with kind=: {listed(kind_names(), 40)}.")
    else:
        loaded = load_source(kind, Source(Path(target), **reading))
    if has_errors(loaded.findings):
        raise InputError(loaded.findings)
    tabulate = getattr(kind_module(loaded.kind), "tabulate", None)
    if tabulate is None:
        return loaded.value
    from pandas import DataFrame

    return DataFrame(tabulate(loaded.value))


def validate(*paths: Target, kind: str | None = None, fetch: bool = False, **reading: Any) -> list[Finding]:
    """Check workspaces, datasets or specs, or files of the given kind. An empty list means all is well."""
    from soundlaw.validation.paths import validate_paths

    return validate_paths(paths, kind=kind, fetch=fetch, **reading)


def schema(kind: str) -> "DataFrameSchema":
    """The pandera schema of a kind of table."""
    module = kind_module(kind)
    if not hasattr(module, "SCHEMA"):
        raise UsageError(f"A {kind} file is not a table.")
    return module.SCHEMA.to_pandera(kind)
