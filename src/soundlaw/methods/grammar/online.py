"""Error-driven learners that hear one form at a time, on the schedule of Praat's "Symmetric all"."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from soundlaw.methods.grammar import gla
from soundlaw.methods.grammar.maxent import Design
from soundlaw.model.tableaux import Tableaux

Framework = Literal["ot", "hg", "maxent"]

_LEARNERS = {"ot": gla.STOCHASTIC_OT, "hg": gla.NOISY_HG, "maxent": gla.MAXENT}
_GUIDE_SHARES = np.arange(1024) / 1024
_POINTS_PER_DECADE = 4
# The points of a learning curve are evaluated this many times less often than its end.
_CURVE_THINNING = 100


class Learner:
    """`wobble` is the relative spread of each step. Updates leave values between `lower` and `upper`."""

    def __init__(
        self,
        design: Design,
        framework: Framework,
        rng: np.random.Generator,
        *,
        noise: float = 0.0,
        wobble: float = 0.1,
        lower: float = -np.inf,
        upper: float = np.inf,
    ) -> None:
        self.design, self._kind, self._packed = design, _LEARNERS[framework], _packed(design)
        self._noise, self._updating = float(noise), (float(wobble), float(noise), float(lower), float(upper))
        self._state = rng.integers(2**64, size=1, dtype=np.uint64)
        self._scratch = (np.zeros(design.violations.shape[1]), np.zeros(design.sizes.max()))

    def learn(
        self, values: np.ndarray, counts: np.ndarray, stages: Sequence[tuple[int, float]]
    ) -> list[tuple[np.ndarray, int]]:
        """Update `values` in place from rows drawn by their counts. Gives each stage's last values and its errors.

        A stage is a number of trials and their plasticity.
        """
        cumulative = np.cumsum(counts, dtype=float)
        cumulative /= cumulative[-1]
        guide = np.searchsorted(cumulative, _GUIDE_SHARES, side="right").astype(np.uint32)
        history = []
        for trials, plasticity in stages:
            learning = (values, cumulative, guide, trials, float(plasticity), *self._updating)
            errors = gla.train(self._packed, self._kind, *learning, self._state, self._scratch)
            history.append((values.copy(), errors))
        return history

    def probabilities(self, values: np.ndarray, evaluations: int) -> np.ndarray:
        """Each row's share of its tableau's outputs. Only MaxEnt without noise needs no sampling."""
        if self._kind == gla.MAXENT and not self._noise:
            return np.exp(self.design.log_probabilities(values))
        counts = np.zeros(len(self.design.violations))
        gla.evaluate(self._packed, self._kind, values, evaluations, self._noise, self._state, self._scratch, counts)
        return counts / evaluations


def _packed(design: Design) -> gla.Packed:
    varying = np.maximum.reduceat(design.violations, design.starts) > 0
    widths = varying.sum(1)
    return gla.Packed(
        rows=np.r_[design.starts, len(design.violations)].astype(np.int64),
        columns=np.r_[0, np.cumsum(widths)],
        cells=np.r_[0, np.cumsum(widths * design.sizes)],
        constraints=np.nonzero(varying)[1].astype(np.uint32),
        violations=design.violations[varying[design.tableau_of_row]].astype(float),
        tableau_of_row=design.tableau_of_row.astype(np.uint32),
    )


def schedule(trials: int, plasticities: Sequence[float]) -> list[tuple[int, float]]:
    """Stages of `trials` at each plasticity, cut at the points of a learning curve on a logarithmic axis."""
    total = trials * len(plasticities)
    points = np.rint(10 ** np.arange(1, np.log10(total), 1 / _POINTS_PER_DECADE)).astype(int)
    ends = np.union1d(points, np.arange(trials, total + 1, trials)).tolist()
    return [(end - start, plasticities[start // trials]) for start, end in zip([0, *ends], ends, strict=False)]


@dataclass(frozen=True, eq=False)
class Run:
    """A row for the initial state, and one after each stage. `errors` has only the stages."""

    values: np.ndarray
    probabilities: np.ndarray
    errors: np.ndarray


def run(
    learner: Learner, counts: np.ndarray, initial: np.ndarray, stages: Sequence[tuple[int, float]], evaluations: int
) -> Run:
    values = initial.astype(float)
    later, errors = zip(*learner.learn(values, counts, stages), strict=True)
    history = [initial.astype(float), *later]
    along = [learner.probabilities(own, -(-evaluations // _CURVE_THINNING)) for own in history[:-1]]
    return Run(np.array(history), np.array([*along, learner.probabilities(values, evaluations)]), np.array(errors))


def _distance(design: Design, counts: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """The share of a tableau's outputs that would have to change to match its counts, averaged over tableaux."""
    totals = design.totals(counts)
    shares = counts[totals > 0] / totals[totals > 0]
    return np.asarray(np.abs(probabilities[:, totals > 0] - shares).sum(1) / 2 / shares.sum())


def summarise(
    tableaux: Tableaux, design: Design, stages: Sequence[tuple[int, float]], runs: Sequence[Run]
) -> dict[str, dict[str, Any]]:
    """Means and standard deviations over the runs."""
    ddof, lengths = min(1, len(runs) - 1), np.array([trials for trials, _ in stages])
    trials, constraints, rows = np.r_[0, np.cumsum(lengths)], tableaux.constraints, design.row_of
    values = np.array([own.values for own in runs])
    final = np.array([own.probabilities[-1] for own in runs])
    means = np.mean([own.probabilities for own in runs], axis=0)
    probabilities, distance = means[:, rows], _distance(design, design.pooled(tableaux.counts), means)
    error_rate = np.mean([own.errors for own in runs], axis=0) / lengths
    return {
        "weights": {"constraint": constraints, "weight": values[:, -1].mean(0), "sd": values[:, -1].std(0, ddof=ddof)},
        "predictions": {
            "input": tableaux.row_inputs,
            "candidate": tableaux.candidates,
            "count": tableaux.counts,
            "observed": tableaux.shares,
            "probability": probabilities[-1],
            "sd": final.std(0, ddof=ddof)[rows],
        },
        "summary": {"trials": trials[-1], "error_rate": error_rate[-1], "distance": distance[-1]},
        "curves": {
            "trial": np.repeat(trials, len(constraints)),
            "constraint": constraints * len(trials),
            "weight": values.mean(0).ravel(),
            "sd": values.std(0, ddof=ddof).ravel(),
        },
        "errors": {"trial": trials, "error_rate": np.r_[np.nan, error_rate], "distance": distance},
        "trajectory": {
            "trial": np.repeat(trials, len(rows)),
            "input": tableaux.row_inputs * len(trials),
            "candidate": tableaux.candidates * len(trials),
            "probability": probabilities.ravel(),
        },
    }
