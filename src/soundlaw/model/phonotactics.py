"""Tiers and constraints: as files write them, and as sets of an alphabet's symbols."""

from dataclasses import dataclass

from soundlaw.model.alphabet import LONGEST_CONSTRAINT, Members

DEFAULT_TIER = "default"


@dataclass(frozen=True)
class Projection:
    """A tier as written. `segments` is a class, or empty for all; `features` is empty when all are visible."""

    name: str
    segments: str = ""
    features: tuple[str, ...] = ()
    shortest: int = 1
    longest: int = LONGEST_CONSTRAINT
    line: int | None = None


@dataclass(frozen=True)
class WrittenConstraint:
    """`segments` is the tier's class when the file gives it; the Java learner gives those that it `skips`."""

    tier: str
    classes: tuple[str, ...]
    weight: float | None
    line: int
    segments: str = ""
    skips: tuple[str, ...] = ()


@dataclass(frozen=True)
class Tier:
    """`members` has the word edge. `source` is the constraint from which the tier was induced."""

    name: str
    members: Members
    features: tuple[str, ...] = ()
    shortest: int = 1
    longest: int = LONGEST_CONSTRAINT
    source: str = ""


@dataclass(frozen=True)
class Constraint:
    """Violated by each run of symbols on the tier that belong to `classes`, in order."""

    tier: Tier
    classes: tuple[Members, ...]
    name: str

    @property
    def label(self) -> str:
        return self.name if self.tier.name == DEFAULT_TIER else f"{self.name} on {self.tier.name}"
