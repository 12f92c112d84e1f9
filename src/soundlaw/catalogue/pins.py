"""Pinned upstream files: downloaded on first use, checked and cached."""

import hashlib
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import quote

from soundlaw.catalogue.manifest import Upstream
from soundlaw.formats.source import FILE_BYTES
from soundlaw.model.errors import SoundlawError, UnavailableError

GITHUB = "https://raw.githubusercontent.com"
TIMEOUT_SECONDS = 20


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("SOUNDLAW_CACHE") or user_cache_path("soundlaw")).expanduser().absolute()


def pinned_folder(upstream: Upstream) -> str:
    """Where the pin's files lie, in the cache and in a mirror alike."""
    return f"sha256/{upstream.sha256}" if upstream.url else f"{upstream.repository}/{upstream.commit}"


def fetch(upstream: Upstream, *, offline: bool = False) -> Path:
    """The cached file, with its companions beside it. `offline` allows a mirror folder, but no request."""
    for path, sha256 in {upstream.path: upstream.sha256, **upstream.companions}.items():
        _fetch_file(f"{pinned_folder(upstream)}/{path}", sha256, upstream.url, offline)
    return cache_folder() / pinned_folder(upstream) / upstream.path


def fetch_to_pin(relative: str) -> None:
    """Cache a file of a GitHub commit whose hash is not known yet."""
    _fetch_file(relative, None, None, offline=False)


def download(url: str) -> bytes:
    """What a plain address has, whose hash is not known yet."""
    with tempfile.TemporaryDirectory() as folder:
        try:
            _retrieve(url, None, Path(folder, "file"))
        except OSError as error:
            raise UnavailableError(f"Fetching {url} failed ({_cause(error)}).") from error
        return Path(folder, "file").read_bytes()


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_address(origin: str) -> bool:
    return origin.startswith(("http://", "https://"))


def _fetch_file(relative: str, sha256: str | None, url: str | None, offline: bool) -> None:
    target = cache_folder() / relative
    if target.is_file() and sha256 in (None, _sha256(target)):
        return
    mirror = os.environ.get("SOUNDLAW_MIRROR", "").rstrip("/")
    published = url or f"{GITHUB}/{quote(relative)}"
    from_folder = bool(mirror) and not is_address(mirror)
    if from_folder:
        origin = str(Path(mirror).expanduser() / relative)
    else:
        origin = f"{mirror}/{quote(relative)}" if mirror else published

    def unavailable(cause: str) -> UnavailableError:
        return UnavailableError(
            f"{published} is needed, and {cause}. Run `soundlaw fetch` with a network, save the file as "
            f"{target}, or set SOUNDLAW_MIRROR to a folder that has {relative}.",
            f"It needs {Path(relative).name} from {url or '/'.join(relative.split('/')[:2])}.",
        )

    if from_folder and not os.path.isfile(origin):
        raise unavailable(f"the mirror {mirror} lacks it")
    if offline and not from_folder:
        raise unavailable("it has not been fetched")
    try:
        _retrieve(origin, sha256, target)
    except OSError as error:
        raise unavailable(f"fetching {origin} failed ({_cause(error)})") from error


def _cause(error: OSError) -> str:
    response = getattr(error, "response", None)
    return f"HTTP {response.status_code}" if response is not None else error.strerror or type(error).__name__


def _retrieve(origin: str, sha256: str | None, target: Path) -> None:
    import pooch

    def copy(address: str, partial: str, _: Any) -> None:
        if is_address(address):
            pooch.HTTPDownloader(timeout=TIMEOUT_SECONDS, progressbar=_SizeLimit())(address, partial, None)
        else:
            shutil.copyfile(address, partial)
        if sha256 and (found := _sha256(Path(partial))) != sha256:
            raise SoundlawError(
                f"{address} has SHA-256 {found}, but {sha256} is pinned, so it was not kept. "
                "The download or the mirror's copy is damaged, or the manifest has the wrong hash."
            )

    pooch.get_logger().setLevel("WARNING")
    # pooch races with itself when two processes create the folder.
    target.parent.mkdir(parents=True, exist_ok=True)
    pooch.retrieve(origin, sha256, fname=target.name, path=target.parent, downloader=copy)


class _SizeLimit:
    """pooch's progress-bar interface, used to stop a download that outgrows the limit."""

    total = 0
    _received = 0

    def update(self, size: int) -> None:
        self._received += size
        FILE_BYTES.check(max(self._received, self.total))

    def reset(self) -> None:
        self._received = 0

    def close(self) -> None:
        pass
