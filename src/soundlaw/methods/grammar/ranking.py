"""The tables of a categorical analysis: which grammars, ranked or weighted, make the observed winners win."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from soundlaw.methods.grammar import arguments
from soundlaw.methods.grammar.bounding import Framework, bounded
from soundlaw.methods.grammar.conditions import Conditions, members
from soundlaw.model.tableaux import Tableaux

Rows = list[dict[str, Any]]
# Names of constraints often hold commas, as *Map(t,d) does.
SEPARATOR = "; "


def winning_rows(tableaux: Tableaux) -> np.ndarray:
    """The first most frequent candidate of each tableau that has counts."""
    rows = np.lexsort((-tableaux.counts, tableaux.tableau_of_row))[tableaux.starts]
    return np.asarray(rows[tableaux.counts[rows] > 0])


@dataclass(frozen=True, eq=False)
class Pairs:
    """Winners and their rivals, as rows of the tableaux."""

    tableaux: Tableaux
    winners: np.ndarray
    rivals: np.ndarray

    @classmethod
    def of(cls, tableaux: Tableaux) -> "Pairs":
        winners, winner_of = winning_rows(tableaux), np.full(len(tableaux.inputs), -1)
        winner_of[tableaux.tableau_of_row[winners]] = winners
        winners, rows = winner_of[tableaux.tableau_of_row], np.arange(len(tableaux.candidates))
        return cls(tableaux, winners, rows).only((winners >= 0) & (winners != rows))

    @cached_property
    def differences(self) -> np.ndarray:
        return np.asarray(self.tableaux.violations[self.rivals] - self.tableaux.violations[self.winners])

    def only(self, kept: np.ndarray | list[int]) -> "Pairs":
        return Pairs(self.tableaux, self.winners[kept], self.rivals[kept])

    def tied(self) -> "Pairs":
        return self.only(np.flatnonzero(~self.differences.any(1)))

    def informative(self) -> "Pairs":
        """The first pair of each difference that has an L."""
        rows = np.flatnonzero((self.differences < 0).any(1)).tolist()
        return self.only(sorted({self.differences[row].tobytes(): row for row in reversed(rows)}.values()))

    def named(self, constraints: Iterable[int]) -> str:
        return SEPARATOR.join(self.tableaux.constraints[constraint] for constraint in constraints)

    def labels(self) -> Rows:
        inputs, candidates = self.tableaux.row_inputs, self.tableaux.candidates
        pairs = zip(self.winners.tolist(), self.rivals.tolist(), strict=True)
        return [{"input": inputs[rival], "winner": candidates[won], "rival": candidates[rival]} for won, rival in pairs]

    def table(self) -> Rows:
        """A comparative tableau."""
        return [
            label | {"w": self.named(np.flatnonzero(row > 0)), "l": self.named(np.flatnonzero(row < 0))}
            for label, row in zip(self.labels(), self.differences, strict=True)
        ]


def ranked(pairs: Pairs) -> dict[str, Any]:
    """Optimality Theory. The arguments and the number of rankings are left out if their search is too long."""
    names, conditions = pairs.tableaux.constraints, Conditions.of(pairs.differences)
    demotion = conditions.demote()
    strata = [(number, constraint) for number, stratum in enumerate(demotion.strata, 1) for constraint in stratum]
    tables: dict[str, Any] = {"strata": [{"stratum": number, "constraint": names[c]} for number, c in strata]}
    if demotion.unranked:
        return tables | {
            "unranked": [{"constraint": names[constraint]} for constraint in demotion.unranked],
            "remaining": pairs.only(list(members(demotion.remaining))).table(),
            "conflict": pairs.only(conditions.conflict()).table(),
            "summary": {"consistent": False, "rankings": 0},
        }
    tables["hasse"] = [{"higher": names[a], "lower": names[b]} for a, b in arguments.hasse(conditions)]
    if bases := arguments.bases(conditions):
        for name, basis in zip(("informative", "arguments"), bases, strict=True):
            tables[name] = [{"w": pairs.named(own.higher), "l": pairs.named(own.lower)} for own in basis]
        # The basis admits the same rankings, and its few rows fall into independent groups sooner.
        conditions = _conditions_of(bases[1], len(names))
    return tables | {"summary": {"consistent": True, "rankings": arguments.count_rankings(conditions)}}


def weighted(pairs: Pairs) -> dict[str, Any]:
    """Harmonic Grammar."""
    from soundlaw.methods.grammar import harmonic

    weights = harmonic.least_weights(pairs.differences)
    if weights is None:
        return {"conflict": pairs.only(harmonic.conflict(pairs.differences)).table(), "summary": {"consistent": False}}
    return {
        "weights": {"constraint": pairs.tableaux.constraints, "weight": weights},
        "summary": {"consistent": True, "total_weight": weights.sum()},
    }


def bounded_table(tableaux: Tableaux, framework: Framework) -> Rows:
    rows: Rows = []
    known: dict[bytes, dict[int, int | None]] = {}
    for tableau, name in enumerate(tableaux.inputs):
        violations, forms = tableaux.violations[tableaux.rows(tableau)], tableaux.candidates[tableaux.rows(tableau)]
        if (key := violations.tobytes()) not in known:
            known[key] = bounded(violations + 0.0, framework)
        for row, by in known[key].items():
            cause = {"bounding": "collective", "by": None} if by is None else {"bounding": "simple", "by": forms[by]}
            rows.append({"input": name, "candidate": forms[row], **cause})
    return rows


def _conditions_of(basis: list[arguments.Argument], constraints: int) -> Conditions:
    differences = np.zeros((len(basis), constraints))
    for row, argument in zip(differences, basis, strict=True):
        row[list(argument.higher)], row[list(argument.lower)] = 1, -1
    return Conditions.of(differences)
