"""Responses simulated from planted coefficients, and how well refitting recovers them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from soundlaw.methods.statistics.design import INTERCEPT, Grouping, Named, Response
from soundlaw.methods.statistics.mixed import Fit
from soundlaw.model.errors import SoundlawError
from soundlaw.model.findings import listed, nearest

_NORMAL_QUANTILE = 1.959963984540054


@dataclass(frozen=True)
class Truth:
    """Fixed coefficients, and per grouping the sd of each of its independent random effects."""

    coefficients: np.ndarray
    sds: list[np.ndarray]

    @classmethod
    def of(
        cls, fixed: Named, groupings: Sequence[Grouping], coefficients: Mapping[str, float], sds: Mapping[str, float]
    ) -> Self:
        """An sd is named `grouping` for the intercept and `term|grouping` for a slope."""
        names = [[g.name if term == INTERCEPT else f"{term}|{g.name}" for term in g.effects] for g in groupings]
        _check_names("planted", coefficients, list(fixed))
        _check_names("planted_sd", sds, [name for own in names for name in own])
        return cls(np.array([coefficients[term] for term in fixed]), [np.array([sds[n] for n in own]) for own in names])

    def draw(self, fixed: Named, groupings: Sequence[Grouping], rng: np.random.Generator) -> Response:
        """One binary response per row, from new participants and items."""
        log_odds = np.column_stack(list(fixed.values())) @ self.coefficients
        for grouping, sds in zip(groupings, self.sds, strict=True):
            effects = rng.standard_normal((grouping.levels, len(sds))) * sds
            log_odds += (effects[grouping.codes] * np.column_stack(list(grouping.effects.values()))).sum(axis=1)
        successes = (rng.logistic(size=len(log_odds)) < log_odds) * 1.0
        return Response(successes, 1 - successes, "simulated")


def _check_names(setting: str, given: Mapping[str, float], names: list[str]) -> None:
    for name in given:
        if name not in names:
            raise SoundlawError(f"{setting} names {name!r}, which the model lacks. {nearest(name, names)}")
    if missing := [name for name in names if name not in given]:
        raise SoundlawError(f"{setting} has no value for {listed(missing, 40)}. Add each; it may be 0.")


def recovery(truth: Truth, fits: Sequence[Fit]) -> list[dict[str, Any]]:
    """A fit that failed counts against power and coverage. Medians withstand the odd condition at ceiling."""
    estimates = np.array([np.where(fit.converged, fit.estimates, np.nan) for fit in fits])
    errors = np.array([fit.errors for fit in fits])
    rows = []
    for term, planted, own, error in zip(fits[0].terms, truth.coefficients, estimates.T, errors.T, strict=True):
        usable = np.isfinite(own) & np.isfinite(error)
        rows.append(
            {
                "term": term,
                "planted": planted,
                "median": np.median(own[usable]) if usable.any() else None,
                "median_se": np.median(error[usable]) if usable.any() else None,
                "coverage": np.mean(abs(own - planted) <= _NORMAL_QUANTILE * error),
                "power": np.mean(abs(own) > _NORMAL_QUANTILE * error),
                "singular_share": np.mean([fit.singular for fit in fits]),
            }
        )
    return rows
