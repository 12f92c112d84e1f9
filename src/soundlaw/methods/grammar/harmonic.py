"""Harmonic Grammar weights by linear programming (Potts, Pater, Jesney, Bhatt and Becker 2010).

`differences` has a row for each rival: its violations minus its winner's. Weights are at least 1, and must
put each rival at least 1 behind.
"""

import numpy as np
from scipy.optimize import linprog, nnls

from soundlaw.methods.grammar.conditions import irreducible


def least_weights(differences: np.ndarray) -> np.ndarray | None:
    """The weights with the least sum; None if no positive weights fit."""
    size, rows = differences.shape[1], np.unique(differences[(differences < 0).any(1)], axis=0)
    solution = linprog(np.ones(size), A_ub=-rows, b_ub=-np.ones(len(rows)), bounds=(1, None))
    return np.asarray(solution.x) if solution.success else None


def shortest_weights(differences: np.ndarray) -> tuple[np.ndarray | None, list[int]]:
    """The weights with the least sum of squares, which are unique; or else None, and rows that no weights fit.

    This is Lawson and Hanson's least-distance programming, which has little of `linprog`'s overhead.
    """
    rows, size = differences.shape
    system = np.ones((size + 1, rows + size))
    system[:size, :rows], system[:size, rows:] = differences.T, np.eye(size)
    target = np.zeros(size + 1)
    target[-1] = 1
    multipliers, _ = nnls(system, target, maxiter=30 * (rows + size))
    residual = system @ multipliers - target
    if residual[-1] < -1e-7:
        return residual[:-1] / -residual[-1], []
    if residual @ residual < 1e-24:
        return None, np.flatnonzero(multipliers[:rows]).tolist()
    # The residual shrinks as the weights grow, so a tiny one may stand for very unequal weights.
    return least_weights(differences), list(range(rows))


def conflict(differences: np.ndarray) -> list[int]:
    """Of rows that no weights fit, some that none fit either, although some do once any of them is dropped."""
    return irreducible(shortest_weights(differences)[1], lambda rows: shortest_weights(differences[rows])[0] is None)
