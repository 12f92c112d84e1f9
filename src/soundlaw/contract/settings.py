"""A runner's settings, and the inputs among them."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal, Self

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    PrivateAttr,
    field_validator,
    model_serializer,
    model_validator,
)

ID = r"[a-z0-9][a-z0-9_-]+"
REFERENCE = re.compile(rf"({ID}):([A-Za-z0-9][\w-]*)")

Scalar = str | int | float | bool
Where = dict[str, Scalar | list[Scalar]]
# Marks a list setting for which a lone value stands for a list of one.
OneOrMore = BeforeValidator(lambda given: given if isinstance(given, list | tuple) else [given])


class Strict(BaseModel):
    """Unknown keys are errors, and a field's docstring is its description."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, use_attribute_docstrings=True, allow_inf_nan=False, defer_build=True
    )


class Reading(Strict):
    encoding: str | None = None
    """The text encoding, when it is neither UTF-8 nor UTF-16 with a byte-order mark."""
    sheet: str | None = None
    """The sheet of a workbook."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark, when the numbers leave it open."""
    columns: dict[str, str] = {}
    """Which column is which: the kind's column name, and the file's header for it."""
    where: Where = {}
    """Read only the rows with these values, by header."""
    options: dict[str, Scalar] = {}
    """Reading options of the kind's own."""

    def reading(self) -> dict[str, Any]:
        """The reading options that are given."""
        return {name: value for name in Reading.model_fields if (value := getattr(self, name))}


class Input(Reading):
    """A dataset's resource, a file, or another experiment's table. A string stands for `resource` or `path`."""

    model_config = ConfigDict(
        json_schema_extra=lambda schema: schema.update(type=["string", "object"]),
    )

    resource: str | None = None
    """`dataset:resource`."""
    path: str | None = None
    """A file, relative to the spec."""
    experiment: str | None = None
    """An experiment, which is run first."""
    table: str | None = None
    """The table of that experiment."""

    _value: Any = PrivateAttr(None)
    _file: str = PrivateAttr("")

    @model_validator(mode="before")
    @classmethod
    def _from_text(cls, given: Any) -> Any:
        if isinstance(given, dict) and isinstance(given.get("path"), os.PathLike):
            return given | {"path": os.fspath(given["path"])}
        if isinstance(given, str) and REFERENCE.fullmatch(given):
            return {"resource": given}
        return {"path": os.fspath(given)} if isinstance(given, str | os.PathLike) else given

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if sum(map(bool, (self.resource, self.path, self.experiment))) != 1:
            raise ValueError("give one of resource, path and experiment")
        if bool(self.experiment) != bool(self.table):
            raise ValueError("experiment and table go together")
        if self.resource and not REFERENCE.fullmatch(self.resource):
            raise ValueError(f"write a resource as dataset:resource, not {self.resource!r}")
        return self

    @model_serializer
    def plain(self) -> Any:
        """The shortest way to write this input in a spec."""
        origin = {name: value for name in ("resource", "path", "experiment", "table") if (value := getattr(self, name))}
        if self.reading() or self.experiment or REFERENCE.fullmatch(self.path or ""):
            return origin | self.reading()
        return self.resource or self.path

    @property
    def value(self) -> Any:
        """What the kind's reader returned. Cells share it, so a runner must not change it."""
        return self._value

    @property
    def file(self) -> str:
        """The name to give in findings."""
        return self._file

    def holding(self, value: Any, file: str) -> Self:
        loaded = self.model_copy()
        loaded._value, loaded._file = value, file
        return loaded


@dataclass(frozen=True)
class Kind:
    """Marks a setting of type `Input`, `Input | None` or `list[Input]` with the kind that it reads."""

    name: str


class RunnerSettings(Strict):
    @field_validator("*")
    @classmethod
    def _can_be_squared(cls, given: Any) -> Any:
        if any(isinstance(own, float) and abs(own) > 1e100 for own in (given if isinstance(given, list) else [given])):
            raise ValueError("the number is too large; give one below 1e100")
        return given

    @classmethod
    def kinds(cls) -> dict[str, str]:
        """The kind of each setting that is an input."""
        fields = cls.model_fields.items()
        return {name: mark.name for name, field in fields for mark in field.metadata if isinstance(mark, Kind)}

    def given_inputs(self) -> Iterator[tuple[str, str, Input]]:
        """Setting, kind and input, for every input that is given."""
        for name, kind in self.kinds().items():
            given = getattr(self, name)
            for item in given if isinstance(given, list) else [given] if given else []:
                yield name, kind, item

    def with_inputs(self, change: Callable[[str, Input], Input]) -> Self:
        """A copy in which each input is replaced by `change(kind, input)`."""
        changed: dict[str, Any] = {}
        for name, kind in self.kinds().items():
            if given := getattr(self, name):
                changed[name] = [change(kind, i) for i in given] if isinstance(given, list) else change(kind, given)
        return self.model_copy(update=changed)
