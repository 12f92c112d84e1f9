"""An experiment's `experiment.json`."""

from typing import Annotated, Any, Literal, Self

from pydantic import ConfigDict, Field, NonNegativeFloat, NonNegativeInt, model_validator

from soundlaw.catalogue.manifest import Text
from soundlaw.contract.settings import Scalar, Strict, Where

Verdict = Literal["reproduced", "not-reproduced"]


class Quantity(Strict):
    """One value of a result."""

    table: str
    """One of the runner's tables."""
    column: str
    """One of that table's columns."""
    where: Where = {}
    """The values, or lists of values, that pick the row. Sweep axes are columns too."""
    aggregate: Literal["min", "max", "mean", "sum", "count"] | None = None
    """How several rows become one value."""
    minus: "Quantity | None" = None
    """A quantity to subtract."""


class Claim(Strict):
    """What a paper says: `value` is near `published`, within bounds, or above another quantity."""

    says: Text
    """The claim in words."""
    source: Text
    """Where it is made."""
    value: Quantity
    """What the rerun gives."""
    published: Scalar | None = None
    """The paper's value."""
    tolerance: NonNegativeFloat = 0
    """How far from `published` the value may be."""
    at_least: float | None = None
    """A lower bound."""
    at_most: float | None = None
    """An upper bound."""
    above: Quantity | None = None
    """A quantity that the value exceeds."""
    verdict: Verdict
    """The recorded verdict. A run fails when it finds the other."""
    why: str = ""
    """Why a claim does not reproduce."""

    @model_validator(mode="after")
    def _one_test(self) -> Self:
        bounded = self.at_least is not None or self.at_most is not None
        if (self.published is not None) + bounded + (self.above is not None) != 1:
            raise ValueError("give one of: published; at_least and/or at_most; above")
        if self.verdict == "not-reproduced" and not self.why.strip():
            raise ValueError("a claim that is not reproduced needs a why")
        return self


class Compared(Strict):
    """A table that is stored in `expected/`. A string stands for the whole of that table."""

    model_config = ConfigDict(json_schema_extra=lambda schema: schema.update(type=["string", "object"]))

    table: str
    """One of the runner's tables."""
    where: Where = {}
    """Store only these rows."""
    columns: list[str] | None = None
    """Store only these columns, beside the keys."""
    tolerances: dict[str, NonNegativeFloat] = {}
    """Tolerances by column, in place of the runner's."""

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, given: Any) -> Any:
        return {"table": given} if isinstance(given, str) else given


class Spec(Strict):
    """A runner, its settings, and what the result is held against. It has plain values, never code."""

    format: Literal[1]
    """The version of this file format."""
    title: Text
    """One line that names the experiment."""
    description: str = ""
    """The question, which published set-up is matched, and which program the method was checked against."""
    runner: str
    """The method to run."""
    settings: dict[str, Any] = {}
    """The runner's settings."""
    sweep: dict[str, list[Any] | dict[str, dict[str, Any]]] = {}
    """Axes: a setting with a list of values, or a new name with named groups of settings."""
    seed: NonNegativeInt = 0
    """Each cell's seed derives from this and the cell's labels."""
    slow: bool = False
    """Run only when named, or with `--slow`."""
    datasets: dict[str, str] = {}
    """The versions of the datasets that gave `expected/`. `--update` records them."""
    compare: Annotated[list[Compared], Field(min_length=1)] | None = None
    """The tables that are stored in `expected/`; by default all."""
    claims: list[Claim] = []
    """What the paper reports."""

    def plain(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)
