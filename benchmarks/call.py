"""Times one case through the Python API, in a process of its own: `python -m benchmarks.call TOPIC INDEX JSON`."""

import importlib
import json
import pickle
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import soundlaw

REPEAT_BELOW_SECONDS = 4


def best(call: Callable[[], Any]) -> tuple[float, Any]:
    """A quick call is repeated, so that its time leaves out imports."""
    times: list[float] = []
    while not times or (len(times) < 3 and times[-1] < REPEAT_BELOW_SECONDS):
        start = time.process_time()
        value = call()
        times.append(time.process_time() - start)
    return min(times), value


def main(topic: str, index: str, file: str) -> None:
    case = importlib.import_module(f"benchmarks.cases.{topic}").CASES[int(index)]
    settings = json.loads(Path(file).read_bytes())
    if case.target == "validate":
        api, tables = best(lambda: {"findings": soundlaw.validate(settings["path"])})
    else:
        api, tables = best(lambda: soundlaw.run(case.target, **settings).tables)
    computation = best(case.computation(settings))[0] if case.computation else None
    Path(file).with_suffix(".pickle").write_bytes(pickle.dumps((api, computation, tables)))


if __name__ == "__main__":
    main(*sys.argv[1:])
