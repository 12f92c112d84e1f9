"""The trials of an experiment, one per row."""

from dataclasses import dataclass

from soundlaw.model.findings import Finding


@dataclass(frozen=True)
class Trials:
    """`cells` has every column as text, with None where it is missing, and `numbers` those that are all numbers.
    `doubts` has, for a column that is mostly numbers, the error to give if it is used as a predictor.
    `variants` has, for a factor with a misspelt or broken level, the error to give if it is used at all."""

    cells: dict[str, list[str | None]]
    numbers: dict[str, list[float | None]]
    doubts: dict[str, Finding]
    variants: dict[str, Finding]
    lines: list[int]

    def header(self, name: str) -> str | None:
        """The header that a name means: in any letter case, and with R's dots for spaces and signs."""
        if name in self.cells:
            return name
        return next((header for header in self.cells if _letters(header) == _letters(name) != ""), None)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
