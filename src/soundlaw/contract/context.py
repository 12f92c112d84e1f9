"""What a runner declares about its tables, and what the frame gives it while it runs."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.random import Generator

EXACT = 0.0

Tables = dict[str, Any]
"""Tables by name, each in a form that `soundlaw.model.columns.as_columns` takes."""


@dataclass(frozen=True)
class Table:
    """`keys` identify a row. `values` gives each other column its tolerance: a rerun may differ from the
    stored number by tolerance × max(1, |stored|). Columns that depend on the input, such as one per
    constraint, are allowed when `more` gives their tolerance. The command prints tables that are `shown`,
    less their `wide` columns."""

    description: str
    keys: tuple[str, ...]
    values: Mapping[str, float]
    more: float | None = None
    shown: bool = False
    wide: tuple[str, ...] = ()

    @property
    def columns(self) -> tuple[str, ...]:
        return (*self.keys, *self.values)


@dataclass
class Context:
    """`progress` takes the share of the work that is done, from 0 to 1."""

    seed: int
    progress: Callable[[float], None] = lambda share: None
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def rng(self) -> "Generator":
        from numpy.random import default_rng

        return default_rng(self.seed)

    def warn(self, message: str) -> None:
        self.warnings.append(message)
