"""Binomial mixed models by the Laplace approximation (Bates, Mächler, Bolker and Walker 2015), through glmm."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from soundlaw.methods.statistics.design import INTERCEPT, Grouping, Named, Response
from soundlaw.model.errors import SoundlawError, require
from soundlaw.model.findings import listed
from soundlaw.model.limits import Limit

EFFECTS = Limit("random-effects", 16, "random effects on one grouping", "Leave out some slopes.")

# A fitted probability this near 0 or 1 comes from a coefficient that is running off to infinity.
_CERTAIN = 1e-7
_SINGULAR = (
    "The fit is singular: a variance is 0, or a correlation is ±1. The data do not support all the random "
    "effects; consider leaving one out."
)
_SEPARATED = (
    "Some trials are predicted with certainty, as when a condition is all right or all wrong. "
    "The large coefficients, their standard errors and their p-values mean nothing."
)
_UNBOUNDED = (
    "A condition is all right or all wrong, so its coefficient has no finite estimate. Leave that condition out "
    "with --where, or drop the interaction that singles it out. `soundlaw contingency` shows which it is."
)


@dataclass(frozen=True)
class Fit:
    """`estimates` is NaN for a column that the others determine. There is a covariance matrix per grouping."""

    terms: list[str]
    estimates: np.ndarray
    errors: np.ndarray
    covariances: list[np.ndarray]
    log_likelihood: float
    converged: bool
    singular: bool
    notes: list[str]

    @property
    def estimated(self) -> bool:
        return bool(np.isfinite(self.estimates).any())

    @property
    def p_values(self) -> np.ndarray:
        return np.array([math.erfc(abs(z) / math.sqrt(2)) for z in self.estimates / self.errors])


def fit(fixed: Named, groupings: Sequence[Grouping], response: Response) -> Fit:
    glmm = require("glmm", "mixed")
    # glmm is given numbered columns, so that coding and names stay ours and no user's text reaches its parser.
    aliases = {name: f"x{number}" for number, name in enumerate(fixed) if name != INTERCEPT}
    totals = response.successes + response.failures
    kept = totals > 0
    if kept.sum() <= len(fixed):
        raise SoundlawError("There must be more rows than coefficients. Give one row per trial, or leave terms out.")
    columns: dict[str, Any] = {alias: fixed[name][kept] for name, alias in aliases.items()}
    columns |= {"yes": response.successes[kept], "no": response.failures[kept]}
    terms = ["1" if INTERCEPT in fixed else "0", *aliases.values()]
    for number, grouping in enumerate(groupings):
        EFFECTS.check(len(grouping.effects))
        if grouping.levels * len(grouping.effects) > kept.sum():
            raise SoundlawError(f"{grouping.name} has more random effects than there are trials. Leave some out.")
        slopes = [aliases[name] for name in _slopes(grouping, fixed)]
        columns[f"g{number}"] = grouping.codes[kept].astype(str).tolist()
        terms.append(f"({' + '.join(['1', *slopes])} | g{number})")
    formula = f"{'yes' if totals[kept].max() == 1 else 'cbind(yes, no)'} ~ {' + '.join(terms)}"
    # With crossed groupings, glmm aborts where a coefficient runs off to infinity.
    if len(groupings) > 1 and _is_separated(np.column_stack(list(fixed.values()))[kept], response, kept):
        unknown = np.full(len(fixed), np.nan)
        return Fit(list(fixed), unknown, unknown, [], np.nan, False, False, [_UNBOUNDED])
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", glmm.DiagnosticWarning)
        try:
            model = glmm.fit(columns, formula, "binomial")
        except (ValueError, NotImplementedError) as error:
            raise SoundlawError(f"This model cannot be fitted ({error}). Simplify its random effects.") from error
    return _read(model, list(fixed), len(groupings))


def _is_separated(design: np.ndarray, response: Response, kept: np.ndarray) -> bool:
    """Whether some change of the coefficients helps a trial and harms none (Albert and Anderson 1984)."""
    cells, cell_of = np.unique(design, axis=0, return_inverse=True)
    won, lost = (np.bincount(cell_of.ravel(), own[kept]) > 0 for own in (response.successes, response.failures))
    if (won & lost).any() and np.linalg.matrix_rank(cells[won & lost]) == np.linalg.matrix_rank(cells):
        return False
    from scipy.optimize import linprog

    signed = np.vstack([cells[won], -cells[lost]]) / np.maximum(abs(cells).max(0), 1e-300)
    best = linprog(-signed.sum(0), A_ub=-signed, b_ub=np.zeros(len(signed)), bounds=(-1, 1))
    return bool(best.success and best.fun < -1e-6)


def _slopes(grouping: Grouping, fixed: Named) -> list[str]:
    """The fixed column that equals each random slope."""
    names = []
    for slope, values in list(grouping.effects.items())[1:]:
        name = next((name for name, own in fixed.items() if name != INTERCEPT and np.allclose(own, values)), None)
        if name is None:
            raise SoundlawError(
                f"The slope of {slope} by {grouping.name} cannot be fitted, since it is not a fixed effect too. "
                "Add it to the fixed effects, or leave the slope out."
            )
        names.append(name)
    return names


def _read(model: Any, terms: list[str], groupings: int) -> Fit:
    blocks = dict(zip((name for name, _ in model.re_groups), model.varcorr, strict=False))
    covariances = [_symmetric(blocks.get(f"g{number}", [np.nan])) for number in range(groupings)]
    kinds = {warning["kind"]: warning["title"] for warning in model.warnings}
    notes = []
    if not model.converged:
        notes.append("The fit did not converge, so do not use its estimates. Scale the predictors, or drop a slope.")
    if model.singular:
        notes.append(_SINGULAR)
    fitted = np.asarray(model.fitted)
    if "glm_diverged" in kinds or (fitted.size and np.minimum(fitted, 1 - fitted).min() < _CERTAIN):
        notes.append(_SEPARATED)
    if aliased := [term for term, dropped in zip(terms, model.aliased, strict=True) if dropped]:
        notes.append(f"The other columns determine {listed(aliased)}, so there is no estimate for it.")
    for kind in ("ill_conditioned", "hessian_se_fallback", "se_unavailable", "variance_at_limit", "pirls_exhausted"):
        if kind in kinds:
            notes.append(f"glmm cautions: {kinds[kind]}.")
    converged, singular = bool(model.converged), bool(model.singular)
    return Fit(terms, model.beta, model.se, covariances, model.loglik, converged, singular, notes)


def _symmetric(triangle: Sequence[float]) -> np.ndarray:
    size = math.isqrt(2 * len(triangle))
    matrix = np.zeros((size, size))
    rows, columns = np.triu_indices(size)
    matrix[rows, columns] = matrix[columns, rows] = triangle
    return matrix


def tabulate(model: Fit, groupings: Sequence[Grouping], response: Response) -> dict[str, Any]:
    variances, correlations = [], []
    for grouping, covariance in zip(groupings, model.covariances, strict=True):
        names, sds = list(grouping.effects), np.sqrt(covariance.diagonal()).tolist()
        for name, sd in zip(names, sds, strict=False):
            row = {"group": grouping.name, "term": name, "variance": sd * sd, "sd": sd, "levels": grouping.levels}
            variances.append(row)
        for a, b in combinations(range(len(sds)), 2):
            correlation = covariance[a, b] / (sds[a] * sds[b]) if sds[a] * sds[b] else None
            pair = {"group": grouping.name, "first": names[a], "second": names[b]}
            correlations.append(pair | {"covariance": covariance[a, b], "correlation": correlation})
    rows = int((response.successes + response.failures > 0).sum())
    parameters = int(np.isfinite(model.estimates).sum()) + len(variances) + len(correlations)
    tables = {
        "coefficients": {
            "term": model.terms,
            "estimate": model.estimates,
            "se": model.errors,
            "z": model.estimates / model.errors,
            "p": model.p_values,
        },
        "variances": variances,
        "summary": {
            "success": response.success,
            "rows": rows,
            "log_likelihood": model.log_likelihood,
            "aic": 2 * parameters - 2 * model.log_likelihood,
            "bic": math.log(rows) * parameters - 2 * model.log_likelihood,
            "singular": model.singular,
            "converged": model.converged,
        },
    }
    return tables | ({"correlations": correlations} if correlations else {})
