"""A runner's own command. Its options come from its settings model."""

import argparse
import types
import typing
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic.fields import FieldInfo

from soundlaw.catalogue.runners import get_runner
from soundlaw.cli import options, running
from soundlaw.cli.text import say
from soundlaw.contract import Input, RunnerSettings
from soundlaw.model.columns import as_text
from soundlaw.model.errors import UsageError
from soundlaw.model.findings import nearest

_READING_HELP = (
    "--encoding and --decimal apply to every file; the others to --{main}.\n"
    "For another input, put its name first: --INPUT-sheet, --INPUT-column."
)


def run_runner(name: str, parser: argparse.ArgumentParser, rest: list[str]) -> int:
    runner = get_runner(name)
    parser.description = runner.description
    add_settings(parser, runner.settings)
    running.add_run_options(parser)
    arguments, unknown = parser.parse_known_args(rest)
    if unknown:
        flags = [flag for action in parser._actions for flag in action.option_strings]
        raise UsageError(f"soundlaw {name} has no option {unknown[0]!r}. {nearest(unknown[0], flags)}")

    from soundlaw.catalogue.experiment import one_off
    from soundlaw.cli import summary

    experiment = one_off(name, given_settings(arguments, runner.settings))
    folder = running.result_folder(arguments, experiment)
    with running.new_batch(arguments) as batch:
        outcome = batch.run(experiment, folder)
    summary.show_tables(outcome)
    summary.show_cells(outcome, resumed=arguments.resume)
    summary.show_warnings(outcome)
    running.write_result(outcome, folder, arguments)
    if folder is None:
        say(f"To keep the tables ({', '.join(outcome.columns)}), add --out DIR.")
    return 0 if outcome.ok else 1


def _members(annotation: Any) -> list[Any]:
    """The types that an annotation allows, other than None."""
    if typing.get_origin(annotation) is typing.Annotated:
        return _members(typing.get_args(annotation)[0])
    if typing.get_origin(annotation) in (typing.Union, types.UnionType):
        return [member for part in typing.get_args(annotation) for member in _members(part)]
    return [] if annotation is type(None) else [annotation]


def _form(field: FieldInfo) -> dict[str, Any]:
    """How argparse is to take a setting."""
    members = _members(field.annotation)
    origins = [typing.get_origin(member) for member in members]
    if members == [bool]:
        return {"action": argparse.BooleanOptionalAction}
    if origins == [dict]:
        return {"nargs": "+", "action": "extend", "type": options.pair, "metavar": "NAME=VALUE"}
    form: dict[str, Any] = {}
    if origins in ([list], [tuple]):
        form, members = {"nargs": "+", "action": "extend"}, _members(typing.get_args(members[0])[0])
    names = {Input: "FILE", int: "N", float: "X", str: "TEXT"}
    words = [
        "|".join(map(str, typing.get_args(m))) if typing.get_origin(m) is typing.Literal else names.get(m, "JSON")
        for m in members
    ]
    return form | {"metavar": "|".join(words)}


def add_settings(parser: argparse.ArgumentParser, model: type[RunnerSettings], *, required: bool = True) -> None:
    group = parser.add_argument_group("settings (a FILE may also be dataset:resource)")
    for name, field in model.model_fields.items():
        has_default = isinstance(field.default, str | int | float) and field.default not in (False, "")
        default = f" [{as_text(field.default)}]" if has_default else ""
        group.add_argument(
            f"--{name.replace('_', '-')}",
            dest=f"setting.{name}",
            required=required and field.is_required(),
            help=f"{field.description or ''}{default}".replace("%", "%%"),
            **_form(field),
        )
    group.add_argument("--seed", dest="setting.seed", type=int, metavar="N", help="The seed of random draws. [0]")
    if inputs := list(model.kinds()):
        help_text = _READING_HELP.format(main=inputs[0].replace("_", "-"))
        reading = parser.add_argument_group("reading files", help_text)
        options.add_reading(reading)
        for name in inputs:
            options.add_reading(reading, f"{name}_")


def setting_value(given: Any, field: FieldInfo) -> Any:
    """Text from the command line as the plain value that a spec would hold."""
    if isinstance(given, list) and given and isinstance(given[0], tuple):
        given = dict(given)
    parsed = given
    if isinstance(given, str):
        parsed = options.plain_value(given)
    elif isinstance(given, list):
        parsed = [options.plain_value(item) for item in given]
    elif isinstance(given, dict):
        parsed = {name: options.plain_value(item) for name, item in given.items()}
    adapter: TypeAdapter[Any] = TypeAdapter(field.annotation or Any)
    for value in (parsed, given, *([[given], [parsed]] if isinstance(given, str) else [])):
        try:
            adapter.validate_python(value)
        except ValidationError:
            continue
        return value
    return parsed


def given_settings(arguments: argparse.Namespace, model: type[RunnerSettings]) -> dict[str, Any]:
    given = {key.removeprefix("setting."): v for key, v in vars(arguments).items() if key.startswith("setting.")}
    fields = model.model_fields
    settings = {n: setting_value(v, fields[n]) if n in fields else v for n, v in given.items() if v is not None}
    main = next((settings[name] for name in model.kinds() if name in settings), None)
    shared = options.reading(arguments, several_sheets=isinstance(main, list))
    everywhere = {option: value for option, value in shared.items() if option in ("encoding", "decimal")}
    for number, name in enumerate(name for name in model.kinds() if name in settings):
        own = (everywhere if number else shared) | options.reading(arguments, f"{name}_")
        settings[name] = _with_reading(settings[name], own, everywhere)
    return settings


def _with_reading(given: Any, reading: dict[str, Any], files_only: dict[str, Any]) -> Any:
    if isinstance(given, list):
        sheets = reading.get("sheet")
        readings = [reading | {"sheet": sheet} for sheet in sheets] if isinstance(sheets, tuple) else [reading]
        return [_with_reading(item, own, files_only) for item in given for own in readings]
    if not isinstance(given, str) or not reading:
        return given
    origin = Input.model_validate(given)
    if origin.resource:
        return {"resource": given} | {option: value for option, value in reading.items() if option not in files_only}
    return {"path": given} | reading
