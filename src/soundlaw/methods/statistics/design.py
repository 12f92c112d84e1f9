"""From trials and a formula to the columns of a binomial model, coded and named as R would."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from soundlaw.model.columns import as_text
from soundlaw.model.errors import SoundlawError
from soundlaw.model.findings import listed, nearest
from soundlaw.model.formula import Formula, Term, Variable
from soundlaw.model.limits import Limit
from soundlaw.model.trials import Trials

COLUMNS = Limit("model-columns", 300, "coefficients", "A participant or an item belongs in (1 | name).")
INTERCEPT = "(Intercept)"

_FAILURES = {"0", "false", "f", "no", "n", "incorrect", "wrong", "error", "miss", "falsch", "faux"}
_SUCCESSES = {"1", "true", "t", "yes", "y", "correct", "right", "hit", "wahr", "vrai"}

Named = dict[str, np.ndarray]


@dataclass(frozen=True)
class Grouping:
    """`codes` gives each row's level. `effects` are the columns that vary by level, the intercept first."""

    name: str
    codes: np.ndarray
    effects: Named

    @property
    def levels(self) -> int:
        return int(self.codes.max()) + 1


@dataclass(frozen=True)
class Response:
    """`success` says in words what is counted."""

    successes: np.ndarray
    failures: np.ndarray
    success: str


@dataclass
class Coder:
    """Codes the `rows` of the trials. `baseline` gives a factor's reference level, by column."""

    trials: Trials
    rows: list[int]
    coding: Literal["treatment", "sum"] = "treatment"
    baseline: Mapping[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    def columns(self, terms: Sequence[Term]) -> Named:
        """A factor loses a level only where the term without it is in the model too."""
        columns: Named = {}
        spanned = set(map(frozenset, terms[:1] if terms[0] == () else ()))
        for term in terms:
            product: Named = {"": np.ones(len(self.rows))}
            for variable in term:
                rest = frozenset(term) - {variable}
                has_margin = any(rest <= other for other in spanned) and bool(rest or frozenset() in spanned)
                parts = self._variable(variable, contrasts=has_margin)
                if len(term) == 1 and self._is_factor(variable):
                    spanned.add(frozenset())
                COLUMNS.check(len(columns) + len(product) * len(parts))
                product = {f"{a}:{b}" if a else b: x * y for b, y in parts.items() for a, x in product.items()}
            spanned.add(frozenset(term))
            for name, values in product.items():
                if name in columns:
                    raise SoundlawError(f"Two coefficients would be called {name!r}. Rename a column or a level.")
                columns[name or INTERCEPT] = values
        return columns

    def groupings(self, formula: Formula) -> list[Grouping]:
        groupings = []
        for part in formula.random:
            name = ":".join(part.grouping)
            levels, codes = np.unique(
                np.stack([self._factor(c)[1] for c in part.grouping]), axis=1, return_inverse=True
            )
            if levels.shape[1] < 2:
                raise SoundlawError(f"The grouping {name} has only one level. Leave its term out of the formula.")
            groupings.append(Grouping(name, codes.ravel(), self.columns(part.terms)))
        return groupings

    def response(self, formula: Formula) -> Response:
        name = formula.response
        if formula.failures:
            successes, failures = self._counts(name), self._counts(formula.failures)
            if formula.subtracted:
                failures = failures - self._counts(formula.subtracted)
                self._require(failures >= 0, f"{formula.subtracted} is more than {formula.failures}. Correct the row.")
            return Response(successes, failures, name)
        levels, codes = self._factor(name)
        if len(levels) == 1:
            raise SoundlawError(f"{name} is {levels[0]} on every trial, so there is nothing to model.")
        if len(levels) > 2:
            raise SoundlawError(
                f"A binomial response has two values, but {name} has {len(levels):,}: {listed(levels, 6)}. "
                "Recode it as 0 and 1, or give counts as cbind(right, wrong). Continuous responses cannot be fitted."
            )
        failure = self._baseline(name, levels)
        if failure is None:
            first, second = (level.casefold() for level in levels)
            failure = int(first in _SUCCESSES and second in _FAILURES)
            if levels[failure].casefold() not in _FAILURES:
                self.notes.append(f"{levels[1]!r} counts as success. To reverse that: --baseline {name}={levels[1]}")
        return Response((codes != failure) * 1.0, (codes == failure) * 1.0, f"{name} = {levels[1 - failure]}")

    def _header(self, name: str) -> str:
        return self.trials.header(name) or name

    def _is_factor(self, variable: Variable) -> bool:
        header = self._header(variable.column)
        return variable.function == "factor" or header not in self.trials.numbers

    def _variable(self, variable: Variable, *, contrasts: bool) -> Named:
        if not self._is_factor(variable):
            return {str(variable): self._transformed(variable)}
        if variable.function not in ("", "factor") or variable.power != 1:
            raise SoundlawError(f"{variable} needs numbers, but {variable.column} is text.")
        levels, codes = self._factor(variable.column)
        if len(levels) < 2:
            raise SoundlawError(f"{variable.column} is {levels[0]} on every trial. Leave it out of the formula.")
        COLUMNS.check(len(levels) - 1)
        columns = {f"{variable}{level}": (codes == code) * 1.0 for code, level in enumerate(levels)}
        if not contrasts:
            return columns
        base = self._baseline(variable.column, levels)
        if base is None:
            base = 0 if self.coding == "treatment" else -1
        reference = columns.pop(f"{variable}{levels[base]}")
        return columns if self.coding == "treatment" else {name: own - reference for name, own in columns.items()}

    def _transformed(self, variable: Variable) -> np.ndarray:
        values = self._numbers(variable.column)
        with np.errstate(all="ignore"):
            for function in filter(None, (variable.inner, variable.function)):
                if function == "scale":
                    values = (values - values.mean()) / values.std(ddof=1)
                else:
                    values = {"log": np.log, "sqrt": np.sqrt}[function](values)
            values = values**variable.power
        self._require(np.isfinite(values), f"{variable} is not a finite number. Correct the row, or the formula.")
        return values

    def _numbers(self, name: str) -> np.ndarray:
        return np.array(self.trials.numbers[self._header(name)], dtype=float)[self.rows]

    def _counts(self, name: str) -> np.ndarray:
        if self._header(name) not in self.trials.numbers:
            raise SoundlawError(f"cbind() needs counts, but {name} is text.")
        counts = self._numbers(name)
        self._require((counts >= 0) & (counts % 1 == 0), f"{name} is not a count. Give whole numbers from 0 up.")
        return counts

    def _factor(self, name: str) -> tuple[list[str], np.ndarray]:
        """Levels in numerical or alphabetical order, and each row's place among them."""
        header = self._header(name)
        if header in self.trials.numbers:
            values, codes = np.unique(self._numbers(name), return_inverse=True)
            return [as_text(value) for value in values.tolist()], codes
        column = self.trials.cells[header]
        cells = [str(column[row]) for row in self.rows]
        levels = sorted(set(cells), key=lambda level: (level.casefold(), level.swapcase()))
        places = {level: place for place, level in enumerate(levels)}
        return levels, np.array([places[cell] for cell in cells])

    def _baseline(self, name: str, levels: list[str]) -> int | None:
        for column, level in self.baseline.items():
            if self._header(column) == self._header(name):
                for spellings in (levels, [other.casefold() for other in levels]):
                    if (wanted := level if spellings is levels else level.casefold()) in spellings:
                        return spellings.index(wanted)
                raise SoundlawError(f"{name} has no level {level!r}. {nearest(level, levels)}")
        return None

    def _require(self, holds: np.ndarray, message: str) -> None:
        if not holds.all():
            raise SoundlawError(f"Line {self.trials.lines[self.rows[int(holds.argmin())]]} of the trials: {message}")


def complete_rows(trials: Trials, names: Sequence[str]) -> list[int]:
    """The rows with a value in each of these columns."""
    columns = [trials.cells[trials.header(name) or name] for name in names]
    gaps = {row for column in columns if None in column for row, cell in enumerate(column) if cell is None}
    if len(gaps) == len(trials.lines):
        raise SoundlawError(f"No trial has a value in all of {listed(names)}. Leave the empty column out.")
    return [row for row in range(len(trials.lines)) if row not in gaps]
