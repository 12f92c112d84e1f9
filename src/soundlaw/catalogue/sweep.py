"""Runs a plan's cells and joins their tables."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from soundlaw.catalogue.plan import Cell, Plan, bound
from soundlaw.catalogue.runners import get_runner
from soundlaw.contract import Context, Table
from soundlaw.model.columns import Columns, as_columns, as_text, concatenated, row_count
from soundlaw.model.errors import SoundlawError

Progress = Callable[[float], None]


def _silent(share: float) -> None:
    pass


@dataclass
class Output:
    tables: dict[str, Columns]
    warnings: list[str]


def run_cell(
    runner_name: str, cell: Cell, values: Mapping[str, tuple[Any, str]], progress: Progress = _silent
) -> Output:
    runner = get_runner(runner_name)
    context = Context(cell.seed, progress)
    tables = runner.run(bound(cell.settings, values), context)
    prefix = ", ".join(f"{axis}={as_text(label)}" for axis, label in cell.labels.items())
    return Output(
        {name: _labelled(as_columns(table), runner.tables[name], cell) for name, table in tables.items()},
        [f"{prefix}: {warning}" if prefix else warning for warning in context.warnings],
    )


def _labelled(table: Columns, declared: Table, cell: Cell) -> Columns:
    """The table with its axes first and its columns in their declared order."""
    if not row_count(table):
        return {name: [] for name in (*cell.labels, *(table or declared.columns))}
    undeclared = [name for name in table if name not in declared.columns]
    if (undeclared and declared.more is None) or not table.keys() >= set(declared.keys):
        raise TypeError(f"the runner declares the columns {declared.columns}, but gave {list(table)}")
    for axis in cell.labels.keys() & table.keys():
        raise SoundlawError(f"The axis {axis!r} has the name of a column. Rename the axis.")
    labels = {axis: [label] * row_count(table) for axis, label in cell.labels.items()}
    return labels | {name: table[name] for name in (*declared.columns, *undeclared) if name in table}


def sweep(plan: Plan, jobs: int = 1, progress: Progress = _silent) -> Output:
    outputs = list(_outputs(plan, jobs, progress))
    names = [name for name in plan.runner.tables if any(name in output.tables for output in outputs)]
    return Output(
        {name: concatenated([output.tables[name] for output in outputs if name in output.tables]) for name in names},
        [warning for output in outputs for warning in output.warnings],
    )


def _outputs(plan: Plan, jobs: int, progress: Progress) -> Iterator[Output]:
    name, values, total = plan.runner.name, plan.values, len(plan.cells)
    if jobs == 1 or total == 1:
        for done, cell in enumerate(plan.cells):
            yield run_cell(name, cell, values, lambda share, done=done: progress((done + share) / total))  # type: ignore[misc]
        return
    from joblib import Parallel, delayed

    tasks = (delayed(run_cell)(name, cell, values) for cell in plan.cells)
    for done, output in enumerate(Parallel(jobs, return_as="generator")(tasks), 1):
        progress(done / total)
        yield output
