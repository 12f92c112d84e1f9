"""Rewrites `schemas/` and `docs/reference/` from the code: `python -m tools.generate`."""

from pathlib import Path

from soundlaw.catalogue.store import write_files
from tools import reference, schemas

ROOT = Path(__file__).parents[1]
FOLDERS = {"schemas": schemas.files, "docs/reference": reference.files}


def generated() -> dict[str, bytes]:
    return {f"{folder}/{name}": data for folder, files in FOLDERS.items() for name, data in files()}


def stored() -> dict[str, bytes]:
    paths = (path for folder in FOLDERS for path in (ROOT / folder).rglob("*") if path.is_file())
    return {path.relative_to(ROOT).as_posix(): path.read_bytes() for path in paths}


if __name__ == "__main__":
    files = generated()
    write_files(ROOT, files, remove=stored().keys() - files.keys())
