"""One label typed in two ways, such as `Tongan` and `tongan`."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from soundlaw.formats.grid import FORMULA_ERRORS, FORMULA_REMEDY
from soundlaw.formats.source import OPTION, Source
from soundlaw.model.findings import Finding, Rule

RESPELT = Rule("table.respelt", "warning", "A name is written in two ways, and is read as the commoner.")
SPELLINGS = Rule("table.spellings", "error", "Two levels differ only in letter case or in a final full stop.")
BROKEN = Rule("table.broken-level", "error", "A category is a spreadsheet's error, such as #NAME?.")

OPTIONS = {"spellings": "`same` or `distinct`: whether labels such as Low and low are one or two."}

Cell = TypeVar("Cell", str, str | None)


def unified(
    cells: list[Cell],
    lines: Sequence[int],
    source: Source,
    header: str,
    is_slip: Callable[[str, str], bool] = lambda rare, usual: True,
) -> list[Cell]:
    """A column of names, each in its commonest spelling. `is_slip` can keep a rarer spelling apart."""
    choice = _choice(source)
    variants = {
        rare: usual
        for rare, usual in _variants(cells).items()
        if choice == "same" or (not choice and is_slip(rare, usual))
    }
    if variants and not choice:
        rare, usual = next(iter(variants.items()))
        remedy = "If they differ, add --option spellings=distinct."
        place = {"line": lines[cells.index(rare)], "column": header, "value": rare, "count": len(variants)}
        source.report(RESPELT, f"{rare!r} is read as {usual!r}.", remedy=remedy, **place)
    return [variants.get(cell, cell) if cell else cell for cell in cells] if variants else cells


def levels(cells: list[Cell], lines: Sequence[int], source: Source, header: str) -> tuple[list[Cell], Finding | None]:
    """A column of anything, and the error to give if it is used. In a transcription, case may be a contrast."""
    if broken := next((cell for cell in cells if cell in FORMULA_ERRORS), None):
        message, line = f"The level {broken} is a spreadsheet's error.", lines[cells.index(broken)]
        return cells, BROKEN.at(source.name, message, line=line, column=header, value=broken, remedy=FORMULA_REMEDY)
    if _choice(source):
        return unified(cells, lines, source, header), None
    for rare, usual in _variants(cells).items():
        remedy = "Correct one, or add --option spellings=same or --option spellings=distinct."
        message, line = f"{rare!r} may be the level {usual!r}.", lines[cells.index(rare)]
        return cells, SPELLINGS.at(source.name, message, line=line, column=header, value=rare, remedy=remedy)
    return cells, None


def _choice(source: Source) -> str | None:
    choice: str | None = source.options.get("spellings")
    if choice not in (None, "same", "distinct"):
        raise source.fail(OPTION, f"spellings cannot be {choice!r}.", remedy="Write same or distinct.")
    return choice


def _variants(cells: Sequence[str | None]) -> dict[str, str]:
    """Each rarer spelling, with the commonest. NFKC would make tʰ a spelling of th, so only width is undone."""
    commonest: dict[str, str] = {}
    variants = {}
    counts = Counter(filter(None, cells))
    for text in sorted(counts, key=lambda text: (-counts[text], text.isupper(), not text.isascii(), len(text))):
        narrow = text if text.isascii() else "".join(map(_narrow, text))
        if (usual := commonest.setdefault(narrow.casefold().removesuffix("."), text)) != text:
            variants[text] = usual
    return variants


def _narrow(letter: str) -> str:
    return unicodedata.normalize("NFKC", letter) if unicodedata.east_asian_width(letter) == "F" else letter
