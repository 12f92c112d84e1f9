"""What a benchmark declares, and how a process is timed."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from soundlaw.catalogue import pins
from soundlaw.catalogue.inputs import find_resource
from soundlaw.catalogue.workspace import Workspace

SCRIPTS = Path(__file__).parent / "peers"
# Peers that are not packages lie here, each in a folder named after its repository.
PEERS = Path(os.environ.get("SOUNDLAW_PEERS", "peers")).absolute()


@dataclass(frozen=True)
class Usage:
    seconds: float
    megabytes: float
    output: str


def timed(command: Sequence[object], folder: Path) -> Usage:
    """CPU seconds (user and system, children included), peak memory and standard output of a command."""
    with tempfile.NamedTemporaryFile("r") as usage:
        launcher = [sys.executable, "-S", Path(__file__).with_name("usage.py"), usage.name]
        ran = subprocess.run(list(map(str, [*launcher, *command])), cwd=folder, capture_output=True, text=True)
        if ran.returncode:
            raise RuntimeError(f"{command} failed:\n{ran.stdout[-2000:]}{ran.stderr[-2000:]}")
        seconds, kilobytes = map(float, usage.read().split())
    return Usage(seconds, kilobytes / 1024, ran.stdout)


def pinned(reference: str) -> Path:
    """The file behind a pinned `dataset:resource`, for peers that need a path."""
    dataset, name = find_resource(reference, Workspace.around())
    upstream = dataset.manifest.resources[name].upstream
    return pins.fetch(upstream) if upstream else dataset.folder / str(dataset.manifest.resources[name].path)


def has_r_packages(*names: str) -> bool:
    loads = ";".join(f"library({name})" for name in names)
    return (
        bool(shutil.which("Rscript")) and not subprocess.run(["Rscript", "-e", loads], capture_output=True).returncode
    )


@dataclass(frozen=True)
class Peer:
    """`run(folder, settings)` gives CPU seconds and an answer; `agrees(tables, answer)` compares that with
    our DataFrames. `stated` is the time that stands in when the peer is not installed or not run."""

    name: str
    against: Literal["command", "computation"] = "command"
    installed: Callable[[], bool] = lambda: False
    run: Callable[[Path, dict[str, Any]], tuple[float, Any]] | None = None
    agrees: Callable[[dict[str, Any], Any], bool] | None = None
    stated: float | None = None
    goal: float | None = None


@dataclass(frozen=True)
class Case:
    """`target` is a runner, an experiment, or `validate` (whose one setting is `path`). `settings(folder)`
    writes the input files and gives plain settings. `computation(settings)` loads the inputs and gives
    the call to time on its own. A case that is more than one run, such as two jobs against one, has its
    own `measure(folder)`, which gives the figures of its row."""

    name: str
    size: Literal["small", "usual", "tenfold"]
    target: str
    settings: Callable[[Path], dict[str, Any]] = lambda folder: {}
    peer: Peer | None = None
    computation: Callable[[dict[str, Any]], Callable[[], object]] | None = None
    measure: Callable[[Path], dict[str, Any]] | None = None
