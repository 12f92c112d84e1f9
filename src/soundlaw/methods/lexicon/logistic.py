"""Logistic regression with a Gaussian prior, by Newton's method, for a few dense columns."""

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
) -> tuple[float, np.ndarray]:
    """The intercept and the weights of greatest posterior probability."""
    design = np.column_stack([np.ones(len(columns)), columns])
    rough = design.astype(np.float32)
    ones = np.ones(columns.shape[1])
    penalty, centre = np.r_[_INTERCEPT_PRECISION, precision * ones], np.r_[0, prior_mean * ones]

    def loss(weights: np.ndarray) -> float:
        log_odds = design @ weights
        misfit = row_weights * (_softplus(log_odds) - truth * log_odds)
        return float(misfit.sum() + penalty @ (weights - centre) ** 2 / 2)

    weights = np.zeros(len(centre))
    current = loss(weights)
    for _ in range(_MOST_STEPS):
        probability = sigmoid(design @ weights)
        gradient = design.T @ (row_weights * (probability - truth)) + penalty * (weights - centre)
        # The curvature sets only the step and not the optimum, so single precision will do.
        weighted = rough * np.sqrt(row_weights * probability * (1 - probability)).astype(np.float32)[:, None]
        curvature = weighted.T @ weighted + np.diag(penalty)
        step = np.linalg.solve(curvature, gradient)
        if gradient @ step < 1e-8:
            weights -= step
            break
        while (reached := loss(weights - step)) > current:
            step /= 2
        weights, current = weights - step, reached
    return float(weights[0]), weights[1:]
