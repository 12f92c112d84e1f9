"""Comparison of MaxEnt grammars: information criteria, likelihood-ratio tests and cross-validation."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from soundlaw.methods.grammar.maxent import Design, Fit, fit
from soundlaw.model.prior import Prior
from soundlaw.model.tableaux import Tableaux

CRITERIA = ("aic", "aicc", "bic")
Row = dict[str, Any]
# Folds are fitted together, as many as make about this many cells of violations.
_BATCH_CELLS = 4_000_000


def criteria(log_likelihood: float, k: int, n: float) -> dict[str, float]:
    """For k constraints and n tokens. AICc is NaN when there are too few tokens for it."""
    aic = 2 * k - 2 * log_likelihood
    aicc = aic + 2 * k * (k + 1) / (n - k - 1) if n > k + 1 else math.nan
    return {"aic": aic, "aicc": aicc, "bic": k * math.log(n) - 2 * log_likelihood}


def support(scores: Mapping[str, float]) -> Iterator[Row]:
    """Models from best to worst, with their distance from the best and their (Akaike or Schwarz) weights."""
    ordered = sorted((name for name in scores if math.isfinite(scores[name])), key=lambda name: round(scores[name], 6))
    deltas = np.array([scores[name] - scores[ordered[0]] for name in ordered])
    weights = np.exp(-deltas / 2) / np.exp(-deltas / 2).sum()
    for name, delta, weight, cumulative in zip(ordered, deltas, weights, np.cumsum(weights), strict=True):
        yield {"model": name, "delta": delta, "weight": weight, "cumulative": cumulative}


def likelihood_ratios(design: Design, models: Mapping[str, list[int]], fits: Mapping[str, Fit]) -> Iterator[Row]:
    """A test for each pair of nested models. A constraint is known by its violations, whatever its name."""
    profile = [column.tobytes() for column in design.violations.T]
    profiles = {name: {profile[constraint] for constraint in own} for name, own in models.items()}
    for full, own in models.items():
        for reduced in (name for name in models if len(models[name]) < len(own) and profiles[name] <= profiles[full]):
            from scipy.special import chdtrc

            # Rounding leaves out what only the fits' tolerance makes.
            chi_square = max(round(2 * float(fits[full].log_likelihood - fits[reduced].log_likelihood), 8), 0.0)
            df = len(own) - len(models[reduced])
            yield {"full": full, "reduced": reduced, "chi_square": chi_square, "df": df, "p": chdtrc(df, chi_square)}


def held_out_counts(
    tableaux: Tableaux, design: Design, folds: int, unit: Literal["tokens", "inputs"], rng: np.random.Generator
) -> np.ndarray:
    """A row of counts for each fold. Shuffled tokens or inputs are dealt into folds of nearly equal size."""
    if unit == "inputs":
        observed = np.add.reduceat(tableaux.counts, tableaux.starts) > 0
        names = list(dict.fromkeys(name for name, seen in zip(tableaux.inputs, observed, strict=True) if seen))
        fold_of = dict(zip(names, rng.permutation(len(names)) % folds, strict=True))
        fold_of_row = np.array([fold_of.get(name, 0) for name in tableaux.row_inputs])
        return np.array([design.pooled(tableaux.counts * (fold_of_row == fold)) for fold in range(folds)])
    left = np.rint(design.pooled(tableaux.counts)).astype(np.int64)
    held_out = np.empty((folds, len(left)))
    for fold in range(folds):
        held_out[fold] = drawn = rng.multivariate_hypergeometric(left, left.sum() // (folds - fold))
        left = left - drawn
    return held_out


def fit_in_batches(
    design: Design, counts: np.ndarray, prior: Prior, start: np.ndarray | None
) -> tuple[np.ndarray, int]:
    """Weights for each row of counts, and how many of the fits did not converge."""
    size = max(1, _BATCH_CELLS // max(design.violations.size, 1))
    fits = [fit(design, counts[first : first + size], prior, start=start) for first in range(0, len(counts), size)]
    return np.vstack([own.weights for own in fits]), sum(int((~own.converged).sum()) for own in fits)


@dataclass(frozen=True, eq=False)
class Validation:
    """Log-likelihoods by fold."""

    test: np.ndarray
    training: np.ndarray
    unconverged: int


def cross_validate(design: Design, held_out: np.ndarray, prior: Prior, whole: np.ndarray) -> Validation:
    """`whole` are the weights fitted to all the data."""
    training = held_out.sum(0) - held_out
    # Where the optimum is not unique, a start from all the data would carry the held-out counts into the fit.
    weights, unconverged = fit_in_batches(design, training, prior, whole if prior.precision.all() else None)
    log_probabilities = design.log_probabilities(weights)
    return Validation((held_out * log_probabilities).sum(1), (training * log_probabilities).sum(1), unconverged)


def compare(
    tableaux: Tableaux, design: Design, models: Mapping[str, list[int]], prior: Prior, held_out: np.ndarray | None
) -> dict[str, list[Row]]:
    """The tables for one prior. `models` gives each model's constraints."""
    counts, n = design.pooled(tableaux.counts), float(tableaux.counts.sum())
    tables: dict[str, list[Row]] = {name: [] for name in ("models", "criteria", "weights", "validation", "folds")}
    fits = {}
    for name, own in models.items():
        reduced = design.only(own), prior.only(own)
        fits[name] = fitted = fit(reduced[0], counts, reduced[1])
        log_likelihood, converged = float(fitted.log_likelihood), bool(fitted.converged)
        for constraint, weight in zip(own, fitted.weights.tolist(), strict=True):
            tables["weights"].append({"model": name, "constraint": tableaux.constraints[constraint], "weight": weight})
        if held_out is not None:
            scores = cross_validate(reduced[0], held_out, reduced[1], fitted.weights)
            converged = converged and not scores.unconverged
            tables["validation"].append({"model": name, **_means(design, held_out, scores)})
            for fold, (test, training) in enumerate(zip(scores.test, scores.training, strict=True), 1):
                tables["folds"].append({"model": name, "fold": fold, "test": test, "training": training})
        row = {"model": name, "k": len(own), "n": n, "log_likelihood": log_likelihood, "converged": converged}
        tables["models"].append(row | criteria(log_likelihood, len(own), n))
    for criterion in CRITERIA:
        ranked = support({row["model"]: row[criterion] for row in tables["models"]})
        tables["criteria"] += [{"criterion": criterion, **row} for row in ranked]
    return tables | {"tests": list(likelihood_ratios(design, models, fits))}


def _means(design: Design, held_out: np.ndarray, scores: Validation) -> Row:
    return {
        "test": scores.test.mean(),
        "se": scores.test.std(ddof=1) / math.sqrt(len(held_out)),
        "training": scores.training.mean(),
        "baseline": -held_out.mean(0) @ np.log(design.sizes)[design.tableau_of_row],
    }
