"""Failures that are the user's to mend. They are shown as a message, never as a traceback."""

import importlib
from collections.abc import Iterable
from types import ModuleType

from soundlaw.model.findings import Finding, merged


class SoundlawError(Exception):
    """The message names the cause and the remedy."""


class UsageError(SoundlawError):
    """The command or call itself is wrong."""


class UnavailableError(SoundlawError):
    """A pinned file or an optional package is not on this machine."""

    def __init__(self, message: str, brief: str = "") -> None:
        super().__init__(message)
        self.brief = brief or message


class InputError(SoundlawError):
    """Files have errors, listed in `findings`."""

    def __init__(self, findings: Iterable[Finding]) -> None:
        self.findings = merged(findings)
        super().__init__(self.findings)

    def __str__(self) -> str:
        return "\n".join(map(str, self.findings))


def require(module: str, extra: str, otherwise: str = "") -> ModuleType:
    """Import an optional dependency, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        remedy = f'In the soundlaw folder, run: pip install ".[{extra}]"'
        raise UnavailableError(f"This needs {module}, which is not installed. {otherwise}{remedy}") from error
