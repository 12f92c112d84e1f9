"""Options that several commands share."""

import argparse
import json
from typing import Any

from soundlaw.model.errors import UsageError

# The reading options of an input: field, flag, placeholder and help.
READING = (
    ("encoding", "encoding", "NAME", "the text encoding, when it is not UTF-8"),
    ("sheet", "sheet", "NAME", "the sheet of a workbook"),
    ("decimal", "decimal", "MARK", "the decimal mark, . or ,"),
    ("columns", "column", "ROLE=HEADER", "which column is which"),
    ("where", "where", "HEADER=VALUE", "read only the rows with this value"),
    ("options", "option", "NAME=VALUE", "a reading option of the file's kind"),
)


def pair(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not name or not equals:
        raise argparse.ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    return name, value


def plain_value(text: str) -> Any:
    """A JSON value if the text is one, else the text."""
    try:
        return json.loads(text)
    except ValueError as error:
        if text.startswith("{"):
            raise UsageError(f"{text} is not JSON: {error}.") from error
        return text


def add_reading(parser: "argparse._ActionsContainer", prefix: str = "") -> None:
    """With a prefix, the options are those of one input, and stay out of the help."""
    for field, flag, placeholder, description in READING:
        form: dict[str, Any] = {"type": pair, "action": "append"} if "=" in placeholder else {}
        if field == "sheet":
            form = {"action": "append"}
        parser.add_argument(
            f"--{prefix.replace('_', '-')}{flag}",
            dest=f"reading.{prefix}{field}",
            metavar=placeholder,
            help=argparse.SUPPRESS if prefix else description,
            choices=(".", ",") if field == "decimal" else None,
            **form,
        )


def reading(arguments: argparse.Namespace, prefix: str = "", *, several_sheets: bool = False) -> dict[str, Any]:
    """With `several_sheets`, a repeated `--sheet` gives a tuple of names."""
    given = {field: value for field, *_ in READING if (value := getattr(arguments, f"reading.{prefix}{field}", None))}
    if sheets := given.get("sheet"):
        if len(sheets) > 1 and not several_sheets:
            raise UsageError("Only one sheet can be read here, so give --sheet once.")
        given["sheet"] = tuple(sheets) if len(sheets) > 1 else sheets[0]
    if pairs := given.get("where"):
        given["where"] = {name: [value for other, value in pairs if other == name] for name, _ in pairs}
    return {field: dict(value) if isinstance(value, list) else value for field, value in given.items()}
