"""A table of segments by phonological features."""

from dataclasses import dataclass
from functools import cached_property

PLUS, MINUS = 1.0, 0.0


@dataclass(frozen=True)
class Features:
    """`values[segment][feature]` is PLUS, MINUS, a step on a scale, or None when unspecified."""

    segments: tuple[str, ...]
    names: tuple[str, ...]
    values: tuple[tuple[float | None, ...], ...]

    @cached_property
    def rows(self) -> dict[str, tuple[float | None, ...]]:
        return dict(zip(self.segments, self.values, strict=True))

    @cached_property
    def scales(self) -> frozenset[str]:
        """The features with values other than plus and minus, such as sonority."""
        columns = zip(self.names, zip(*self.values, strict=True), strict=True)
        return frozenset(name for name, column in columns if set(column) - {PLUS, MINUS, None})

    def label(self, name: str, value: float) -> str:
        """A value as it stands between brackets: +voice, -voice, or 3height on a scale."""
        return f"{value:g}{name}" if name in self.scales else ("+" if value == PLUS else "-") + name

    @cached_property
    def extensions(self) -> dict[str, frozenset[str]]:
        """The segments that have each value, by its label and in the order of the features."""
        members: dict[str, frozenset[str]] = {}
        for place, name in enumerate(self.names):
            for value in sorted({own for row in self.values if (own := row[place]) is not None}, reverse=True):
                members[self.label(name, value)] = frozenset(s for s, row in self.rows.items() if row[place] == value)
        return members

    def alike(self) -> list[list[str]]:
        """Groups of segments that have the same values."""
        groups: dict[tuple[float | None, ...], list[str]] = {}
        for segment, row in self.rows.items():
            groups.setdefault(row, []).append(segment)
        return [group for group in groups.values() if len(group) > 1]
