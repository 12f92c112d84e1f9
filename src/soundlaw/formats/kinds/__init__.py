"""The kinds of input. Each is a module here, named after the kind with _ for -, that has:

- a docstring, which is its page in `schemas/`;
- `EXAMPLE`, a valid file as (name, text);
- `read(source)`, which returns the model value, and raises InputError or reports to the source;
- optionally `SCHEMA` for a table, `OPTIONS` (name: meaning) for its own reading options, and
  `tabulate(value)`, which gives the value as columns that `read` accepts;
- optionally `ALSO`, other kinds whose resources it reads.
"""

import importlib
import os
from types import ModuleType
from typing import Any

from soundlaw.formats.source import OPTION, Source
from soundlaw.model.errors import InputError, SoundlawError, UnavailableError, UsageError
from soundlaw.model.findings import Finding, Rule, has_errors, merged, nearest

REFUSED = Rule("file.refused", "error", "The file is past a limit, or cannot be used as its kind.")


def kind_names() -> list[str]:
    modules = (name for name in os.listdir(__path__[0]) if name.endswith(".py") and name[0] != "_")
    return sorted(name.removesuffix(".py").replace("_", "-") for name in modules)


def kind_module(kind: str) -> ModuleType:
    if kind not in kind_names():
        raise UsageError(f"There is no kind {kind!r}. {nearest(kind, kind_names())}")
    return importlib.import_module(f"{__name__}.{kind.replace('-', '_')}")


def accepted_kinds(kind: str) -> tuple[str, ...]:
    return (kind, *getattr(kind_module(kind), "ALSO", ()))


def read_kind(kind: str, source: Source) -> tuple[Any, list[Finding]]:
    """The value (None if there are errors) and the findings. Validation and runs both read through here."""
    module = kind_module(kind)
    known = getattr(module, "OPTIONS", {})
    value = None
    try:
        for name in source.options.keys() - known.keys():
            raise source.fail(OPTION, f"A {kind} file has no option {name!r}.", remedy=nearest(name, known))
        value = module.read(source)
    except InputError as error:
        source.findings[:] = source.findings if has_errors(source.findings) else error.findings
    except UnavailableError:
        raise
    except SoundlawError as error:
        source.report(REFUSED, str(error))
    return None if has_errors(source.findings) else value, merged(source.findings)
