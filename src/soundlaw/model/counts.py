"""Rows of categories, each standing for some number of things."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Counts:
    categories: dict[str, list[str]]
    counts: list[int]

    def column(self, name: str) -> str | None:
        """The header that a name means, in any letter case."""
        if name in self.categories:
            return name
        return next((header for header in self.categories if header.casefold() == name.casefold()), None)
