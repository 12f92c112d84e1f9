"""Start a dataset or an experiment, in a folder that validates as it is written."""

import argparse
from typing import TYPE_CHECKING

from soundlaw.cli import options
from soundlaw.cli.text import say
from soundlaw.model.errors import UsageError

if TYPE_CHECKING:
    from soundlaw.catalogue.experiment import Experiment

# A runner's settings are options too, and are known only once the runner is.
TAKES_MORE = True


def configure(parser: argparse.ArgumentParser) -> None:
    parts = parser.add_subparsers(dest="what", required=True)
    dataset = parts.add_parser("dataset", help="start a dataset, or add files to one", allow_abbrev=False)
    dataset.add_argument("id", metavar="ID", help="named after its source, as in kuo2024")
    dataset.add_argument("files", nargs="+", metavar="FILE", help="a file to store, or an address to pin")
    dataset.add_argument("--kind", action="append", required=True, help="what the files hold; once, or once per file")
    dataset.add_argument("--name", action="append", help="the resource's name, once per file; by default the file's")
    dataset.add_argument(
        "--store",
        choices=("cldf", "csv", "as-is"),
        help="by default a wordlist becomes CLDF, another workbook CSV, and the rest stays as it is",
    )
    dataset.add_argument("--version", help="by default 1.0.0, or the next minor version of a dataset that exists")
    options.add_reading(dataset.add_argument_group("reading the files"))

    experiment = parts.add_parser(
        "experiment",
        help="start an experiment",
        allow_abbrev=False,
        epilog="With --runner, that runner's own options give the settings.",
    )
    experiment.add_argument("id", metavar="ID", help="starts with its source, as in kuo2024-priors")
    origin = experiment.add_mutually_exclusive_group(required=True)
    origin.add_argument("--runner", metavar="NAME", help="the method to run")
    origin.add_argument("--from", dest="result", metavar="RESULT", help="a result folder, or an experiment to copy")
    experiment.add_argument("--dataset", metavar="ID", help="put local files that no dataset holds into this one")
    for part in (dataset, experiment):
        part.add_argument("--title", help="one line that names it")
        part.add_argument("--licence", "--license", help="the data's SPDX licence, such as CC-BY-4.0")
        part.add_argument("--citation", help="the work to cite for the data")


def main(arguments: argparse.Namespace) -> int:
    if arguments.more and not getattr(arguments, "runner", None):
        raise UsageError(f"soundlaw new {arguments.what} has no option {arguments.more[0]!r}.")
    return _dataset(arguments) if arguments.what == "dataset" else _experiment(arguments)


def _dataset(arguments: argparse.Namespace) -> int:
    from soundlaw.contributing.dataset import Draft, resource_name
    from soundlaw.formats.source import shown

    files = arguments.files
    kinds = arguments.kind * len(files) if len(arguments.kind) == 1 else arguments.kind
    names = arguments.name or [resource_name(file) for file in files]
    if not len(files) == len(kinds) == len(names):
        raise UsageError("Give --kind once or once per file, and --name once per file.")
    draft = Draft(arguments.id, arguments.title, arguments.licence, arguments.citation, arguments.version)
    for name, kind, file in zip(names, kinds, files, strict=True):
        draft.add(name, kind, file, options.reading(arguments), arguments.store)
    draft.write()
    for warning in draft.warnings:
        say(str(warning))
    say(f"Wrote {shown(draft.folder)}, version {draft.version}: {', '.join(f'{draft.id}:{name}' for name in names)}")
    return 0


def _experiment(arguments: argparse.Namespace) -> int:
    from soundlaw.contributing.dataset import Draft
    from soundlaw.contributing.experiment import write_experiment
    from soundlaw.formats.source import shown

    draft = Draft(arguments.dataset, None, arguments.licence, arguments.citation) if arguments.dataset else None
    folder, notes = write_experiment(arguments.id, _origin(arguments), arguments.title, draft)
    for note in notes:
        say(note)
    say(f"Wrote {shown(folder)}. Add any claims, then store its tables: soundlaw run {arguments.id} --update")
    return 0


def _origin(arguments: argparse.Namespace) -> "Experiment":
    from soundlaw.catalogue.experiment import read_experiment, spec_path
    from soundlaw.catalogue.runners import get_runner
    from soundlaw.catalogue.workspace import Workspace
    from soundlaw.cli.runner import add_settings, given_settings
    from soundlaw.contributing.experiment import from_settings

    if arguments.result:
        return read_experiment(spec_path(arguments.result, Workspace.around()))
    model = get_runner(arguments.runner).settings
    parser = argparse.ArgumentParser(f"soundlaw new experiment ID --runner {arguments.runner}", allow_abbrev=False)
    add_settings(parser, model, required=False)
    return from_settings(arguments.runner, given_settings(parser.parse_args(arguments.more), model))
