"""A finished run, and the result folder that holds it."""

import platform
import sys
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

from soundlaw.catalogue.claims import Judgement
from soundlaw.catalogue.diff import Difference
from soundlaw.catalogue.inputs import input_key
from soundlaw.catalogue.plan import Plan
from soundlaw.catalogue.spec import Spec
from soundlaw.catalogue.store import RECORD, check_free, own_files, sha256, write_files
from soundlaw.catalogue.workspace import SPEC
from soundlaw.contract import Input
from soundlaw.formats.json_file import write_json
from soundlaw.formats.table import write_csv
from soundlaw.model.columns import Columns
from soundlaw.version import __version__

_LIBRARIES = ("numpy", "scipy", "pandas", "sklearn", "xgboost", "numba", "jax", "glmm", "pycldf", "panphon")


@dataclass
class Outcome:
    """`spec` reruns it, given `local_files` beside it. `differences` is None when nothing was compared."""

    id: str
    spec: Spec
    columns: dict[str, Columns]
    inputs: list[dict[str, Any]]
    local_files: dict[str, bytes]
    warnings: list[str]
    differences: list[Difference] | None
    claims: list[Judgement]
    versions: dict[str, str]
    started: str
    seconds: float

    @property
    def axes(self) -> list[str]:
        return list(self.spec.sweep)

    @property
    def ok(self) -> bool:
        """Nothing differs from the stored tables, and every claim has its recorded verdict."""
        return not self.differences and not any(judgement.changed for judgement in self.claims)


def versions() -> dict[str, str]:
    used = {name: str(getattr(sys.modules[name], "__version__", "")) for name in _LIBRARIES if name in sys.modules}
    return {"soundlaw": __version__, "python": platform.python_version(), **used}


def portable(plan: Plan) -> tuple[Spec, list[dict[str, Any]], dict[str, bytes]]:
    """The spec with its local files moved under `inputs/`, a record of each input, and those files."""
    spec = plan.experiment.spec.plain()
    spec.pop("compare", None)
    kinds = plan.runner.settings.kinds()
    records: dict[str, dict[str, Any]] = {}
    files: dict[str, bytes] = {}

    def moved(name: str, value: Any) -> Any:
        if name not in kinds or value is None:
            return value
        if isinstance(value, list):
            return [moved(name, item) for item in value]
        given = Input.model_validate(value)
        key = input_key(kinds[name], given)
        if key not in plan.inputs:
            return None  # Every cell sets it otherwise.
        if key not in records:
            loaded = plan.inputs[key]
            if given.path:
                clash = any(files.get(f"inputs/{file}", data) != data for file, data in loaded.files.items())
                folder = f"inputs/{len(records) + 1}" if clash else "inputs"
                files.update({f"{folder}/{file}": data for file, data in loaded.files.items()})
                given = given.model_copy(update={"path": f"{folder}/{next(iter(loaded.files))}"})
            records[key] = {"setting": name, "input": given.plain(), **loaded.provenance()}
        return records[key]["input"]

    def all_moved(settings: dict[str, Any]) -> dict[str, Any]:
        return {name: moved(name, value) for name, value in settings.items()}

    spec["settings"] = all_moved(spec.get("settings", {}))
    for axis, levels in spec.get("sweep", {}).items():
        if isinstance(levels, dict):
            spec["sweep"][axis] = {label: all_moved(group) for label, group in levels.items()}
        elif axis in kinds:
            # Labels give the cells their seeds, so they must outlive the move.
            labels = dict.fromkeys(str(cell.labels[axis]) for cell in plan.cells)
            spec["sweep"][axis] = {k: {axis: moved(axis, v)} for k, v in zip(labels, levels, strict=True)}
    return Spec.model_validate(spec | {"datasets": plan.dataset_versions}), list(records.values()), files


def save(outcome: Outcome, folder: Path, extras: dict[str, bytes]) -> None:
    """Write the result folder, with `extras` such as figures, in place of an earlier result there."""
    files = {f"{name}.csv": write_csv(table) for name, table in outcome.columns.items()}
    files |= {SPEC: write_json(outcome.spec.plain()), **outcome.local_files, **extras}
    own = own_files(folder)
    # A file of the user's that already has these bytes, such as an input, stays theirs.
    theirs = {
        n for n, data in files.items() if n not in own and (folder / n).is_file() and (folder / n).read_bytes() == data
    }
    files = {name: data for name, data in files.items() if name not in theirs}
    check_free(folder, [*files, RECORD])
    files[RECORD] = write_json(_record(outcome) | {"files": {name: sha256(data) for name, data in files.items()}})
    write_files(folder, files, remove=own - files.keys())


def _record(outcome: Outcome) -> dict[str, Any]:
    return {
        "format": 1,
        "id": outcome.id,
        "runner": outcome.spec.runner,
        "versions": outcome.versions,
        "seed": outcome.spec.seed,
        "started": outcome.started,
        "seconds": round(outcome.seconds, 3),
        "inputs": outcome.inputs,
        "warnings": outcome.warnings,
        "tables": {name: {c: _type(values) for c, values in table.items()} for name, table in outcome.columns.items()},
        "differences": None if outcome.differences is None else list(map(asdict, outcome.differences)),
        "claims": [{"says": j.claim.says, "verdict": j.verdict, "found": j.found} for j in outcome.claims],
    }


def _type(values: list[Any]) -> str:
    """Recorded so that reading the CSV back needs no guess."""
    types = set(map(type, values)) - {type(None)}
    if types in ({bool}, {int}):
        return "boolean" if bool in types else "integer"
    return "number" if types <= {int, float} else "text"
