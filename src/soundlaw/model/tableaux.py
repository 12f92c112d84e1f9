"""Inputs, their candidates, and the candidates' counts and constraint violations."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class Tableaux:
    """One row per candidate; the rows of a tableau are adjacent.

    With hidden structure a row is one parse (`hidden`) of an overt form (`candidates`), and the
    form's count stands on its first parse alone.
    """

    constraints: tuple[str, ...]
    short_names: tuple[str, ...]
    inputs: tuple[str, ...]
    starts: np.ndarray
    candidates: tuple[str, ...]
    counts: np.ndarray
    violations: np.ndarray
    hidden: tuple[str, ...] | None = None

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.starts, append=len(self.candidates))

    @cached_property
    def tableau_of_row(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.inputs)), self.sizes)

    @cached_property
    def row_inputs(self) -> list[str]:
        return [self.inputs[tableau] for tableau in self.tableau_of_row.tolist()]

    @cached_property
    def shares(self) -> np.ndarray:
        """Each row's share of its tableau's count; NaN where nothing was observed."""
        totals = np.add.reduceat(self.counts, self.starts)[self.tableau_of_row]
        return np.divide(self.counts, totals, out=np.full(len(totals), np.nan), where=totals > 0)

    @cached_property
    def pair_counts(self) -> dict[tuple[str, str], float]:
        """Counts by input and candidate, added up over the tableaux that repeat an input."""
        counts: dict[tuple[str, str], float] = {}
        for name, candidate, count in zip(self.row_inputs, self.candidates, self.counts.tolist(), strict=True):
            counts[name, candidate] = counts.get((name, candidate), 0) + count
        return counts

    def rows(self, tableau: int) -> slice:
        start = int(self.starts[tableau])
        return slice(start, start + int(self.sizes[tableau]))

    def constraint_index(self, name: str) -> int | None:
        """Find a constraint by full name, short name, or either in another letter case."""
        for fold in (str, str.casefold):
            for names in (self.constraints, self.short_names):
                matches = [index for index, known in enumerate(names) if fold(known) == fold(name)]
                if len(matches) == 1:
                    return matches[0]
        return None
