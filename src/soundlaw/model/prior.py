"""Numbers attached to constraints by name: Gaussian priors and weights."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

_MAP = re.compile(r"\*?\s*map\s*[(\[]\s*([^,;\s]+)\s*[,;]\s*([^,;\s]+)\s*[)\]]", re.IGNORECASE)


def map_name(source: str, target: str) -> str:
    return f"*Map({source},{target})"


def mapped_sounds(constraint: str) -> tuple[str, str] | None:
    """The two sounds of a *Map constraint; None for any other."""
    match = _MAP.fullmatch(constraint)
    return (match[1], match[2]) if match else None


@dataclass(frozen=True)
class PriorTable:
    """A prior as its file gives it. `spread_is` is None when the file does not say which spread it holds."""

    constraints: tuple[str, ...]
    means: tuple[float | None, ...]
    spreads: tuple[float | None, ...]
    spread_is: Literal["sd", "variance"] | None
    lines: tuple[int, ...]

    def for_maps_of(self, constraints: Sequence[str]) -> "PriorTable":
        """A whole P-map, cut down to these constraints' *Map rows and spelt as they are, in either order of sounds.

        If one of their *Map constraints has no row, the table is left as it is, so that a misspelt row is an error.
        """
        wanted = {pair: name for name in constraints if (pair := mapped_sounds(name))}
        pairs = list(map(mapped_sounds, self.constraints))
        row_of = {pair[::-1]: row for row, pair in enumerate(pairs) if pair and pair not in wanted}
        row_of |= {pair: row for row, pair in enumerate(pairs) if pair}
        if not wanted or not wanted.keys() <= row_of.keys():
            return self
        names = {row: name for row, name in enumerate(self.constraints) if not pairs[row]}
        names |= {row_of[pair]: name for pair, name in wanted.items()}
        return replace(
            self,
            constraints=tuple(names.values()),
            means=tuple(self.means[row] for row in names),
            spreads=tuple(self.spreads[row] for row in names),
            lines=tuple(self.lines[row] for row in names),
        )


@dataclass(frozen=True, eq=False)
class Prior:
    """A Gaussian per constraint, in the tableaux's order. Precision is 1 / variance; 0 means no prior.

    Every weight also pays `l1` for each unit of its size, and lies between `lower` and `upper`.
    """

    mean: np.ndarray
    precision: np.ndarray
    l1: float = 0.0
    lower: float = 0.0
    upper: float = np.inf

    def only(self, constraints: list[int]) -> "Prior":
        return replace(self, mean=self.mean[constraints], precision=self.precision[constraints])

    @classmethod
    def flat(cls, constraints: int) -> "Prior":
        return cls(np.zeros(constraints), np.zeros(constraints))


@dataclass(frozen=True)
class Weights:
    constraints: tuple[str, ...]
    values: tuple[float, ...]
    lines: tuple[int, ...]
