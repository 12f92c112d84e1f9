"""MaxEnt with hidden structure (Pater, Jesney, Staubs and Smith 2012): a form's probability is that of all its parses.

The objective is not convex, so it is minimised from several starts.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from soundlaw.methods.grammar import maxent
from soundlaw.methods.grammar.maxent import Design, Fit
from soundlaw.model.prior import Prior
from soundlaw.model.tableaux import Tableaux

# Random starts are uniform within the bounds, and no further than this from 0.
START_BELOW = 10
# Objectives per token that differ by less than this are one optimum.
_SAME = 1e-4
# Information per token below this, in some direction, means that the data leave it open.
_FLAT = 1e-6


def gradient(design: Design, counts: np.ndarray, log_probabilities: np.ndarray) -> np.ndarray:
    """Of minus the log-likelihood, when `counts` are those expected of each row given what was heard."""
    return np.asarray((counts - design.totals(counts) * np.exp(log_probabilities)) @ design.violations)


def descend(
    objective: Callable[[np.ndarray], tuple[float, np.ndarray]],
    start: np.ndarray,
    lower: float = 0.0,
    upper: float = np.inf,
    **options: float,
) -> Any:
    """SciPy's result of L-BFGS-B on a function that gives its value and gradient."""
    from scipy.optimize import Bounds, minimize

    return minimize(objective, start, jac=True, method="L-BFGS-B", bounds=Bounds(lower, upper), options=options)


@dataclass(frozen=True, eq=False)
class _Forms:
    """Overt forms, each a run of `rows` that begins at one of `starts`."""

    rows: np.ndarray
    starts: np.ndarray
    form_of: np.ndarray

    @classmethod
    def of(cls, tableaux: Tableaux, only_heard: bool = False) -> "_Forms":
        first: dict[tuple[int, str], int] = {}
        keys = zip(tableaux.tableau_of_row.tolist(), tableaux.candidates, strict=True)
        leader = np.array([first.setdefault(key, row) for row, key in enumerate(keys)])
        rows = np.argsort(leader, kind="stable")
        rows = rows[tableaux.counts[leader[rows]] > 0] if only_heard else rows
        begins = leader[rows] == rows
        return cls(rows, np.flatnonzero(begins), np.cumsum(begins) - 1)

    @property
    def leaders(self) -> np.ndarray:
        """Each form's first parse, on which its count stands."""
        return self.rows[self.starts]

    def pooled(self, logarithms: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """From a value for each of `rows`: the logarithm of each form's sum, and each row's share of it."""
        sums = np.logaddexp.reduceat(logarithms, self.starts)
        return sums, np.exp(logarithms - sums[self.form_of])


class Likelihood:
    """The objective of `maxent`, with each count on an overt form."""

    def __init__(self, tableaux: Tableaux, prior: Prior) -> None:
        self.design, self.prior = Design.of(tableaux), prior
        self._heard = _Forms.of(tableaux, only_heard=True)
        self._rows = self.design.row_of[self._heard.rows]
        self._counts = tableaux.counts[self._heard.leaders]
        self.tokens = float(self._counts.sum())
        # Per token, no grammar can do better than to match the observed shares.
        self.floor = -float(self._counts @ np.log(tableaux.shares[self._heard.leaders])) / self.tokens

    def expected(self, weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """The log-likelihood, each observed parse's share of its form's count, and all rows' log-probabilities."""
        log_probabilities = self.design.log_probabilities(weights)
        forms, shares = self._heard.pooled(log_probabilities[self._rows])
        return float(self._counts @ forms), shares * self._counts[self._heard.form_of], log_probabilities

    def per_token(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """The objective and its gradient, on a scale that does not depend on the amount of data."""
        log_likelihood, counts, log_probabilities = self.expected(weights)
        pull = self.prior.precision * (weights - self.prior.mean)
        slope = gradient(self.design, self._by_row(counts), log_probabilities) + pull
        return (pull @ (weights - self.prior.mean) / 2 - log_likelihood) / self.tokens, slope / self.tokens

    def hessian(self, weights: np.ndarray) -> np.ndarray:
        """What the Hessian would be if the parses were heard, less the information that they hold (Louis 1982)."""
        counts, form_of = self.expected(weights)[1], self._heard.form_of
        violations = self.design.violations[self._rows]
        means = np.add.reduceat(counts[:, None] * violations, self._heard.starts) / self._counts[:, None]
        centred = violations - means[form_of]
        complete = maxent.derivatives(self.design, self._by_row(counts), self.prior, weights)[1]
        return np.asarray(complete - (centred.T * counts) @ centred)

    def _by_row(self, counts: np.ndarray) -> np.ndarray:
        return np.bincount(self._rows, counts, len(self.design.violations))


def fit(likelihood: Likelihood, restarts: int, rng: np.random.Generator) -> tuple[Fit, bool]:
    """The best of a start from all ones and up to `restarts` random ones. A perfect fit ends the search.

    The flag says that the fit is in doubt: it is not perfect, and no second start reached it.
    """
    size, lower, upper = len(likelihood.prior.mean), likelihood.prior.lower, likelihood.prior.upper
    lowest, highest = np.clip([-START_BELOW, START_BELOW], lower, upper)
    ends = [descend(likelihood.per_token, np.ones(size), lower, upper)]
    while len(ends) <= restarts and ends[-1].fun > likelihood.floor + _SAME:
        ends.append(descend(likelihood.per_token, rng.uniform(lowest, highest, size), lower, upper))
    reached = np.array([end.fun for end in ends])
    at_best = reached <= reached.min() + _SAME
    # The earliest start that reaches the optimum is taken, so that rounding does not pick among equal answers.
    best = ends[int(at_best.argmax())]
    end = descend(likelihood.per_token, best.x, lower, upper, ftol=1e-15, gtol=1e-9)
    slope = np.abs(np.clip(end.x - end.jac, lower, upper) - end.x).max()
    values = likelihood.expected(end.x)[0], end.fun * likelihood.tokens, slope < 1e-5
    log_likelihood, objective, converged = map(np.asarray, values)
    found = Fit(end.x, log_likelihood, objective, converged, best.nit + end.nit)
    return found, bool(at_best.sum() == 1 and end.fun > likelihood.floor + _SAME)


def assess(likelihood: Likelihood, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Standard errors (NaN where there is none) and statuses: estimated, at-bound or undetermined."""
    at_bound = (weights <= likelihood.prior.lower + 1e-9) | (weights >= likelihood.prior.upper - 1e-9)
    held = at_bound & ((np.abs(likelihood.per_token(weights)[1]) > _FLAT) | (likelihood.prior.precision > 0))
    free = np.flatnonzero(~held)
    values, vectors = np.linalg.eigh(likelihood.hessian(weights)[np.ix_(free, free)])
    flat = values < (1e-12 if likelihood.prior.precision.all() else _FLAT * likelihood.tokens)
    status = np.where(at_bound, "at-bound", "estimated").astype(object)
    status[free[(vectors[:, flat] ** 2).sum(1) > 1e-6]] = "undetermined"
    errors = np.full(len(weights), np.nan)
    errors[free] = np.sqrt(vectors[:, ~flat] ** 2 @ (1 / values[~flat]))
    return np.where(status == "estimated", errors, np.nan), status


def predictions(tableaux: Tableaux, weights: np.ndarray) -> dict[str, dict[str, Any]]:
    """What a grammar says of each overt form, and of any parses. A form's harmony gives its probability as a lone
    candidate's does."""
    parses = maxent.predictions(tableaux, weights)
    if not tableaux.hidden:
        return {"predictions": parses}
    forms = _Forms.of(tableaux)
    harmony, shares = forms.pooled(-parses["harmony"][forms.rows])
    overt = {name: np.array(parses[name], dtype=object)[forms.leaders] for name in ("input", "candidate")}
    overt |= {name: parses[name][forms.leaders] for name in ("count", "observed")}
    overt |= {"harmony": -harmony, "probability": np.add.reduceat(parses["probability"][forms.rows], forms.starts)}
    parses = {name: column for name, column in parses.items() if name not in ("count", "observed")}
    parses |= {"hidden": tableaux.hidden, "share": shares[np.argsort(forms.rows)]}
    return {"predictions": overt, "parses": parses}


def log_likelihood(tableaux: Tableaux, weights: np.ndarray) -> float:
    """Of the counts, with or without hidden structure."""
    log_probabilities = maxent.log_probabilities(tableaux, weights)
    if not tableaux.hidden:
        return float(tableaux.counts @ log_probabilities)
    forms = _Forms.of(tableaux)
    return float(tableaux.counts[forms.leaders] @ forms.pooled(log_probabilities[forms.rows])[0])
