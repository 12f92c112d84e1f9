"""Rerun experiments, diff them against their stored tables, and judge the papers' claims."""

import argparse
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from soundlaw.cli import options, running
from soundlaw.cli.github import Run, markdown_summary
from soundlaw.cli.text import say
from soundlaw.model.errors import SoundlawError, UnavailableError, UsageError

if TYPE_CHECKING:
    from soundlaw.catalogue.experiment import Experiment
    from soundlaw.catalogue.rerun import Batch


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("experiments", nargs="*", metavar="EXPERIMENT", help="an id, a folder or a spec file")
    parser.add_argument("--all", action="store_true", help="every experiment of the workspace that is not slow")
    parser.add_argument("--since", metavar="GIT-REF", help="the experiments that changes since this revision touch")
    parser.add_argument("--slow", action="store_true", help="with --all or --since, the slow ones too")
    parser.add_argument("--summary", type=Path, metavar="FILE", help="append a Markdown summary to this file")
    parser.add_argument("--update", action="store_true", help="store this run's tables in expected/")
    parser.add_argument(
        "--set",
        type=options.pair,
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="change a setting or the seed",
    )
    running.add_run_options(parser)


def main(arguments: argparse.Namespace) -> int:
    from soundlaw.catalogue.expected import check_updatable

    if arguments.update:
        check_updatable(changed=bool(arguments.set))
    paths = _chosen(arguments)
    several = bool(arguments.all or arguments.since) or len(paths) > 1
    runs: list[Run] = []
    with running.new_batch(arguments, update=arguments.update) as batch:
        if several and batch.is_parallel and not arguments.set:
            _start_all(paths, batch, arguments)
        for path, is_named in paths.items():
            try:
                runs.append(_run(path, is_named, several, batch, arguments))
            except SoundlawError as error:
                if isinstance(error, UsageError) or not several:
                    raise
                if isinstance(error, UnavailableError) and arguments.offline:
                    say(f"--   {path.parent.name}: not run. {error.brief}")
                    runs.append(Run(path.parent.name, "not run", error.brief))
                else:
                    say(f"FAIL {path.parent.name}: {error}")
                    runs.append(Run(path.parent.name, "failed", str(error)))
    tally = Counter(run.state for run in runs)
    if several:
        say("\nExperiments: " + (", ".join(f"{number} {state}" for state, number in tally.items()) or "none"))
        if tally["not run"]:
            say("To run those too, leave out --offline, or set SOUNDLAW_MIRROR to a folder with the pinned files.")
        running.write_index(arguments)
    if arguments.summary:
        with arguments.summary.open("a", encoding="utf-8") as file:
            file.write(markdown_summary(runs))
    return 1 if tally["failed"] else 0


def _chosen(arguments: argparse.Namespace) -> dict[Path, bool]:
    """The specs to run, and whether each was asked for by name."""
    from soundlaw.catalogue.experiment import spec_path
    from soundlaw.catalogue.workspace import Workspace

    if not arguments.experiments and not (arguments.all or arguments.since):
        raise UsageError("Name an experiment, or give --all. `soundlaw list` shows them.")
    workspace = Workspace.around()
    own = Workspace(workspace.roots[:1]).experiments() or workspace.experiments()
    every = dict.fromkeys(own.values(), False) if arguments.all else {}
    if arguments.since:
        from soundlaw.catalogue.history import Revision

        every |= dict.fromkeys(Revision.at(workspace.roots[0], arguments.since).touched_experiments(), False)
    return every | {spec_path(target, workspace): True for target in arguments.experiments}


def _start_all(paths: dict[Path, bool], batch: "Batch", arguments: argparse.Namespace) -> None:
    from soundlaw.catalogue.experiment import read_experiment

    for path, is_named in paths.items():
        # An experiment that cannot start says so in its turn.
        with suppress(SoundlawError):
            experiment = read_experiment(path)
            if is_named or arguments.slow or not experiment.spec.slow:
                batch.start(experiment, running.result_folder(arguments, experiment, several=True))


def _run(path: Path, is_named: bool, several: bool, batch: "Batch", arguments: argparse.Namespace) -> Run:
    from soundlaw.catalogue.experiment import read_experiment, with_settings
    from soundlaw.cli import summary

    experiment = read_experiment(path)
    if experiment.spec.slow and not (is_named or arguments.slow):
        say(f"--   {experiment.id}: slow. Name it, or add --slow.")
        return Run(experiment.id, "slow", "")
    experiment = with_settings(experiment, _changes(arguments.set, experiment))
    folder = running.result_folder(arguments, experiment, several=several)
    outcome = batch.run(experiment, folder, one_of_several=several)
    if not several:
        summary.show_tables(outcome)
    say(summary.status(outcome, updated=arguments.update))
    if experiment.changed:
        say("  The stored tables and the claims belong to the spec as it is, so --set leaves them aside.")
    summary.show_cells(outcome, resumed=arguments.resume)
    summary.show_differences(outcome)
    summary.show_claims(outcome, every=not several)
    if not several:
        summary.show_warnings(outcome)
    running.write_result(outcome, folder, arguments, several=several)
    return Run(experiment.id, "ok" if outcome.ok else "failed", outcome)


def _changes(pairs: list[tuple[str, str]], experiment: "Experiment") -> dict[str, Any]:
    from soundlaw.catalogue.runners import get_runner
    from soundlaw.cli.runner import setting_value

    fields = get_runner(experiment.spec.runner).settings.model_fields
    changes = {}
    for key, text in pairs:
        name = key if key in experiment.spec.sweep else key.replace("-", "_")
        changes[name] = setting_value(text, fields[name]) if name in fields else options.plain_value(text)
    return changes
