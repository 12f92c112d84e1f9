"""Download pinned files into the cache, for work without a network."""

import argparse

from soundlaw.cli.text import counted, say
from soundlaw.model.errors import SoundlawError, UsageError
from soundlaw.model.findings import nearest


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "names", nargs="*", metavar="NAME", help="datasets, dataset:resource or experiments; by default all"
    )
    parser.add_argument("--all", action="store_true", help="every dataset")


def main(arguments: argparse.Namespace) -> int:
    from soundlaw.catalogue import pins
    from soundlaw.catalogue.experiment import read_experiment
    from soundlaw.catalogue.inputs import find_resource
    from soundlaw.catalogue.manifest import read_dataset
    from soundlaw.catalogue.plan import references
    from soundlaw.catalogue.workspace import Workspace

    workspace = Workspace.around()
    datasets, experiments = workspace.datasets(), workspace.experiments()
    wanted: list[str] = []
    for name in datasets if arguments.all or not arguments.names else arguments.names:
        if name in datasets:
            wanted += [f"{name}:{resource}" for resource in read_dataset(datasets[name]).manifest.resources]
        elif name in experiments:
            wanted += references(read_experiment(experiments[name]))
        elif ":" in name:
            wanted.append(name)
        else:
            raise UsageError(f"There is no dataset or experiment {name!r}. {nearest(name, [*datasets, *experiments])}")
    fetched = failed = 0
    for reference in dict.fromkeys(wanted):
        dataset, name = find_resource(reference, workspace)
        if upstream := dataset.manifest.resources[name].upstream:
            try:
                pins.fetch(upstream)
                say(f"ok   {reference}")
                fetched += 1
            except SoundlawError as error:
                say(f"FAIL {reference}: {error}", error=True)
                failed += 1
    say(f"{counted(fetched, 'pinned resource')} in {pins.cache_folder()}" + (f", {failed} missing" if failed else ""))
    return 1 if failed else 0
