"""The files of `schemas/`: each schema, and its page with an example."""

import json
from collections.abc import Iterator
from typing import Any

from pydantic import BaseModel

from soundlaw.catalogue.experiment import read_experiment
from soundlaw.catalogue.manifest import Manifest
from soundlaw.catalogue.runners import get_runner, runner_summaries
from soundlaw.catalogue.spec import Spec
from soundlaw.catalogue.workspace import INSTALLED, Workspace
from soundlaw.contract import Input
from soundlaw.formats.json_file import write_json
from soundlaw.formats.kinds import kind_module, kind_names
from soundlaw.formats.schema import Column
from tools.markdown import code, literal, page, table

Files = Iterator[tuple[str, bytes]]


def files() -> Files:
    dataset = json.loads((INSTALLED / "datasets/white2017/dataset.json").read_bytes())
    dataset["resources"] = {name: dataset["resources"][name] for name in ("saltation-training", "priors")}
    experiment = json.loads((INSTALLED / "experiments/kuo2024-forgetting/experiment.json").read_bytes())
    experiment["claims"] = experiment["claims"][-1:]
    yield from _model("dataset", "dataset.json", Manifest, dataset)
    yield from _model("experiment", "experiment.json", Spec, experiment)
    yield from _model("input", "An input", Input, experiment["settings"]["prior"])
    for kind in kind_names():
        yield from _kind(kind)
    specs = [read_experiment(path).spec for path in Workspace((INSTALLED,)).experiments().values()]
    for name in runner_summaries():
        yield from _runner(name, [spec for spec in specs if spec.runner == name])
    kinds = (
        (f"[{kind}](kinds/{kind}.md)", (kind_module(kind).__doc__ or "").split("\n\n")[0]) for kind in kind_names()
    )
    yield (
        "README.md",
        page(
            "Formats and settings",
            "A [dataset.json](dataset.md) describes a dataset and an [experiment.json](experiment.md) an experiment, "
            "whose settings name each [input](input.md). Each page has its schema beside it.",
            "## Runners",
            table(("Runner", "What it does"), ((f"[{n}](runners/{n}.md)", s) for n, s in runner_summaries().items())),
            "## Kinds of input",
            table(("Kind", "What it holds"), kinds),
        ),
    )


def _json_schema(model: type[BaseModel]) -> dict[str, Any]:
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **model.model_json_schema()}


def _type(field: dict[str, Any]) -> str:
    if "$ref" in field:
        return str(field["$ref"].rpartition("/")[2])
    if "anyOf" in field:
        return " or ".join(dict.fromkeys(_type(part) for part in field["anyOf"] if part.get("type") != "null"))
    if "enum" in field or "const" in field:
        return ", ".join(f"`{value}`" for value in field.get("enum") or [field["const"]])
    if field.get("type") == "array":
        return f"list of {_type(field.get('items') or {})}"
    signs = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
    bounds = ", ".join(f"{sign} {field[key]}" for key, sign in signs.items() if key in field)
    return f"{field.get('type', 'values')} {bounds}".strip()


def _fields(schema: dict[str, Any], kinds: dict[str, str]) -> str:
    rows = []
    for name, field in schema.get("properties", {}).items():
        default = field.get("default")
        shown = "" if default in (None, "", [], {}) else f"`{json.dumps(default, ensure_ascii=False)}`"
        kind = f"[{kinds[name]}](../kinds/{kinds[name]}.md)" if name in kinds else "Input"
        required = name in schema.get("required", ())
        meaning = field.get("description", "").replace("*", "\\*")
        rows.append((f"`{name}`", _type(field).replace("Input", kind), "required" if required else shown, meaning))
    return table(("Key", "Type", "Default", "Meaning"), rows)


def _model(name: str, title: str, model: type[BaseModel], example: Any) -> Files:
    schema = _json_schema(model)
    parts = [schema.get("description", ""), _fields(schema, {})]
    for part, definition in schema.get("$defs", {}).items():
        parts += [f"## {part}", definition.get("description", ""), _fields(definition, {})]
    yield f"{name}.schema.json", write_json(schema)
    yield f"{name}.md", page(title, *parts, "## Example", code(write_json(example).decode(), "json"))


def _cells(column: Column) -> str:
    bounds = (("≥", column.at_least), (">", column.above), ("≤", column.at_most))
    words = [", ".join(column.choices) or column.type, *(f"{s} {bound:g}" for s, bound in bounds if bound is not None)]
    return " ".join(words) + ("; may be empty" if column.nullable else "")


def _kind(kind: str) -> Files:
    module = kind_module(kind)
    parts = [module.__doc__ or ""]
    if schema := getattr(module, "SCHEMA", None):
        rows = (
            (f"`{c.name}`", "yes" if c.required else "", _cells(c), c.description, ", ".join(c.aliases))
            for c in schema.columns
        )
        parts += ["## Columns", table(("Column", "Required", "Cells", "Meaning", "Also headed"), rows)]
        pandera = json.loads(schema.to_pandera(kind).to_json())
        pandera.pop("version", None)
        yield f"kinds/{kind}.pandera.json", write_json(pandera)
    if options := getattr(module, "OPTIONS", None):
        parts += ["## Reading options", table(("Option", "Meaning"), ((f"`{n}`", m) for n, m in options.items()))]
    name, text = module.EXAMPLE
    yield f"kinds/{kind}.md", page(kind, *parts, f"## Example: {name}", code(text))


def _runner(name: str, specs: list[Spec]) -> Files:
    runner = get_runner(name)
    schema = _json_schema(runner.settings)
    rows = []
    for table_name, declared in runner.tables.items():
        values = ", ".join(declared.values) + (", …" if declared.more is not None else "")
        rows.append((f"`{table_name}`", ", ".join(declared.keys), values, literal(declared.description)))
    examples = [
        spec.model_dump(include={"format", "title", "runner", "settings", "sweep"}, exclude_defaults=True)
        for spec in specs
    ]
    example = min(map(write_json, examples), key=len, default=b"").decode()
    yield f"runners/{name}.schema.json", write_json(schema)
    yield (
        f"runners/{name}.md",
        page(
            name,
            runner.description,
            "## Settings",
            f"The keys of a spec's `settings` and the keywords of `soundlaw.run`. With - for _, they are the options "
            f"of `soundlaw {name}`.",
            _fields(schema, runner.settings.kinds()),
            "## Tables",
            table(("Table", "Keys", "Values", "Meaning"), rows),
            "## Example",
            code(example, "json"),
        ),
    )
