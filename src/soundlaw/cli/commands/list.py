"""List the datasets, experiments and runners."""

import argparse
from collections.abc import Callable
from pathlib import Path

from soundlaw.cli.text import aligned, say
from soundlaw.model.errors import InputError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("what", nargs="?", choices=("datasets", "experiments", "runners"), help="only these")


def main(arguments: argparse.Namespace) -> int:
    from soundlaw.catalogue.experiment import read_experiment
    from soundlaw.catalogue.manifest import read_dataset
    from soundlaw.catalogue.runners import runner_summaries
    from soundlaw.catalogue.workspace import Workspace

    def dataset(path: Path) -> tuple[str, str]:
        manifest = read_dataset(path).manifest
        return manifest.version, f"{manifest.title} [{', '.join(manifest.resources)}]"

    def experiment(path: Path) -> tuple[str, str]:
        spec = read_experiment(path).spec
        return spec.runner, spec.title + (" (slow)" if spec.slow else "")

    workspace = Workspace.around()
    sections: dict[str, list[tuple[str, ...]]] = {
        "datasets": [_row(name, path, dataset) for name, path in workspace.datasets().items()],
        "experiments": [_row(name, path, experiment) for name, path in workspace.experiments().items()],
        "runners": [*runner_summaries().items()],
    }
    say("\n\n".join(f"{n.title()}\n{aligned(rows)}" for n, rows in sections.items() if arguments.what in (None, n)))
    return 0


def _row(name: str, path: Path, describe: Callable[[Path], tuple[str, str]]) -> tuple[str, ...]:
    try:
        return (name, *describe(path))
    except InputError:
        return (name, "", f"has errors: see `soundlaw validate {name}`")
