"""The dispatcher, on make-believe workers that die when told to."""

from concurrent.futures import Future

import pytest

from soundlaw.catalogue import cell
from soundlaw.catalogue.dispatch import Dispatcher
from soundlaw.catalogue.experiment import read_experiment
from soundlaw.catalogue.inputs import Loader
from soundlaw.catalogue.plan import make_plan
from soundlaw.catalogue.sweep import Sweep
from soundlaw.catalogue.workers import WorkerDiedError
from soundlaw.model.errors import SoundlawError


class Workers:
    """As in a pool of processes, one deadly cell takes all the work in hand with it."""

    def __init__(self, deadly=None):
        self.deadly, self.parcels, self.in_hand = deadly, [], {}

    def slots(self):
        return 2

    def share(self, parcel):
        self.parcels.append(parcel)
        return parcel

    def submit(self, function, version, parcel, cells):
        future = Future()
        future.set_result(function(version, parcel, cells))
        self.in_hand[future] = any(cell.labels["prior_sd"] == self.deadly for cell in cells)
        return future

    def result(self, future):
        if True in self.in_hand.values():
            self.in_hand = dict.fromkeys(self.in_hand, "lost")
        if self.in_hand.pop(future) == "lost":
            raise WorkerDiedError
        return future.result()


@pytest.fixture
def new_sweep(lab, monkeypatch):
    monkeypatch.setattr(cell.threads, "limit", dict)
    spec = lab.spec(runner="maxent", settings={"tableaux": "tableaux.csv"}, sweep={"prior_sd": [*range(1, 41)]})
    return lambda: Sweep(make_plan(read_experiment(spec), Loader()))


@pytest.mark.parametrize("round_seconds", [0, 10])
def test_inputs_are_sent_once_and_every_cell_comes_back_in_order(new_sweep, monkeypatch, round_seconds):
    monkeypatch.setattr(cell, "ROUND_SECONDS", round_seconds)
    here, there, workers = new_sweep(), new_sweep(), Workers()
    here.run_here(cell.silent)
    Dispatcher(workers).finish(there, cell.silent)
    assert there.joined().tables == here.joined().tables
    assert len(workers.parcels) == 1


@pytest.mark.parametrize("deadly", [1, 17, 40])
def test_only_the_cell_that_kills_its_worker_fails(new_sweep, deadly):
    sweep = new_sweep()
    Dispatcher(Workers(deadly)).finish(sweep, cell.silent)
    assert [failure.labels for failure in sweep.failures()] == [{"prior_sd": deadly}]
    assert sweep.joined().tables["summary"]["prior_sd"] == [sd for sd in range(1, 41) if sd != deadly]


def test_a_worker_of_another_version_refuses(new_sweep):
    plan = new_sweep().plan
    with pytest.raises(SoundlawError, match="Install the same"):
        cell.run_round("0.0.0", cell.pack(plan), plan.cells)
