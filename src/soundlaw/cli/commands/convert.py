"""Rewrite tableaux in another program's layout, or a wordlist as CLDF or CSV.

It never overwrites a file, and says what the new layout cannot hold.
"""

import argparse
import os
from pathlib import Path

from soundlaw.cli import options
from soundlaw.cli.text import say
from soundlaw.model.errors import SoundlawError, UsageError
from soundlaw.model.findings import listed

_BY_SUFFIX = {".csv": "csv", ".txt": "otsoft", ".tsv": "otsoft", ".otgrammar": "praat", "": "cldf"}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="FILE", help="tableaux or a wordlist in any layout, or dataset:resource")
    parser.add_argument("target", type=Path, nargs="?", metavar="TARGET", help="the new file; for CLDF, a folder")
    parser.add_argument("--out", type=Path, metavar="TARGET", help="the same, as an option")
    parser.add_argument(
        "--to",
        choices=("csv", "otsoft", "ot-help", "praat", "cldf", "words"),
        help="by default from the target: .csv, .txt (OTSoft), .OTGrammar, or a folder (CLDF); words: a wordlist CSV",
    )
    parser.add_argument("--title", default="", help="for CLDF: the dataset's title")
    parser.add_argument("--licence", "--license", default="", help="for CLDF: its licence")
    parser.add_argument("--citation", default="", help="for CLDF: the work to cite")
    options.add_reading(parser.add_argument_group("reading the file"))


def main(arguments: argparse.Namespace) -> int:
    from soundlaw.catalogue.inputs import load_named
    from soundlaw.catalogue.store import write_files
    from soundlaw.formats.cldf.locate import datasets_at
    from soundlaw.formats.cldf.write import with_global_sets, write_wordlist
    from soundlaw.formats.kinds.wordlist import tabulate
    from soundlaw.formats.source import Source, shown
    from soundlaw.formats.table import write_csv
    from soundlaw.formats.tableau_writers import left_behind, losses, write_tableaux

    target = arguments.target or arguments.out
    layout = target and (arguments.to or _BY_SUFFIX.get(target.suffix.lower()))
    if not layout:
        raise UsageError("Name the new file, and its layout with --to: csv, otsoft, ot-help, praat, cldf or words.")
    if layout == "csv" and datasets_at(Source(Path(arguments.source))):
        layout = "words"
    kind = "wordlist" if layout in ("cldf", "words") else "tableaux"
    loaded = load_named(arguments.source, kind, **options.reading(arguments))
    source = loaded.source
    if layout == "cldf":
        title = arguments.title or source.path.stem
        credit = {"title": title, "licence": arguments.licence, "citation": arguments.citation}
        folder, files = target, write_wordlist(with_global_sets(loaded.value), **credit)
        lost = [f"the table {name}" for name in loaded.value.tables if name not in files]
    elif layout == "words":
        folder, files = target.parent, {target.name: write_csv(tabulate(loaded.value))}
        lost = ["what other tables say, beyond names, codes, cognate sets and loans"] * bool(loaded.value.tables)
    else:
        folder, files = target.parent, write_tableaux(loaded.value, layout, target.name)
        lost = [*left_behind(source), *losses(loaded.value, files)]
    if taken := [shown(folder / name) for name in files if os.path.lexists(folder / name)]:
        raise SoundlawError(f"Nothing was written, since this exists: {listed(taken)}. Choose another name.")
    write_files(folder, files)
    for line in (*map(str, loaded.findings), *(f"Not kept: {part}." for part in lost)):
        say(line)
    say(f"Wrote {listed(shown(folder / name) for name in files)}")
    return 0
