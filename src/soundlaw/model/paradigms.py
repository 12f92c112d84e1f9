"""Bases and their inflected forms."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Paradigms:
    """One entry per row; a form or a group is "" where the file gives none. `ratings` has the file's numeric
    columns, by header. `tests` are the test forms that a Minimal Generalization Learner file carries."""

    bases: list[str]
    forms: list[str]
    groups: list[str]
    lines: list[int]
    ratings: dict[str, list[float | None]] = field(default_factory=dict)
    tests: "Paradigms | None" = None

    @property
    def rows(self) -> list[tuple[str, str]]:
        return list(zip(self.bases, self.forms, strict=True))
