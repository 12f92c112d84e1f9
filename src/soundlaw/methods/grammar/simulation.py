"""Counts drawn from a MaxEnt grammar, and the weights that fits to them recover."""

from typing import Any

import numpy as np

from soundlaw.methods.grammar.comparison import fit_in_batches
from soundlaw.methods.grammar.iterated import draw_counts
from soundlaw.methods.grammar.maxent import Design
from soundlaw.model.prior import Prior
from soundlaw.model.tableaux import Tableaux


def has_totals(tableaux: Tableaux) -> bool:
    """Whether the counts give each tableau a whole number of tokens, and some tableau more than none."""
    totals = np.add.reduceat(tableaux.counts, tableaux.starts)
    return bool(totals.any() and np.allclose(totals, np.rint(totals), rtol=0, atol=1e-6))


def draw(
    tableaux: Tableaux, weights: np.ndarray, tokens: int | None, times: int, rng: np.random.Generator
) -> np.ndarray:
    """So many rows of counts. Each tableau gets `tokens`, or else as many as it has."""
    design = Design(tableaux.violations, tableaux.starts, np.arange(len(tableaux.candidates)))
    totals = np.full(len(design.row_of), tokens) if tokens else np.rint(design.totals(tableaux.counts))
    probabilities = np.exp(design.log_probabilities(weights))
    return draw_counts(design, np.tile(totals, (times, 1)), np.tile(probabilities, (times, 1)), rng)


def recovery(
    tableaux: Tableaux, weights: np.ndarray, counts: np.ndarray, prior: Prior
) -> tuple[dict[str, dict[str, Any]], int]:
    """The tables of fits to each row of counts, and how many of them did not converge."""
    design, names = Design.of(tableaux), tableaux.constraints
    fitted, unconverged = fit_in_batches(design, np.array(list(map(design.pooled, counts))), prior, None)
    low, high = np.quantile(fitted, [0.025, 0.975], axis=0)
    spread = {"mean": fitted.mean(0), "sd": fitted.std(0, ddof=min(1, len(fitted) - 1)), "low": low, "high": high}
    refits = np.repeat(np.arange(1, len(fitted) + 1), len(names))
    return {
        "recovery": {"constraint": names, "weight": weights, **spread},
        "refits": {"refit": refits, "constraint": names * len(fitted), "weight": fitted.ravel()},
    }, unconverged
