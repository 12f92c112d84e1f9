"""An experiment's stored tables: holding a run against them, and replacing them."""

from collections.abc import Iterator
from pathlib import Path

from soundlaw.catalogue.diff import Difference, diff_table
from soundlaw.catalogue.plan import Plan
from soundlaw.catalogue.spec import Compared
from soundlaw.catalogue.store import write_files
from soundlaw.catalogue.workspace import EXPECTED
from soundlaw.contract import Table
from soundlaw.formats.json_file import read_json, write_json
from soundlaw.formats.source import Source
from soundlaw.formats.table import read_csv, write_csv
from soundlaw.model.columns import Columns, matching_rows, take
from soundlaw.model.errors import SoundlawError, UsageError


def _stored(plan: Plan) -> dict[str, Path]:
    return {path.stem: path for path in sorted((plan.experiment.folder / EXPECTED).glob("*.csv"))}


def _compared(plan: Plan, tables: dict[str, Columns]) -> dict[str, Compared]:
    return {part.table: part for part in plan.experiment.spec.compare or [Compared(table=name) for name in tables]}


def _part(plan: Plan, compared: Compared, tables: dict[str, Columns]) -> Columns | None:
    table = tables.get(compared.table)
    if table is None:
        return None
    for column in {*compared.where, *(compared.columns or ())} - table.keys():
        raise SoundlawError(f"The spec compares {compared.table} by {column!r}, a column that this run lacks.")
    kept = (
        *plan.experiment.spec.sweep,
        *plan.runner.tables[compared.table].keys,
        *(compared.columns or table),
    )
    table = take(table, matching_rows(table, compared.where))
    return {name: values for name, values in table.items() if name in kept}


def differences(plan: Plan, tables: dict[str, Columns]) -> list[Difference] | None:
    """None when there is nothing to hold the run against."""
    experiment = plan.experiment
    if experiment.source is None or experiment.changed or not (experiment.spec.compare or _stored(plan)):
        return None
    return list(_differences(plan, tables))


def _differences(plan: Plan, tables: dict[str, Columns]) -> Iterator[Difference]:
    stored, compared = _stored(plan), _compared(plan, tables)
    for name in {**compared, **stored}:
        expected = read_csv(Source(stored[name], plan.experiment.folder)) if name in stored else None
        found = _part(plan, compared[name], tables) if name in compared else None
        declared = plan.runner.tables.get(name, Table("", (), {}))
        tolerances = compared[name].tolerances if name in compared else None
        if expected is None and found is None:
            expected = {}
        yield from diff_table(name, expected, found, declared, list(plan.experiment.spec.sweep), tolerances)


def check_updatable(changed: bool) -> None:
    if changed:
        raise UsageError("--update stores what the spec itself gives. Leave out --set, or edit the spec.")


def update(plan: Plan, tables: dict[str, Columns], moved: list[Difference] | None) -> None:
    """Store the tables that moved, and the datasets' versions. The others stay, so that git shows no noise."""
    experiment = plan.experiment
    check_updatable(experiment.changed or experiment.source is None)
    files = {}
    compared = _compared(plan, tables)
    for name in compared:
        if (part := _part(plan, compared[name], tables)) is None:
            raise SoundlawError(f"The spec compares the table {name}, which these settings do not give.")
        if moved is None or any(difference.table == name for difference in moved):
            files[f"{EXPECTED}/{name}.csv"] = write_csv(part)
    if experiment.source and plan.dataset_versions != experiment.spec.datasets:
        written = read_json(experiment.source) | {"datasets": plan.dataset_versions}
        order = [*type(experiment.spec).model_fields]
        files[experiment.source.path.name] = write_json({key: written[key] for key in sorted(written, key=order.index)})
    stale = [f"{EXPECTED}/{name}.csv" for name in _stored(plan) if name not in compared]
    write_files(experiment.folder, files, remove=stale)
