"""Linguistic datasets, schemas and declarative experiments, with a validator and runners."""

from typing import TYPE_CHECKING, Any

from soundlaw.version import __version__

if TYPE_CHECKING:
    from soundlaw.api import Result, SoundlawError, diff, load, run, schema, validate, write_reports

__all__ = ["Result", "SoundlawError", "__version__", "diff", "load", "run", "schema", "validate", "write_reports"]


def __getattr__(name: str) -> Any:
    # The command line imports this package too, and must not pay for the API.
    if name not in __all__:
        raise AttributeError(f"module 'soundlaw' has no attribute {name!r}")
    from soundlaw import api

    return getattr(api, name)


def __dir__() -> list[str]:
    return __all__
