"""Writes folders whole or not at all, and never over a file that is not soundlaw's."""

import hashlib
import json
import os
import shutil
import signal
import threading
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from soundlaw.formats.source import shown
from soundlaw.model.errors import SoundlawError
from soundlaw.model.findings import listed

RECORD = "result.json"


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def write_files(folder: Path, files: Mapping[str, bytes], remove: Iterable[str] = ()) -> None:
    """Write everything aside first, so that a full disk or Ctrl-C leaves the folder as it was."""
    is_new = not folder.exists()
    staging = (folder.parent if is_new else folder) / f".soundlaw-{uuid.uuid4().hex}"
    try:
        staging.mkdir(parents=True)
        for name, data in files.items():
            (staging / name).parent.mkdir(parents=True, exist_ok=True)
            (staging / name).write_bytes(data)
        if is_new:
            staging.rename(folder)
            return
        for name in files:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
        with _uninterrupted():
            for name in remove:
                (folder / name).unlink(missing_ok=True)
            for name in files:
                os.replace(staging / name, folder / name)
    except OSError as error:
        raise unwritable(folder, error) from error
    finally:
        shutil.rmtree(staging, ignore_errors=True)


def unwritable(folder: Path, error: OSError) -> SoundlawError:
    return SoundlawError(f"{shown(folder)} could not be written: {error.strerror}.")


@contextmanager
def _uninterrupted() -> Iterator[None]:
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    interrupts = []
    previous = signal.signal(signal.SIGINT, lambda *_: interrupts.append(True))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, previous)
    if interrupts:
        raise KeyboardInterrupt


def own_files(folder: Path) -> set[str]:
    """The files of an earlier result here that nobody has changed since."""
    try:
        hashes = dict(json.loads((folder / RECORD).read_bytes())["files"])
    except (OSError, ValueError, KeyError, TypeError):
        return set()
    own = {RECORD}
    for name, recorded in hashes.items():
        path = folder / name
        with suppress(OSError):
            if path.resolve().is_relative_to(folder.resolve()) and sha256(path.read_bytes()) == recorded:
                own.add(name)
    return own


def check_free(folder: Path, names: Iterable[str]) -> None:
    """Refuse if writing these files would replace one that is not soundlaw's."""
    if folder.exists() and not folder.is_dir():
        raise SoundlawError(f"{shown(folder)} is a file. Give --out a folder.")
    own = own_files(folder)
    if taken := [name for name in names if name not in own and os.path.lexists(folder / name)]:
        raise SoundlawError(
            f"{shown(folder)} has {listed(taken)}, which soundlaw did not write or which changed since. "
            "Nothing was overwritten. Choose another --out, or move those files."
        )
