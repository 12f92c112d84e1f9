"""Make a self-contained HTML page of each stored result, and an index of what reproduces."""

import argparse
from pathlib import Path

from soundlaw.cli import running
from soundlaw.cli.text import say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("results", nargs="*", type=Path, metavar="RESULT", help="a result folder, or a folder of them")
    parser.add_argument(
        "--out", type=Path, metavar="DIR", help="write the pages here, and not in the results' own folders"
    )
    running.add_export_option(parser)


def main(arguments: argparse.Namespace) -> int:
    from soundlaw.report.publish import publish

    for path in publish(arguments.results, arguments.out, arguments.export):
        say(f"Wrote {path}")
    return 0
