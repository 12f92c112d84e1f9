"""What the data say about each weight of a fitted MaxEnt grammar: its standard error, or why it has none."""

import numpy as np

from soundlaw.methods.grammar.maxent import Design, derivatives, orthant
from soundlaw.model.prior import Prior

# A converged fit expects far fewer tokens than this of a candidate that it is driving to probability 0.
_VANISHING = 1e-6

STATEMENTS = {
    "unbounded": "The data put no bound on {}: the fit keeps improving as they grow in size, so the weights shown "
    "are where the search stopped. A prior (--prior-sd) gives finite ones.",
    "undetermined": "The data do not determine {}: other weights fit equally well. "
    "A prior (--prior-sd) picks one answer.",
}


def assess(design: Design, counts: np.ndarray, prior: Prior, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Standard errors (NaN where there is none) and statuses: estimated, at-bound, unbounded or undetermined."""
    gradient, hessian = derivatives(design, counts, prior, weights)
    gradient, lower, upper = orthant(gradient, weights, prior)
    at_bound = (weights <= lower + 1e-9) | (weights >= upper - 1e-9)
    status = np.where(at_bound, "at-bound", "estimated").astype(object)
    # Neither a prior nor a bound that the fit presses against holds these in place.
    loose = (prior.precision == 0) & ~(at_bound & (np.abs(gradient) > 1e-6))
    if loose.any():
        # The search stops short of a distant bound, so that is as good as none. An L1 term keeps weights finite.
        stops = (lower >= 0) | (weights <= lower + 1e-9), (upper <= 0) | (weights >= upper - 1e-9)
        signs = [stopped[loose] | bool(prior.l1) for stopped in stops]
        undetermined, unbounded = _unsettled(design, counts, weights, loose, *signs)
        status[np.flatnonzero(loose)[undetermined]] = "undetermined"
        status[np.flatnonzero(loose)[unbounded]] = "unbounded"
    free = np.flatnonzero(status != "at-bound")
    errors = np.full(len(weights), np.nan)
    scale = np.sqrt(np.maximum(np.diag(hessian)[free], 1e-300))
    correlation = hessian[np.ix_(free, free)] / np.outer(scale, scale)
    errors[free] = np.sqrt(np.abs(np.diag(np.linalg.pinv(correlation, rcond=1e-13, hermitian=True)))) / scale
    return np.where(status == "estimated", errors, np.nan), status


def _unsettled(
    design: Design,
    counts: np.ndarray,
    weights: np.ndarray,
    loose: np.ndarray,
    floored: np.ndarray,
    capped: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Among the loose weights, those that can move without changing the fit, and those that must be infinite."""
    totals = design.totals(counts)
    order = np.lexsort((-counts, design.tableau_of_row))
    winner = order[design.starts][design.tableau_of_row]
    contrasts = (design.violations - design.violations[winner])[:, loose]
    expected = totals * np.exp(design.log_probabilities(weights))
    vanishing = (totals > 0) & (counts == 0) & (expected < _VANISHING)
    settled = contrasts[(totals > 0) & ~vanishing]
    movable = _movable(settled)
    unbounded = np.zeros_like(movable)
    if not (movable.any() and vanishing.any()):
        return movable, unbounded

    losers = np.unique(contrasts[vanishing], axis=0)
    bounds = [
        (0 if low or not m else None, 0 if high or not m else None)
        for m, low, high in zip(movable, floored, capped, strict=True)
    ]
    direction, beaten = _separate(settled, losers, bounds)
    for index in np.flatnonzero(np.abs(direction) > 1e-9):
        without = [(0, 0) if other == index else bound for other, bound in enumerate(bounds)]
        unbounded[index] = _separate(settled, losers, without)[1].sum() < beaten.sum()
    return _movable(np.vstack([settled, losers[~beaten]])), unbounded


def _movable(contrasts: np.ndarray) -> np.ndarray:
    """The weights that take part in the null space of these differences in violations."""
    gram = contrasts.T @ contrasts
    scale = np.sqrt(np.maximum(np.diag(gram), 1e-300))
    values, vectors = np.linalg.eigh(gram / np.outer(scale, scale))
    return np.asarray((vectors[:, values < 1e-10] ** 2).sum(1) > 1e-8)


def _separate(
    settled: np.ndarray, losers: np.ndarray, bounds: list[tuple[int | None, int | None]]
) -> tuple[np.ndarray, np.ndarray]:
    """A direction that keeps the settled ratios and pushes down as many losers as any does, and which it pushes."""
    from scipy import sparse
    from scipy.optimize import linprog

    size, rows = losers.shape[1], len(losers)
    settled = np.unique(settled, axis=0)
    solution = linprog(
        np.r_[np.zeros(size), -np.ones(rows)],
        A_ub=sparse.hstack([sparse.csr_array(-losers), sparse.eye_array(rows)]),
        b_ub=np.zeros(rows),
        A_eq=sparse.hstack([sparse.csr_array(settled), sparse.csr_array((len(settled), rows))]),
        b_eq=np.zeros(len(settled)),
        bounds=[*bounds, *[(0, 1)] * rows],
    ).x
    return solution[:size], solution[size:] > 0.5
