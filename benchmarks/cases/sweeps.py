"""What the frame costs and gains: jobs, very many cells, and pages."""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import soundlaw
from benchmarks.case import Case, timed
from soundlaw.catalogue.experiment import read_experiment
from soundlaw.catalogue.inputs import Loader
from soundlaw.catalogue.plan import bound, make_plan
from soundlaw.catalogue.workspace import Workspace
from soundlaw.contract import Context

SOUNDLAW = [sys.executable, "-m", "soundlaw"]
BUDGET_SECONDS_A_CELL = 0.005
Row = dict[str, Any]


def write_spec(folder: Path, runner: str, settings: dict[str, Any], sweep: dict[str, Any]) -> Path:
    spec = {"format": 1, "title": "A benchmark", "runner": runner, "settings": settings, "sweep": sweep}
    (folder / "sweep.json").write_text(json.dumps(spec), encoding="utf-8")
    return folder / "sweep.json"


def tiny_fits(folder: Path, cells: int) -> Path:
    (folder / "codas.csv").write_text("input,candidate,count,*Coda,Max\ntat,tat,30,1,0\ntat,ta,70,0,1\n")
    sweep = {"prior_mean": [n / 10 for n in range(cells // 100)], "prior_sd": [1 + n / 10 for n in range(100)]}
    return write_spec(folder, "maxent", {"tableaux": "codas.csv"}, sweep)


def seconds(call: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    call()
    return clock() - start


def two_jobs(folder: Path) -> Row:
    """Elapsed time, so it needs two idle cores."""
    whole = read_experiment(Workspace.around().experiments()["gallagher2019-sweep"]).spec
    spec = write_spec(folder, whole.runner, whole.settings, whole.sweep | {"min_gain": [250, 400, 500]})

    def command(jobs: int) -> float:
        words = [*SOUNDLAW, "run", spec, "--jobs", jobs, "--out", folder / str(jobs)]
        return seconds(lambda: timed(words, folder), time.perf_counter)

    # The API goes first, and so fills numba's cache for both commands.
    api = seconds(lambda: soundlaw.run(spec, jobs=2), time.perf_counter)
    one, two = command(1), command(2)
    if any(path.read_bytes() != (folder / "2" / path.name).read_bytes() for path in (folder / "1").glob("*.csv")):
        raise SystemExit("one job and two jobs disagree, so their times are not compared")
    row = {"command": two, "api": api, "computation": None, "megabytes": None}
    return row | {"peer": "one job", "against": "command", "peer_seconds": one, "same_run": True, "goal": 1.6}


def many_cells(cells: int) -> Callable[[Path], Row]:
    """The computation is the runner's function alone, called once for each cell."""

    def measure(folder: Path) -> Row:
        spec = tiny_fits(folder, cells)
        usage = timed([*SOUNDLAW, "run", spec, "--out", "out"], folder)
        api = seconds(lambda: soundlaw.run(spec).tables)
        plan = make_plan(read_experiment(spec), Loader())
        calls = [(bound(cell.settings, plan.values), Context(cell.seed)) for cell in plan.cells]
        bare = seconds(lambda: [plan.runner.run(*call) for call in calls])
        row = {"command": usage.seconds, "api": api, "computation": bare, "megabytes": usage.megabytes}
        budget = {"peer": "the fits plus 5 ms a cell", "peer_seconds": bare + cells * BUDGET_SECONDS_A_CELL}
        return row | budget | {"against": "command", "same_run": True, "goal": 1}

    return measure


def page_of(target: Callable[[Path], str | Path]) -> Callable[[Path], Row]:
    def measure(folder: Path) -> Row:
        soundlaw.run(target(folder), out=folder / "out")
        usage = timed([*SOUNDLAW, "report", "out"], folder)
        api = min(seconds(lambda: soundlaw.write_reports(folder / "out")) for _ in range(2))
        return {"command": usage.seconds, "api": api, "computation": None, "megabytes": usage.megabytes}

    return measure


CASES = [
    Case("24 of the 40 cells of the Aymara sweep with two jobs, elapsed", "usual", "run", measure=two_jobs),
    Case("A sweep of 1,000 tiny fits", "usual", "run", measure=many_cells(1_000)),
    Case("A sweep of 10,000 tiny fits", "tenfold", "run", measure=many_cells(10_000)),
    Case("The page of one fit", "small", "report", measure=page_of(lambda folder: "kuo2024-baseline")),
    Case("The page of 1,000 fits", "usual", "report", measure=page_of(lambda folder: tiny_fits(folder, 1_000))),
    Case("The page of 10,000 fits", "tenfold", "report", measure=page_of(lambda folder: tiny_fits(folder, 10_000))),
]
