"""JSON files, checked against pydantic models, with findings that give the line."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from soundlaw.formats.source import Source
from soundlaw.model.errors import InputError
from soundlaw.model.findings import Finding, Rule, nearest

if TYPE_CHECKING:
    from pydantic import BaseModel, ValidationError

SYNTAX = Rule("json.syntax", "error", "The file is not JSON, or an object has a key twice.")
FIELD = Rule("json.field", "error", "A key is unknown or missing, or its value is not allowed.")

Location = Sequence[str | int]
Model = TypeVar("Model", bound="BaseModel")
_BETWEEN = re.compile(r"[\s,:]*")


def read_json(source: Source, exact_text: str | None = None) -> Any:
    text = source.read_text() if exact_text is None else exact_text

    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if key in found:
                line = text.count("\n", 0, max(0, text.rfind(f'"{key}"'))) + 1
                raise source.fail(SYNTAX, f"The key {key!r} is given twice.", line=line, remedy="Remove one.")
            found[key] = value
        return found

    try:
        return json.loads(text, object_pairs_hook=unique)
    except json.JSONDecodeError as error:
        remedy = "JSON needs straight double quotes, and allows no comments and no comma before a closing bracket."
        raise source.fail(
            SYNTAX, f"{error.msg} at character {error.colno}.", line=error.lineno, remedy=remedy
        ) from error
    except (RecursionError, ValueError) as error:
        raise source.fail(SYNTAX, "The JSON is nested too deeply, or has an overlong number.") from error


def read_model(source: Source, model: type[Model]) -> Model:
    from pydantic import ValidationError

    try:
        return model.model_validate(read_json(source))
    except ValidationError as error:
        source.findings.extend(finding_at(source, FIELD, *problem) for problem in problems(error, model))
        raise InputError(source.findings) from error


def problems(error: "ValidationError", model: "type[BaseModel]") -> Iterator[tuple[Location, str, str | None]]:
    """Location, message and remedy for each cause of a validation error."""
    seen = set()
    for problem in error.errors():
        # A union reports once per member, under the member's type name.
        location = tuple(p for p in problem["loc"] if not re.fullmatch(r"str|int|float|bool|.*\[.*\]", str(p)))
        if location in seen:
            continue
        seen.add(location)
        name = ".".join(map(str, location))
        if problem["type"] == "extra_forbidden":
            known = model.model_fields if len(location) == 1 else _keys(model)
            yield location, f"{name!r} is unknown.", nearest(str(location[-1]), known)
        elif problem["type"] == "missing":
            yield location, f"{name!r} is missing.", "Add it."
        else:
            message = problem["msg"].removeprefix("Value error, ").rstrip(".")
            given = "" if problem["type"] == "value_error" else f", not {problem['input']!r:.80}"
            yield location, f"{name + ': ' if name else ''}{message}{given}.", None


def _keys(model: "type[BaseModel]") -> Iterable[str]:
    parts = model.model_json_schema().get("$defs", {}).values()
    return [key for part in parts for key in part.get("properties", ())]


def finding_at(source: Source, rule: Rule, location: Location, message: str, remedy: str | None = None) -> Finding:
    """A finding on the line of the value at `location`, or of its nearest ancestor."""
    line = line_of(source.read_text(), location) if source.exists() else None
    return rule.at(source.name, message, line=line, remedy=remedy)


def line_of(text: str, location: Location) -> int:
    """The line of a value in well-formed JSON."""
    decode = json.JSONDecoder().raw_decode

    def skip(position: int) -> int:
        between = _BETWEEN.match(text, position)
        return between.end() if between else position

    position = skip(0)
    for step in location:
        if text[position] not in "{[":
            break
        is_object, cursor, index = text[position] == "{", skip(position + 1), 0
        while text[cursor] not in "}]":
            key, end = decode(text, cursor) if is_object else (index, cursor)
            if key == step:
                position = skip(end)
                break
            cursor, index = skip(decode(text, skip(end))[1]), index + 1
    return text.count("\n", 0, position) + 1


def write_json(value: Any) -> bytes:
    """Indented JSON in which whatever fits on a line stays on one."""

    def dump(item: Any, indent: str) -> str:
        flat = json.dumps(item, ensure_ascii=False)
        if not item or not isinstance(item, dict | list) or (indent and len(indent) + len(flat) <= 100):
            return flat
        inner = indent + "  "
        if isinstance(item, list):
            return "[\n" + ",\n".join(inner + dump(part, inner) for part in item) + f"\n{indent}]"
        parts = (f"{inner}{dump(key, inner)}: {dump(part, inner)}" for key, part in item.items())
        return "{\n" + ",\n".join(parts) + f"\n{indent}}}"

    return (dump(value, "") + "\n").encode()
