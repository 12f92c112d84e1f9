"""Lets checking go on past a file that cannot be read."""

from collections.abc import Iterator
from contextlib import contextmanager

from soundlaw.formats.kinds import REFUSED
from soundlaw.formats.source import Source
from soundlaw.model.errors import InputError, SoundlawError, UsageError


@contextmanager
def attempt(metadata: Source, address: str = "") -> Iterator[None]:
    """An InputError's findings are on record already. A file past a limit becomes a finding on `address`."""
    try:
        yield
    except InputError:
        pass
    except UsageError:
        raise
    except SoundlawError as error:
        (metadata.sibling(address) if address and ":" not in address else metadata).report(REFUSED, str(error))
