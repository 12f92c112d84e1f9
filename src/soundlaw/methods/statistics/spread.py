"""Means over independent runs."""

import numpy as np


def mean_and_sd(name: str, runs: np.ndarray) -> dict[str, np.ndarray]:
    """Two columns from an array with a row per run. One run has no sd."""
    sd = runs.std(0, ddof=1) if len(runs) > 1 else np.full(runs.shape[1:], np.nan)
    return {name: runs.mean(0), "sd": sd}
