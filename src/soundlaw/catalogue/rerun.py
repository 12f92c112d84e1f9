"""Runs experiments: plan, sweep, diff and judge."""

import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Self

from soundlaw.catalogue import expected
from soundlaw.catalogue.cell import Progress, silent
from soundlaw.catalogue.claims import Judgement, judge
from soundlaw.catalogue.experiment import Experiment, read_experiment
from soundlaw.catalogue.inputs import BadReferenceError, Loader
from soundlaw.catalogue.outcome import Outcome, portable
from soundlaw.catalogue.plan import make_plan
from soundlaw.catalogue.sweep import Sweep
from soundlaw.model.columns import Columns
from soundlaw.model.errors import SoundlawError, UsageError

if TYPE_CHECKING:
    from soundlaw.catalogue.dispatch import Dispatcher

Meter = Callable[[str], AbstractContextManager[Progress]]
Key = tuple[Path, bool]


@contextmanager
def no_meter(title: str) -> Iterator[Progress]:
    yield silent


@dataclass(frozen=True)
class _Started:
    sweep: Sweep
    at: datetime
    planning_seconds: float


class Batch:
    """Experiments run together. They share their inputs and workers, and one that feeds another runs once.

    With `jobs` or a `cluster`, use it in a `with` block.
    """

    def __init__(
        self,
        *,
        offline: bool = False,
        jobs: int = 1,
        cluster: str | None = None,
        resume: bool = False,
        update: bool = False,
        meter: Meter = no_meter,
        notice: Callable[[str], None] = lambda text: None,
    ) -> None:
        if not isinstance(jobs, int) or (jobs < 1 and jobs != -1):
            raise UsageError(f"jobs is a number of processes, or -1 for one per core, and not {jobs!r}.")
        if cluster is not None and jobs != 1:
            raise UsageError("Give --jobs or --cluster, not both: a cluster's workers are its jobs.")
        self._jobs, self._cluster, self._resume, self._update = jobs, cluster, resume, update
        self._meter, self._notice = meter, notice
        self._loader = Loader(offline, table_of=self._table_of)
        self._dispatcher: Dispatcher | None = None
        self._ahead: dict[Key | None, _Started] = {}
        self._done: dict[Key, Outcome] = {}
        self._waiting: list[str] = []

    def __enter__(self) -> Self:
        if self._cluster is not None:
            self._workers()
        return self

    def __exit__(self, *error: object) -> None:
        if self._dispatcher:
            self._dispatcher.close()

    @property
    def is_parallel(self) -> bool:
        return self._jobs != 1 or self._cluster is not None

    def start(self, experiment: Experiment, folder: Path | None) -> None:
        """Plan an experiment that will be run later, so that idle workers can begin on it."""
        if (key := _key(experiment, self._update)) and key not in self._done:
            self._ahead[key] = self._planned(experiment, folder, keep_lone_cell=True)
            self._workers().add(self._ahead[key].sweep)

    def run(self, experiment: Experiment, folder: Path | None = None, *, one_of_several: bool = False) -> Outcome:
        """Finished cells are kept in `folder`, unless the whole run is one cell and so has nothing to resume."""
        if self._resume and folder is None:
            raise UsageError("--resume needs --out, the folder in which the earlier run kept its cells.")
        return self._once(experiment, self._update, folder, one_of_several or self._resume)

    def _once(self, experiment: Experiment, update: bool, folder: Path | None, keep_lone_cell: bool) -> Outcome:
        key = _key(experiment, update)
        if key in self._done:
            return self._done[key]
        with self._meter(experiment.id) as progress:
            started = self._ahead.pop(key, None) or self._planned(experiment, folder, keep_lone_cell)
            sweep = started.sweep
            if self._dispatcher or (self.is_parallel and len(sweep.waiting) > 1):
                self._workers().finish(sweep, progress)
            else:
                sweep.run_here(progress)
        outcome = _outcome(started, update)
        if key:
            self._done[key] = outcome
        return outcome

    def _planned(self, experiment: Experiment, folder: Path | None, keep_lone_cell: bool) -> _Started:
        at, clock = datetime.now(UTC), time.perf_counter()
        plan = make_plan(experiment, self._loader)
        if plan.unavailable:
            raise plan.unavailable[0]
        sweep = Sweep(plan, folder if keep_lone_cell or experiment.spec.sweep else None, resume=self._resume)
        return _Started(sweep, at, time.perf_counter() - clock)

    def _workers(self) -> "Dispatcher":
        from soundlaw.catalogue.dispatch import Dispatcher
        from soundlaw.catalogue.workers import Cluster, Jobs

        if self._dispatcher is None:
            self._dispatcher = Dispatcher(
                Jobs(self._jobs) if self._cluster is None else Cluster(self._cluster, self._notice)
            )
        return self._dispatcher

    def _table_of(self, user: Experiment, name: str, table: str) -> Columns:
        if name in self._waiting:
            raise BadReferenceError(f"These experiments need each other: {' → '.join([*self._waiting, name])}.")
        self._waiting.append(name)
        try:
            feeder = read_experiment(user.workspace.experiments()[name])
            outcome = self._once(feeder, _key(feeder, True) in self._done, None, False)
        finally:
            self._waiting.pop()
        if outcome.failures:
            raise SoundlawError(f"The table {table} of {name} is incomplete, as a cell failed: {outcome.failures[0]}")
        if table not in outcome.columns:
            raise BadReferenceError(f"The settings of {name} do not give the table {table!r}.")
        return outcome.columns[table]


def _key(experiment: Experiment, update: bool) -> Key | None:
    """None for a run that no spec file describes."""
    return None if experiment.source is None or experiment.changed else (experiment.source.path.resolve(), update)


def _outcome(started: _Started, update: bool) -> Outcome:
    sweep, plan = started.sweep, started.sweep.plan
    experiment, output, failures = plan.experiment, sweep.joined(), sweep.failures()
    if failures:
        # Incomplete tables would give false differences and false verdicts, and must not become the expected ones.
        differences = None
        claims = [Judgement(claim, None, problem="cells failed") for claim in experiment.spec.claims]
    else:
        differences = expected.differences(plan, output.tables)
        claims = [judge(claim, output.tables) for claim in experiment.spec.claims]
        if update:
            expected.update(plan, output.tables, differences)
            differences = []
    spec, inputs, local_files = portable(plan)
    return Outcome(
        id=experiment.id,
        spec=spec,
        columns=output.tables,
        inputs=list(inputs.values()),
        local_files=local_files,
        warnings=[*map(str, plan.findings), *output.warnings],
        differences=differences,
        claims=claims,
        versions=output.versions,
        started=started.at.isoformat(timespec="seconds"),
        seconds=started.planning_seconds + sweep.seconds,
        as_specified=_key(experiment, update) is not None,
        cells=len(plan.cells),
        reused=sweep.reused,
        failures=failures,
        loaded={place: plan.inputs[key] for place, key in enumerate(inputs)},
    )
