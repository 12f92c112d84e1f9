"""Maximises many functions of one variable side by side, so that one pass over the tree serves every character."""

from collections.abc import Callable

import numpy as np

from soundlaw.methods.phylogeny.levels import Floats

_GOLDEN = 0.381966
_MOST_STEPS = 60
_CLOSE = 1e-4
_FLAT = 1e-8


def maximise(function: Callable[[Floats], Floats], grid: Floats, count: int) -> tuple[Floats, Floats]:
    """The best point and value of each of `count` functions, within the ascending `grid`.

    The grid finds the highest hill. As in Brent's method, a parabola through the three best points then climbs it,
    and a golden-section step stands in where the parabola would leave the bracket.
    """
    on_grid = np.array([function(np.full(count, point)) for point in grid])
    best = on_grid.argmax(axis=0)
    around = np.clip(best, 1, len(grid) - 2) + np.array([[-1], [0], [1]])
    points, values = _best_three(grid[around], np.take_along_axis(on_grid, around, axis=0))
    low, high = grid[np.maximum(best - 1, 0)], grid[np.minimum(best + 1, len(grid) - 1)]
    active = (low < points[0]) & (points[0] < high)
    for _ in range(_MOST_STEPS):
        top, peak = points[0], _peak(points, values)
        is_inside = (low < peak) & (peak < high)
        is_near = np.ptp(points, axis=0) < 0.1
        active &= ~(is_inside & is_near & (abs(peak - top) < _CLOSE)) & (values[0] - values[2] > _FLAT)
        if not active.any():
            break
        golden = top + _GOLDEN * np.where(high - top > top - low, high - top, low - top)
        trial = np.where(active, np.where(is_inside & (abs(peak - top) >= _CLOSE), peak, golden), top)
        found = np.where(active, function(trial), -np.inf)
        worse, better = np.where(found > values[0], (top, trial), (trial, top))
        low, high = np.where(worse < better, worse, low), np.where(worse > better, worse, high)
        points, values = _best_three(np.vstack([points, trial]), np.vstack([values, found]))
    return points[0], values[0]


def _best_three(points: Floats, values: Floats) -> tuple[Floats, Floats]:
    order = np.argsort(-values, axis=0, kind="stable")[:3]
    return np.take_along_axis(points, order, axis=0), np.take_along_axis(values, order, axis=0)


def _peak(points: Floats, values: Floats) -> Floats:
    """The top of the parabola through three points; NaN where it has none."""
    with np.errstate(divide="ignore", invalid="ignore"):
        first, second = (values[1:] - values[0]) / (points[1:] - points[0])
        curvature = (second - first) / (points[2] - points[1])
        return np.where(curvature < 0, (points[0] + points[1]) / 2 - first / (2 * curvature), np.nan)
