"""A file to read, with its reading options. Every byte that a reader sees comes through here."""

import io
import os
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import webencodings

from soundlaw.model.errors import InputError
from soundlaw.model.findings import Finding, Rule, has_errors, listed
from soundlaw.model.limits import Limit

if TYPE_CHECKING:
    from zipfile import ZipFile

UNREADABLE = Rule("file.unreadable", "error", "A file is missing, or cannot be opened.")
OUTSIDE = Rule("file.outside", "error", "A path or link leads out of the folder that names it.")
ENCODING = Rule("file.encoding", "error", "The bytes are not text in the stated encoding (by default UTF-8).")
OPTION = Rule("file.option", "error", "A reading option does not belong to the file's kind.")
NOT_CHECKED = Rule("not-checked", "warning", "A file is not on this machine, so it was not checked.")
FILE_BYTES = Limit("file-bytes", 500_000_000, "bytes in one file, after unzipping")


def shown(path: Path) -> str:
    """A path as messages give it: relative when it lies below the working directory."""
    absolute = Path(os.path.abspath(path))
    return (absolute.relative_to(Path.cwd()) if absolute.is_relative_to(Path.cwd()) else absolute).as_posix()


@dataclass
class Source:
    """`root` is the folder that reading may not leave. `contents` holds what has been read, by path;
    an entry put there beforehand stands in for a file. `pinned` lists the files that a manifest pins with this one."""

    path: Path
    root: Path | None = None
    encoding: str | None = None
    sheet: str | None = None
    decimal: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    where: Mapping[str, Any] = field(default_factory=dict)
    options: Mapping[str, Any] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)
    contents: dict[Path, bytes] = field(default_factory=dict)
    name: str = ""
    pinned: frozenset[Path] | None = None
    supply: Callable[[Path], None] | None = None
    """Called with a path before it is looked for, to put the file there."""

    def __post_init__(self) -> None:
        self.name = self.name or shown(self.path)

    def sibling(self, relative: str) -> "Source":
        """A file that this one names. It shares the findings and the record of what was read."""
        return Source(
            Path(os.path.normpath(self.path.parent / relative)),
            self.root or self.path.parent,
            self.encoding,
            findings=self.findings,
            contents=self.contents,
            pinned=self.pinned,
            supply=self.supply,
        )

    @property
    def is_left_out(self) -> bool:
        """The file is no part of the pin, even if the cache has it from another dataset."""
        return self.pinned is not None and self.path not in self.pinned

    @property
    def is_inside(self) -> bool:
        return not self.root or Path(os.path.realpath(self.path)).is_relative_to(self.root.resolve())

    def exists(self) -> bool:
        if self.supply and self.path not in self.contents:
            self.supply(self.path)
        return self.path in self.contents or os.path.isfile(self.path)

    def read_bytes(self) -> bytes:
        if self.path not in self.contents:
            if self.root and not self.is_inside:
                message = f"The path leads outside {shown(self.root)}."
                raise self.fail(OUTSIDE, message, remedy="Move the file into that folder.")
            if not self.exists():
                if not os.path.isdir(self.path):
                    raise self.fail(UNREADABLE, "There is no such file.", remedy="Check the path.")
                tables = listed(sorted(path.name for path in self.path.glob("*.csv")))
                remedy = f"Name a file in it: {tables}." if tables else "Name a file in it."
                raise self.fail(UNREADABLE, "This is a folder, not a file.", remedy=remedy)
            try:
                FILE_BYTES.check(self.path.stat().st_size)
                self.contents[self.path] = self.path.read_bytes()
            except OSError as error:
                raise self.fail(UNREADABLE, f"{error.strerror}.") from error
        return self.contents[self.path]

    def decode(self, data: bytes) -> str:
        """Text exactly as written, less its byte-order mark."""
        label = self.encoding or "utf-8"
        remedy = 'Save it as UTF-8, or name its encoding: --encoding windows-1252, or "encoding" in the manifest.'
        try:
            text: str = webencodings.decode(data, label, errors="strict")[0]
        except LookupError as error:
            remedy = "Use a name such as windows-1252, macintosh, gbk or utf-16le."
            raise self.fail(ENCODING, f"{label!r} is not an encoding.", value=label, remedy=remedy) from error
        except UnicodeDecodeError as error:
            line = len((data[: error.start] + b".").splitlines())
            raise self.fail(ENCODING, f"This is not {label} text.", line=line, remedy=remedy) from error
        if "\0" in text:
            line = text.count("\n", 0, text.index("\0")) + 1
            raise self.fail(ENCODING, f"This is not {label} text: it has a NUL.", line=line, remedy=remedy)
        return text

    def read_text(self) -> str:
        """Text in NFC with LF line ends."""
        text = self.decode(self.read_bytes()).replace("\r\n", "\n").replace("\r", "\n")
        return unicodedata.normalize("NFC", text)

    def read_zip(self) -> "ZipFile":
        """The file as an archive. `zipfile` inflates no member past the size that is checked here."""
        import zipfile

        try:
            archive = zipfile.ZipFile(io.BytesIO(self.read_bytes()))
        except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
            raise self.fail(UNREADABLE, f"The archive is damaged: {error}.", remedy="Save it again.") from error
        FILE_BYTES.check(sum(member.file_size for member in archive.infolist()))
        return archive

    def report(self, rule: Rule, message: str, **place: Any) -> None:
        """Record a finding and read on. `place` takes the keywords of `Rule.at`."""
        self.findings.append(rule.at(self.name, message, **place))

    def fail(self, rule: Rule, message: str, **place: Any) -> InputError:
        """Record a finding after which reading cannot go on, and return the error to raise."""
        self.report(rule, message, **place)
        return InputError(self.findings)

    def stop_on_errors(self) -> None:
        if has_errors(self.findings):
            raise InputError(self.findings)
