"""The settings that say which MaxEnt models are compared: files, constraint sets and a grid of priors."""

import itertools
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import PurePath
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field, NonNegativeFloat, PositiveFloat

from soundlaw.contract.constraints import UNKNOWN, PriorSettings, check_overt
from soundlaw.contract.settings import Input, Kind, OneOrMore
from soundlaw.model.errors import InputError
from soundlaw.model.findings import Finding, Rule, nearest

if TYPE_CHECKING:
    from soundlaw.model.tableaux import Tableaux

DIFFERENT = Rule("compare.different-data", "error", "The files to compare differ in their candidates or counts.")
UNUSED = Rule("compare.unused-prior", "error", "Several priors are to be compared, but the prior table overrides them.")

Models = dict[str, list[int]]


class ModelSettings(PriorSettings):
    """PriorSettings with lists in place of single values. `priors` gives them back one combination at a time."""

    tableaux: Annotated[list[Input], OneOrMore, Field(min_length=1), Kind("tableaux")]  # type: ignore[assignment]
    """One file, or several with the same candidates and counts, each of which is a model. So is each sheet
    of a workbook, when --sheet is repeated."""
    prior_mean: Annotated[list[float], OneOrMore] | None = None  # type: ignore[assignment]
    """Prior means to try, for the constraints that the table does not give one (0 if unset)."""
    prior_sd: Annotated[list[PositiveFloat], OneOrMore] | None = None  # type: ignore[assignment]
    """Prior standard deviations to try, each with every mean."""
    prior_variance: Annotated[list[PositiveFloat], OneOrMore] | None = None  # type: ignore[assignment]
    """The same as variances."""
    l1: Annotated[list[NonNegativeFloat], OneOrMore] | None = None  # type: ignore[assignment]
    """L1 penalties to try."""
    constraint_sets: dict[str, list[str] | str] = {}
    """Models by name, each with its constraints: simple=*Coda,Max. A lone set is compared with all constraints."""
    drop_each: bool | None = None
    """Add a model without each constraint of the largest one. This is the default if nothing else is compared."""

    def priors(self, tableaux: "Tableaux") -> list[tuple[dict[str, float | None], PriorSettings]]:
        """Each combination's labels and settings."""
        shared: dict[str, Any] = {name: getattr(self, name) for name in PriorSettings.model_fields}
        shared |= {"tableaux": self.tableaux[0].holding(tableaux, self.tableaux[0].file), "prior_variance": None}
        sds = self.prior_sd or list(map(math.sqrt, self.prior_variance or ()))
        axes: dict[str, Any] = {"prior_mean": self.prior_mean, "prior_sd": sds, "l1": self.l1}
        combinations = itertools.product(*(dict.fromkeys(values or [None]) for values in axes.values()))
        labels = [dict(zip(axes, combination, strict=True)) for combination in combinations]
        return [(own, PriorSettings.model_construct(**shared | own)) for own in labels]

    def models(self) -> tuple["Tableaux", Models]:
        """Tableaux with every file's constraints, and each model's among them. Raises InputError."""
        tableaux, models = _joined(self.tableaux)
        if len(models) == 1:
            models = {"all": next(iter(models.values()))} if len(self.constraint_sets) < 2 else {}
        for name, given in self.constraint_sets.items():
            models[name] = sorted({self._constraint(tableaux, own, name) for own in _names(given, tableaux)})
        nothing_else = len(models) == 1 == len(self.priors(tableaux))
        if nothing_else if self.drop_each is None else self.drop_each:
            largest = max(models.values(), key=len)
            models |= {f"without {tableaux.constraints[c]}": [own for own in largest if own != c] for c in largest}
        return tableaux, models

    def _constraint(self, tableaux: "Tableaux", name: str, model: str) -> int:
        index = tableaux.constraint_index(name)
        if index is None:
            message = f"The set {model} names {name!r}, which is not a constraint here."
            remedy = nearest(name, tableaux.constraints)
            raise InputError([UNKNOWN.at(self.tableaux[0].file, message, value=name, remedy=remedy)])
        return index

    def check_models(self) -> Iterator[Finding]:
        if hidden := [finding for given in self.tableaux for finding in check_overt(given)]:
            yield from hidden
            return
        try:
            priors = [settings for _, settings in self.priors(self.models()[0])]
        except InputError as error:
            yield from error.findings
            return
        findings = list(priors[0].check_prior())
        yield from findings
        if self.prior and not findings:
            built = [settings.gaussian_prior() for settings in priors]
            if len({(own.mean.tobytes(), own.precision.tobytes(), own.l1) for own in built}) < len(built):
                remedy = "Empty the table's cells for the constraints whose mean or spread is to vary."
                yield UNUSED.at(self.prior.file, "The table fixes all the values that are to vary.", remedy=remedy)


def _names(given: list[str] | str, tableaux: "Tableaux") -> list[str]:
    """Split a text at its commas and semicolons, except those inside a name such as *Map(t,d)."""
    if isinstance(given, list):
        return given
    parts, names = re.split("([,;])", given), []
    while parts:
        runs = {end: "".join(parts[:end]).strip() for end in range(1, len(parts) + 1, 2)}
        end = max((end for end, run in runs.items() if tableaux.constraint_index(run) is not None), default=1)
        names.append(runs[end])
        parts = parts[end + 1 :]
    return list(filter(None, names))


def _joined(inputs: list[Input]) -> tuple["Tableaux", Models]:
    import numpy as np

    first = inputs[0].value
    columns: dict[tuple[str, bytes], int] = {}
    names: list[str] = []
    short_names: list[str] = []
    models: Models = {}
    for given in inputs:
        model = _unused(given.sheet or given.experiment or _short_name(given), models)
        models[model], own = [], given.value
        violations = own.violations[_same_rows(given, inputs[0])].T.astype(float)
        for name, short_name, column in zip(own.constraints, own.short_names, violations, strict=True):
            models[model].append(columns.setdefault((name, column.tobytes()), len(columns)))
            if len(columns) > len(names):
                short_names.append(_unused(short_name, short_names))
                names.append(_unused(name, names))
    violations = np.column_stack([np.frombuffer(column) for _, column in columns])
    return replace(first, constraints=tuple(names), short_names=tuple(short_names), violations=violations), models


def _short_name(given: Input) -> str:
    return PurePath(given.path).stem if given.path else str(given.resource).partition(":")[2]


def _unused(name: str, taken: Models | list[str]) -> str:
    numbered = (f"{name} ({number})" for number in itertools.count(2))
    return next(free for free in itertools.chain([name], numbered) if free not in taken)


def _same_rows(given: Input, first: Input) -> list[int]:
    """The file's rows in the order of the first file's."""
    if given is first:
        return list(range(len(first.value.candidates)))
    ours, theirs = _rows(first.value), _rows(given.value)
    files = ((given.value.counts, theirs), (first.value.counts, ours))
    for key in {**ours, **theirs}:
        counts = [f"{own[rows[key]]:.12g}" if key in rows else "no row" for own, rows in files]
        if counts[0] != counts[1]:
            message = f"For {key[0]} → {key[2]} this file has {counts[0]}, and {first.file} has {counts[1]}."
            remedy = "Likelihoods can be compared only on the same candidates and counts."
            raise InputError([DIFFERENT.at(given.file, message, remedy=remedy)])
    return [theirs[key] for key in ours]


def _rows(tableaux: "Tableaux") -> dict[tuple[str, int, str, int], int]:
    """Rows by input, which of that input's tableaux they are in, candidate, and which of that name they are."""
    rows: dict[tuple[str, int, str, int], int] = {}
    tableau_numbers: Counter[str] = Counter()
    for tableau, name in enumerate(tableaux.inputs):
        tableau_numbers[name] += 1
        seen: Counter[str] = Counter()
        for row, form in enumerate(tableaux.candidates[tableaux.rows(tableau)], tableaux.starts[tableau]):
            seen[form] += 1
            rows[name, tableau_numbers[name], form, seen[form]] = row
    return rows
