"""Numbers attached to constraints by name: Gaussian priors and weights."""

from dataclasses import dataclass
from typing import Literal

import numpy as np


@dataclass(frozen=True)
class PriorTable:
    """A prior as its file gives it. `spread_is` is None when the file does not say which spread it holds."""

    constraints: tuple[str, ...]
    means: tuple[float | None, ...]
    spreads: tuple[float | None, ...]
    spread_is: Literal["sd", "variance"] | None
    lines: tuple[int, ...]


@dataclass(frozen=True, eq=False)
class Prior:
    """A Gaussian per constraint, in the tableaux's order. Precision is 1 / variance; 0 means no prior."""

    mean: np.ndarray
    precision: np.ndarray

    @classmethod
    def flat(cls, constraints: int) -> "Prior":
        return cls(np.zeros(constraints), np.zeros(constraints))


@dataclass(frozen=True)
class Weights:
    constraints: tuple[str, ...]
    values: tuple[float, ...]
    lines: tuple[int, ...]
