"""A language to learn: what each input surfaces as, and how often."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True, eq=False)
class Language:
    """One entry per mapping. `types` and `foils` hold "" where the file gives none."""

    inputs: tuple[str, ...]
    outputs: tuple[str, ...]
    frequencies: np.ndarray
    types: tuple[str, ...]
    foils: tuple[str, ...]
    lines: tuple[int, ...]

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
