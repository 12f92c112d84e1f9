"""What changed in a workspace since a git revision."""

import hashlib
import os
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

from soundlaw.catalogue.experiment import read_experiment
from soundlaw.catalogue.plan import all_inputs
from soundlaw.catalogue.workspace import INSTALLED, Workspace
from soundlaw.formats.source import shown
from soundlaw.model.errors import SoundlawError, UsageError

_DATA = ("datasets", "experiments")
_CODE = ("src", "runners", "pyproject.toml", "constraints.txt")


def _git(root: Path, *arguments: str) -> bytes:
    """Only commands that read stored objects: `git diff` would run the filters that the folder's own config names."""
    ran = subprocess.run(["git", "-c", "protocol.allow=never", "-C", str(root), *arguments], capture_output=True)
    if ran.returncode:
        cause = ran.stderr.decode(errors="replace").strip() or "the two histories share no commit"
        raise UsageError(f"--since needs a revision that git knows in {shown(root)}, with its history: {cause}")
    return ran.stdout


@dataclass(frozen=True)
class Revision:
    """The commit at which the work parted from a revision, so that later commits there do not count as changes."""

    root: Path
    commit: str

    @classmethod
    def at(cls, root: Path, revision: str) -> Self:
        return cls(root, _git(root, "merge-base", "--end-of-options", revision, "HEAD").decode().strip())

    @property
    def _folders(self) -> tuple[str, ...]:
        return _DATA + _CODE if self.root == INSTALLED else _DATA

    @cached_property
    def _blobs(self) -> dict[str, str]:
        entries = _git(self.root, "ls-tree", "-r", "-z", self.commit, "--", *self._folders).split(b"\0")[:-1]
        return {os.fsdecode(path): about.split()[2].decode() for about, path in (e.split(b"\t", 1) for e in entries)}

    def read(self, name: str) -> bytes | None:
        return _git(self.root, "cat-file", "blob", self._blobs[name]) if name in self._blobs else None

    @cached_property
    def changed(self) -> set[str]:
        """Paths from the root that were added, removed or edited, committed or not."""
        paths = (path for top in self._folders for path in (self.root / top, *(self.root / top).rglob("*")))
        present = {path.relative_to(self.root).as_posix() for path in paths if path.is_file()}
        names = (name for name in present | self._blobs.keys() if "/." not in name and "__pycache__" not in name)
        return {name for name in names if name not in present or not self._is_same(name)}

    def _is_same(self, name: str) -> bool:
        if name not in self._blobs:
            return False
        path, blob = self.root / name, self._blobs[name]
        data = os.fsencode(os.readlink(path)) if path.is_symlink() else path.read_bytes()
        algorithm = "sha1" if len(blob) == 40 else "sha256"
        # Git on Windows may have checked the file out with CRLF.
        forms = (data, data.replace(b"\r\n", b"\n"))
        return any(hashlib.new(algorithm, b"blob %d\0" % len(form) + form).hexdigest() == blob for form in forms)

    def touched_experiments(self) -> list[Path]:
        """The specs whose own folder, datasets or feeding experiments changed; all of them if the code did."""
        touched = {"/".join(name.split("/")[:2]) for name in self.changed}
        is_code = any(name.startswith(_CODE) for name in self.changed)
        specs = Workspace((self.root,)).experiments()
        return [path for name, path in specs.items() if is_code or self._uses(name, path, touched)]

    def _uses(self, name: str, path: Path, touched: set[str]) -> bool:
        needs = {f"experiments/{name}"}
        try:
            for given in all_inputs(read_experiment(path)):
                if given.resource:
                    needs.add(f"datasets/{given.resource.partition(':')[0]}")
                elif given.experiment:
                    needs.add(f"experiments/{given.experiment}")
                else:
                    needs.add("/".join(Path(os.path.relpath(path.parent / str(given.path), self.root)).parts[:2]))
        except SoundlawError:
            return True  # Running it reports what is wrong.
        return not needs.isdisjoint(touched)
