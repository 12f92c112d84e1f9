"""The paper's rule-based subtraction: what is left once cognates and known loans are removed."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from soundlaw.methods.lexicon.study import Study

_SHORTEST, _LEAST_SHARE = 3, 0.6


def resembles(item: str, listed: Sequence[str]) -> bool:
    """Whether the item starts or ends with a listed word that makes up most of it."""
    item = item.lower()
    fitting = tuple(word for word in listed if len(word) / len(item) >= _LEAST_SHARE) if len(item) >= _SHORTEST else ()
    return item.startswith(fitting) or item.endswith(fitting)


def residual_table(study: Study, known_loans: Sequence[str]) -> list[dict[str, Any]]:
    """Counts by language. A word may be both coded and a loan; `rescued` are those that only their concept removes."""
    words = study.words
    listed = [word.lower() for word in known_loans]
    table = []
    for name, rows in words.by_language(study.training):
        flagged = np.array([bool(words.loans[row]) for row in rows])
        matched = np.array([resembles(words.values[row], listed) for row in rows])
        left = ~(study.coded[rows] | flagged | matched)
        rescued = left & np.array([study.meanings[row].reconstructed for row in rows])
        counts = {"coded": study.coded[rows], "flagged_loans": flagged, "listed_loans": matched, "rescued": rescued}
        residual = left.sum() - rescued.sum()
        totals = {column: marks.sum() for column, marks in counts.items()}
        table.append(
            {"language": name, "forms": len(rows), **totals, "residual": residual, "rate": residual / len(rows)}
        )
    return table
