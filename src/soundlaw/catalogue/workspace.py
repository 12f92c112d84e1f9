"""Where datasets and experiments are looked for: the user's folders first, then the installed catalogue."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

_PACKAGE = Path(__file__).resolve().parents[1]
INSTALLED = _PACKAGE / "_catalogue" if (_PACKAGE / "_catalogue").is_dir() else _PACKAGE.parents[1]

MANIFEST = "dataset.json"
SPEC = "experiment.json"
EXPECTED = "expected"


def enclosing_root(folder: Path) -> Path | None:
    """The nearest folder at or above this one that has soundlaw's `datasets/` or `experiments/`."""
    folder = folder.resolve()
    for root in (folder, *folder.parents):
        if any(root.glob(f"datasets/*/{MANIFEST}")) or any(root.glob(f"experiments/*/{SPEC}")):
            return root
    return None


@dataclass(frozen=True)
class Workspace:
    roots: tuple[Path, ...]

    @classmethod
    def around(cls, *folders: Path) -> Self:
        """The workspaces of these folders, then that of the working directory, then the catalogue."""
        roots = (*map(enclosing_root, (*folders, Path.cwd())), INSTALLED)
        return cls(tuple(dict.fromkeys(root for root in roots if root)))

    def datasets(self) -> dict[str, Path]:
        return self._files(f"datasets/*/{MANIFEST}")

    def experiments(self) -> dict[str, Path]:
        return self._files(f"experiments/*/{SPEC}")

    def _files(self, pattern: str) -> dict[str, Path]:
        found = {path.parent.name: path for root in reversed(self.roots) for path in root.glob(pattern)}
        return dict(sorted(found.items()))
