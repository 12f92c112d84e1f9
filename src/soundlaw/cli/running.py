"""What `run` and the runners' own commands share: their options, and where results go."""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from soundlaw.cli.text import say

if TYPE_CHECKING:
    from soundlaw.catalogue.experiment import Experiment
    from soundlaw.catalogue.outcome import Outcome
    from soundlaw.catalogue.rerun import Batch
    from soundlaw.catalogue.sweep import Progress

QUIET_SECONDS = 0.7


def _jobs(text: str) -> int:
    if text != "-1" and not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError("give a number of processes, or -1 for one per core")
    return int(text)


def add_run_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("running and output")
    group.add_argument("--out", type=Path, metavar="DIR", help="write the result folder here")
    group.add_argument(
        "--export", action="append", default=[], choices=("png", "svg", "pdf"), help="also write figures"
    )
    group.add_argument("--jobs", type=_jobs, default=1, metavar="N", help="processes for a sweep; -1 is one per core")
    group.add_argument("--offline", action="store_true", help="make no request")


def new_batch(arguments: argparse.Namespace, *, update: bool = False) -> "Batch":
    from soundlaw.catalogue.rerun import Batch, no_meter

    meter = _meter if sys.stderr.isatty() else no_meter
    return Batch(offline=arguments.offline, jobs=arguments.jobs, update=update, meter=meter)


def result_folder(arguments: argparse.Namespace, experiment: "Experiment", *, several: bool = False) -> Path | None:
    """Where the result goes. It is checked now, so that a long run does not end in a refusal."""
    from soundlaw.catalogue.runners import get_runner
    from soundlaw.catalogue.store import RECORD, check_free

    if arguments.out is None and not arguments.export:
        return None
    folder: Path = (
        arguments.out if arguments.out and not several else (arguments.out or Path("results")) / experiment.id
    )
    check_free(folder, [RECORD, *(f"{name}.csv" for name in get_runner(experiment.spec.runner).tables)])
    return folder


def write_result(outcome: "Outcome", folder: Path | None, arguments: argparse.Namespace) -> None:
    from soundlaw.catalogue.outcome import save
    from soundlaw.report.export import exported

    if folder is not None:
        save(outcome, folder, exported(outcome, arguments.export))
        say(f"Wrote {folder}")


@contextmanager
def _meter(title: str) -> "Iterator[Progress]":
    """A progress bar that appears, and is imported, only once the work proves long."""
    started, bar = time.monotonic(), None

    def progress(share: float) -> None:
        nonlocal bar
        if bar is None and time.monotonic() - started > QUIET_SECONDS:
            from rich.console import Console
            from rich.markup import escape
            from rich.progress import Progress

            bar = Progress(console=Console(stderr=True), transient=True)
            bar.add_task(escape(title), total=1)
            bar.start()
        if bar is not None:
            bar.update(bar.task_ids[0], completed=share)

    try:
        yield progress
    finally:
        if bar is not None:
            bar.stop()
