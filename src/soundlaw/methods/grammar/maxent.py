"""MaxEnt grammars (Goldwater and Johnson 2003), fitted by projected Newton steps.

Every function takes a batch: counts and weights may have a leading axis of independent problems.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from soundlaw.model.prior import Prior
from soundlaw.model.tableaux import Tableaux

MAX_STEPS = 500
# The fall in the objective that a full Newton step promises; below this a fit has converged.
TOLERANCE = 1e-10
_MAX_HALVINGS = 60
_TOUCHING = 1e-12


@dataclass(frozen=True, eq=False)
class Design:
    """The distinct tableaux. `row_of` gives each original row its row here.

    Violations are counted from each tableau's minimum, which changes no probability.
    """

    violations: np.ndarray
    starts: np.ndarray
    row_of: np.ndarray

    @classmethod
    def of(cls, tableaux: Tableaux) -> "Design":
        shifted = (
            tableaux.violations - np.minimum.reduceat(tableaux.violations, tableaux.starts)[tableaux.tableau_of_row]
        )
        shifted = np.ascontiguousarray(shifted)
        offsets: dict[bytes, int] = {}
        kept: list[int] = []
        shifts = []
        for start, size in zip(tableaux.starts.tolist(), tableaux.sizes.tolist(), strict=True):
            offset = offsets.setdefault(shifted[start : start + size].tobytes(), len(kept))
            if offset == len(kept):
                kept += range(start, start + size)
            shifts.append(offset - start)
        row_of = np.arange(len(shifted)) + np.repeat(shifts, tableaux.sizes)
        return cls(shifted[kept], np.array(list(offsets.values())), row_of)

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.diff(self.starts, append=len(self.violations))

    @cached_property
    def tableau_of_row(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.starts)), self.sizes)

    def only(self, constraints: list[int]) -> "Design":
        return Design(self.violations[:, constraints], self.starts, self.row_of)

    def pooled(self, counts: np.ndarray) -> np.ndarray:
        """Counts of the original rows, added up by distinct row."""
        return np.bincount(self.row_of, counts, len(self.violations))

    def totals(self, counts: np.ndarray) -> np.ndarray:
        """For each row, the sum over its tableau."""
        return np.add.reduceat(counts, self.starts, axis=-1)[..., self.tableau_of_row]

    def log_probabilities(self, weights: np.ndarray) -> np.ndarray:
        harmony = -(weights @ self.violations.T)
        harmony -= np.maximum.reduceat(harmony, self.starts, axis=-1)[..., self.tableau_of_row]
        return harmony - np.log(self.totals(np.exp(harmony)))


@dataclass(frozen=True, eq=False)
class Fit:
    weights: np.ndarray
    log_likelihood: np.ndarray
    objective: np.ndarray
    converged: np.ndarray
    steps: int


def log_probabilities(tableaux: Tableaux, weights: np.ndarray) -> np.ndarray:
    rows = np.arange(len(tableaux.candidates))
    return Design(tableaux.violations, tableaux.starts, rows).log_probabilities(weights)


def predictions(tableaux: Tableaux, weights: np.ndarray) -> dict[str, Any]:
    """What one grammar says of each candidate, beside what was observed."""
    return {
        "input": tableaux.row_inputs,
        "candidate": tableaux.candidates,
        "count": tableaux.counts,
        "observed": tableaux.shares,
        "harmony": tableaux.violations @ weights,
        "probability": np.exp(log_probabilities(tableaux, weights)),
    }


def r_squared(probabilities: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """The squared correlation of predicted and observed shares, over the inputs that were observed."""
    predicted, shares = probabilities[..., np.isfinite(shares)], shares[np.isfinite(shares)]
    predicted, shares = predicted - predicted.mean(-1, keepdims=True), shares - shares.mean()
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray((predicted @ shares) ** 2 / ((predicted**2).sum(-1) * (shares @ shares)))


def objective(design: Design, counts: np.ndarray, prior: Prior, weights: np.ndarray) -> np.ndarray:
    """Minus the log-likelihood, summed over counts, plus the prior's penalty."""
    penalty = (prior.precision * (weights - prior.mean) ** 2).sum(-1) / 2 + prior.l1 * np.abs(weights).sum(-1)
    return np.asarray(penalty - (counts * design.log_probabilities(weights)).sum(-1))


def derivatives(design: Design, counts: np.ndarray, prior: Prior, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The gradient and Hessian of the objective without its L1 term, which has no slope at 0."""
    probability = np.exp(design.log_probabilities(weights))
    means = np.add.reduceat(probability[..., None] * design.violations, design.starts, axis=-2)
    # Centring first keeps the precision that E[xx] - E[x]E[x] loses when one candidate nearly always wins.
    centred = design.violations - means[..., design.tableau_of_row, :]
    gradient = (counts[..., None, :] @ centred)[..., 0, :] + prior.precision * (weights - prior.mean)
    weighted = centred * (design.totals(counts) * probability)[..., None]
    return gradient, np.swapaxes(weighted, -1, -2) @ centred + np.diag(prior.precision)


def orthant(gradient: np.ndarray, weights: np.ndarray, prior: Prior) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The objective's gradient, and the bounds within which it is smooth.

    With an L1 term no weight crosses 0 in one step, and one that is at 0 takes the side on which the objective falls.
    """
    lower, upper = np.full_like(weights, prior.lower), np.full_like(weights, prior.upper)
    if not prior.l1:
        return gradient, lower, upper
    leaving = (np.abs(weights) <= _TOUCHING) & (lower < 0) & ((gradient > prior.l1) | (upper <= 0))
    negative = (weights < -_TOUCHING) | leaving
    return (
        gradient + np.where(negative, -prior.l1, prior.l1),
        np.where(negative, lower, np.maximum(lower, 0)),
        np.where(negative, np.minimum(upper, 0), upper),
    )


def fit(
    design: Design,
    counts: np.ndarray,
    prior: Prior,
    *,
    start: np.ndarray | None = None,
    max_steps: int = MAX_STEPS,
) -> Fit:
    """Minimise the objective within the prior's bounds. `counts` are by distinct row."""
    batch = np.atleast_2d(counts)
    weights = np.broadcast_to(prior.mean if start is None else start, (len(batch), len(prior.mean)))
    weights = np.clip(weights, prior.lower, prior.upper)
    value = objective(design, batch, prior, weights)
    converged = np.zeros(len(batch), dtype=bool)
    running = np.arange(len(batch))
    steps = 0
    while len(running) and steps < max_steps:
        steps += 1
        gradient, hessian = derivatives(design, batch[running], prior, weights[running])
        gradient, lower, upper = orthant(gradient, weights[running], prior)
        step = _newton_step(gradient, hessian, weights[running], lower, upper)
        promised = -(gradient * step).sum(-1)
        # The objective itself is known to about 15 digits.
        noise = 1e-14 * np.abs(value[running])
        converged[running] = promised <= TOLERANCE + noise
        searching, length = np.arange(len(running)), 1.0
        for _ in range(_MAX_HALVINGS):
            chains = running[searching]
            trial = np.clip(weights[chains] + length * step[searching], lower[searching], upper[searching])
            trial_value = objective(design, batch[chains], prior, trial)
            slope = np.minimum((gradient[searching] * (trial - weights[chains])).sum(-1), 0)
            better = trial_value <= value[chains] + 1e-4 * slope + noise[searching]
            weights[chains[better]], value[chains[better]] = trial[better], trial_value[better]
            searching, length = searching[~better & ~converged[chains]], length / 2
            if not len(searching):
                break
        going = ~converged[running]
        going[searching] = False
        running = running[going]
    log_likelihood = (batch * design.log_probabilities(weights)).sum(-1)
    index = slice(None) if counts.ndim == 2 else 0
    return Fit(weights[index], log_likelihood[index], value[index], converged[index], steps)


def _newton_step(
    gradient: np.ndarray,
    hessian: np.ndarray,
    weights: np.ndarray,
    lower: np.ndarray,
    upper: np.ndarray,
) -> np.ndarray:
    """The Newton step of the free weights. Those at a bound stay there if the step would take them past it."""
    identity = np.eye(gradient.shape[-1])
    # Damping makes directions that the data leave flat solvable, and fades as the gradient does.
    damping = 1e-11 * np.einsum("bkk->bk", hessian) + 1e-30
    at_lower, at_upper = weights <= lower + _TOUCHING, weights >= upper - _TOUCHING
    held = (at_lower & (gradient >= 0)) | (at_upper & (gradient <= 0))
    damping = damping + 1e-3 * np.abs(np.where(held, 0, gradient)).max(-1, keepdims=True, initial=0)
    while True:
        free = ~held
        system = hessian * (free[:, :, None] & free[:, None, :]) + identity * np.where(free, damping, 1)[:, None, :]
        step = np.linalg.solve(system, -(gradient * free)[..., None])[..., 0]
        blocked = free & ((at_lower & (step < 0)) | (at_upper & (step > 0)))
        if not blocked.any():
            return step
        held = held | blocked
