"""A grammar that builds its own candidates: operations (GEN) and constraints (CON)."""

import re
from dataclasses import dataclass, replace
from typing import Literal

from soundlaw.model.rewrite import Alphabet, Pattern, Rewrite

Framework = Literal["serial", "stratal"]


@dataclass(frozen=True, eq=False)
class Operation:
    """One change that GEN may make. `violates` names the faithfulness constraints that it violates once."""

    name: str
    rewrite: Rewrite
    violates: tuple[str, ...]
    only: Framework | None = None


@dataclass(frozen=True, eq=False)
class Markedness:
    """One violation for each match, or with `rewards`, minus one."""

    name: str
    pattern: Pattern | re.Pattern[str]
    rewards: bool = False


@dataclass(frozen=True)
class Faithfulness:
    name: str


@dataclass(frozen=True)
class SerialMarkedness:
    """Violated when a derivation satisfies both constraints, but not `first` in an earlier step than `then`."""

    name: str
    first: str
    then: str


Constraint = Markedness | Faithfulness | SerialMarkedness


@dataclass(frozen=True, eq=False)
class Grammar:
    """`segments` is empty when the grammar does not list them."""

    alphabet: Alphabet
    segments: frozenset[str]
    operations: tuple[Operation, ...]
    constraints: tuple[Constraint, ...]

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(constraint.name for constraint in self.constraints)

    def within(self, framework: Framework) -> "Grammar":
        """The operations and constraints that a framework uses."""
        operations = tuple(operation for operation in self.operations if operation.only in (None, framework))
        kept = (c for c in self.constraints if framework == "serial" or not isinstance(c, SerialMarkedness))
        return replace(self, operations=operations, constraints=tuple(kept))
