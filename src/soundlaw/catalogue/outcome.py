"""A finished run."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from soundlaw.catalogue.claims import Judgement
from soundlaw.catalogue.diff import Difference
from soundlaw.catalogue.inputs import Loaded, input_key
from soundlaw.catalogue.plan import Plan
from soundlaw.catalogue.spec import Spec
from soundlaw.catalogue.sweep import Failure
from soundlaw.contract import Input
from soundlaw.model.columns import Columns


@dataclass
class Outcome:
    """`spec` reruns it, given `local_files` beside it. `differences` is None when nothing was compared.

    `as_specified` says that it ran a spec file unchanged. `loaded` has the inputs that are at hand, by their
    place in `inputs`. `folder` is where a stored result was opened from.
    """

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
    as_specified: bool = False
    cells: int = 1
    reused: int = 0
    failures: list[Failure] = field(default_factory=list)
    loaded: dict[int, Loaded] = field(default_factory=dict)
    folder: Path | None = None

    @property
    def axes(self) -> list[str]:
        return list(self.spec.sweep)

    @property
    def ok(self) -> bool:
        """No cell failed, nothing differs from the stored tables, and every claim has its recorded verdict."""
        return not (self.failures or self.differences or any(judgement.changed for judgement in self.claims))


def portable(
    plan: Plan, instead: Callable[[str, Input, Loaded], Input] | None = None
) -> tuple[Spec, dict[str, dict[str, Any]], dict[str, bytes]]:
    """The spec with its local files moved under `inputs/`, a record of each input by its key, and those files.

    `instead(setting, input, loaded)` may give a reference to take a local file's place.
    """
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
            return None if given.path else value  # No cell read it.
        if key not in records:
            loaded = plan.inputs[key]
            if given.path and instead:
                given = instead(name, given, loaded)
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
    return Spec.model_validate(spec | {"datasets": plan.dataset_versions}), records, files
