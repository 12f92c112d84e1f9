"""Runs experiments: plan, sweep, diff and judge."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from datetime import UTC, datetime
from pathlib import Path

from soundlaw.catalogue import expected
from soundlaw.catalogue.claims import judge
from soundlaw.catalogue.experiment import Experiment, read_experiment
from soundlaw.catalogue.inputs import BadReferenceError, Loader
from soundlaw.catalogue.outcome import Outcome, portable, versions
from soundlaw.catalogue.plan import make_plan
from soundlaw.catalogue.sweep import Progress, sweep
from soundlaw.model.columns import Columns

Meter = Callable[[str], AbstractContextManager[Progress]]


@contextmanager
def no_meter(title: str) -> Iterator[Progress]:
    yield lambda share: None


class Batch:
    """Experiments run together. They share their inputs, and one that feeds another runs once."""

    def __init__(self, *, offline: bool = False, jobs: int = 1, update: bool = False, meter: Meter = no_meter) -> None:
        self._jobs, self._update, self._meter = jobs, update, meter
        self._loader = Loader(offline, table_of=self._table_of)
        self._done: dict[tuple[Path, bool], Outcome] = {}
        self._waiting: list[str] = []

    def run(self, experiment: Experiment) -> Outcome:
        return self._once(experiment, self._update)

    def _once(self, experiment: Experiment, update: bool) -> Outcome:
        if experiment.source is None or experiment.changed:
            return self._run(experiment, update)
        key = (experiment.source.path.resolve(), update)
        if key not in self._done:
            self._done[key] = self._run(experiment, update)
        return self._done[key]

    def _table_of(self, user: Experiment, name: str, table: str) -> Columns:
        if name in self._waiting:
            raise BadReferenceError(f"These experiments need each other: {' → '.join([*self._waiting, name])}.")
        self._waiting.append(name)
        try:
            tables = self._once(read_experiment(user.workspace.experiments()[name]), update=False).columns
        finally:
            self._waiting.pop()
        if table not in tables:
            raise BadReferenceError(f"The settings of {name} do not give the table {table!r}.")
        return tables[table]

    def _run(self, experiment: Experiment, update: bool) -> Outcome:
        started, clock = datetime.now(UTC), time.perf_counter()
        with self._meter(experiment.id) as progress:
            plan = make_plan(experiment, self._loader)
            if plan.unavailable:
                raise plan.unavailable[0]
            output = sweep(plan, self._jobs, progress)
        differences = expected.differences(plan, output.tables)
        if update:
            expected.update(plan, output.tables, differences)
            differences = []
        spec, inputs, local_files = portable(plan)
        return Outcome(
            id=experiment.id,
            spec=spec,
            columns=output.tables,
            inputs=inputs,
            local_files=local_files,
            warnings=[*map(str, plan.findings), *output.warnings],
            differences=differences,
            claims=[judge(claim, output.tables) for claim in experiment.spec.claims],
            versions=versions(),
            started=started.isoformat(timespec="seconds"),
            seconds=time.perf_counter() - clock,
        )
