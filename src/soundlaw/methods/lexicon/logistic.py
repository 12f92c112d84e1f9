"""Logistic regression with a Gaussian prior, by Newton's method, for a few dense columns and many indicators."""

from typing import Any

import numpy as np

# Wide enough to leave the intercept free, yet it stays finite when a fold has one class only.
_INTERCEPT_PRECISION = 1e-4
_MOST_STEPS = 100


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def _softplus(log_odds: np.ndarray) -> np.ndarray:
    return np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))


def fit_logistic(
    columns: np.ndarray,
    truth: np.ndarray,
    precision: float | np.ndarray = 1.0,
    prior_mean: float | np.ndarray = 0.0,
    row_weights: float | np.ndarray = 1.0,
    indicators: Any = None,
) -> tuple[float, np.ndarray]:
    """The intercept and the weights of greatest posterior probability. `indicators` is a sparse array of further
    columns, whose weights come last."""
    design = np.column_stack([np.ones(len(columns)), columns])
    rough, width = design.astype(np.float32), design.shape[1]
    further = design[:, :0] if indicators is None else indicators
    ones = np.ones(columns.shape[1] + further.shape[1])
    penalty, centre = np.r_[_INTERCEPT_PRECISION, precision * ones], np.r_[0, prior_mean * ones]

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_odds = design @ weights[:width] + further @ weights[width:]
        misfit = row_weights * (_softplus(log_odds) - truth * log_odds)
        return float(misfit.sum() + penalty @ (weights - centre) ** 2 / 2), log_odds

    weights = np.zeros(len(centre))
    current, log_odds = loss(weights)
    for _ in range(_MOST_STEPS):
        probability = sigmoid(log_odds)
        residuals = row_weights * (probability - truth)
        gradient = np.concatenate([design.T @ residuals, further.T @ residuals]) + penalty * (weights - centre)
        # The curvature sets only the step and not the optimum, so single precision will do.
        spreads = np.sqrt(row_weights * probability * (1 - probability)).astype(np.float32)[:, None]
        curvature, weighted = np.diag(penalty), rough * spreads
        curvature[:width, :width] += weighted.T @ weighted
        if indicators is not None:
            scaled = indicators * spreads
            curvature[width:, :width] = scaled.T @ weighted
            curvature[:width, width:] = curvature[width:, :width].T
            curvature[width:, width:] += (scaled.T @ scaled).toarray()
        step = np.linalg.solve(curvature, gradient)
        if gradient @ step < 1e-8:
            weights -= step
            break
        while (reached := loss(weights - step))[0] > current:
            step /= 2
        weights, (current, log_odds) = weights - step, reached
    return float(weights[0]), weights[1:]
