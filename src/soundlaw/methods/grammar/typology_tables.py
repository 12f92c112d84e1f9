"""What is said about a factorial typology once its languages are known."""

from typing import Any

import numpy as np

from soundlaw.methods.grammar import ot
from soundlaw.methods.grammar.bounding import Framework
from soundlaw.methods.grammar.conditions import Conditions, column_sets
from soundlaw.methods.grammar.ranking import SEPARATOR, winning_rows
from soundlaw.methods.grammar.typology import WINNERS, Typology
from soundlaw.model.findings import listed
from soundlaw.model.tableaux import Tableaux


def grammars(found: Typology, framework: Framework) -> np.ndarray:
    """A grammar for each language: every constraint's stratum, or its weight."""
    violations, sizes = np.vstack(found.blocks), list(map(len, found.blocks))
    winners = found.choices + np.cumsum([0, *sizes[:-1]])
    if framework == "hg":
        from soundlaw.methods.grammar.harmonic import shortest_weights

        differences = (violations - np.repeat(violations[own], sizes, axis=0) for own in winners)
        return np.array([shortest_weights(rows[(rows < 0).any(1)])[0] for rows in differences])
    # Only the order of violations matters, and narrow integers are the quickest to compare.
    ranks = np.unique(violations, return_inverse=True)[1].reshape(violations.shape)
    ranks = np.ascontiguousarray(ranks.T, dtype=np.min_scalar_type(-ranks.max() - 1))
    conditions = (Conditions.of((ranks - np.repeat(ranks[:, own], sizes, axis=1)).T) for own in winners)
    return np.array([own.demote().levels() for own in conditions])


def tabulate(tableaux: Tableaux, found: Typology, framework: Framework) -> dict[str, dict[str, Any]]:
    count, numbers = len(found.winners), np.arange(1, len(found.winners) + 1)
    forms = np.array(tableaux.candidates, dtype=object)
    twin = ot.twins(tableaux.violations, tableaux.starts)
    observed = winning_rows(tableaux)
    attested = (found.winners[:, tableaux.tableau_of_row[observed]] == twin[observed]).all(1)
    wins = np.bincount(found.winners.ravel(), minlength=len(forms))
    return {
        "summary": {
            "languages": count,
            "contenders": np.count_nonzero(wins),
            "attested": attested.sum() if len(observed) else None,
        },
        "overview": {
            "language": numbers,
            "attested": attested if len(observed) else None,
            "winners": [listed(own, 6) for own in forms[found.winners]],
        },
        "languages": {
            "language": np.repeat(numbers, len(tableaux.inputs)),
            "input": tableaux.inputs * count,
            "winner": forms[found.winners.ravel()],
            "tied": _tied_forms(tableaux, twin)[found.winners.ravel()],
        },
        "grammars": {
            "language": np.repeat(numbers, len(tableaux.constraints)),
            "constraint": tableaux.constraints * count,
            "stratum" if framework == "ot" else "weight": grammars(found, framework).ravel(),
        },
        "candidates": {"input": tableaux.row_inputs, "candidate": forms, "languages": wins[twin]},
    }


def _tied_forms(tableaux: Tableaux, twin: np.ndarray) -> np.ndarray:
    """For each row, the later candidates that have its violations."""
    tied = np.full(len(twin), None)
    for row in np.flatnonzero(twin != np.arange(len(twin))):
        tied[twin[row]] = SEPARATOR.join(filter(None, (tied[twin[row]], tableaux.candidates[row])))
    return tied


def implications(tableaux: Tableaux, found: Typology) -> list[dict[str, str]]:
    """The T-order (Anttila and Andrus 2006): every language with one mapping has the other.

    Mappings that all languages have are left out.
    """
    rows = np.unique(found.winners)
    WINNERS.check(len(rows) ** 2)
    languages = column_sets(found.winners[:, tableaux.tableau_of_row[rows]] == rows)
    varying = {
        row: own for row, own in zip(rows.tolist(), languages, strict=True) if own.bit_count() < len(found.winners)
    }
    inputs, forms = tableaux.row_inputs, tableaux.candidates
    return [
        {"input": inputs[a], "winner": forms[a], "implied_input": inputs[b], "implied_winner": forms[b]}
        for a, with_a in varying.items()
        for b, with_b in varying.items()
        if a != b and with_a & with_b == with_a
    ]
