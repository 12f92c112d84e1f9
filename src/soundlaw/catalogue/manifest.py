"""A dataset's `dataset.json`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from soundlaw.contract.settings import Reading, Strict
from soundlaw.formats.json_file import read_model
from soundlaw.formats.kinds import kind_names
from soundlaw.formats.source import Source
from soundlaw.model.findings import nearest


def _inside(path: str) -> str:
    if "\\" in path or ":" in path or "\0" in path or {"", ".."} & set(path.split("/")):
        raise ValueError(f"{path!r} must be a relative path with / between its parts and no ..")
    return path


def _known_kind(kind: str) -> str:
    if kind not in kind_names():
        raise ValueError(f"there is no kind {kind!r}. {nearest(kind, kind_names())}")
    return kind


Text = Annotated[str, Field(pattern=r"\S")]
RelativePath = Annotated[str, AfterValidator(_inside)]
Sha256 = Annotated[str, Field(pattern=r"^[0-9a-f]{64}$")]


class Upstream(Strict):
    """A file published elsewhere: in a GitHub repository at a commit, or at a plain address."""

    repository: Annotated[RelativePath, Field(pattern=r"^[\w.-]+/[\w.-]+$")] | None = None
    """`owner/name` on GitHub."""
    commit: Annotated[str, Field(pattern=r"^[0-9a-f]{40}$")] | None = None
    """The full commit hash."""
    url: Annotated[str, Field(pattern=r"^https?://")] | None = None
    """A plain address (Zenodo, OSF), in place of repository and commit."""
    path: RelativePath
    """The path in the repository; for a plain address, the name to give the file."""
    sha256: Sha256
    """The hash of the file's bytes."""
    licence: Text
    """The file's SPDX licence, or NOASSERTION when its publisher states none."""
    companions: dict[RelativePath, Sha256] = {}
    """Other files of the same commit that this one needs, such as CLDF tables: path and hash."""

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if not bool(self.repository) == bool(self.commit) != bool(self.url):
            raise ValueError("give repository and commit, or else url")
        if self.url and self.companions:
            raise ValueError("companions need a repository")
        return self


class Resource(Reading):
    kind: Annotated[str, AfterValidator(_known_kind)]
    """Which reader reads it."""
    description: str = ""
    """What it holds, and what in it is reconstructed or assumed."""
    path: RelativePath | None = None
    """A file in the dataset's folder."""
    upstream: Upstream | None = None
    """A pinned file, in place of `path`."""

    @model_validator(mode="after")
    def _one_origin(self) -> Self:
        if bool(self.path) == bool(self.upstream):
            raise ValueError("give path or upstream, and not both")
        return self


class Manifest(Strict):
    """What a dataset holds, whose it is, and where its files are."""

    format: Literal[1]
    """The version of this file format."""
    title: Text
    """One line that names the data."""
    version: Annotated[str, Field(pattern=r"^\d+(\.\d+){0,2}$")]
    """Such as 1.0.0. Raise it whenever the data change."""
    licence: Text
    """An SPDX expression such as CC-BY-4.0, for the files in the folder."""
    citation: Text
    """The work to cite for these data."""
    description: str = ""
    """How the data were made."""
    resources: Annotated[dict[Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w-]*$")], Resource], Field(min_length=1)]
    """The dataset's files, by the name that follows the colon in `dataset:resource`."""

    @property
    def version_number(self) -> tuple[int, ...]:
        return (*map(int, self.version.split(".")), 0, 0)[:3]

    @property
    def next_version(self) -> str:
        return f"{self.version_number[0]}.{self.version_number[1] + 1}.0"


@dataclass(frozen=True)
class Dataset:
    id: str
    manifest: Manifest
    source: Source

    @property
    def folder(self) -> Path:
        return self.source.path.parent


def read_dataset(path: Path) -> Dataset:
    source = Source(path, root=path.parent)
    return Dataset(path.parent.resolve().name, read_model(source, Manifest), source)
