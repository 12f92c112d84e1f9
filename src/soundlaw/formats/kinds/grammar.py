"""Operations and constraints, from which candidates and their violations are built. The file is JSON.

| Key | Holds |
| --- | --- |
| `segments` | Optional. Every segment, separated by spaces. Any other is then an error. |
| `features` | Optional. The path of a feature table. |
| `classes` | Optional. Names, each with its segments. |
| `operations` | Each has a `name` and a `rewrite`. `"only": "serial"` or `"stratal"` keeps it to one framework. |
| `constraints` | Each has a `name` and one of the four keys below. |

| Key | The constraint assigns |
| --- | --- |
| `bans` | A violation for each place where this pattern begins. |
| `rewards` | Minus one for each such place. |
| `penalises` | A violation for each use of these operations (faithfulness). |
| `order` | A violation if two markedness constraints are both satisfied, but not in this order (Serial Markedness). |

Rewrites and patterns are written as in the kind `rules`.

The Hidden Structure Suite's CON file is read too. Its GEN file lies beside it, with GEN for CON in its name.
"""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from soundlaw.formats.hidden_structure_suite import is_suite_grammar, read_suite_grammar
from soundlaw.formats.json_file import finding_at, read_model
from soundlaw.formats.notation import NOTATION, Notation, NotationError, read_features
from soundlaw.formats.source import Source
from soundlaw.model.findings import Rule, nearest
from soundlaw.model.grammar import Constraint, Faithfulness, Framework, Grammar, Markedness, Operation, SerialMarkedness

FREE = Rule("grammar.free-operation", "warning", "No faithfulness constraint penalises an operation.")

EXAMPLE = (
    "grammar.json",
    """{
  "classes": {"C": "p t k", "V": "a i"},
  "operations": [{"name": "deletion", "rewrite": "C -> 0"}],
  "constraints": [{"name": "*Coda", "bans": "C {C, #}"}, {"name": "Max", "penalises": ["deletion"]}]
}
""",
)
OPTIONS = {"gen": "The GEN file of a Hidden Structure Suite grammar, when its name is not the CON file's."}

_Text = Annotated[str, Field(pattern=r"\S")]


class _Part(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Operation(_Part):
    name: _Text
    rewrite: _Text
    only: Framework | None = None


class _Constraint(_Part):
    name: _Text
    bans: _Text | None = None
    rewards: _Text | None = None
    penalises: list[str] = []
    order: tuple[str, str] | None = None

    @model_validator(mode="after")
    def _one_definition(self) -> Self:
        if sum(map(bool, (self.bans, self.rewards, self.penalises, self.order))) != 1:
            raise ValueError("give one of bans, rewards, penalises and order")
        return self


class _File(_Part):
    segments: str | list[str] = ""
    features: str | None = None
    classes: dict[str, str | list[str]] = {}
    operations: Annotated[list[_Operation], Field(min_length=1)]
    constraints: Annotated[list[_Constraint], Field(min_length=1)]


def read(source: Source) -> Grammar:
    if is_suite_grammar(source):
        return read_suite_grammar(source)
    file = read_model(source, _File)
    segments = re.findall(r"[^\s,]+", _joined(file.segments))
    features = read_features(source, file.features) if file.features else None
    notation = Notation(segments, features, closed=bool(segments or features))
    inventory = frozenset(notation.segments)
    for name, members in file.classes.items():
        with _reported(source, "classes", name):
            notation.declare(name, _joined(members))
    source.stop_on_errors()
    operations, constraints = [], []
    for place, given in enumerate(file.operations):
        with _reported(source, "operations", place):
            violates = tuple(constraint.name for constraint in file.constraints if given.name in constraint.penalises)
            operations.append(Operation(given.name, notation.rewrite(given.rewrite), violates, given.only))
    for place in range(len(file.constraints)):
        with _reported(source, "constraints", place):
            constraints.append(_constraint(file, place, notation))
    source.stop_on_errors()
    for place, operation in enumerate(operations):
        if not operation.violates:
            message, remedy = f"No constraint penalises {operation.name!r}.", "Add one, unless it is meant to be free."
            source.findings.append(finding_at(source, FREE, ("operations", place), message, remedy))
    return Grammar(notation.alphabet, inventory, tuple(operations), tuple(constraints))


def _joined(words: str | list[str]) -> str:
    return words if isinstance(words, str) else " ".join(words)


@contextmanager
def _reported(source: Source, *location: str | int) -> Iterator[None]:
    try:
        yield
    except NotationError as error:
        source.findings.append(finding_at(source, NOTATION, location, str(error), error.remedy))


def _constraint(file: _File, place: int, notation: Notation) -> Constraint:
    given = file.constraints[place]
    if given.name in (earlier.name for earlier in file.constraints[:place]):
        raise NotationError(f"Two constraints are named {given.name!r}.", "Rename one.")
    if re.search(">>|≫", given.name):
        raise NotationError(f"{given.name!r} could not be told from a ranking.", "Leave >> out of the name.")
    if pattern := given.bans or given.rewards:
        return Markedness(given.name, notation.pattern(pattern), rewards=bool(given.rewards))
    if given.order:
        _require(given.order, [other.name for other in file.constraints if other.bans], "markedness constraint")
        return SerialMarkedness(given.name, *given.order)
    _require(given.penalises, [operation.name for operation in file.operations], "operation")
    return Faithfulness(given.name)


def _require(names: tuple[str, ...] | list[str], known: list[str], what: str) -> None:
    for name in names:
        if name not in known:
            raise NotationError(f"There is no {what} {name!r}.", nearest(name, known))
