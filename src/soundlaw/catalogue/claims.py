"""Judges what a paper says against a run's tables."""

import statistics
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from soundlaw.catalogue.spec import Claim, Quantity, Verdict
from soundlaw.model.columns import Columns, Value, as_text, matching_rows

_AGGREGATES: dict[str, Callable[[list[Any]], Any]] = {
    "min": min,
    "max": max,
    "mean": statistics.fmean,
    "sum": sum,
}


@dataclass(frozen=True)
class Judgement:
    """`verdict` is None when the tables do not have the value; `problem` then says why."""

    claim: Claim
    verdict: Verdict | None
    found: Value = None
    other: Value = None
    problem: str = ""

    @property
    def changed(self) -> bool:
        return self.verdict != self.claim.verdict

    @property
    def paper(self) -> str:
        """What the value is held against, in words."""
        claim = self.claim
        if claim.above:
            return "first above second"
        if claim.published is not None:
            return as_text(claim.published) + (f" ± {claim.tolerance:g}" if claim.tolerance else "")
        bounds = (("at least", claim.at_least), ("at most", claim.at_most))
        return " and ".join(f"{words} {bound:g}" for words, bound in bounds if bound is not None)


def brief(value: Value) -> str:
    """A value with the few digits that a reader wants."""
    if isinstance(value, float):
        return f"{value + 0.0:.2f}".removesuffix(".00") if 100 <= abs(value) < 1e12 else f"{value + 0.0:.4g}"
    return as_text(value)


def judge(claim: Claim, tables: dict[str, Columns]) -> Judgement:
    try:
        found = _evaluate(claim.value, tables)
        other = _evaluate(claim.above, tables) if claim.above else None
        if claim.above:
            holds = _number(found) > _number(other)
        elif isinstance(claim.published, str | bool):
            holds = as_text(found) == as_text(claim.published)
        elif claim.published is not None:
            # Rounding keeps a value that lies exactly on the tolerance from failing by a last bit.
            holds = round(abs(_number(found) - claim.published), 12) <= claim.tolerance
        else:
            value = _number(found)
            holds = (claim.at_least is None or value >= claim.at_least) and (
                claim.at_most is None or value <= claim.at_most
            )
    except LookupError as error:
        return Judgement(claim, None, problem=str(error))
    return Judgement(claim, "reproduced" if holds else "not-reproduced", found, other)


def _evaluate(quantity: Quantity, tables: dict[str, Columns]) -> Value:
    table = tables.get(quantity.table, {})
    for column in {quantity.column, *quantity.where} - table.keys():
        raise LookupError(f"the run has no {quantity.table}.{column}")
    values = [table[quantity.column][row] for row in matching_rows(table, quantity.where)]
    if quantity.aggregate == "count":
        value = len(values)
    elif quantity.aggregate and values:
        value = _AGGREGATES[quantity.aggregate]([_number(item) for item in values])
    elif len(values) == 1:
        value = values[0]
    else:
        raise LookupError(f"{len(values)} rows of {quantity.table} match {quantity.where}, and one is needed")
    return _number(value) - _number(_evaluate(quantity.minus, tables)) if quantity.minus else value


def _number(value: Value) -> float:
    if value is None or isinstance(value, str):
        raise LookupError(f"the value is {value or 'empty'}, not a number")
    return value
