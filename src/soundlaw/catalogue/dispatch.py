"""Hands the waiting cells of sweeps to workers, a round at a time."""

from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from queue import Empty, SimpleQueue
from typing import Any

from soundlaw.catalogue.cell import Crash, Progress, pack, run_round
from soundlaw.catalogue.sweep import Sweep
from soundlaw.catalogue.workers import WorkerDiedError, Workers
from soundlaw.version import __version__

MOST_CELLS_A_ROUND = 200
_DIED = "The process that ran this cell was killed, most likely for lack of memory."


@dataclass
class _Share:
    """A sweep's place on the workers. `suspects` are cells that were running when a worker died."""

    sweep: Sweep
    parcel: Any = None
    round_size: int = 1
    suspects: deque[int] = field(default_factory=deque)


@dataclass(frozen=True)
class _Round:
    share: _Share
    numbers: list[int]
    is_trial: bool = False


class Dispatcher:
    """Cores that one sweep leaves idle go to the sweeps that were added after it."""

    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._shares: dict[Sweep, _Share] = {}
        self._running: dict[Any, _Round] = {}
        self._ended: SimpleQueue[Any] = SimpleQueue()

    def add(self, sweep: Sweep) -> None:
        self._shares.setdefault(sweep, _Share(sweep))

    def finish(self, sweep: Sweep, progress: Progress) -> None:
        self._shares = {sweep: _Share(sweep)} | self._shares
        try:
            while sweep.share_done < 1:
                self._hand_out()
                # The wait ends now and then, to see new workers and, on Windows, Ctrl-C.
                with suppress(Empty):
                    self._collect(self._ended.get(timeout=0.5))
                progress(sweep.share_done)
        finally:
            del self._shares[sweep]

    def close(self) -> None:
        self._workers.close()

    def _hand_out(self) -> None:
        slots = self._workers.slots()
        if any(round_.is_trial for round_ in self._running.values()):
            return
        for share in self._shares.values():
            waiting = share.sweep.waiting
            # Two rounds a slot keep it busy while the client collects. Rounds shrink towards the end.
            while waiting and len(self._running) < 2 * slots:
                size = max(1, min(share.round_size, len(waiting) // (2 * slots)))
                self._submit(_Round(share, share.sweep.take(size)))
            if share.suspects:
                # One dying process takes others' cells with it, so a cell is blamed only if it dies alone.
                if not self._running:
                    self._submit(_Round(share, [share.suspects.popleft()], is_trial=True))
                return

    def _submit(self, round_: _Round) -> None:
        share, plan = round_.share, round_.share.sweep.plan
        try:
            if share.parcel is None:
                share.parcel = self._workers.share(pack(plan))
            cells = [plan.cells[number] for number in round_.numbers]
            future = self._workers.submit(run_round, __version__, share.parcel, cells)
        except BaseException:
            share.sweep.waiting.extendleft(reversed(round_.numbers))
            raise
        self._running[future] = round_
        future.add_done_callback(self._ended.put)

    def _collect(self, future: Any) -> None:
        round_ = self._running.pop(future)
        share, numbers, results = round_.share, round_.numbers, []
        try:
            results = self._workers.result(future)
        except WorkerDiedError:
            if round_.is_trial:
                results = [Crash(_DIED)]
            elif len(numbers) == 1:
                share.suspects.extend(numbers)
                numbers = []
        finally:
            share.sweep.waiting.extendleft(reversed(numbers[len(results) :]))
        share.round_size = min(max(1, 2 * len(results)), MOST_CELLS_A_ROUND)
        share.sweep.record(zip(numbers, results, strict=False))
