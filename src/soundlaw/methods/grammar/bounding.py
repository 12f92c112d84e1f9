"""Harmonic bounding: the candidates of one tableau that win under no grammar (Samek-Lodovici and Prince 1999)."""

from typing import Literal

import numpy as np

from soundlaw.methods.grammar.conditions import Conditions, members
from soundlaw.methods.grammar.ot import unbounded

Framework = Literal["ot", "hg"]


def attempt(differences: np.ndarray, framework: Framework) -> tuple[np.ndarray | None, list[int]]:
    """Ranking values or weights that prefer every winner; or else None, and rows that stand in the way.

    `differences` are the rivals' violations minus their winners'.
    """
    if framework == "hg":
        from soundlaw.methods.grammar.harmonic import shortest_weights

        return shortest_weights(differences)
    conditions = Conditions.of(differences)
    demotion = conditions.demote()
    if demotion.unranked:
        return None, list(members(conditions.covered(demotion.remaining.bit_length() - 1, demotion.remaining)))
    return -demotion.levels(), []


def against(violations: np.ndarray, winner: int) -> np.ndarray:
    """The other rows' violations minus the winner's."""
    return np.asarray(np.delete(violations, winner, axis=0) - violations[winner])


def contenders(violations: np.ndarray, framework: Framework) -> np.ndarray:
    """The rows that some grammar makes the winner. Of identical rows, the first is given."""
    rows = unbounded(violations)
    if len(rows) <= 2:
        return rows
    own = violations[rows]
    return rows[[attempt(against(own, row), framework)[0] is not None for row in range(len(rows))]]


def bounded(violations: np.ndarray, framework: Framework) -> dict[int, int | None]:
    """Each bounded row, with a rival that bounds it alone (simple bounding) or None (collective bounding)."""
    winners = {violations[row].tobytes() for row in contenders(violations, framework)}
    rivals = unbounded(violations)
    theirs, found = violations[rivals], {}
    for row, own in enumerate(violations):
        if own.tobytes() not in winners:
            bounding = rivals[(theirs <= own).all(1) & (theirs < own).any(1)]
            found[row] = int(bounding[0]) if len(bounding) else None
    return found
