"""Finds the files that metadata names: beside it, zipped, or at an address."""

import difflib
import os
import re
from dataclasses import dataclass, replace
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED

from soundlaw.formats.source import ENCODING, FILE_BYTES, NOT_CHECKED, OUTSIDE, UNREADABLE, Source
from soundlaw.model.limits import Limit

TIMEOUT_SECONDS = 20
ZIP_RATIO = Limit("zip-ratio", 200, "bytes unzipped per byte of a CLDF archive (beyond the first 10 MB)")


def is_remote(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


@dataclass(frozen=True)
class Files:
    """`fetch` allows requests."""

    metadata: Source
    fetch: bool = False

    def local(self, address: str) -> Source:
        if re.search(r"^[A-Za-z][\w+.-]*:|^[/\\]|[\0\ud800-\udfff]", address):
            remedy = "Give a path relative to the metadata file."
            raise self.metadata.fail(OUTSIDE, f"{address!r} is not in the folder.", value=address, remedy=remedy)
        return self.metadata.sibling(address)

    def has(self, address: str) -> bool:
        return any(self.local(address + suffix).exists() for suffix in ("", ".zip"))

    def open(self, address: str) -> Source | None:
        """The file, with its bytes read. None if a pin leaves it out, or if it is remote and may not be fetched."""
        if is_remote(address):
            return self._download(address)
        file, archive = self.local(address), self.local(address + ".zip")
        if (file.is_left_out or not file.exists()) and archive.exists() and not archive.is_left_out:
            return unzipped(archive, file.path.name)
        if file.is_left_out:
            return None
        if file.is_inside and not file.exists():
            message = f"{self.metadata.path.name} names this file, but it is not there."
            raise file.fail(UNREADABLE, message, remedy=self.remedy(file))
        file.read_bytes()
        return file

    def remedy(self, missing: Source) -> str:
        """For a file that is not there: one of the same type whose name is close, if any."""
        names = os.listdir(missing.path.parent) if os.path.isdir(missing.path.parent) else []
        stems = {Path(name).stem: name for name in names if Path(name).suffix == missing.path.suffix}
        close = difflib.get_close_matches(missing.path.stem, stems, n=1, cutoff=0.75)
        return f"Did you mean {stems[close[0]]!r}?" if close else "Add the file, or correct its name."

    def _download(self, address: str) -> Source | None:
        if not self.fetch:
            message = f"{address} was not read, since it is not on this machine."
            self.metadata.report(NOT_CHECKED, message, value=address, remedy="Add --fetch to `soundlaw validate`.")
            return None
        from http.client import HTTPException
        from urllib.request import urlopen

        try:
            with urlopen(address, timeout=TIMEOUT_SECONDS) as response:
                data = response.read(FILE_BYTES.value + 1)
        except (OSError, ValueError, HTTPException) as error:
            message = f"Fetching {address} failed: {error}."
            raise self.metadata.fail(UNREADABLE, message, value=address, remedy="Check the address.") from error
        FILE_BYTES.check(len(data))
        return in_memory(self.metadata, address, data)


def in_memory(origin: Source, name: str, data: bytes) -> Source:
    """Bytes that are no file of their own. Their findings join those of `origin`."""
    path = Path(name.rpartition("/")[2] or "file")
    return replace(origin, path=path, contents={path: data}, name=name)


def unzipped(archive: Source, name: str, *, exactly: bool = False) -> Source:
    """The member of this name; unless `exactly`, in any folder of the archive, or else its only member."""
    with archive.read_zip() as opened:
        members = opened.namelist()
        loose = [member for member in members if member.endswith(f"/{name}")] or members[: len(members) == 1]
        found = [name] if name in members else [] if exactly else loose
        if not found:
            raise archive.fail(UNREADABLE, f"The archive has no {name!r}.", value=name, remedy="Zip that file.")
        member = opened.getinfo(found[0])
        ZIP_RATIO.check((member.file_size - 10_000_000) // len(archive.read_bytes()))
        if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            # zipfile cannot bound what the other methods inflate.
            raise archive.fail(UNREADABLE, "The archive has an unusual compression.", remedy="Zip it with deflate.")
        try:
            with opened.open(member) as file:
                # Asking for a size keeps zipfile from inflating more than the archive declares.
                return in_memory(archive, archive.name, file.read(member.file_size + 1))
        except Exception as error:  # zlib's and zipfile's errors share no other class.
            raise archive.fail(UNREADABLE, f"The archive is damaged: {error}.", remedy="Zip it again.") from error


def exact_text(file: Source, encoding: str = "utf-8") -> str:
    """Text in the declared encoding, less its byte-order mark, and otherwise as written."""
    data = file.read_bytes()
    try:
        text = data.decode(encoding)
    except (ValueError, LookupError) as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise file.fail(ENCODING, f"This is not {encoding} text.", line=line, remedy="Save it as UTF-8.") from error
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise file.fail(ENCODING, f"This is not {encoding} text: it has a NUL.", line=line, remedy="Save it as UTF-8.")
    return text.removeprefix("\ufeff")
