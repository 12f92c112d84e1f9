"""What is wrong with a file, as values from which messages and exit codes derive."""

import difflib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Finding:
    severity: Severity
    rule: str
    file: str
    line: int | None
    column: str | None
    message: str
    count: int = 1
    value: str | None = None
    remedy: str | None = None

    @property
    def text(self) -> str:
        column = f"column {self.column}: " if self.column else ""
        repeats = f" ({self.count:,} times)" if self.count > 1 else ""
        remedy = f" {self.remedy}" if self.remedy else ""
        return f"{column}{self.message}{repeats}{remedy}"

    def __str__(self) -> str:
        return f"{self.file}{f':{self.line}' if self.line else ''}: {self.severity} [{self.rule}] {self.text}"


@dataclass(frozen=True)
class Rule:
    """A check with a stable name. Rules that are module constants appear in the manual."""

    name: str
    severity: Severity
    description: str

    def at(
        self,
        file: str,
        message: str,
        *,
        line: int | None = None,
        column: str | None = None,
        value: str | None = None,
        remedy: str | None = None,
        count: int = 1,
    ) -> Finding:
        return Finding(self.severity, self.name, file, line, column, message, count, value, remedy)


def merged(findings: Iterable[Finding]) -> list[Finding]:
    """One finding per cause: those that differ only in their line are counted."""
    causes: dict[tuple[str, str, str | None, str], Finding] = {}
    for finding in dict.fromkeys(findings):
        cause = (finding.rule, finding.file, finding.column, finding.message)
        first = causes.get(cause)
        causes[cause] = replace(first, count=first.count + finding.count) if first else finding
    return list(causes.values())


def has_errors(findings: Iterable[Finding]) -> bool:
    return any(finding.severity == "error" for finding in findings)


def listed(names: Iterable[object], most: int = 12) -> str:
    texts = [str(name) for name in names]
    rest = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(texts[:most]) + rest


def nearest(given: str, valid: Iterable[str]) -> str:
    """A remedy for an unknown name: the closest valid ones, or else the choice."""
    folded = {name.casefold(): name for name in valid}
    close = difflib.get_close_matches(given.casefold(), folded, n=2)
    if close:
        return f"Did you mean {' or '.join(repr(folded[name]) for name in close)}?"
    return f"Choose from: {listed(folded.values())}." if folded else "There is none to choose from."
