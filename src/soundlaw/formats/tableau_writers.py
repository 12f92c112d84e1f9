"""Tableaux in other programs' layouts."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from soundlaw.formats.kinds import read_kind
from soundlaw.formats.kinds.tableaux import tabulate
from soundlaw.formats.praat import is_praat
from soundlaw.formats.source import Source
from soundlaw.formats.table import write_csv
from soundlaw.model.columns import as_text
from soundlaw.model.errors import SoundlawError
from soundlaw.model.tableaux import Tableaux

_PARTS = {
    "constraints": "the constraints' names",
    "short_names": "the constraints' short names",
    "inputs": "the inputs' spelling, or which rows form one tableau",
    "candidates": "the candidates' spelling",
    "counts": "the counts, or how they are shared among tableaux with the same input",
    "violations": "the violations",
}


def write_tableaux(tableaux: Tableaux, layout: str, name: str) -> dict[str, bytes]:
    """The file `name` and any that go with it."""
    if layout == "csv":
        return {name: write_csv(tabulate(tableaux))}
    if tableaux.hidden:
        raise SoundlawError(f"The {layout} layout has no place for hidden structure. Convert to csv.")
    if layout == "praat":
        return {name: _text(_grammar(tableaux)), f"{Path(name).stem}.PairDistribution": _text(_pairs(tableaux))}
    ending = ["[end of tableaux]", "[minimal weight]\t1"] if layout == "ot-help" else []
    return {name: _text([*_otsoft(tableaux), *ending])}


def left_behind(source: Source) -> list[str]:
    """What a file holds beside its tableaux."""
    if is_praat(source):
        return ["Praat's ranking values, plasticities, fixed rankings and decision strategy"]
    return ["OT-Help's settings below the tableaux"] if b"[end of tableaux]" in source.read_bytes() else []


def losses(tableaux: Tableaux, files: dict[str, bytes]) -> list[str]:
    """What comes back differently when the written files are read."""
    contents = {Path(name): data for name, data in files.items()}
    again, findings = read_kind("tableaux", Source(next(iter(contents)), contents=contents))
    if again is None:
        raise SoundlawError(f"These tableaux do not fit that layout: {findings[0].message}")

    def differs(part: str) -> bool:
        before, after = getattr(tableaux, part), getattr(again, part)
        if isinstance(before, tuple):
            return bool(before != after)
        return before.shape != after.shape or not np.allclose(before, after, rtol=1e-11, atol=0)

    return [words for part, words in _PARTS.items() if differs(part)]


def _text(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _otsoft(tableaux: Tableaux) -> Iterator[str]:
    def line(*cells: str) -> str:
        # OTSoft knows no quoting.
        return "\t".join(re.sub(r"[\t\n]", " ", cell) for cell in cells)

    yield line("", "", "", *tableaux.constraints)
    yield line("", "", "", *tableaux.short_names)
    names = dict(zip(tableaux.starts.tolist(), tableaux.inputs, strict=True))
    for row, numbers in enumerate(np.column_stack([tableaux.counts, tableaux.violations]).tolist()):
        yield line(names.get(row, ""), tableaux.candidates[row], *map(as_text, numbers))


def _quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def _grammar(tableaux: Tableaux) -> Iterator[str]:
    if (tableaux.violations % 1).any():
        raise SoundlawError("Praat takes only whole numbers of violations, and these have fractions.")
    yield from ('File type = "ooTextFile"', 'Object class = "OTGrammar 2"', "", "<OptimalityTheory>", "0 ! leak")
    yield f"{len(tableaux.constraints)} constraints"
    for number, name in enumerate(tableaux.constraints, 1):
        yield f"constraint [{number}]: {_quoted(name)} 100 100 1"
    yield from ("", "0 fixed rankings", "", f"{len(tableaux.inputs)} tableaus")
    for index, name in enumerate(tableaux.inputs):
        rows = tableaux.rows(index)
        yield f"input [{index + 1}]: {_quoted(name)} {tableaux.sizes[index]}"
        for number, (form, marks) in enumerate(
            zip(tableaux.candidates[rows], tableaux.violations[rows], strict=True), 1
        ):
            yield f"   candidate [{number}]: {_quoted(form)} {' '.join(str(int(mark)) for mark in marks)}"


def _pairs(tableaux: Tableaux) -> Iterator[str]:
    yield from ('File type = "ooTextFile"', 'Object class = "PairDistribution"', "")
    yield f"{len(tableaux.pair_counts)} pairs"
    for (name, candidate), count in tableaux.pair_counts.items():
        yield f"{_quoted(name)} {_quoted(candidate)} {as_text(count)}"
