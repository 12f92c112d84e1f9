"""The finished cells of a sweep, kept in the result folder as they arrive, a line of JSON each."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from soundlaw.catalogue.cell import Output
from soundlaw.catalogue.inputs import input_key
from soundlaw.catalogue.plan import Plan
from soundlaw.catalogue.store import unwritable, write_files
from soundlaw.version import __version__

JOURNAL = ".soundlaw-cells.jsonl"


def fingerprints(plan: Plan) -> list[str]:
    """For each cell, a hash of all that its output depends on. An input counts by its bytes, not by its path."""
    contents = {
        key: [loaded.provenance()["sha256"], loaded.resource and loaded.resource.reading()]
        for key, loaded in plan.inputs.items()
    }
    kinds, found = set(plan.runner.settings.kinds()), []
    for cell in plan.cells:
        inputs = [[name, contents[input_key(kind, i)], i.reading()] for name, kind, i in cell.settings.given_inputs()]
        settings = cell.settings.model_dump_json(exclude=kinds)
        facts = json.dumps([__version__, plan.runner.name, cell.labels, cell.seed, settings, inputs])
        found.append(hashlib.sha256(facts.encode()).hexdigest())
    return found


class Journal:
    """It only grows until the sweep ends, so a run that forgets `--resume` and is stopped has lost nothing."""

    def __init__(self, folder: Path, plan: Plan) -> None:
        self._path = folder / JOURNAL
        self._fingerprints = fingerprints(plan)
        self._has_earlier_cells = self._path.exists()

    def finished(self) -> dict[int, Output]:
        """The outputs that are kept here, by the cell's number in the plan."""
        numbers = {fingerprint: number for number, fingerprint in enumerate(self._fingerprints)}
        outputs = {}
        for line in self._path.read_bytes().splitlines() if self._has_earlier_cells else ():
            # A line may be cut short, or belong to other settings.
            with suppress(ValueError, KeyError, TypeError):
                entry = json.loads(line)
                outputs[numbers[entry["cell"]]] = Output(entry["tables"], entry["warnings"], entry["versions"])
        return outputs

    def add(self, outputs: Iterable[tuple[int, Output]]) -> None:
        if lines := self._lines(outputs):
            try:
                self._path.parent.mkdir(parents=True, exist_ok=True)
                with self._path.open("ab") as file:
                    file.write(lines)
            except OSError as error:
                raise unwritable(self._path.parent, error) from error

    def keep_only(self, outputs: Iterable[tuple[int, Output]]) -> None:
        if self._has_earlier_cells:
            write_files(self._path.parent, {JOURNAL: self._lines(outputs)})

    def _lines(self, outputs: Iterable[tuple[int, Output]]) -> bytes:
        # The line break comes first, so that a line that was cut short does not spoil the next.
        entries = ({"cell": self._fingerprints[number], **vars(output)} for number, output in outputs)
        return "".join("\n" + json.dumps(entry, separators=(",", ":"), default=str) for entry in entries).encode()
