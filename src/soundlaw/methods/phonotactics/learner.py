"""Greedy selection of constraints by gain, on any tiers (Hayes and Wilson 2008; Gouskova and Gallagher 2020)."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from soundlaw.methods.phonotactics import lattice, weights
from soundlaw.methods.phonotactics.candidates import SearchSpace
from soundlaw.methods.phonotactics.distribution import Distribution, Lengths
from soundlaw.methods.phonotactics.gain import Choice, best_candidate
from soundlaw.methods.phonotactics.words import Floats, Words
from soundlaw.model.phonotactics import Constraint


@dataclass(frozen=True)
class Search:
    min_gain: float
    gamma: float
    max_constraints: int
    max_states: int


@dataclass
class Grammar:
    """Constraints in the order chosen. `widths` is how far the search got on each tier."""

    constraints: list[Constraint]
    observed: Floats
    fit: weights.Fit
    gains: list[float | None]
    widths: list[int] = field(default_factory=list)
    finished: bool = False

    @property
    def model(self) -> Distribution:
        return self.fit.model


def learn(
    spaces: Sequence[SearchSpace],
    words: Words,
    lengths: Lengths,
    search: Search,
    rng: Generator,
    progress: Callable[[float], None] = lambda share: None,
) -> Grammar:
    """The first space is the default tier's. A round visits the tiers from last to first, and on each either adds
    the best constraint or, if that gains too little, admits longer ones."""
    default = spaces[0].classes.tier
    first, observed = Constraint(default, (default.members,), "[]"), np.array([spaces[0].observed([0])])
    machine = lattice.build([first], words.size, search.max_states, lambda: words)
    start = np.array([np.log(words.size)])
    fit = weights.fit(machine, lengths, observed, start, np.eye(0), weights.ROUGH)
    grammar = Grammar([first], observed, fit, [None], [space.classes.tier.shortest for space in spaces])
    exhausted_at = [0] * len(spaces)
    while not grammar.finished and len(grammar.constraints) < search.max_constraints:
        for number, space in reversed(list(enumerate(spaces))):
            tier, size = space.classes.tier, len(grammar.constraints)
            if exhausted_at[number] == size or size == search.max_constraints:
                continue
            taken = {constraint.classes for constraint in grammar.constraints if constraint.tier == tier}
            choice = best_candidate(space, grammar.model, grammar.widths[number], search.gamma, search.min_gain, taken)
            if choice:
                name = "".join(map(space.classes.name, choice.classes))
                add(grammar, Constraint(tier, choice.classes, name), choice, words.size, search.max_states, rng)
                progress(size / search.max_constraints)
            elif grammar.widths[number] < tier.longest:
                grammar.widths[number] += 1
            else:
                exhausted_at[number] = size
        grammar.finished = all(size == len(grammar.constraints) for size in exhausted_at)
    model, curvature = grammar.model, grammar.fit.curvature
    grammar.fit = weights.fit(model.lattice, lengths, grammar.observed, model.weights, curvature, weights.FINE)
    return grammar


def add(grammar: Grammar, constraint: Constraint, choice: Choice, size: int, budget: int, rng: Generator) -> None:
    before = grammar.model
    grammar.constraints.append(constraint)
    grammar.gains.append(choice.gain)
    grammar.observed = np.append(grammar.observed, choice.observed)
    machine = lattice.build(grammar.constraints, size, budget, lambda: before.pilot(rng))
    # The weight at which an independent constraint's expected count would meet its target.
    guess = np.log(choice.expected / (choice.observed + weights.PENALTY * weights.HEAVIEST))
    start = np.append(before.weights, np.clip(guess, 0, weights.HEAVIEST))
    grammar.fit = weights.fit(machine, before.lengths, grammar.observed, start, grammar.fit.curvature, weights.ROUGH)
