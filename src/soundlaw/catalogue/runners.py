"""Finds runners. Only the installed ones: nothing in a workspace is ever imported."""

import importlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from soundlaw.catalogue.modules import summaries
from soundlaw.catalogue.workspace import INSTALLED
from soundlaw.model.errors import UsageError
from soundlaw.model.findings import Finding, nearest

if TYPE_CHECKING:
    from soundlaw.contract import Context, RunnerSettings, Table, Tables


@dataclass(frozen=True)
class Runner:
    name: str
    description: str
    settings: "type[RunnerSettings]"
    tables: "dict[str, Table]"
    run: "Callable[[Any, Context], Tables]"
    check: Callable[[Any], Iterable[Finding]]
    figures: Callable[[dict[str, Any], list[str]], Iterable[tuple[str, Any]]]
    references: tuple[str, ...]


@cache
def runner_summaries() -> dict[str, str]:
    return summaries(INSTALLED / "runners")


@cache
def get_runner(name: str) -> Runner:
    if name not in runner_summaries():
        raise UsageError(f"There is no runner {name!r}. {nearest(name, runner_summaries())}")
    module = importlib.import_module(f"soundlaw.runners.{name.replace('-', '_')}")
    return Runner(
        name,
        (module.__doc__ or "").strip(),
        module.Settings,
        module.TABLES,
        module.run,
        getattr(module, "check", lambda settings: ()),
        module.figures,
        getattr(module, "REFERENCES", ()),
    )
