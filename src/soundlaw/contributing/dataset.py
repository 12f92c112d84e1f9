"""Starts a dataset, or adds files to one."""

import os
import re
import unicodedata
from pathlib import Path
from typing import Any

from soundlaw.catalogue.manifest import Manifest, read_dataset
from soundlaw.catalogue.pins import is_address
from soundlaw.catalogue.store import write_files
from soundlaw.catalogue.workspace import MANIFEST
from soundlaw.contributing.folders import new_folder
from soundlaw.contributing.stored import Credit, Stored, file_name, pin_address, store_file
from soundlaw.formats.json_file import read_json, read_model, write_json
from soundlaw.formats.source import Source, shown
from soundlaw.model.errors import SoundlawError, UsageError
from soundlaw.model.findings import Finding, listed
from soundlaw.validation.licence import SPDX_REMEDY, spdx


def resource_name(file: str) -> str:
    stem = unicodedata.normalize("NFKD", Path(file_name(file)).stem.removesuffix("-metadata"))
    return re.sub(r"[^a-z0-9]+", "-", stem.encode("ascii", "ignore").decode().lower()).strip("-") or "data"


class Draft:
    """A dataset with files added. Nothing is written before `write`."""

    def __init__(
        self, name: str, title: str | None, licence: str | None, citation: str | None, version: str | None = None
    ) -> None:
        self.id, self.folder = name, new_folder("datasets", name)
        self.warnings: list[Finding] = []
        self._files: dict[str, bytes] = {}
        self._licence = spdx(licence) if licence else None
        if licence and not self._licence:
            raise UsageError(f"{licence!r} is not an SPDX licence. {SPDX_REMEDY}")
        if (self.folder / MANIFEST).exists():
            dataset = read_dataset(self.folder / MANIFEST)
            self._manifest: dict[str, Any] = read_json(dataset.source) | {"version": dataset.manifest.next_version}
        elif not (licence and citation):
            raise UsageError("A new dataset needs --licence (such as CC-BY-4.0) and --citation.")
        else:
            credit = {"licence": self._licence, "citation": citation}
            self._manifest = {"format": 1, "title": name, "version": "1.0.0", **credit, "resources": {}}
        given = {"title": title, "citation": citation, "version": version}
        self._manifest |= {key: value for key, value in given.items() if value}

    @property
    def version(self) -> str:
        return str(self._manifest["version"])

    def free_name(self, name: str) -> str:
        names = (name, *(f"{name}-{number}" for number in range(2, len(self._manifest["resources"]) + 2)))
        return next(other for other in names if other not in self._manifest["resources"])

    def add(self, name: str, kind: str, file: str, reading: dict[str, Any], form: str | None = None) -> None:
        if name in self._manifest["resources"]:
            raise UsageError(f"{self.id} already has a resource {name!r}. Give this one another --name.")
        credit = Credit(*(self._manifest[key] for key in ("title", "licence", "citation")))
        stored: Stored
        if is_address(file):
            stored = pin_address(kind, file, reading, self._licence or "NOASSERTION")
        elif self._licence not in (None, credit.licence):
            raise UsageError(
                f"The files of {self.id} are under {credit.licence}. Another licence needs another dataset."
            )
        else:
            stored = store_file(kind, Source(Path(file), **reading), reading, name, form, credit)
        if taken := [path for path, data in stored.files.items() if self._holds_other(path, data)]:
            raise SoundlawError(f"{shown(self.folder)} already has {listed(taken)}. Rename your file, or use --name.")
        self._files |= stored.files
        self._manifest["resources"][name] = stored.entry
        self.warnings += stored.warnings

    def _holds_other(self, name: str, data: bytes) -> bool:
        path = self.folder / name
        is_other = os.path.lexists(path) and not (path.is_file() and path.read_bytes() == data)
        return name == MANIFEST or is_other or self._files.get(name, data) != data

    def write(self) -> None:
        manifest = write_json(self._manifest)
        read_model(Source(self.folder / MANIFEST, contents={self.folder / MANIFEST: manifest}), Manifest)
        write_files(self.folder, self._files | {MANIFEST: manifest})
