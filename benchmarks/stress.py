"""How many of Tesar and Smolensky's stress languages MaxEnt learns without hearing their feet."""

import argparse
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.case import pinned
from soundlaw.formats.kinds import language, read_kind
from soundlaw.formats.source import Source
from soundlaw.formats.table import read_table
from soundlaw.methods.grammar import hidden
from soundlaw.model.errors import SoundlawError
from soundlaw.model.prior import Prior
from soundlaw.model.tableaux import Tableaux

CRITERION = 0.9


def languages(path: Path, tableaux: Tableaux) -> dict[str, Tableaux]:
    """The tableaux with each language's counts."""
    first = {
        pair: row for row, pair in reversed(list(enumerate(zip(tableaux.row_inputs, tableaux.candidates, strict=True))))
    }
    records = read_table(Source(path), language.SCHEMA)
    counts: dict[str, np.ndarray] = defaultdict(lambda: np.zeros(len(tableaux.candidates)))
    for name, line, *pair in zip(records["language"], records.lines, records["input"], records["output"], strict=True):
        if tuple(pair) not in first:
            raise SoundlawError(f"{path}:{line}: {' → '.join(pair)} is not among the candidates.")
        counts[name][first[pair[0], pair[1]]] = 1
    return {str(name): replace(tableaux, counts=own) for name, own in counts.items()}


def is_solved(tableaux: Tableaux, restarts: int, rng: np.random.Generator) -> bool:
    fit, _ = hidden.fit(hidden.Likelihood(tableaux, Prior.flat(len(tableaux.constraints))), restarts, rng)
    forms = hidden.predictions(tableaux, fit.weights)["predictions"]
    return bool(forms["probability"][forms["count"] > 0].min() > CRITERION)


def main() -> None:
    parser = argparse.ArgumentParser("python -m benchmarks.stress", description=__doc__)
    parser.add_argument("languages", type=Path, help="a table of language, input and overt: 1,|L-L|,[L1-L]")
    parser.add_argument("--restarts", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    try:
        tableaux, _ = read_kind("tableaux", Source(pinned("tableau-examples:stress")))
        problems = languages(arguments.languages, tableaux)
    except SoundlawError as error:
        raise SystemExit(str(error)) from error
    rng = np.random.default_rng(arguments.seed)
    for restarts in (0, arguments.restarts):
        began = time.process_time()
        failed = [name for name, own in problems.items() if not is_solved(own, restarts, rng)]
        solved = f"{len(problems) - len(failed)} of {len(problems)} solved in {time.process_time() - began:.1f} s"
        print(f"From ones, with up to {restarts} restarts: {solved}. Failed: {', '.join(failed) or 'none'}")


if __name__ == "__main__":
    main()
