"""A result's tableaux, laid out as phonologists write them.

Any runner with an input of the kind `tableaux` gets them. What the run adds is found by column names alone:
`weight` or `stratum` in a table keyed by constraint, and `harmony` or `probability` in one keyed by candidate.
An input of the kind `weights` gives weights too.
"""

import itertools
import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from soundlaw.catalogue.cell import named
from soundlaw.catalogue.outcome import Outcome
from soundlaw.catalogue.plan import levels_of
from soundlaw.catalogue.result import loaded_input
from soundlaw.catalogue.runners import get_runner
from soundlaw.contract import Input
from soundlaw.contract.constraints import weight_vector
from soundlaw.model.columns import Value, as_text, matching_rows
from soundlaw.report.display import rounded

if TYPE_CHECKING:
    import numpy as np

    from soundlaw.model.tableaux import Tableaux

MOST_SETS = 6
MOST_TABLEAUX = 100
MOST_CANDIDATES = 30
# With more constraints than this, a tableau has only those that its candidates violate.
MANY_CONSTRAINTS = 12
MOST_STARS = 5
TIE = 1e-9


@dataclass(frozen=True)
class Constraint:
    """`is_tied` says that it shares its stratum with the one before it."""

    name: str
    weight: str
    is_tied: bool


@dataclass(frozen=True)
class Candidate:
    """Marks from `shaded_from` on play no part in the choice. `figures` go with the set's `headings`."""

    form: str
    wins: bool
    marks: list[str]
    shaded_from: int
    figures: list[str]


@dataclass(frozen=True)
class Tableau:
    input: str
    constraints: list[Constraint]
    candidates: list[Candidate]


@dataclass(frozen=True)
class TableauSet:
    """The tableaux of one cell of the sweep. `notes` explain the signs, and say what is left out."""

    label: str
    headings: list[str]
    tableaux: list[Tableau]
    notes: list[str]


def tableau_sets(outcome: Outcome) -> list[TableauSet]:
    sets, seen = [], set()
    for labels, settings in itertools.islice(_cells(outcome), MOST_SETS):
        if (place := _input_place(outcome, settings, "tableaux")) is None:
            continue
        if (loaded := loaded_input(outcome, place)) is None:
            return [TableauSet("", [], [], ["The tableaux that this run read are not on this machine as they were."])]
        layout = _Layout(loaded.value, _given_weights(outcome, settings, loaded.value), outcome, labels)
        # Cells that add nothing to the same tableaux would only repeat them.
        if layout.has_grammar or place not in seen:
            sets.append(layout.tableau_set(named(labels) if layout.has_grammar or len(outcome.inputs) > 1 else ""))
        seen.add(place)
    if len(sets) == MOST_SETS < outcome.cells:
        sets[0].notes.append(f"Tableaux are given for the first {MOST_SETS} of {outcome.cells:,} cells.")
    return sets


def _cells(outcome: Outcome) -> Iterator[tuple[dict[str, Value], dict[str, Any]]]:
    """The labels and settings of each cell that did not fail."""
    spec, failed = outcome.spec, [failure.labels for failure in outcome.failures]
    for levels in itertools.product(*(levels_of(axis, levels) for axis, levels in spec.sweep.items())):
        labels = {axis: label for axis, (label, _) in zip(spec.sweep, levels, strict=True)}
        if labels not in failed:
            yield labels, spec.settings | {name: value for _, group in levels for name, value in group.items()}


def _input_place(outcome: Outcome, settings: dict[str, Any], kind: str) -> int | None:
    """Which of the run's inputs a cell has as its first setting of this kind."""
    kinds = get_runner(outcome.spec.runner).settings.kinds()
    given = next((settings.get(name) for name in kinds if kinds[name] == kind), None)
    places = (p for p, record in enumerate(outcome.inputs) if (record["kind"], record["input"]) == (kind, given))
    return next(places, None)


def _given_weights(outcome: Outcome, settings: dict[str, Any], tableaux: "Tableaux") -> list[float]:
    place = _input_place(outcome, settings, "weights")
    if place is None or (loaded := loaded_input(outcome, place)) is None:
        return []
    weights: list[float] = weight_vector(Input(path=loaded.file).holding(loaded.value, loaded.file), tableaux).tolist()
    return weights


def _column(outcome: Outcome, labels: dict[str, Value], name: str, keys: dict[str, Sequence[str]]) -> list[Any]:
    """A result's column in the order of `keys`, or an empty list unless it has a number for each."""
    for table_name, declared in get_runner(outcome.spec.runner).tables.items():
        table = outcome.columns.get(table_name, {})
        if {name, *keys, *labels} <= table.keys() and set(declared.keys) <= {name, *keys}:
            by_key = defaultdict(list)
            for row in matching_rows(table, labels):
                by_key[tuple(table[key][row] for key in keys)].append(table[name][row])
            # An input may come back once per trial, so rows of one key are taken in turn.
            turns = {key: itertools.cycle(values) for key, values in by_key.items()}
            values = [next(turns[key]) if key in turns else None for key in zip(*keys.values(), strict=True)]
            if all(isinstance(value, int | float) for value in values):
                return values
    return []


class _Layout:
    def __init__(self, tableaux: "Tableaux", weights: list[float], outcome: Outcome, labels: dict[str, Value]) -> None:
        self._tableaux = tableaux
        constraints: dict[str, Sequence[str]] = {"constraint": tableaux.constraints}
        rows: dict[str, Sequence[str]] = {"input": tableaux.row_inputs, "candidate": tableaux.candidates}
        self._weights = _column(outcome, labels, "weight", constraints) or weights
        self._strata = [] if self._weights else _column(outcome, labels, "stratum", constraints)
        self._probabilities = _column(outcome, labels, "probability", rows)
        # Beside probabilities that do not come from harmony, the weights may be ranking values, which are not summed.
        is_summed = self._weights and (_column(outcome, labels, "harmony", rows) or not self._probabilities)
        self._harmonies = (tableaux.violations @ self._weights).tolist() if is_summed else []
        forms = list(zip(tableaux.tableau_of_row.tolist(), tableaux.candidates, strict=True))
        first_parse: dict[tuple[int, str], int] = {}
        self._first_parses = [first_parse.setdefault(form, row) for row, form in enumerate(forms)]
        self._merits = self._probabilities or tableaux.counts[self._first_parses].tolist()
        figures = {
            "H": self._harmonies,
            "p": self._once_a_form(self._probabilities),
            "observed": self._once_a_form(tableaux.shares.tolist() if self._probabilities else []),
            "count": self._once_a_form(tableaux.counts.tolist() if set(tableaux.counts.tolist()) - {0, 1} else []),
        }
        self._figures = {
            heading: rounded(values, exponents=False)
            for heading, values in figures.items()
            if any(value is not None for value in values)
        }
        rank = [-weight for weight in self._weights] or self._strata or [0] * len(tableaux.constraints)
        self._order = sorted(range(len(rank)), key=rank.__getitem__)
        self.has_grammar = bool(self._weights or self._strata or self._probabilities)

    def _once_a_form(self, values: list[float]) -> list[float | None]:
        """With hidden structure, what belongs to an overt form stands on its first parse."""
        return [v if self._first_parses[row] == row and not math.isnan(v) else None for row, v in enumerate(values)]

    def _best_rows(self, number: int) -> tuple[list[int], list[int]]:
        """The rows to show and the winners, which are the most harmonic parses of the best forms."""
        every = range(len(self._merits))[self._tableaux.rows(number)]
        harmony = {row: self._harmonies[row] if self._harmonies else 0 for row in every}
        ranked = sorted(every, key=lambda row: (-self._merits[row], harmony[row]))[:MOST_CANDIDATES]
        best = [row for row in ranked if 0 < self._merits[ranked[0]] - TIE < self._merits[row]]
        rivals = {
            row: [other for other in best if self._first_parses[other] == self._first_parses[row]] for row in best
        }
        winners = [row for row in best if all(harmony[row] < harmony[other] + TIE for other in rivals[row])]
        return sorted({*ranked, *(self._first_parses[row] for row in winners)}), winners

    def tableau_set(self, label: str) -> TableauSet:
        count = len(self._tableaux.inputs)
        drawn = [self._tableau(number) for number in range(min(count, MOST_TABLEAUX))]
        winner = "most probable" if self._probabilities else "most frequently observed"
        notes = {
            f"☞ marks the {winner} candidate.": any(c.wins for t in drawn for c in t.candidates),
            "Under each constraint is its weight or ranking value.": self._weights,
            "H is harmony, the weighted sum of violations.": "H" in self._figures,
            "p is the predicted probability.": self._probabilities,
            "The figures of an overt form stand on its first parse.": self._tableaux.hidden and self._probabilities,
            "Solid lines part the strata, and ! marks a fatal violation.": self._strata,
            "Constraints that no candidate violates are left out.": len(self._order) > MANY_CONSTRAINTS,
            f"Only the best {MOST_CANDIDATES} candidates are given.": self._tableaux.sizes.max() > MOST_CANDIDATES,
            f"These are the first {MOST_TABLEAUX} of {count:,} tableaux.": count > MOST_TABLEAUX,
        }
        return TableauSet(label, list(self._figures), drawn, [note for note, applies in notes.items() if applies])

    def _tableau(self, number: int) -> Tableau:
        tableaux = self._tableaux
        rows, winners = self._best_rows(number)
        order = self._order
        if len(order) > MANY_CONSTRAINTS:
            order = [index for index in order if tableaux.violations[rows, index].any()]
        violations = tableaux.violations[rows][:, order]
        strata = [self._strata[index] for index in order] if self._strata else []
        fatal, decided = _fatal_marks(violations, strata)
        weights = rounded(self._weights, exponents=False)
        constraints = [
            Constraint(
                tableaux.constraints[index],
                weights[index] if weights else "",
                is_tied=bool(strata and place and strata[place] == strata[place - 1]),
            )
            for place, index in enumerate(order)
        ]
        candidates = []
        for line, row in enumerate(rows):
            place, allowed, end = fatal.get(line, (None, 0, decided))
            marks = [self._mark(n, allowed if p == place else None) for p, n in enumerate(violations[line].tolist())]
            parse = tableaux.hidden[row] if tableaux.hidden else ""
            form = tableaux.candidates[row] + (f" {parse}" if parse not in ("", tableaux.candidates[row]) else "")
            figures = [texts[row] for texts in self._figures.values()]
            candidates.append(Candidate(form, row in winners, marks, end, figures))
        name = tableaux.inputs[number]
        return Tableau(name if name[:1] in "/|" else f"/{name}/", constraints, candidates)

    def _mark(self, count: float, allowed: float | None) -> str:
        """Stars, or numbers under weights. A fatal mark has ! after the first star that the best rival lacks."""
        if self._weights or count % 1 or not 0 <= count <= MOST_STARS:
            return (as_text(count) if count else "") + ("" if allowed is None else "!")
        stars = "*" * int(count)
        return stars if allowed is None else f"{stars[: int(allowed) + 1]}!{stars[int(allowed) + 1 :]}"


def _fatal_marks(violations: "np.ndarray", strata: list[int]) -> tuple[dict[int, tuple[int, float, int]], int]:
    """For each loser: the column at which it loses, the marks that it could have had there, and where that stratum
    ends. Then the column from which one candidate is left. The marks of a stratum are pooled."""
    alive, fatal, start = list(range(len(violations))), {}, 0
    for _, members in itertools.groupby(strata):
        end = start + len(list(members))
        pooled = violations[:, start:end].sum(1)
        best = min(alive, key=pooled.__getitem__)
        for line in (line for line in alive if pooled[line] > pooled[best]):
            place = next(p for p in range(start, end) if violations[line, p] > violations[best, p])
            fatal[line] = (place, violations[best, place], end)
        alive, start = [line for line in alive if line not in fatal], end
        if len(alive) == 1:
            return fatal, end
    return fatal, violations.shape[1]
