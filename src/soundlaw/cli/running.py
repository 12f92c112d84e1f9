"""What `run` and the runners' own commands share: their options, and where results go."""

import argparse
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from soundlaw.cli.text import say
from soundlaw.report.export import FORMATS

if TYPE_CHECKING:
    from soundlaw.catalogue.cell import Progress
    from soundlaw.catalogue.experiment import Experiment
    from soundlaw.catalogue.outcome import Outcome
    from soundlaw.catalogue.rerun import Batch

QUIET_SECONDS = 0.7
RESULTS = Path("results")


def _jobs(text: str) -> int:
    if text != "-1" and not (text.isdecimal() and int(text)):
        raise argparse.ArgumentTypeError("give a number of processes, or -1 for one per core")
    return int(text)


def add_run_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("running and output")
    group.add_argument("--out", type=Path, metavar="DIR", help="write the result folder here")
    group.add_argument("--report", action="store_true", help="also write the result as an HTML page")
    add_export_option(group)
    group.add_argument("--jobs", type=_jobs, default=1, metavar="N", help="processes for a sweep; -1 is one per core")
    group.add_argument("--cluster", metavar="ADDRESS", help="run the cells on this Dask scheduler's workers")
    group.add_argument("--resume", action="store_true", help="reuse the cells that an earlier run left in --out")
    group.add_argument("--offline", action="store_true", help="make no request")


def add_export_option(parser: "argparse._ActionsContainer") -> None:
    parser.add_argument(
        "--export",
        action="append",
        default=[],
        choices=FORMATS,
        help="also write the tables or the figures in this format, and BibTeX; may be repeated",
    )


def new_batch(arguments: argparse.Namespace, *, update: bool = False) -> "Batch":
    from soundlaw.catalogue.rerun import Batch, no_meter

    return Batch(
        offline=arguments.offline,
        jobs=arguments.jobs,
        cluster=arguments.cluster,
        resume=arguments.resume,
        update=update,
        meter=_meter if sys.stderr.isatty() else no_meter,
        notice=lambda text: say(text, error=True),
    )


def result_folder(arguments: argparse.Namespace, experiment: "Experiment", *, several: bool = False) -> Path | None:
    """Where the result goes. It is checked now, so that a long run does not end in a refusal."""
    from soundlaw.report.publish import check_room

    if arguments.out is None and not arguments.export and not arguments.report:
        return None
    folder: Path = arguments.out if arguments.out and not several else (arguments.out or RESULTS) / experiment.id
    check_room(experiment, folder, arguments.export, report=arguments.report)
    return folder


def write_result(
    outcome: "Outcome", folder: Path | None, arguments: argparse.Namespace, *, several: bool = False
) -> None:
    from soundlaw.report.publish import INDEX, PAGE, store

    if folder is not None:
        store(outcome, folder, arguments.export, report=arguments.report, index=f"../{INDEX}" if several else None)
        say(f"Wrote {folder / PAGE if arguments.report else folder}")


def write_index(arguments: argparse.Namespace) -> None:
    """After several experiments. Its path is the last thing printed."""
    from soundlaw.report import publish

    if arguments.report:
        say(f"Index: {publish.write_index(arguments.out or RESULTS).absolute()}")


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
