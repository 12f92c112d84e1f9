"""The form in which a contributor's file enters a dataset."""

import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from soundlaw.catalogue import pins
from soundlaw.catalogue.inputs import Loaded, checked, load_source
from soundlaw.catalogue.store import sha256
from soundlaw.formats.cldf.locate import datasets_at
from soundlaw.formats.cldf.write import with_global_sets, write_wordlist
from soundlaw.formats.grid import is_workbook, read_grid
from soundlaw.formats.source import Source
from soundlaw.formats.table import write_rows
from soundlaw.model.errors import InputError, UnavailableError, UsageError
from soundlaw.model.findings import Finding, has_errors
from soundlaw.validation.cldf.resource import with_cldf_rules

_GITHUB = re.compile(
    r"https://(?:github\.com/([^/]+/[^/]+)/(?:blob|raw)|raw\.githubusercontent\.com/([^/]+/[^/]+))/([^/]+)/([^?#]+).*"
)


@dataclass(frozen=True)
class Credit:
    title: str
    licence: str
    citation: str


@dataclass(frozen=True)
class Stored:
    """`entry` is the manifest's resource, and `files` go into the dataset's folder."""

    entry: dict[str, Any]
    files: dict[str, bytes]
    warnings: list[Finding]


def _whole(kind: str, source: Source) -> Loaded:
    """With all of a CLDF dataset's files, and not only those that its kind needs: checking it asks for each."""
    asked: list[Path] = []

    def note(path: Path) -> None:
        asked.append(path)
        if source.supply:
            source.supply(path)

    if has_errors(findings := with_cldf_rules(kind, replace(source, supply=note), [], fetch=False)):
        raise InputError(findings)
    datasets = datasets_at(source)
    main = datasets[0] if len(datasets) == 1 else source
    source.contents.update({path: path.read_bytes() for path in asked if path.is_file()})
    return checked(load_source(kind, main))


def store_file(
    kind: str, source: Source, reading: dict[str, Any], name: str, form: str | None, credit: Credit
) -> Stored:
    """By default a wordlist becomes CLDF, any other workbook CSV, and the rest stays as it is."""
    loaded = _whole(kind, source)
    main = next(iter(loaded.files))
    is_cldf = main.lower().endswith(".json")
    if form is None and not is_cldf:
        form = "cldf" if kind == "wordlist" else "csv" if is_workbook(loaded.source) else None
    if form == "cldf" and kind != "wordlist":
        raise UsageError(f"Only a wordlist can be stored as CLDF, and {source.name} is of kind {kind}.")
    if form == "cldf" and not is_cldf:
        files, reading = write_wordlist(with_global_sets(loaded.value), **asdict(credit)), {}
    elif form == "csv":
        if is_cldf:
            raise UsageError(f"{source.name} is not a table, so it cannot be stored as CSV.")
        files = {f"{name}.csv": write_rows(read_grid(loaded.source).rows)}
        reading = {option: value for option, value in reading.items() if option not in ("sheet", "encoding")}
    else:
        files = loaded.files
    # Files that name each other keep their names, in a folder of their own.
    files = {f"{name}/{file}": data for file, data in files.items()} if len(files) > 1 else files
    contents = {Path(file): data for file, data in files.items()}
    checked(load_source(kind, Source(next(iter(contents)), contents=contents, **reading)))
    return Stored({"kind": kind, "path": next(iter(files)), **reading}, files, loaded.findings)


def file_name(file: str) -> str:
    return Path(unquote(urlsplit(file).path) if pins.is_address(file) else file).name


def pin_address(kind: str, address: str, reading: dict[str, Any], licence: str) -> Stored:
    github = _GITHUB.fullmatch(address)
    if github is None:
        path, origin = file_name(address) or "file", {"url": address}
        source = Source(Path(path), contents={Path(path): pins.download(address)}, name=address, **reading)
        loaded = checked(load_source(kind, source))
        hashes = {path: sha256(source.read_bytes())}
    else:
        repository, commit, path = github[1] or github[2], github[3], unquote(github[4])
        if not re.fullmatch("[0-9a-f]{40}", commit):
            raise UsageError(
                f"{commit!r} can move, so pin a commit: press y on GitHub's page of the file for its address."
            )
        if ".." in f"{repository}/{path}".split("/"):
            raise UsageError(f"{address} is not the address of a file.")
        origin, root = {"repository": repository, "commit": commit}, pins.cache_folder() / repository / commit

        def supply(file: Path) -> None:
            """Whatever the reader asks for beside the file is a companion."""
            if file.is_relative_to(root):
                try:
                    pins.fetch_to_pin(file.relative_to(pins.cache_folder()).as_posix())
                except UnavailableError:
                    if file == root / path:
                        raise

        supply(root / path)
        loaded = _whole(kind, replace(Source(root / path, root, **reading), name=address, supply=supply))
        hashes = {file.relative_to(root).as_posix(): sha256(data) for file, data in loaded.source.contents.items()}
    upstream: dict[str, Any] = origin | {"path": path, "sha256": hashes.pop(path), "licence": licence}
    upstream |= {"companions": hashes} if hashes else {}
    return Stored({"kind": kind, "upstream": upstream, **reading}, {}, loaded.findings)
