"""Runs cells. This code is the same in the client, in a local job and on a cluster's worker."""

import os
import pickle
import platform
import sys
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from soundlaw.catalogue import threads
from soundlaw.catalogue.plan import Cell, Plan, bound
from soundlaw.catalogue.runners import get_runner
from soundlaw.contract import Context, Table
from soundlaw.model.columns import Columns, Value, as_columns, as_text, row_count
from soundlaw.model.errors import SoundlawError
from soundlaw.version import __version__

Progress = Callable[[float], None]

# A worker reports back after this long, which bounds the finished work that a crash can lose.
ROUND_SECONDS = 0.25
_LIBRARIES = ("numpy", "scipy", "pandas", "sklearn", "xgboost", "numba", "jax", "glmm", "pycldf", "panphon")
_LIMITS = "SOUNDLAW_MAX_"


def silent(share: float) -> None:
    pass


@dataclass
class Output:
    tables: dict[str, Columns]
    warnings: list[str]
    versions: dict[str, str]


@dataclass
class Crash:
    """What a cell gives in place of its output. A fault in the code itself loses its `cause` on leaving a worker."""

    message: str
    cause: Exception | None = None


def versions() -> dict[str, str]:
    used = {name: str(getattr(sys.modules[name], "__version__", "")) for name in _LIBRARIES if name in sys.modules}
    return {"soundlaw": __version__, "python": platform.python_version(), **used}


def named(labels: Mapping[str, Value]) -> str:
    return ", ".join(f"{axis}={as_text(label)}" for axis, label in labels.items())


def run_cell(
    runner_name: str, cell: Cell, values: Mapping[str, tuple[Any, str]], progress: Progress = silent
) -> Output | Crash:
    runner = get_runner(runner_name)
    context = Context(cell.seed, progress)
    try:
        given = runner.run(bound(cell.settings, values), context)
        tables = {name: _labelled(as_columns(table), runner.tables[name], cell) for name, table in given.items()}
    except Exception as error:
        # Its frames would keep the cell's arrays alive while the other cells run.
        traceback.clear_frames(error.__traceback__)
        return Crash(str(error) if isinstance(error, SoundlawError) else f"{type(error).__name__}: {error}", error)
    prefix = f"{named(cell.labels)}: " if cell.labels else ""
    return Output(tables, [prefix + warning for warning in context.warnings], versions())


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


def pack(plan: Plan) -> bytes:
    """All that a worker needs beside the cells: the runner's name, the inputs' values and the client's limits."""
    limits = {name: value for name, value in os.environ.items() if name.startswith(_LIMITS)}
    return pickle.dumps((plan.runner.name, plan.values, limits))


@lru_cache(maxsize=2)
def _unpacked(parcel: bytes | Path) -> tuple[str, dict[str, tuple[Any, str]], dict[str, str]]:
    return pickle.loads(parcel if isinstance(parcel, bytes) else parcel.read_bytes())


def run_round(version: str, parcel: bytes | Path, cells: Sequence[Cell]) -> list[Output | Crash]:
    """On a worker: run as many of the cells as fit in a round, and at least one."""
    if version != __version__:
        raise SoundlawError(f"A worker has soundlaw {__version__}, and this is {version}. Install the same on both.")
    runner_name, values, limits = _unpacked(parcel)
    for name in [name for name in os.environ if name.startswith(_LIMITS) and name not in limits]:
        os.environ.pop(name, None)
    os.environ.update(limits)
    threads.limit()
    end = time.monotonic() + ROUND_SECONDS
    results = []
    for cell in cells:
        result = run_cell(runner_name, cell, values)
        if isinstance(result, Crash) and not isinstance(result.cause, SoundlawError):
            result = replace(result, cause=None)
        results.append(result)
        if time.monotonic() > end:
            break
    return results
