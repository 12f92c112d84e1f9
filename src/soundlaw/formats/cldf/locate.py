"""CLDF's fixed names, and how to tell its files from others without importing csvw."""

import os
from dataclasses import replace

from soundlaw.formats.source import Source
from soundlaw.model.errors import InputError
from soundlaw.model.findings import Rule, listed

NOT_CLDF = Rule("cldf.not-found", "error", "A path that should be a CLDF dataset has no metadata and no lone table.")
SEVERAL = Rule("cldf.several-datasets", "error", "A folder has several CLDF datasets that could be meant.")

NAMESPACE = "http://cldf.clld.org/v1.0/terms.rdf#"
GLOTTOCODE = "[a-z0-9]{4}[0-9]{4}"
NEWICK_TYPE = "text/x-nh"
# The files that are a dataset without any metadata, and the module whose default metadata describes each.
LONE_TABLES = {"forms.csv": "Wordlist", "values.csv": "StructureDataset", "examples.csv": "TextCorpus"}


def peek(source: Source) -> bytes:
    """A file's bytes, or none, leaving no finding and no record that it was read."""
    try:
        return replace(source, findings=[], contents=dict(source.contents)).read_bytes()
    except InputError:
        return b""


def is_metadata(source: Source) -> bool:
    """Goes by name and by the ontology's address, so that metadata with broken JSON is still recognised."""
    name = source.path.name.lower()
    if name.endswith("metadata.json") and name != "metadata.json":
        return True
    return name.endswith(".json") and b"cldf.clld.org" in (text := peek(source)) and b'"tables"' in text


def metadata_in(folder: Source) -> list[Source]:
    """The metadata files of a folder, or else those of its `cldf` folder, as in a Lexibank repository."""
    for prefix in ("", "cldf/"):
        if (folder.path / prefix).is_dir() and member(folder, prefix).is_inside:
            files = [member(folder, prefix + name) for name in sorted(os.listdir(folder.path / prefix))]
            if found := [file for file in files if not file.path.name.startswith(".") and is_metadata(file)]:
                return found
    return []


def member(folder: Source, name: str) -> Source:
    return replace(folder, path=folder.path / name, root=folder.root or folder.path, name="")


def metadata_naming(source: Source) -> list[Source]:
    """The metadata files beside this file that name it."""
    folder = replace(source, path=source.path.parent, root=source.root or source.path.parent)
    beside = [file for file in metadata_in(folder) if file.path.parent == folder.path and not file.is_left_out]
    return [file for file in beside if os.fsencode(f'"{source.path.name}"') in peek(file)]


def datasets_at(source: Source) -> list[Source]:
    """The CLDF datasets that a path stands for: metadata files, or lone tables where there are none."""
    if source.path.is_dir():
        lone = [member(source, name) for name in LONE_TABLES]
        return metadata_in(source) or [table for table in lone if table.exists()]
    if source.path.name in LONE_TABLES:
        return metadata_naming(source) or [source]
    return [source] if is_metadata(source) else []


def choose(datasets: list[Source], component: str) -> Source:
    """The one dataset of a folder that has this component."""
    fitting = [dataset for dataset in datasets if f"#{component}".encode() in peek(dataset)] if datasets[1:] else []
    if len(fitting) > 1:
        names = listed(dataset.path.name for dataset in fitting)
        raise fitting[0].fail(SEVERAL, f"Several datasets have a {component}: {names}.", remedy="Name one of them.")
    return (fitting or datasets)[0]


def required_datasets(source: Source) -> list[Source]:
    """`datasets_at`, for a path that the user says is CLDF. Any JSON file is then taken for metadata."""
    found = datasets_at(source) or ([source] if source.path.suffix.lower() == ".json" else [])
    if not found:
        remedy = f"Give a metadata file, its folder, or a lone table named one of: {listed(LONE_TABLES)}."
        raise source.fail(NOT_CLDF, "This is not a CLDF dataset.", remedy=remedy)
    return found
