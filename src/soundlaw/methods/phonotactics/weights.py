"""The weights that make a corpus most probable, under a slight quadratic penalty and within bounds.

The method is quasi-Newton. Curvature is kept relative to each constraint's count, where it changes little when
a constraint is added, so that a refit takes a few passes.
"""

from dataclasses import dataclass

import numpy as np

from soundlaw.methods.phonotactics.distribution import Distribution, Lengths
from soundlaw.methods.phonotactics.lattice import Lattice
from soundlaw.methods.phonotactics.words import Floats

PENALTY = 1e-5
HEAVIEST = 20.0
ROUGH, FINE = 1e-3, 1e-10
"""In nats: a fit stops when its next step promises less."""
_MOST_STEPS = 2_000
_LONGEST_STEP = 8.0


@dataclass(frozen=True)
class Fit:
    model: Distribution
    curvature: Floats
    converged: bool


def fit(
    lattice: Lattice, lengths: Lengths, observed: Floats, start: Floats, curvature: Floats, tolerance: float
) -> Fit:
    """`curvature` comes from an earlier fit of the first constraints, and may be empty."""
    known, curvature = curvature, np.eye(len(start))
    curvature[: len(known), : len(known)] = known
    fixed = lattice.counts_length & (lengths.counts is not None)
    model = Distribution(lattice, np.where(fixed, 0, np.minimum(start, HEAVIEST)), lengths)
    noise = 1e-14 * abs(_objective(model, observed))
    is_fresh = False
    for _ in range(_MOST_STEPS):
        targets = observed + 2 * PENALTY * model.weights
        gradient = np.where(fixed, 0, targets - model.expected)
        # With this scale, a step is the log of expected over observed if the constraint is independent of the rest.
        scale = np.sqrt(_logarithmic_mean(model.expected, targets) + 2 * PENALTY)
        step = _newton_step(curvature, gradient, scale, model.weights)
        promise = float(-gradient @ step)
        if 0 <= promise < max(tolerance, 1e-3 * noise):
            return Fit(model, curvature, True)
        moved = _line_search(model, observed, step, promise, noise) if promise > 0 else None
        if moved is None:
            if is_fresh:
                break
            curvature, is_fresh = np.eye(len(start)), True
            continue
        curvature, model, is_fresh = _updated(curvature, model, moved), moved, False
    return Fit(model, curvature, False)


def _objective(model: Distribution, observed: Floats) -> float:
    return float(PENALTY * model.weights @ model.weights - model.log_likelihood(observed))


def _logarithmic_mean(one: Floats, other: Floats) -> Floats:
    one, other = np.maximum(one, PENALTY), np.maximum(other, PENALTY)
    logs = np.log(one / other)
    return np.divide(one - other, logs, out=one.copy(), where=abs(logs) > 1e-6)


def _newton_step(curvature: Floats, gradient: Floats, scale: Floats, weights: Floats) -> Floats:
    """Minimises the quadratic model, holding each weight at its bound from where it gets there."""
    free = ~(((weights <= 0) & (gradient >= 0)) | ((weights >= HEAVIEST) & (gradient <= 0)))
    step = np.zeros(len(weights))
    while free.any():
        slope = gradient / scale + curvature @ (step * scale)
        direction = np.zeros(len(weights))
        direction[free] = -np.linalg.solve(curvature[np.ix_(free, free)], slope[free]) / scale[free]
        gaps = np.where(direction < 0, 0, HEAVIEST) - weights - step
        room = np.divide(gaps, direction, out=np.full(len(weights), np.inf), where=direction != 0)
        share = min(max(room.min(), 0), 1)
        step += share * direction
        if share == 1:
            break
        free &= room > share
    return step


def _line_search(
    model: Distribution, observed: Floats, step: Floats, promise: float, noise: float
) -> Distribution | None:
    before = _objective(model, observed)
    share = min(1, _LONGEST_STEP / abs(step).max())
    for _ in range(25):
        weights = np.minimum(model.weights + share * step, HEAVIEST)
        moved = Distribution(model.lattice, np.where(weights < 1e-12, 0, weights), model.lengths)
        change = _objective(moved, observed) - before
        if change <= noise - 1e-4 * share * promise:
            return moved
        share *= min(max(share * promise / (2 * (change + share * promise)), 0.1), 0.5)
    return None


def _updated(curvature: Floats, before: Distribution, after: Distribution) -> Floats:
    """The BFGS update, with Powell's damping to keep the matrix positive definite."""
    scale = np.sqrt(_logarithmic_mean(before.expected, after.expected) + 2 * PENALTY)
    moved = after.weights - before.weights
    step, change = moved * scale, (before.expected - after.expected + 2 * PENALTY * moved) / scale
    foreseen = curvature @ step
    bend, actual = step @ foreseen, step @ change
    if bend <= 0:
        return curvature
    if actual < 0.1 * bend:
        trust = 0.9 * bend / (bend - actual)
        change = trust * change + (1 - trust) * foreseen
    return curvature - np.outer(foreseen, foreseen / bend) + np.outer(change, change / (step @ change))
