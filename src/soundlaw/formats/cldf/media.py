"""The files of a MediaTable."""

import base64
import binascii
from dataclasses import dataclass
from urllib.parse import unquote, unquote_to_bytes

from soundlaw.formats.cldf.files import Files, exact_text, in_memory, is_remote, unzipped
from soundlaw.formats.cldf.table import Table
from soundlaw.formats.source import UNREADABLE, Source
from soundlaw.model.errors import InputError
from soundlaw.model.findings import Rule

NO_ADDRESS = Rule("cldf.media-address", "error", "A media row has no address, or one that cannot be read.")

_DOWNLOAD_URL = "http://www.w3.org/ns/dcat#downloadUrl"


@dataclass(frozen=True)
class Medium:
    """One row of the MediaTable. `column` is where its address comes from."""

    id: str
    address: str
    media_type: str
    path_in_zip: str
    table: Source
    line: int
    column: str | None

    @property
    def is_remote(self) -> bool:
        """Any scheme but file: and data: names something elsewhere."""
        scheme, colon, _ = self.address.partition(":")
        return bool(colon) and "/" not in scheme and scheme.lower() not in ("file", "data")

    @property
    def path(self) -> str | None:
        """A local file's path. It is relative to the metadata even when written file:/name."""
        if self.is_remote or self.address.lower().startswith("data:"):
            return None
        path = self.address[len("file:") :] if self.address.lower().startswith("file:") else self.address
        return unquote(path.partition("#")[0].partition("?")[0]).lstrip("/")

    @property
    def essence(self) -> str:
        return self.media_type.partition(";")[0].strip().lower()

    def open(self, files: Files) -> Source | None:
        """The content, with its bytes read. None if it is not at hand."""
        if not self.address:
            raise self.fail(NO_ADDRESS, "The row has no address.", "Give the file's path or URL.")
        if self.path is not None:
            file = files.local(self.path)
            if file.is_left_out:
                return None
            if file.is_inside and not file.exists():
                raise self.fail(UNREADABLE, f"There is no file {file.name}.", files.remedy(file))
        elif not self.is_remote:
            file = in_memory(self.table, f"{self.table.name} ({self.id})", self._data())
        elif not is_remote(self.address):
            raise self.fail(NO_ADDRESS, f"{self.address!r} cannot be fetched.", "Use a path, or an https: address.")
        elif downloaded := files.open(self.address):
            file = downloaded
        else:
            return None
        file.read_bytes()
        return unzipped(file, self.path_in_zip, exactly=True) if self.path_in_zip else file

    def text(self, file: Source) -> str:
        return exact_text(file, self.media_type.partition("charset=")[2].strip(' "') or "utf-8")

    def fail(self, rule: Rule, message: str, remedy: str) -> InputError:
        place = {"line": self.line, "column": self.column, "value": self.address[:200]}
        return self.table.fail(rule, message, remedy=remedy, **place)

    def _data(self) -> bytes:
        head, comma, data = self.address.partition(",")
        try:
            if comma:
                return base64.b64decode(unquote_to_bytes(data)) if head.endswith(";base64") else unquote_to_bytes(data)
        except binascii.Error:
            pass
        raise self.fail(NO_ADDRESS, "The data: address is damaged.", "Write data:TYPE;base64, and then the data.")


def media_of(table: Table) -> list[Medium]:
    """The address is a column, or else the `valueUrl` template of the id."""
    key = table.role("id")
    by_dcat = (column for column in table.schema.columns if column.address == _DOWNLOAD_URL)
    column = table.schema.role("downloadUrl") or next(by_dcat, None)
    addresses = table.texts(column)
    if column is None and key and hasattr(template := key.described.valueUrl, "expand"):
        rows = (dict(zip(table.cells, cells, strict=True)) for cells in zip(*table.cells.values(), strict=True))
        addresses = [template.expand(row) for row in rows]
    ids, types, members = (table.texts(table.role(role)) for role in ("id", "mediaType", "pathInZip"))
    return [
        Medium(name, address, media_type, member, table.file, line, column.name if column else None)
        for name, address, media_type, member, line in zip(ids, addresses, types, members, table.lines, strict=True)
    ]
