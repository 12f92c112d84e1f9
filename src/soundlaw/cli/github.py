"""Findings and verdicts as GitHub Actions shows them."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from soundlaw.model.findings import Finding

if TYPE_CHECKING:
    from soundlaw.catalogue.outcome import Outcome

MOST_LINES = 20


class Run(NamedTuple):
    """`outcome` is the reason, for an experiment that has none."""

    id: str
    state: str
    outcome: "Outcome | str"


def _escaped(text: str, special: str = "") -> str:
    """A line break in a user's text would otherwise start a workflow command of its own."""
    return re.sub(f"[%\r\n{special}]", lambda match: f"%{ord(match[0]):02X}", text)


def annotation(finding: Finding) -> str:
    properties = {"file": finding.file, "line": finding.line, "title": finding.rule}
    place = ",".join(f"{name}={_escaped(str(value), ':,')}" for name, value in properties.items() if value)
    return f"::{finding.severity} {place}::{_escaped(finding.text)}"


def _literal(text: str) -> str:
    return re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", " ".join(text.split()))


def markdown_summary(runs: Sequence[Run]) -> str:
    lines = [
        "## Experiments",
        "",
        "| Experiment | State | Differences | Claims reproduced |",
        "| --- | --- | --- | --- |",
    ]
    details = []
    for name, state, outcome in runs:
        if isinstance(outcome, str):
            cells, notes = ["", ""], [outcome]
        else:
            claims, differences = outcome.claims, outcome.differences
            reproduced = f"{sum(j.verdict == 'reproduced' for j in claims)} of {len(claims)}" if claims else ""
            cells = ["not compared" if differences is None else str(len(differences)), reproduced]
            notes = [f"Verdict changed to {j.verdict or 'none'}: {j.claim.says}" for j in claims if j.changed]
            notes += map(str, (*outcome.failures, *(differences or ())))
        lines.append(f"| {' | '.join([_literal(name), state, *cells])} |")
        if state == "failed":
            details += ["", f"### {_literal(name)}", "", *(f"- {_literal(note)}" for note in notes[:MOST_LINES])]
            details += [f"- and {len(notes) - MOST_LINES:,} more"] if len(notes) > MOST_LINES else []
    return "\n".join(lines + details if runs else ["No experiment is touched by this change."]) + "\n"
