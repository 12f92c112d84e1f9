"""Rows of categories, each standing for some number of things."""

from dataclasses import dataclass, field

from soundlaw.model.findings import Finding


@dataclass(frozen=True)
class Counts:
    """`variants` has, for a column with a misspelt or broken category, the error to give if it is used.
    `if_summed` is the error to give if several rows fall into one cell."""

    categories: dict[str, list[str]]
    counts: list[int]
    variants: dict[str, Finding] = field(default_factory=dict)
    if_summed: Finding | None = None

    def column(self, name: str) -> str | None:
        """The header that a name means, in any letter case."""
        if name in self.categories:
            return name
        return next((header for header in self.categories if header.casefold() == name.casefold()), None)
