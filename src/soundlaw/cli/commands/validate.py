"""Check a workspace, a dataset, a spec, any CLDF dataset, or one file of a given kind."""

import argparse
import json
from dataclasses import asdict

from soundlaw.cli import options
from soundlaw.cli.github import annotation
from soundlaw.cli.text import counted, say


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="by default the workspace")
    parser.add_argument("--kind", help="what the files hold, such as tableaux")
    parser.add_argument("--format", choices=("text", "json", "github"), default="text")
    parser.add_argument("--strict", action="store_true", help="fail on warnings too")
    parser.add_argument(
        "--fetch",
        action="store_true",
        help="download pinned files, and remote CLDF tables and trees, in order to check them",
    )
    parser.add_argument("--since", metavar="GIT-REF", help="data changed since this revision need a new version")
    options.add_reading(parser.add_argument_group("reading a file with --kind"))


def main(arguments: argparse.Namespace) -> int:
    from soundlaw.validation.paths import validate_paths

    findings = validate_paths(
        arguments.paths, kind=arguments.kind, fetch=arguments.fetch, since=arguments.since, **options.reading(arguments)
    )
    errors = sum(finding.severity == "error" for finding in findings)
    if arguments.format == "json":
        say(json.dumps(list(map(asdict, findings)), indent=2))
    else:
        for finding in findings:
            say(annotation(finding) if arguments.format == "github" else str(finding))
        say(f"{counted(errors, 'error')}, {counted(len(findings) - errors, 'warning')}")
    return 1 if errors or (arguments.strict and findings) else 0
