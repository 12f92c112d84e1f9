"""Show what changed between two results: settings, inputs, numbers and verdicts.

Exit 0 when they agree, and 1 when they differ.
"""

import argparse
import math
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from soundlaw.cli.text import aligned, counted, say

if TYPE_CHECKING:
    from soundlaw.catalogue.diff import Difference

MOST_LINES = 12


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("before", type=Path, metavar="RESULT", help="a result folder")
    parser.add_argument("after", type=Path, metavar="RESULT", help="the one to compare it with")
    parser.add_argument("--exact", action="store_true", help="also the numbers that agree within their tolerance")
    parser.add_argument("--all", action="store_true", help=f"every difference, not the {MOST_LINES} largest of a table")


def main(arguments: argparse.Namespace) -> int:
    from soundlaw.catalogue.changes import changes
    from soundlaw.catalogue.result import open_result

    found = changes(open_result(arguments.before), open_result(arguments.after), exact=arguments.exact)
    for heading in ("settings", "inputs", "versions", "claims"):
        if listed := getattr(found, heading):
            say("\n  ".join([heading.title(), *map(str, listed)]) + "\n")
    for table in dict.fromkeys(difference.table for difference in found.tables):
        own = [difference for difference in found.tables if difference.table == table]
        shown = own if arguments.all else _largest(own)
        say(f"Table {table}: {counted(len(own), 'difference')}")
        say(aligned([("row", "column", "before", "after", "change"), *_lines(shown)]))
        say(f"  … and {len(own) - len(shown):,} more, which --all lists\n" if len(shown) < len(own) else "")
    if found.within_tolerance:
        say(f"Within tolerance, and listed by --exact: {counted(found.within_tolerance, 'number')}.")
    if not found.tables:
        say("The tables agree." if found else "The settings, inputs and tables agree.")
    return 1 if found else 0


def _change(difference: "Difference") -> float | None:
    with suppress(ValueError):
        return float(difference.found) - float(difference.expected)
    return None


def _largest(differences: "list[Difference]") -> "list[Difference]":
    """The columns take turns, since their scales differ. A change to or from text is larger than any number."""
    sizes = [math.inf if (change := _change(difference)) is None else abs(change) for difference in differences]
    taken: Counter[str | None] = Counter()
    turns = {}
    for place in sorted(range(len(sizes)), key=lambda place: -sizes[place]):
        turns[place] = taken[differences[place].column]
        taken[differences[place].column] += 1
    return [differences[place] for place in sorted(sorted(turns, key=turns.__getitem__)[:MOST_LINES])]


def _lines(differences: "list[Difference]") -> Iterator[tuple[str, ...]]:
    for difference in differences:
        row = ", ".join(f"{name}={value}" for name, value in (difference.key or {}).items())
        before, after, change = difference.expected, difference.found, _change(difference)
        if difference.key is None or difference.column is None:
            before, after = ("present", "absent") if after == "none" else ("absent", "present")
        yield row, difference.column or "", before, after, "" if change is None else f"{change:+.3g}"
