"""Compare MaxEnt grammars: constraint sets by likelihood ratio, AIC and BIC, and priors by cross-validation.

With one file and no other setting, the whole grammar is compared with the grammar that lacks each constraint.
"""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import Field

from soundlaw.contract import EXACT, Context, Table, Tables
from soundlaw.contract.models import ModelSettings
from soundlaw.model.findings import Finding, Rule, listed
from soundlaw.model.limits import Limit

REFERENCES = ("goldwater2003",)
FOLDS = Rule("compare.folds", "error", "The counts cannot be dealt into the folds.")
FITS = Limit("compare-fits", 200_000, "models × priors × folds", "Try fewer of them.")
TOKENS = Limit("compare-tokens", 999_999_999, "tokens to deal into folds", "Hold out inputs, or scale the counts down.")
USUAL_FOLDS = 5


class Settings(ModelSettings):
    folds: Annotated[int, Field(ge=2, le=10_000)] | None = None
    """Cross-validate in so many folds (5 if unset and several priors are given)."""
    hold_out: Literal["tokens", "inputs"] = "tokens"
    """Deal single tokens into the folds, as maxent.ot does, or whole inputs, to test on unseen ones."""

    def fold_count(self) -> int | None:
        grids = (self.prior_mean, self.prior_sd, self.prior_variance, self.l1)
        needed = self.hold_out == "inputs" or any(len(grid or ()) > 1 for grid in grids)
        return self.folds or (USUAL_FOLDS if needed else None)


_PRIOR = ("prior_mean", "prior_sd", "l1")
_SCORES = dict.fromkeys(("log_likelihood", "aic", "aicc", "bic"), 1e-5)

TABLES = {
    "models": Table(
        "Each fit to all the data: k constraints, n tokens, and the log-likelihood without the prior. "
        "Lower criteria are better.",
        keys=("model", *_PRIOR),
        values={"k": EXACT, "n": 1e-9, **_SCORES, "converged": EXACT},
        shown=True,
    ),
    "criteria": Table(
        "For each criterion, the models from best to worst: the difference from the best, and the model's weight.",
        keys=("criterion", "model", *_PRIOR),
        values={"delta": 1e-4, "weight": 1e-4, "cumulative": 1e-4},
    ),
    "tests": Table(
        "A likelihood-ratio test for each pair of nested models. A small p favours the full one.",
        keys=("full", "reduced", *_PRIOR),
        values={"chi_square": 1e-4, "df": EXACT, "p": 1e-3},
        shown=True,
    ),
    "validation": Table(
        "Mean log-likelihoods of a fold's held-out (test) and training counts; higher is better. "
        "The baseline gives an input's candidates equal probabilities.",
        keys=("model", *_PRIOR),
        values={"test": 1e-4, "se": 1e-4, "training": 1e-4, "baseline": 1e-9, "best": EXACT},
        shown=True,
    ),
    "folds": Table("The same for each fold.", ("model", *_PRIOR, "fold"), {"test": 1e-4, "training": 1e-4}),
    "weights": Table("Each model's weights.", ("model", *_PRIOR, "constraint"), {"weight": 1e-4}),
}


def check(settings: Settings) -> Iterator[Finding]:
    findings = list(settings.check_models())
    yield from findings
    if findings or not (folds := settings.fold_count()):
        return
    file, tableaux = settings.tableaux[0].file, settings.tableaux[0].value
    observed = {name for (name, _), count in tableaux.pair_counts.items() if count}
    units = len(observed) if settings.hold_out == "inputs" else tableaux.counts.sum()
    if settings.hold_out == "tokens" and (tableaux.counts % 1).any():
        remedy = "Give numbers of tokens, or use --hold-out inputs."
        yield FOLDS.at(file, "Some counts are not whole numbers.", remedy=remedy)
    elif units < folds:
        yield FOLDS.at(file, f"{units:g} {settings.hold_out} cannot fill {folds} folds.", remedy="Lower --folds.")


def run(settings: Settings, context: Context) -> Tables:
    from soundlaw.methods.grammar.comparison import compare, held_out_counts
    from soundlaw.methods.grammar.maxent import Design

    (tableaux, models), folds = settings.models(), settings.fold_count()
    design, priors = Design.of(tableaux), settings.priors(tableaux)
    FITS.check(len(models) * len(priors) * (folds or 1))
    if folds and settings.hold_out == "tokens":
        TOKENS.check(int(tableaux.counts.sum()))
    held_out = held_out_counts(tableaux, design, folds, settings.hold_out, context.rng) if folds else None
    tables: Tables = {}
    for done, (labels, prior) in enumerate(priors, 1):
        for name, rows in compare(tableaux, design, models, prior.gaussian_prior(), held_out).items():
            tables.setdefault(name, []).extend(labels | row for row in rows)
        context.progress(done / len(priors))
    best = max(tables["validation"], key=lambda row: round(row["test"], 6), default=None)
    tables["validation"] = [row | {"best": row is best} for row in tables["validation"]]

    if failed := dict.fromkeys(row["model"] for row in tables["models"] if not row["converged"]):
        context.warn(f"A fit of {listed(failed)} did not converge, so its scores are not the best ones.")
    if len(models) > 1 and (tableaux.counts % 1).any():
        context.warn("Some counts are not whole numbers. Tests and criteria hold only for numbers of tokens.")
    if tables["tests"] and (settings.prior or any(any(labels.values()) for labels, _ in priors)):
        context.warn("Tests and criteria assume fits without a prior. With one, prefer cross-validation (--folds).")
    return {name: rows for name, rows in tables.items() if rows}


def figures(tables: dict[str, Any], axes: list[str]) -> Iterator[tuple[str, Any]]:
    from soundlaw.report.figures import comparison

    if tables["models"]["model"].nunique() > 1 or "validation" not in tables:
        yield "criteria", comparison.criteria(tables["criteria"], axes, _PRIOR)
    if "validation" in tables:
        yield "validation", comparison.validation(tables["validation"], axes, _PRIOR)
