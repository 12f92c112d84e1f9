"""Puts pages and exports where they belong: in a result's folder, or in a site of pages alone."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from urllib.parse import quote

from soundlaw.catalogue.experiment import Experiment
from soundlaw.catalogue.outcome import Outcome
from soundlaw.catalogue.result import add_files, open_result, result_folders, save
from soundlaw.catalogue.runners import get_runner
from soundlaw.catalogue.store import RECORD, check_free, write_files
from soundlaw.catalogue.workspace import Workspace
from soundlaw.formats.source import shown
from soundlaw.model.errors import SoundlawError, UsageError
from soundlaw.report.export import WORKBOOK, exported

PAGE = "report.html"
INDEX = "index.html"
_SIGNATURE = b'<meta name="generator" content="soundlaw">'


def check_room(experiment: Experiment, folder: Path, formats: Sequence[str], *, report: bool) -> None:
    """Refuse a folder in which the result would replace somebody's files, as far as their names are known."""
    tables = (f"{name}.csv" for name in get_runner(experiment.spec.runner).tables)
    check_free(folder, [RECORD, *tables, *[PAGE] * report, *[WORKBOOK] * ("xlsx" in formats)])


def store(outcome: Outcome, folder: Path, formats: Sequence[str], *, report: bool, index: str | None = None) -> None:
    """The result is written first, so that it does not depend on its figures being drawn."""
    save(outcome, folder)
    attach(outcome, folder, formats, report=report, index=index)


def attach(outcome: Outcome, folder: Path, formats: Iterable[str], *, report: bool, index: str | None = None) -> None:
    """Add exports, and the page, to a result that is stored in `folder`."""
    files = exported(outcome, formats)
    if report:
        from soundlaw.report.page import page

        files[PAGE] = page(outcome, index).encode()
    if files:
        add_files(folder, files)


def write_index(folder: Path) -> Path:
    """An index of the results directly below this folder that have a page."""
    folders = sorted(path.parent for path in folder.glob(f"[!.]*/{PAGE}") if (path.parent / RECORD).is_file())
    results = {f"{quote(path.name)}/{PAGE}": open_result(path, tables=False) for path in folders}
    return _write_site(folder, {}, results)


def publish(paths: Sequence[Path], out: Path | None = None, formats: Sequence[str] = ()) -> list[Path]:
    """Write a page for each stored result, and an index. Gives their paths, the index last.

    With `out`, the pages go there, without the tables' files and the inputs. Otherwise each goes in its result's
    folder, and the index, unless a single result was named, in the folder that holds them all.
    """
    if not paths and out is None:
        raise UsageError("Name a result folder, or give --out DIR for an index of the recorded verdicts alone.")
    found = {Path(os.path.abspath(folder)): folder for path in paths for folder in result_folders(path)}
    if out is not None:
        return _publish_apart(list(found), out, formats)
    if len(found) == 1 and not any(path.is_dir() and not (path / RECORD).exists() for path in paths):
        (folder,) = found.values()
        attach(open_result(folder), folder, formats, report=True)
        return [folder / PAGE]
    top = Path(os.path.commonpath([folder.parent for folder in found]))
    for folder in found:
        back = Path(os.path.relpath(top / INDEX, folder)).as_posix()
        attach(open_result(folder), folder, formats, report=True, index=back)
    results = {quote((f / PAGE).relative_to(top).as_posix()): open_result(f, tables=False) for f in found}
    return [*(folder / PAGE for folder in found.values()), _write_site(Path(shown(top)), {}, results)]


def _publish_apart(folders: Sequence[Path], out: Path, formats: Sequence[str]) -> list[Path]:
    from soundlaw.report.page import page

    pages: dict[str, bytes] = {}
    results = {}
    for folder in folders:
        taken = {name.casefold() for name in (INDEX, *pages)}
        names = (f"{folder.name}{f'-{n}' if n > 1 else ''}.html" for n in range(1, len(taken) + 2))
        name = next(name for name in names if name.casefold() not in taken)
        outcome = open_result(folder)
        attach(outcome, folder, formats, report=False)
        pages[name] = page(outcome, INDEX).encode()
        results[quote(name)] = open_result(folder, tables=False)
    return [*(out / name for name in pages), _write_site(out, pages, results)]


def _write_site(folder: Path, pages: Mapping[str, bytes], results: Mapping[str, Outcome]) -> Path:
    from soundlaw.report.index import index

    for path in (folder / name for name in (*pages, INDEX)):
        if os.path.lexists(path) and not (path.is_file() and _SIGNATURE in path.read_bytes()[:500]):
            raise SoundlawError(f"{shown(path)} is not a page of soundlaw's. Move it, or choose another --out.")
    write_files(folder, {**pages, INDEX: index(results, Workspace.around()).encode()})
    return folder / INDEX
