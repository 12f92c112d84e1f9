"""The CLDF validator on published datasets, beside `cldf validate`."""

import csv
import shutil
import sys
from functools import partial
from pathlib import Path

from benchmarks.case import Case, Peer, timed
from soundlaw.catalogue import pins
from soundlaw.catalogue.inputs import find_resource
from soundlaw.catalogue.workspace import Workspace
from soundlaw.model.findings import has_errors

SMALLER = (
    "chacon-and-list2015",
    "normansinitic-structure",
    "normansinitic-words",
    "lapollaqiang",
    "chacontukanoan",
    "daakaka",
    "tsezacp",
)


def published(name, folder):
    dataset, _ = find_resource(f"cldf-examples:{name}", Workspace.around())
    return {"path": pins.fetch(dataset.manifest.resources[name].upstream)}


def tenfold_wals(folder):
    """Every table ten times over, each copy of a row with an id of its own."""
    metadata = published("wals", folder)["path"]
    copy = shutil.copytree(metadata.parent, folder / "wals")
    for path in copy.glob("*.csv"):
        with path.open(encoding="utf-8", newline="") as file:
            header, *rows = csv.reader(file)
        with path.open("a", encoding="utf-8", newline="") as file:
            copies = ([f"{row[0]}-copy{number}", *row[1:]] for number in range(1, 10) for row in rows)
            csv.writer(file, lineterminator="\n").writerows(copies)
        assert header[0] == "ID"
    return {"path": copy / metadata.name}


def run_pycldf(folder, settings):
    """`timed` raises unless pycldf accepts the dataset. A short run is repeated, as ours are."""
    path = Path(settings["path"])
    command = [Path(sys.executable).with_name("cldf"), "validate", path.name]
    times = [timed(command, path.parent).seconds]
    times += [timed(command, path.parent).seconds for _ in range(2 if times[0] < 2 else 0)]
    return min(times), "valid"


def pycldf(goal=None):
    return Peer(
        "cldf validate (pycldf)",
        installed=lambda: True,
        run=run_pycldf,
        agrees=lambda tables, answer: not has_errors(tables["findings"]),
        goal=goal,
    )


CASES = [
    *(Case(f"CLDF: {name}", "small", "validate", partial(published, name), pycldf()) for name in SMALLER),
    Case("CLDF: WALS, 91,811 rows", "usual", "validate", partial(published, "wals"), pycldf(goal=10)),
    Case("CLDF: WALS ten times over", "tenfold", "validate", tenfold_wals),
]
