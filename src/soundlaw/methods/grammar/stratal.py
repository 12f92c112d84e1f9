"""Stratal MaxEnt (Nazarov and Pater 2017): a chain of MaxEnt grammars, of which only the last output is heard.

Every stratum has the same constraints and its own weights, and faithfulness looks at that stratum's input.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from soundlaw.methods.grammar import hidden
from soundlaw.methods.grammar.candidates import Violations, changes
from soundlaw.methods.grammar.matching import Site, rewritten
from soundlaw.methods.grammar.maxent import Design
from soundlaw.methods.statistics.spread import mean_and_sd
from soundlaw.model.grammar import Grammar, Operation
from soundlaw.model.language import Language
from soundlaw.model.limits import Limit
from soundlaw.model.rewrite import Form, surface

PATHS = Limit("stratal-candidates", 1_000_000, "candidates in all strata", "Give the operations contexts.")
# A run succeeds when every mapping's probability is closer than this to its share.
CRITERION = 0.1
# How fast a run learns is measured over this many calls of the objective.
EARLY_CALLS = 40

# An input's number, and a form that it can have between two strata.
Node = tuple[int, Form]


@dataclass(frozen=True, eq=False)
class _Stratum:
    """Edges from the nodes before a stratum to those after it, sorted by the latter. Each is a row of the design."""

    sources: np.ndarray
    rows: np.ndarray
    targets: np.ndarray
    starts: np.ndarray

    @classmethod
    def of(cls, edges: list[tuple[int, int, int]]) -> "_Stratum":
        targets, sources, rows = np.array(sorted(edges)).T.copy()
        return cls(sources, rows, targets, np.flatnonzero(np.diff(targets, prepend=-1)))


@dataclass(frozen=True, eq=False)
class Run:
    """`divergences` has the KL term at every call of the objective, the line searches' trials among them."""

    weights: np.ndarray
    objective: float
    probabilities: np.ndarray
    divergences: list[float]
    converged: bool


class Strata:
    """All paths from a language's inputs. `unreachable` has the mappings that no path gives."""

    def __init__(self, grammar: Grammar, language: Language, count: int) -> None:
        self.grammar, self.language = grammar.within("stratal"), language
        self._violations = Violations(self.grammar)
        self._marks: list[np.ndarray] = []
        self._tableaux: dict[Form, list[tuple[Form, int]]] = {}
        self._strata: list[_Stratum] = []
        self._edges = 0
        form = grammar.alphabet.form
        nodes = {(number, form(name)): number for number, name in enumerate(language.distinct_inputs)}
        for stratum in range(count):
            nodes = self._extended(nodes, is_last=stratum == count - 1)
        starts = np.array([rows[0][1] for rows in self._tableaux.values()])
        self._design = Design(np.array(self._marks), starts, np.arange(len(self._marks)))
        heard = zip(language.input_of.tolist(), language.outputs, strict=True)
        self._heard = np.array([nodes.get((number, surface(form(output))), -1) for number, output in heard])
        self.unreachable = np.flatnonzero(self._heard < 0).tolist()
        self.shape = (count, len(self.grammar.constraints))

    def divergence(self, weights: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """KL(observed ‖ predicted) summed over inputs, its gradient, and each mapping's probability."""
        shares = self.language.shares
        steps = self._design.log_probabilities(weights)
        reach, arrivals = np.zeros(len(self.language.distinct_inputs)), []
        for stratum, own in zip(self._strata, steps, strict=True):
            paths = reach[stratum.sources] + own[stratum.rows]
            reach = np.logaddexp.reduceat(paths, stratum.starts)
            arrivals.append(np.exp(paths - reach[stratum.targets]))
        # Going back from what is heard gives the number of times that each candidate is expected to have won.
        flow, counts = np.bincount(self._heard, shares, len(reach)), np.empty_like(steps)
        for number in reversed(range(len(steps))):
            stratum = self._strata[number]
            along = flow[stratum.targets] * arrivals[number]
            counts[number] = np.bincount(stratum.rows, along, steps.shape[1])
            flow = np.bincount(stratum.sources, along)
        gradient = hidden.gradient(self._design, counts, steps)
        predicted = reach[self._heard]
        return float(shares @ (np.log(np.where(shares > 0, shares, 1)) - predicted)), gradient, np.exp(predicted)

    def _extended(self, nodes: dict[Node, int], is_last: bool) -> dict[Node, int]:
        following: dict[Node, int] = {}
        edges = []
        for (number, form), source in nodes.items():
            for output, row in self._tableau(form):
                target = following.setdefault((number, surface(output) if is_last else output), len(following))
                edges.append((target, source, row))
            PATHS.check(self._edges + len(edges))
        self._edges += len(edges)
        self._strata.append(_Stratum.of(edges))
        return following

    def _tableau(self, form: Form) -> list[tuple[Form, int]]:
        """The candidates of a form, each with its row."""
        if form not in self._tableaux:
            rows: dict[tuple[Form, bytes], int] = {}
            for chosen in _combinations(self.grammar, form):
                output = rewritten(form, (site for _, site in chosen))
                marks = self._violations.of(output, (operation for operation, _ in chosen))
                if rows.setdefault((output, marks.tobytes()), len(self._marks)) == len(self._marks):
                    self._marks.append(marks)
            self._tableaux[form] = [(output, row) for (output, _), row in rows.items()]
        return self._tableaux[form]


def _combinations(grammar: Grammar, form: Form) -> Iterator[tuple[tuple[Operation, Site], ...]]:
    """Every set of changes that do not overlap, from left to right."""
    found = sorted(changes(grammar, form), key=lambda change: change[1][:2])
    counts: list[int] = []
    for _, site in found:
        counts.append(
            1 + sum(count for (_, before), count in zip(found, counts, strict=False) if before.precedes(site))
        )
    PATHS.check(sum(counts))
    sets: list[tuple[tuple[Operation, Site], ...]] = [()]
    for change in found:
        sets += [(*chosen, change) for chosen in sets if not chosen or chosen[-1][1].precedes(change[1])]
    return iter(sets)


def fit(strata: Strata, start: np.ndarray, variance: float) -> Run:
    """Minimise the divergence plus Σ w² / 2σ² by L-BFGS-B, with no weight below 0."""
    divergences = []

    def objective(flat: np.ndarray) -> tuple[float, np.ndarray]:
        divergence, gradient, _ = strata.divergence(flat.reshape(strata.shape))
        divergences.append(divergence)
        return divergence + flat @ flat / (2 * variance), gradient.ravel() + flat / variance

    found = hidden.descend(objective, start.ravel())
    weights = found.x.reshape(strata.shape)
    return Run(weights, float(found.fun), strata.divergence(weights)[2], divergences, bool(found.success))


def summarise(strata: Strata, runs: list[Run]) -> dict[str, Any]:
    language, names = strata.language, strata.grammar.names
    calls = max(EARLY_CALLS, *(len(run.divergences) for run in runs))
    curves = np.array([np.pad(run.divergences, (0, calls - len(run.divergences)), "edge") for run in runs])
    lowest = np.minimum.accumulate(curves, axis=1)
    probabilities = np.array([run.probabilities for run in runs])
    succeeded = (np.abs(probabilities - language.shares) < CRITERION).all(1)
    best = min(runs, key=lambda run: run.objective)
    return {
        "curves": {"call": range(1, calls + 1), **mean_and_sd("kl", curves), "lowest_kl": lowest.mean(0)},
        "runs": {
            "run": range(1, len(runs) + 1),
            "objective": [run.objective for run in runs],
            "kl": curves[:, -1],
            "early_kl": lowest[:, :EARLY_CALLS].mean(1),
            "calls": [len(run.divergences) for run in runs],
            "success": succeeded.astype(int),
        },
        "weights": {
            "stratum": np.repeat(np.arange(len(best.weights)) + 1, len(names)),
            "constraint": names * len(best.weights),
            "weight": best.weights.ravel(),
        },
        "predictions": {
            "input": language.inputs,
            "output": language.outputs,
            "observed": language.shares,
            "probability": best.probabilities,
            "mean_probability": probabilities.mean(0),
        },
        "summary": {"runs": len(runs), "success": succeeded.mean(), "best_objective": best.objective},
    }
