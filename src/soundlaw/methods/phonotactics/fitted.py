"""A given grammar as a probability model, and how good a model and its arithmetic are."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.random import Generator

from soundlaw.methods.phonotactics import lattice
from soundlaw.methods.phonotactics.distribution import Distribution, Lengths
from soundlaw.methods.phonotactics.weights import FINE, Fit, fit
from soundlaw.methods.phonotactics.words import Floats, Words
from soundlaw.model.errors import SoundlawError
from soundlaw.model.phonotactics import Constraint

_AUDIT_WORDS = 20_000
_WORST_ERROR = 2.0


def model_of(
    constraints: Sequence[Constraint], weights: Floats, size: int, lengths: Lengths, budget: int, rng: Generator
) -> Distribution:
    def pilot_of_default_tier() -> Words:
        local = [number for number, own in enumerate(constraints) if own.tier.members == (1 << size) - 1]
        model = model_of([constraints[number] for number in local], weights[local], size, lengths, budget, rng)
        return model.pilot(rng)

    model = Distribution(lattice.build(constraints, size, budget, pilot_of_default_tier), weights, lengths)
    if model.lattice.exact:
        return model
    return Distribution(lattice.build(constraints, size, budget, lambda: model.pilot(rng)), weights, lengths)


def refit(model: Distribution, observed: Floats) -> Fit:
    return fit(model.lattice, model.lengths, observed, model.weights, np.eye(0), FINE)


def fit_summary(
    fitted: Fit, constraints: Sequence[Constraint], observed: Floats | None, rng: Generator
) -> dict[str, Any]:
    model = fitted.model
    if model.underflows:
        raise SoundlawError("The weights leave no word of some length any probability. Lower the heaviest to 20 or so.")
    summary: dict[str, Any] = {"constraints": len(constraints)}
    summary |= {"states": model.lattice.states, "exact": model.lattice.exact}
    if model.lengths.counts is None:
        summary["log_z"] = model.log_normalisers[1]
    if observed is not None:
        likelihood = model.log_likelihood(observed)
        summary |= {"tokens": model.lengths.tokens, "log_likelihood": likelihood, "converged": fitted.converged}
    return summary if model.lattice.exact else summary | _audit(model, constraints, rng)


def notes(summary: Mapping[str, Any]) -> Iterator[str]:
    if not summary["exact"]:
        yield (
            f"The tiers need more states than --max-states, so rare contexts were merged. In a sample, "
            f"{summary['misjudged']:.2%} of the model's words got a wrong harmony, and log Z is off by "
            f"{summary['log_z_error']:.2g} ± {summary['log_z_se']:.1g}. The harmonies in `scores` are exact."
        )
    if not summary.get("converged", True):
        yield "The weights did not converge, so they may not be the best ones."


def _audit(model: Distribution, constraints: Sequence[Constraint], rng: Generator) -> dict[str, float]:
    """Importance sampling: the true normaliser over the pruned one is the mean of exp(true - pruned harmony)."""
    words, pruned = model.sample(_AUDIT_WORDS, rng)
    errors = -model.weights @ words.violations(constraints) - pruned
    ratios = np.exp(errors)
    if not abs(np.log(ratios.mean())) <= _WORST_ERROR:
        raise SoundlawError(
            f"The tiers need far more than {model.lattice.states:,} states: with so few, log Z is off by more than "
            f"{_WORST_ERROR:g}. Raise --max-states, or use fewer tiers or constraints."
        )
    return {
        "misjudged": float(np.mean(abs(errors) > 1e-6)),
        "log_z_error": float(-np.log(ratios.mean())),
        "log_z_se": float(ratios.std() / ratios.mean() / np.sqrt(len(ratios))),
    }
