"""Holds the numerical libraries to one thread.

Threads change the order of a sum, and so its last digits. With one thread everywhere, a table does not depend
on how or where it was computed, and N jobs use N cores.
"""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any

# A library reads these as it loads; one that is loaded already has to be told through threadpoolctl.
ONE_THREAD = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "BLIS_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    "PJRT_NPROC": "1",  # JAX, whose pool cannot be resized later
}

_limited_from_start = False


def limit_from_start() -> None:
    """For a process of soundlaw's own, in which nothing needs to be put back."""
    global _limited_from_start
    if "numpy" not in sys.modules:
        os.environ.update(ONE_THREAD)
        _limited_from_start = True


@lru_cache(maxsize=1)
def _loaded_libraries(module_count: int) -> list[Any]:
    """The search takes longer than a small fit, so it is repeated only after an import."""
    from threadpoolctl import ThreadpoolController

    return list(ThreadpoolController().lib_controllers)


def limit() -> dict[str, int]:
    """Limit this process from now on. Gives the number of threads that each loaded library had."""
    os.environ.update(ONE_THREAD)
    before = {}
    for library in _loaded_libraries(len(sys.modules)):
        before[library.filepath] = library.num_threads
        library.set_num_threads(1)
    return before


@contextmanager
def one_thread() -> Iterator[None]:
    """Limit the caller's process for a while."""
    if _limited_from_start:
        yield
        return
    variables = {name: os.environ[name] for name in ONE_THREAD if name in os.environ}
    before = limit()
    try:
        yield
    finally:
        for name in ONE_THREAD:
            os.environ.pop(name, None)
        os.environ.update(variables)
        # A library that loaded meanwhile started with one thread, and gets what it would have taken.
        asked = [int(value) for value in variables.values() if value.isdecimal() and int(value)]
        for library in _loaded_libraries(len(sys.modules)):
            library.set_num_threads(before.get(library.filepath) or min(asked, default=os.cpu_count() or 1))
