"""What `import soundlaw` offers."""

import os
import warnings
from collections.abc import Iterable
from functools import cached_property
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from soundlaw.catalogue.changes import Changes, changes
from soundlaw.catalogue.experiment import one_off, read_experiment, spec_path, with_settings
from soundlaw.catalogue.inputs import load_named
from soundlaw.catalogue.outcome import Outcome
from soundlaw.catalogue.rerun import Batch
from soundlaw.catalogue.result import open_result
from soundlaw.catalogue.runners import runner_summaries
from soundlaw.catalogue.workspace import Workspace
from soundlaw.formats.kinds import kind_module
from soundlaw.model.errors import SoundlawError, UsageError
from soundlaw.model.findings import Finding, listed
from soundlaw.report import publish
from soundlaw.report.export import checked_formats, data_frames, draw

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame
    from pandera.pandas import DataFrameSchema

__all__ = ["Result", "SoundlawError", "diff", "load", "run", "schema", "validate", "write_reports"]

Target = str | os.PathLike[str]
Formats = str | Iterable[str]


class Result(Outcome):
    """A finished run: `tables`, `warnings`, `failures`, `differences`, `claims` and `ok`."""

    @classmethod
    def open(cls, folder: Target) -> Self:
        """A stored result, of this release or an earlier one."""
        return cls(**vars(open_result(Path(folder))))

    @cached_property
    def tables(self) -> "dict[str, DataFrame]":
        return data_frames(self)

    def figures(self) -> "dict[str, Figure]":
        return draw(self)

    def html(self) -> str:
        """The self-contained page."""
        from soundlaw.report.page import page

        return page(self)

    def save(self, folder: Target, *, report: bool = False, export: Formats = ()) -> None:
        """Write the result folder, with its page and with exports: xlsx, latex, pdf, svg or png."""
        publish.store(self, Path(folder), checked_formats(export), report=report)

    def __repr__(self) -> str:
        return f"<Result of {self.id}: {listed(self.columns)}>"

    def _repr_html_(self) -> str:
        tables = (
            f"<h4>{escape(name)}</h4>{table.to_html(max_rows=20, index=False)}" for name, table in self.tables.items()
        )
        notes = (
            *(f"<p>Failed: {escape(str(failure))}</p>" for failure in self.failures),
            *(f"<p>Warning: {escape(warning)}</p>" for warning in self.warnings),
        )
        return f"<h3>{escape(self.spec.title)}</h3>{''.join((*notes, *tables))}"


def run(
    target: Target,
    /,
    *,
    out: Target | None = None,
    report: bool = False,
    export: Formats = (),
    jobs: int = 1,
    cluster: Any = None,
    resume: bool = False,
    offline: bool = False,
    **settings: Any,
) -> Result:
    """Run an experiment (an id, a folder or a spec), or a runner by its name.

    The named keywords are the command's options; `cluster` is a Dask cluster or its address. The others are the
    runner's settings, `seed`, and `sweep`. An input is a path, `dataset:resource`, a DataFrame, or a dict with
    reading options.
    """
    if isinstance(target, str) and target in runner_summaries():
        experiment = one_off(target, settings)
    else:
        experiment = with_settings(read_experiment(spec_path(target, Workspace.around())), settings)
    folder, formats = None if out is None else Path(out), checked_formats(export)
    if folder:
        publish.check_room(experiment, folder, formats, report=report)
    elif report or formats or resume:
        raise UsageError("report, export and resume need out=, the folder of the result.")
    cluster = getattr(cluster, "scheduler_address", cluster)
    with Batch(offline=offline, jobs=jobs, cluster=cluster, resume=resume, notice=warnings.warn) as batch:
        result = Result(**vars(batch.run(experiment, folder)))
    if folder:
        result.save(folder, report=report, export=formats)
    if failures := result.failures:
        message = f"{len(failures):,} of {result.cells:,} cells failed, and have no rows. The first is {failures[0]}"
        warnings.warn(message, RuntimeWarning, stacklevel=2)
    return result


def write_reports(*results: Target, out: Target | None = None, export: Formats = ()) -> list[Path]:
    """What `soundlaw report` does for stored results. Gives the pages' paths, with the index last."""
    return publish.publish(list(map(Path, results)), None if out is None else Path(out), checked_formats(export))


def diff(before: Result | Target, after: Result | Target, *, exact: bool = False) -> Changes:
    """What changed between two results or result folders: `settings`, `inputs`, `tables`, `claims` and `versions`.

    The value is false when they agree. With `exact`, numbers have no tolerance.
    """
    first, second = (result if isinstance(result, Result) else Result.open(result) for result in (before, after))
    return changes(first, second, exact=exact)


def load(target: Target, kind: str | None = None, *, offline: bool = False, **reading: Any) -> Any:
    """Read `dataset:resource`, or a file of the given kind. A table comes as a DataFrame that `run` accepts."""
    loaded = load_named(target, kind, offline, **reading)
    tabulate = getattr(kind_module(loaded.kind), "tabulate", None)
    if tabulate is None:
        return loaded.value
    from pandas import DataFrame

    return DataFrame(tabulate(loaded.value))


def validate(
    *paths: Target, kind: str | None = None, fetch: bool = False, since: str | None = None, **reading: Any
) -> list[Finding]:
    """Check workspaces, datasets or specs, or files of the given kind. An empty list means all is well."""
    from soundlaw.validation.paths import validate_paths

    return validate_paths(paths, kind=kind, fetch=fetch, since=since, **reading)


def schema(kind: str) -> "DataFrameSchema":
    """The pandera schema of a kind of table."""
    module = kind_module(kind)
    if not hasattr(module, "SCHEMA"):
        raise UsageError(f"A {kind} file is not a table.")
    return module.SCHEMA.to_pandera(kind)
