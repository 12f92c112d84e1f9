"""A language to learn: what each input surfaces as, and how often."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from soundlaw.model.tableaux import Tableaux


@dataclass(frozen=True, eq=False)
class Language:
    """One entry per mapping. `types` and `foils` hold "" where the file gives none."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    frequencies: np.ndarray
    types: tuple[str, ...]
    foils: tuple[str, ...]
    lines: tuple[int, ...]

    @classmethod
    def observed_in(cls, tableaux: Tableaux) -> "Language":
        """The candidates that have counts."""
        counts = {pair: count for pair, count in tableaux.pair_counts.items() if count}
        inputs, outputs = zip(*counts, strict=True)
        blank = ("",) * len(counts)
        return cls(inputs, outputs, np.array(list(counts.values())), blank, blank, (0,) * len(counts))

    @cached_property
    def distinct_inputs(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(self.inputs))

    @cached_property
    def input_of(self) -> np.ndarray:
        """Each mapping's place in `distinct_inputs`."""
        places = {form: place for place, form in enumerate(self.distinct_inputs)}
        return np.array([places[form] for form in self.inputs])

    @cached_property
    def shares(self) -> np.ndarray:
        """Each mapping's share of its input's frequency: 1 unless the input varies, and 0 if it is never heard."""
        totals = np.bincount(self.input_of, self.frequencies)[self.input_of]
        return np.divide(self.frequencies, totals, out=np.zeros(len(totals)), where=totals > 0)

    def among(self, names: list[str]) -> np.ndarray:
        """Which mappings have one of these types or inputs."""
        types = {name.casefold() for name in names}
        return np.array([i in names or t.casefold() in types for i, t in zip(self.inputs, self.types, strict=True)])

    def weights(self, skew: str | None = None, skewed: list[str] | None = None, factor: float = 1) -> np.ndarray:
        """Frequencies that sum to 1. UNI makes the inputs equally frequent; HI then multiplies the `skewed` ones
        by `factor`, and LO the others."""
        weights = self.shares if skew else self.frequencies
        if skew in ("HI", "LO"):
            weights = weights * np.where(self.among(skewed or []) == (skew == "HI"), factor, 1)
        return np.asarray(weights / weights.sum())
