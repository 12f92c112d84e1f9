"""Other processes that run cells: local jobs, or the workers of a Dask cluster."""

import logging
import os
import signal
import tempfile
import threading
import time
import uuid
import warnings
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Any, Protocol

from soundlaw.catalogue.threads import ONE_THREAD
from soundlaw.model.errors import SoundlawError, UsageError, require

CONNECT_SECONDS = 4
RECOUNT_SECONDS = 1


class WorkerDiedError(Exception):
    """A process ended while it had this work. Other work may have been the cause."""


class Workers(Protocol):
    def slots(self) -> int:
        """How many cells can run at once."""

    def share(self, parcel: bytes) -> Any:
        """Send bytes once. Gives the argument that stands for them in `submit`."""

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Gives a future that has `add_done_callback`."""

    def result(self, future: Any) -> Any: ...

    def close(self) -> None: ...


class Jobs:
    """Processes on this machine, at most one per core. They start with the first cell.

    loky, unlike multiprocessing, does not run the caller's script again in each.
    """

    def __init__(self, count: int) -> None:
        from joblib import cpu_count

        self._count = cpu_count() if count == -1 else min(count, cpu_count())
        self._folder = tempfile.TemporaryDirectory(prefix="soundlaw-")
        self._executor: Any = None

    def slots(self) -> int:
        return self._count

    def share(self, parcel: bytes) -> Path:
        path = Path(self._folder.name, uuid.uuid4().hex)
        path.write_bytes(parcel)
        return path

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        from joblib.externals.loky import ProcessPoolExecutor

        if self._executor is None:
            # loky replaces a process that has grown by 300 MB, between two cells. No work is lost.
            warnings.filterwarnings("ignore", "A worker stopped while some jobs", UserWarning)
            self._executor = ProcessPoolExecutor(
                self._count, initializer=_follow_client, initargs=(os.getpid(),), env=ONE_THREAD
            )
        try:
            return self._executor.submit(function, *arguments)
        except BrokenExecutor:
            self._executor = None
            return self.submit(function, *arguments)

    def result(self, future: Any) -> Any:
        try:
            return future.result()
        except BrokenExecutor as error:
            raise WorkerDiedError from error

    def close(self) -> None:
        if self._executor is not None:
            self._executor.shutdown(kill_workers=True)
        self._folder.cleanup()


def _follow_client(client: int) -> None:
    """A job leaves Ctrl-C to the client, and ends when the client is killed."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.5)
        os._exit(1)

    parent = client if os.name == "posix" else os.getppid()
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class Cluster:
    """A running Dask scheduler. Its workers may come and go."""

    def __init__(self, address: str, notice: Callable[[str], None]) -> None:
        self._dask = require("distributed", "cluster")
        # It logs a traceback when the scheduler is lost, which `_ask` puts in words.
        logging.getLogger("distributed.batched").setLevel(logging.WARNING)
        self._address, self._notice = address, notice
        self._slots, self._counted = -1, -float("inf")
        example = "such as tcp://10.0.0.5:8786"
        if not address.strip():
            raise UsageError(f"Give --cluster the scheduler's address, {example}.")
        try:
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
        except (ValueError, TypeError) as error:
            raise UsageError(f"{address!r} is not a scheduler's address, {example}: {error}") from error
        except OSError as error:
            raise SoundlawError(
                f"No Dask scheduler answered at {address} within {CONNECT_SECONDS} s. "
                "Start one with `dask scheduler`, and give --cluster the address that it prints."
            ) from error

    def slots(self) -> int:
        if time.monotonic() > self._counted + RECOUNT_SECONDS:
            slots = sum(self._ask(self._client.nthreads).values())
            if slots == 0 != self._slots:
                self._notice(f"The scheduler at {self._address} has no workers. Waiting for one.")
            self._slots, self._counted = slots, time.monotonic()
        return self._slots

    def share(self, parcel: bytes) -> Any:
        # As a task the bytes stay with the scheduler; scattered data would be lost with the workers that held it.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.submit(bytes, parcel)

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        return self._ask(lambda: self._client.submit(function, *arguments, pure=False))

    def result(self, future: Any) -> Any:
        return self._ask(future.result)

    def _ask(self, request: Callable[[], Any]) -> Any:
        try:
            return request()
        except SoundlawError:
            raise
        except self._dask.KilledWorker as error:
            raise WorkerDiedError from error
        except Exception as error:
            raise SoundlawError(
                f"The cluster at {self._address} could not run the cells ({type(error).__name__}: {error}). "
                "Check that the scheduler is still running, and that it and its workers have this soundlaw "
                "installed. --resume takes up the cells that finished into --out."
            ) from error

    def close(self) -> None:
        # Closed while it tries to reach a lost scheduler, the client logs a traceback.
        logger = logging.getLogger("distributed.client")
        was_disabled, logger.disabled = logger.disabled, True
        try:
            self._client.close()
        finally:
            logger.disabled = was_disabled
