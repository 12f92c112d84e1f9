"""Time the runners, store the timings under benchmarks/timings, and print them."""

import argparse
import compileall
import importlib
import json
import pickle
import pkgutil
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks import cases
from benchmarks.call import REPEAT_BELOW_SECONDS
from benchmarks.case import Case, timed
from benchmarks.page import TIMINGS, line
from soundlaw.catalogue.runners import runner_summaries
from soundlaw.formats.json_file import write_json

ROOT = Path(__file__).parents[1]


def command(case: Case, settings: dict[str, Any], out: Path) -> list[object]:
    start = [sys.executable, "-m", "soundlaw"]
    if case.target == "validate":
        return [*start, "validate", settings["path"]]

    def text(value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value)

    if case.target not in runner_summaries():
        return [*start, "run", case.target, *(f"--set={k}={text(v)}" for k, v in settings.items()), "--out", out]
    words: list[object] = [*start, case.target, "--out", out]
    for name, value in settings.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words += [f"--{flag}", *map(text, value if isinstance(value, list) else [value])]
    return words


def measure(topic: str, index: int, case: Case, folder: Path, with_peer: bool) -> dict[str, Any]:
    row: dict[str, Any] = {"name": case.name, "size": case.size, "target": case.target}
    row |= case.measure(folder) if case.measure else figures(topic, index, case, folder, with_peer)
    return {name: float(f"{value:.3g}") if isinstance(value, float) else value for name, value in row.items()}


def figures(topic: str, index: int, case: Case, folder: Path, with_peer: bool) -> dict[str, Any]:
    settings = json.loads(json.dumps(case.settings(folder), default=str))
    runs = [timed(command(case, settings, folder / "out"), ROOT)]
    while len(runs) < 3 and runs[-1].seconds < REPEAT_BELOW_SECONDS:
        runs.append(timed(command(case, settings, folder / "out"), ROOT))
    (folder / "call.json").write_bytes(write_json(settings))
    timed([sys.executable, "-m", "benchmarks.call", topic, index, folder / "call.json"], ROOT)
    api, computation, tables = pickle.loads((folder / "call.pickle").read_bytes())
    row: dict[str, Any] = {"command": min(run.seconds for run in runs), "megabytes": runs[-1].megabytes}
    row |= {"api": api, "computation": computation}
    if peer := case.peer:
        row |= {"peer": peer.name, "against": peer.against, "goal": peer.goal}
        row |= {"peer_seconds": peer.stated, "same_run": False}
        if with_peer and peer.run and peer.agrees and peer.installed():
            seconds, answer = peer.run(folder, settings)
            if not peer.agrees(tables, answer):
                raise SystemExit(f"{case.name}: soundlaw and {peer.name} disagree, so their times are not compared")
            row |= {"peer_seconds": seconds, "same_run": True}
    return row


def main() -> None:
    topics = [module.name for module in pkgutil.iter_modules(cases.__path__) if module.name[0] != "_"]
    parser = argparse.ArgumentParser("python -m benchmarks", description=__doc__)
    parser.add_argument("topics", nargs="*", metavar="TOPIC", help=f"by default all of: {', '.join(topics)}")
    parser.add_argument("--only", default="", metavar="TEXT", help="only the cases with this in their name or size")
    parser.add_argument("--no-peers", action="store_true", help="use the peers' stated times")
    arguments = parser.parse_args()
    # pip compiles what it installs, the peers included, but not an editable checkout.
    for code in ("src", "runners"):
        compileall.compile_dir(ROOT / code, quiet=1)
    for topic in arguments.topics or topics:
        declared = importlib.import_module(f"benchmarks.cases.{topic}").CASES
        path = TIMINGS / f"{topic}.json"
        rows = {row["name"]: row for row in json.loads(path.read_bytes())} if path.exists() else {}
        for index, case in enumerate(declared):
            if arguments.only in f"{case.name} {case.size}":
                with tempfile.TemporaryDirectory() as folder:
                    rows[case.name] = measure(topic, index, case, Path(folder), not arguments.no_peers)
                print(line(rows[case.name]), flush=True)
                path.write_bytes(write_json([rows[known.name] for known in declared if known.name in rows]))


main()
