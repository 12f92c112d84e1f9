"""Harmonic Serialism (McCarthy 2000) with Serial Markedness (Jarosz 2014).

The steps of derivations are built when a ranking first reaches them, and all rankings share them.
"""

import itertools
import math
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from soundlaw.methods.grammar.candidates import Violations, changes
from soundlaw.methods.grammar.matching import rewritten
from soundlaw.methods.grammar.ot import Evaluator
from soundlaw.model.grammar import Grammar, SerialMarkedness
from soundlaw.model.limits import Limit
from soundlaw.model.rewrite import Form, surface

STEPS = Limit("serial-steps", 200, "steps in one serial derivation, after which it is reported as not converging")
CANDIDATES = Limit("serial-candidates", 2_000_000, "candidates in all serial steps", "Give the operations contexts.")
RANKINGS = Limit("listed-rankings", 4_000_000, "rankings to list", "Give a ranking, or draw some with --samples.")


class State(NamedTuple):
    """A form and what Serial Markedness needs of its history: the constraints that some step has satisfied,
    and the pairs of them that were satisfied in that order."""

    form: Form
    satisfied: frozenset[int] = frozenset()
    ordered: frozenset[tuple[int, int]] = frozenset()


@dataclass(frozen=True, eq=False)
class Step:
    """The tableau of one state. The unchanged candidate comes first, so it wins a tie."""

    candidates: list[State]
    operations: list[str]
    violations: np.ndarray
    evaluator: Evaluator

    def winners(self, rankings: np.ndarray) -> np.ndarray:
        return self.evaluator.winners(rankings)[..., 0]


def all_rankings(constraints: int) -> np.ndarray:
    RANKINGS.check(math.factorial(constraints))
    flat = itertools.chain.from_iterable(itertools.permutations(range(constraints)))
    return np.fromiter(flat, np.int8).reshape(-1, constraints)


def random_rankings(constraints: int, count: int, rng: np.random.Generator) -> np.ndarray:
    RANKINGS.check(count)
    return rng.permuted(np.tile(np.arange(constraints, dtype=np.int16), (count, 1)), axis=1)


class Serialism:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar = grammar.within("serial")
        self._violations = Violations(self.grammar)
        place = grammar.names.index
        self._orders = {
            place(c.name): (place(c.first), place(c.then))
            for c in grammar.constraints
            if isinstance(c, SerialMarkedness)
        }
        self._watched = {constraint for pair in self._orders.values() for constraint in pair}
        self._steps: dict[State, Step] = {}
        self._evaluators: dict[bytes, Evaluator] = {}
        self._candidates = 0

    def derivation(self, form: Form, ranking: np.ndarray) -> list[tuple[Step, int]]:
        """Each tableau with its winner. The derivation converged if the last winner is 0."""
        state, path = State(form), []
        for _ in range(STEPS.value):
            step = self._step(state)
            path.append((step, winner := int(step.winners(ranking))))
            if not winner:
                break
            state = step.candidates[winner]
        return path

    def outputs(self, form: Form, rankings: np.ndarray) -> tuple[list[Form | None], np.ndarray]:
        """The surface forms that occur, and which each ranking gives. The first, None, is no convergence."""
        forms: dict[Form | None, int] = {None: 0}
        given = np.zeros(len(rankings), dtype=np.intp)
        frontier = {State(form): [np.arange(len(rankings))]}
        for _ in range(STEPS.value):
            following: dict[State, list[np.ndarray]] = defaultdict(list)
            for state, parts in frontier.items():
                step, going = self._step(state), np.concatenate(parts)
                winners = step.winners(rankings[going])
                for winner in np.flatnonzero(np.bincount(winners)).tolist():
                    if winner:
                        following[step.candidates[winner]].append(going[winners == winner])
                    else:
                        given[going[winners == 0]] = forms.setdefault(surface(state.form), len(forms))
            if not (frontier := following):
                break
        return list(forms), given

    def _step(self, state: State) -> Step:
        if state not in self._steps:
            self._steps[state] = self._built(state)
        return self._steps[state]

    def _built(self, state: State) -> Step:
        before = self._violations.of(state.form)
        rows = {(state, b""): ("", self._with_history(before.copy(), state))}
        for operation, site in changes(self.grammar, state.form):
            form = rewritten(state.form, [site])
            marks = self._violations.of(form, [operation])
            now = {constraint for constraint in self._watched if marks[constraint] < before[constraint]}
            pairs = {(a, b) for a, b in self._orders.values() if a in state.satisfied and b in now}
            candidate = State(form, state.satisfied | now, state.ordered | pairs)
            rows.setdefault((candidate, marks.tobytes()), (operation.name, self._with_history(marks, candidate)))
        self._candidates += len(rows)
        CANDIDATES.check(self._candidates)
        violations = np.array([marks for _, marks in rows.values()])
        key = (violations - violations[0]).tobytes()
        if key not in self._evaluators:
            self._evaluators[key] = Evaluator(violations, np.zeros(1, dtype=int))
        return Step([c for c, _ in rows], [name for name, _ in rows.values()], violations, self._evaluators[key])

    def _with_history(self, marks: np.ndarray, state: State) -> np.ndarray:
        for constraint, pair in self._orders.items():
            marks[constraint] = state.satisfied.issuperset(pair) and pair not in state.ordered
        return marks
