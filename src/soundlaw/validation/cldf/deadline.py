"""A time limit for a dataset's own regular expressions, which `re` cannot bound."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress


class _Late(BaseException):
    """No Exception, so that it passes handlers that are meant for a bad value."""


@contextmanager
def deadline(seconds: float) -> Iterator[list[bool]]:
    """Ends the block after that much CPU time, and then the list is not empty.
    There is no limit at 0, nor where no signal can arrive: on Windows, and off the main thread."""
    late: list[bool] = []
    if not seconds or not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield late
        return

    def stop(*_: object) -> None:
        late.append(True)
        raise _Late

    previous = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        with suppress(_Late):
            yield late
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
