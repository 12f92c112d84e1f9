"""A plan's cells on their way from waiting to done, and their tables joined in the plan's order."""

import json
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from soundlaw.catalogue import threads
from soundlaw.catalogue.cell import Crash, Output, Progress, named, run_cell, versions
from soundlaw.catalogue.journal import Journal
from soundlaw.catalogue.plan import Plan
from soundlaw.model.columns import Value, concatenated
from soundlaw.model.errors import SoundlawError

MOST_FAILURES_SHOWN = 8


@dataclass(frozen=True)
class Failure:
    """A cell that gave no tables. `settings` are those that the spec gives it."""

    labels: dict[str, Value]
    settings: dict[str, Any]
    error: str

    def __str__(self) -> str:
        settings = f"(settings: {json.dumps(self.settings, ensure_ascii=False)})"
        return f"{named(self.labels)}: {self.error} {settings}" if self.labels else f"{self.error} {settings}"


class Sweep:
    """Cells go by their number in the plan. With a `folder`, each is kept there as it finishes."""

    def __init__(self, plan: Plan, folder: Path | None = None, *, resume: bool = False) -> None:
        self.plan = plan
        self._journal = Journal(folder, plan) if folder else None
        self._outputs = self._journal.finished() if self._journal and resume else {}
        self._crashes: dict[int, Crash] = {}
        self.reused = len(self._outputs)
        self.waiting = deque(number for number in range(len(plan.cells)) if number not in self._outputs)
        self.seconds = 0.0
        self._started: float | None = None

    @property
    def share_done(self) -> float:
        return (len(self._outputs) + len(self._crashes)) / len(self.plan.cells)

    def take(self, count: int) -> list[int]:
        self._started = self._started or time.perf_counter()
        return [self.waiting.popleft() for _ in range(count)]

    def record(self, results: Iterable[tuple[int, Output | Crash]]) -> None:
        finished = {}
        for number, result in results:
            if isinstance(result, Crash):
                self._crashes[number] = result
            else:
                finished[number] = result
        self._outputs |= finished
        self.seconds = time.perf_counter() - (self._started or 0)
        if self._journal:
            self._journal.add(finished.items())

    def run_here(self, progress: Progress) -> None:
        name, cells, values = self.plan.runner.name, self.plan.cells, self.plan.values

        def within_cell(share: float) -> None:
            progress(self.share_done + share / len(cells))

        with threads.one_thread():
            while self.waiting:
                (number,) = self.take(1)
                self.record([(number, run_cell(name, cells[number], values, within_cell))])
                within_cell(0)

    def failures(self) -> list[Failure]:
        cells = ((self.plan.cells[number], crash) for number, crash in sorted(self._crashes.items()))
        return [
            Failure(cell.labels, cell.settings.model_dump(mode="json", exclude_unset=True), crash.message)
            for cell, crash in cells
        ]

    def joined(self) -> Output:
        """Raises if no cell gave tables."""
        if not self._outputs:
            raise self._error()
        numbered = sorted(self._outputs.items())
        if self._journal:
            self._journal.keep_only(numbered)
        outputs = [output for _, output in numbered]
        parts = {name: [o.tables[name] for o in outputs if name in o.tables] for name in self.plan.runner.tables}
        return Output(
            {name: concatenated(tables) for name, tables in parts.items() if tables},
            [warning for output in outputs for warning in output.warnings],
            versions() | {name: version for output in outputs for name, version in output.versions.items()},
        )

    def _error(self) -> Exception:
        first = self._crashes[0]
        if first.cause and all(crash.message == first.message for crash in self._crashes.values()):
            return first.cause
        failures = self.failures()
        heading = f"All {len(failures):,} cells failed." if len(failures) > 1 else "The run failed."
        return SoundlawError("\n  ".join([heading, *map(str, failures[:MOST_FAILURES_SHOWN])]))
