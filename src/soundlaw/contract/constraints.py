"""Settings and checks that the runners of weighted grammars share."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import NonNegativeFloat, PositiveFloat, model_validator

from soundlaw.contract.context import Table
from soundlaw.contract.settings import Input, Kind, RunnerSettings
from soundlaw.model.findings import Finding, Rule, listed, nearest
from soundlaw.model.limits import Limit

if TYPE_CHECKING:
    import numpy as np

    from soundlaw.model.prior import Prior
    from soundlaw.model.tableaux import Tableaux

UNKNOWN = Rule("constraints.unknown", "error", "A prior or a weight names a constraint that the tableaux lack.")
MISSING = Rule("constraints.missing", "error", "A constraint of the tableaux has no weight or no prior spread.")
SPREAD = Rule("prior.spread", "error", "Nothing says whether a prior's spread is an sd or a variance.")
NO_COUNTS = Rule("tableaux.no-counts", "error", "A learner is given tableaux in which nothing is observed.")
HIDDEN = Rule("tableaux.hidden", "error", "A method that needs whole candidates is given hidden structure.")
TRIALS = Limit("online-trials", 5_000_000_000, "trials and evaluations of all online learners", "Ask for fewer.")

PARSES = Table(
    "With hidden structure: each parse's harmony, its probability, and its share of its overt form's probability.",
    keys=("input", "candidate", "hidden"),
    values={"harmony": 1e-3, "probability": 1e-4, "share": 1e-4},
)


def check_overt(tableaux: Input) -> Iterator[Finding]:
    if tableaux.value.hidden:
        remedy = "Use `soundlaw maxent` or `soundlaw edl`, or make each parse a candidate with its own count."
        yield HIDDEN.at(tableaux.file, "This method cannot handle hidden structure.", column="hidden", remedy=remedy)


def check_counts(tableaux: Input) -> Iterator[Finding]:
    if not tableaux.value.counts.any():
        remedy = "Add counts, mark the winners with ☞, or say which column has them: --column count=HEADER."
        yield NO_COUNTS.at(tableaux.file, "No candidate has a count.", remedy=remedy)


def check_names(named: Input, tableaux: "Tableaux") -> Iterator[Finding]:
    """Every row of a prior or of weights must name its own constraint of the tableaux."""
    seen = set()
    for name, line in zip(named.value.constraints, named.value.lines, strict=True):
        index = tableaux.constraint_index(name)
        if index is None:
            message, remedy = (
                f"The tableaux have no constraint {name!r}.",
                nearest(name, tableaux.constraints),
            )
            yield UNKNOWN.at(named.file, message, line=line, column="constraint", value=name, remedy=remedy)
        elif index in seen:
            message = f"{name!r} is a second row for {tableaux.constraints[index]!r}."
            yield UNKNOWN.at(named.file, message, line=line, column="constraint", value=name, remedy="Remove one.")
        seen.add(index)


def check_weights(weights: Input, tableaux: "Tableaux") -> Iterator[Finding]:
    unknown = list(check_names(weights, tableaux))
    given = set(map(tableaux.constraint_index, weights.value.constraints))
    missing = [name for index, name in enumerate(tableaux.constraints) if index not in given]
    yield from unknown
    if missing and not unknown:
        yield MISSING.at(weights.file, f"There is no weight for {listed(missing)}.", remedy="Add a row; it may be 0.")


def weight_vector(weights: Input, tableaux: "Tableaux") -> "np.ndarray":
    """Checked weights in the order of the tableaux's constraints."""
    import numpy as np

    vector = np.zeros(len(tableaux.constraints))
    for name, weight in zip(weights.value.constraints, weights.value.values, strict=True):
        vector[tableaux.constraint_index(name)] = weight
    return vector


class PriorSettings(RunnerSettings):
    """Tableaux to learn from, and a prior on the weights: a Gaussian, an L1 penalty and bounds."""

    tableaux: Annotated[Input, Kind("tableaux")]
    """Inputs, candidates, counts and violations."""
    prior: Annotated[Input | None, Kind("prior")] = None
    """A table of constraint, mean, and sd or variance."""
    prior_mean: float | None = None
    """The prior mean of constraints that the table does not give one (0 if unset)."""
    prior_sd: PositiveFloat | None = None
    """The prior standard deviation of constraints that the table does not give one."""
    prior_variance: PositiveFloat | None = None
    """The same as a variance."""
    prior_spread: Literal["sd", "variance", "grammar-tool"] | None = None
    """What the spread in the prior table is, when it has no header: an sd (maxent.ot), a variance, or the
    MaxEnt Grammar Tool's "sigma^2", which is twice the variance."""
    l1: NonNegativeFloat | None = None
    """A penalty for each unit of each weight's size (the lasso), which sets weak constraints to exactly 0."""
    negative_weights: bool = False
    """Allow weights below 0, which reward violations."""
    min_weight: float | None = None
    """The least that a weight may be (0 if unset, or no bound with negative weights)."""
    max_weight: float | None = None
    """The most that a weight may be."""

    @property
    def bounds(self) -> tuple[float, float]:
        least = -math.inf if self.negative_weights else 0.0
        return (
            least if self.min_weight is None else self.min_weight,
            math.inf if self.max_weight is None else self.max_weight,
        )

    @property
    def uses_spreads(self) -> bool:
        """False for a learner that takes only the prior's means."""
        return True

    @model_validator(mode="after")
    def _ordered_bounds(self) -> Self:
        if self.bounds[0] > self.bounds[1]:
            raise ValueError(f"max_weight must be at least {self.bounds[0]:g}, the least that a weight may be")
        return self

    @model_validator(mode="after")
    def _one_spread(self) -> Self:
        if self.prior_sd and self.prior_variance:
            raise ValueError("give prior_sd or prior_variance, not both")
        has_spread = self.prior or self.prior_sd or self.prior_variance
        if self.prior_mean is not None and self.uses_spreads and not has_spread:
            raise ValueError("prior_mean needs prior_sd or prior_variance")
        return self

    def check_prior(self) -> Iterator[Finding]:
        yield from check_counts(self.tableaux)
        yield from self.check_prior_table()

    def check_prior_table(self) -> Iterator[Finding]:
        if self.prior is None:
            return
        tableaux = self.tableaux.value
        table = self.prior.value.for_maps_of(tableaux.constraints)
        if unknown := list(check_names(self.prior.holding(table, self.prior.file), tableaux)):
            yield from unknown
        elif not self.uses_spreads:
            return
        elif any(table.spreads) and not (self.prior_spread or table.spread_is):
            remedy = "Give --prior-spread sd (maxent.ot), variance, or grammar-tool; or add a header."
            message = "The file does not say whether its spread is a standard deviation or a variance."
            yield SPREAD.at(self.prior.file, message, line=table.lines[0], remedy=remedy)
        elif self.prior_spread and table.spread_is not in (
            None,
            self.prior_spread.replace("grammar-tool", "variance"),
        ):
            message = f"The header says {table.spread_is}, but prior_spread says {self.prior_spread}."
            yield SPREAD.at(self.prior.file, message, remedy="Leave out prior_spread.")
        else:
            precision = self.gaussian_prior().precision
            if missing := [name for name, given in zip(tableaux.constraints, precision, strict=True) if not given]:
                remedy = "Add it, or give --prior-sd or --prior-variance for all that have none."
                yield MISSING.at(self.prior.file, f"There is no sd or variance for {listed(missing)}.", remedy=remedy)

    def gaussian_prior(self) -> "Prior":
        import numpy as np

        from soundlaw.model.prior import Prior

        tableaux = self.tableaux.value
        size = len(tableaux.constraints)
        prior = Prior(np.zeros(size), np.zeros(size), self.l1 or 0.0, *self.bounds)
        prior.mean[:] = self.prior_mean or 0
        if variance := self.prior_variance or (self.prior_sd or 0) ** 2:
            prior.precision[:] = 1 / variance
        if self.prior:
            table = self.prior.value.for_maps_of(tableaux.constraints)
            spread_is = self.prior_spread or table.spread_is
            for name, mean, spread in zip(table.constraints, table.means, table.spreads, strict=True):
                index = tableaux.constraint_index(name)
                if mean is not None:
                    prior.mean[index] = mean
                if spread is not None:
                    prior.precision[index] = 1 / {"sd": spread * spread, "variance": spread}.get(spread_is, spread / 2)
        return prior
