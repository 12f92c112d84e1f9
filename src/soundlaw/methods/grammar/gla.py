"""The Gradual Learning Algorithm (Boersma and Hayes 2001) for Stochastic OT, noisy HG and MaxEnt, compiled.

Trials are sequential, so they cannot be vectorised, and each lasts a few dozen nanoseconds. NumPy's generator
would take most of that time, so the loops draw from an inlined SplitMix64 and Marsaglia and Tsang's ziggurat.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numba import njit

STOCHASTIC_OT, NOISY_HG, MAXENT = range(3)

_inlined = njit(inline="always", error_model="numpy")
# The loops allocate nothing, so they can do without reference counting.
_compiled = njit(cache=True, error_model="numpy", _nrt=False)  # type: ignore[call-overload]

_LAYERS = 256
_TAIL = 3.6541528853610088
_LAYER_AREA = 4.92867323399e-3


class Packed(NamedTuple):
    """Tableaux, with only the constraints that tell a tableau's candidates apart.

    Tableau t has the rows from `rows[t]` to `rows[t + 1]`, and those constraints that `constraints` lists from
    `columns[t]` to `columns[t + 1]`. Their violations lie row by row in `violations`, from `cells[t]` on.
    """

    rows: np.ndarray
    columns: np.ndarray
    cells: np.ndarray
    constraints: np.ndarray
    violations: np.ndarray
    tableau_of_row: np.ndarray


def _layer_edges() -> np.ndarray:
    """The half-widths of layers of equal area under the normal curve, from the base up."""
    edges = [_LAYER_AREA / math.exp(-(_TAIL**2) / 2), _TAIL]
    while len(edges) < _LAYERS:
        edges.append(math.sqrt(-2 * math.log(_LAYER_AREA / edges[-1] + math.exp(-(edges[-1] ** 2) / 2))))
    return np.array([*edges, 0.0])


_EDGES = _layer_edges()
_HEIGHTS = np.exp(-(_EDGES**2) / 2)


@_inlined
def _bits(state: Any) -> Any:
    state[0] += np.uint64(0x9E3779B97F4A7C15)
    mixed = (state[0] ^ (state[0] >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return mixed ^ (mixed >> np.uint64(31))


@_inlined
def _uniform(state: Any) -> Any:
    return np.int64(_bits(state) >> np.uint64(11)) * 2.0**-53


@_inlined
def normal(state: Any) -> Any:
    while True:
        bits = _bits(state)
        layer = bits & np.uint64(_LAYERS - 1)
        above = layer + np.uint64(1)
        x = (np.int64(bits) >> 11) * 2.0**-52 * _EDGES[layer]
        if abs(x) < _EDGES[above]:
            return x
        if layer == 0:
            while True:
                excess = -math.log1p(-_uniform(state)) / _TAIL
                if -2 * math.log1p(-_uniform(state)) > excess * excess:
                    return math.copysign(_TAIL + excess, x)
        if _HEIGHTS[layer] + _uniform(state) * (_HEIGHTS[above] - _HEIGHTS[layer]) < math.exp(-x * x / 2):
            return x


@_inlined
def _choose(packed: Any, tableau: Any, learner: Any, values: Any, noise: Any, state: Any, scratch: Any) -> Any:
    """The learner's output, counted from the tableau's first row."""
    size = packed.rows[tableau + 1] - packed.rows[tableau]
    column, cell = packed.columns[tableau], packed.cells[tableau]
    width = packed.columns[tableau + 1] - column
    noisy, violations = scratch[0], packed.violations
    for k in range(width):
        noisy[k] = values[packed.constraints[column + k]] + (noise * normal(state) if noise else 0.0)
    if learner == MAXENT:
        return _drawn(violations, cell, size, width, noisy, scratch[1], state)
    best, ties = 0, 1
    for rival in range(1, size):
        ours, theirs = cell + best * width, cell + rival * width
        for_best = for_rival = -math.inf if learner == STOCHASTIC_OT else 0.0
        for k in range(width):
            lead = violations[theirs + k] - violations[ours + k]
            if learner == STOCHASTIC_OT:
                for_best = max(for_best, noisy[k] if lead > 0 else -math.inf)
                for_rival = max(for_rival, noisy[k] if lead < 0 else -math.inf)
            else:
                for_best += lead * max(noisy[k], 0.0)
        if for_rival == for_best:
            ties += 1
            best = rival if _uniform(state) * ties < 1 else best
        elif for_rival > for_best:
            best, ties = rival, 1
    return best


@_inlined
def _drawn(violations: Any, cell: Any, size: Any, width: Any, weights: Any, odds: Any, state: Any) -> Any:
    """A candidate drawn in proportion to exp(-harmony)."""
    least, total = math.inf, 0.0
    for row in range(size):
        harmony = 0.0
        for k in range(width):
            harmony += weights[k] * violations[cell + row * width + k]
        odds[row], least = harmony, min(least, harmony)
    for row in range(size):
        total += math.exp(least - odds[row])
        odds[row] = total
    point, chosen = _uniform(state) * total, 0
    for row in range(size - 1):
        chosen += odds[row] <= point
    return chosen


@_compiled
def train(
    packed: Any,
    learner: int,
    values: Any,
    cumulative: Any,
    guide: Any,
    trials: int,
    plasticity: float,
    wobble: float,
    noise: float,
    lower: float,
    upper: float,
    state: Any,
    scratch: Any,
) -> int:
    """Update `values` in place, and count the errors.

    `cumulative` has the rows' cumulative shares; `guide` has the row at each of its evenly spaced shares.
    """
    errors = 0
    for _ in range(trials):
        point = _uniform(state)
        row = guide[int(point * len(guide))]
        while cumulative[row] <= point:
            row += 1
        tableau = packed.tableau_of_row[row]
        heard, said = row - packed.rows[tableau], _choose(packed, tableau, learner, values, noise, state, scratch)
        if said == heard:
            continue
        errors += 1
        step = plasticity * (1 + wobble * normal(state))
        column, cell = packed.columns[tableau], packed.cells[tableau]
        width = packed.columns[tableau + 1] - column
        for k in range(width):
            excess = packed.violations[cell + said * width + k] - packed.violations[cell + heard * width + k]
            if learner == STOCHASTIC_OT:
                excess = (excess > 0) - (excess < 0)
            constraint = packed.constraints[column + k]
            values[constraint] = min(max(values[constraint] + step * excess, lower), upper)
    return errors


@_compiled
def evaluate(
    packed: Any, learner: int, values: Any, times: int, noise: float, state: Any, scratch: Any, counts: Any
) -> None:
    """Add to `counts` how often each row is the output, in so many evaluations of each tableau."""
    for tableau in range(len(packed.rows) - 1):
        for _ in range(times):
            counts[packed.rows[tableau] + _choose(packed, tableau, learner, values, noise, state, scratch)] += 1
