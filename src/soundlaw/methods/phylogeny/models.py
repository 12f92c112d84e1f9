"""The models of ancestral words, each run on one tree and reported by concept and word."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from soundlaw.methods.phylogeny import clock, core, markov, sankoff
from soundlaw.methods.phylogeny.edits import Alignment, Prices, edit_costs
from soundlaw.methods.phylogeny.levels import Floats, Ints, Levels, Shares
from soundlaw.methods.phylogeny.states import Presences, presences
from soundlaw.model.characters import ABSENT, Character, CostTable, Split, Word, split_word
from soundlaw.model.errors import SoundlawError
from soundlaw.model.tree import Tree

Lengths = Literal["given", "equal", "clock"]

PRICES = {"fitch": Prices(1, 1, 1), "sankoff": Prices(2, 1, 1), "dwst": Prices(2, 1, 2)}
# List (2016): what it costs to lose a concept's word altogether, and to get one again.
VANISHING, APPEARING = 3, 6


@dataclass(frozen=True)
class Model:
    """None stands for the model's own value. `gain` and `loss` are costs under `binary`, and else rates."""

    name: str
    substitution: float | None = None
    insertion: float | None = None
    deletion: float | None = None
    gain: float | None = None
    loss: float | None = None
    table: CostTable | None = None
    split: Split = "spaces"
    alignment: Alignment = "cheapest"
    singletons: bool = True
    scaled: bool = False
    rate: float | None = None
    rates: markov.Rates | None = None
    root_prior: markov.RootPrior = "stationary"
    lengths: Lengths = "given"

    @property
    def is_parsimony(self) -> bool:
        return self.name in (*PRICES, "binary")

    @property
    def is_binary(self) -> bool:
        return self.name in ("binary", "gain-loss", "binary-mk")


@dataclass(frozen=True)
class Reconstruction:
    """`values` are columns by character. In `shares`, a character is a concept and a state is one of its words.
    `samples` has the axes (scenario, node, character). `lengths` are by node, and None for parsimony."""

    values: dict[str, list[Any]]
    shares: Shares
    samples: Ints | None = None
    lengths: Floats | None = None
    warnings: list[str] = field(default_factory=list)


class Reconstructor:
    """A model made ready for some characters. A binary model's own characters are the words, listed in `sets`."""

    def __init__(self, model: Model, concepts: Sequence[Character], taxa: Sequence[str]) -> None:
        self.model, self.concepts, self.taxa = model, concepts, taxa
        self.sets = presences(concepts, model.singletons) if model.is_binary else None
        self.characters = self.sets.characters if self.sets else concepts
        if not self.characters:
            raise SoundlawError("No word occurs in two languages, so none is left without singletons.")
        self.has_cores = model.name == "core" and any(len(word) > 1 for c in concepts for word in c.states)
        if self.has_cores:
            self.characters = core.core_characters(concepts)
        if model.is_parsimony:
            self.costs = _binary_costs(model, self.sets) if self.sets else word_costs(model, concepts)

    def on(self, tree: Tree, floors: Floats, samples: int = 0, rng: Any = None) -> Reconstruction:
        """`floors`, by node, is the probability below which likelihood leaves a state out."""
        levels = Levels(tree, self.taxa)
        if self.model.is_parsimony:
            best = sankoff.reconstruct(levels, self.characters, self.costs, samples, rng)
            found = Reconstruction({"cost": best.costs, "scenarios": best.scenarios}, best.shares, best.samples)
        else:
            found = self._by_likelihood(levels, floors)
        if not self.sets:
            return found
        present = found.shares.take(found.shares.states == 1)
        concepts, codes = np.array([self.sets.concepts, self.sets.codes])[:, present.characters]
        return replace(found, shares=Shares(concepts, present.nodes, codes, present.shares))

    def _by_likelihood(self, levels: Levels, floors: Floats) -> Reconstruction:
        lengths, warnings = self.model.lengths, []
        if lengths == "equal":
            levels.lengths = np.ones(len(levels))
        elif lengths == "clock":
            levels.lengths, converged = clock.fit_lengths(levels, self.characters)
            if not converged:
                warnings.append("The branch lengths did not converge, so they are not the most probable ones.")
        fit = self._fit(levels, is_clock=lengths == "clock")
        found = markov.reconstruct(levels, self.characters, fit, floors)
        shares = core.as_words(levels, self.concepts, self.characters, found.shares) if self.has_cores else found.shares
        values = {"log_likelihood": found.log_likelihoods.tolist()}
        # A character with one state says nothing about its rate.
        rates = np.where([len(character.states) > 1 for character in self.characters], fit.rates, np.nan)
        values |= dict(zip(("rate",) if len(rates) == 1 else ("gain", "loss"), rates.tolist(), strict=True))
        return Reconstruction(values, shares, None, levels.lengths[np.argsort(levels.order)], warnings)

    def _fit(self, levels: Levels, is_clock: bool) -> markov.Fit:
        model, characters = self.model, self.characters
        rates: markov.Rates = model.rates or ("each" if model.name == "mk" else "shared")
        if model.name == "gain-loss":
            if model.gain and model.loss:
                return markov.Fit(np.outer([model.gain, model.loss], np.ones(len(characters))), model.root_prior)
            return markov.fit_gain_loss(levels, characters, rates, model.root_prior)
        # Lengths that were fitted are in units of the shared rate already.
        if model.rate or (is_clock and rates == "shared"):
            return markov.Fit(np.full((1, len(characters)), model.rate or 1.0))
        return markov.fit_equal_rates(levels, characters, rates)


def word_costs(model: Model, concepts: Sequence[Character]) -> list[Floats]:
    """For each concept, the cost of each parent's word becoming each child's."""
    given = {name: cost for name in Prices.__annotations__ if (cost := getattr(model, name)) is not None}
    prices = replace(PRICES[model.name], **given)
    if model.name == "fitch":
        matrices = [prices.substitution * (1 - np.eye(len(concept.states))) for concept in concepts]
    else:
        matrices = edit_costs([concept.states for concept in concepts], prices, model.alignment)
    listed = _listed_costs(model.table, model.split) if model.table else {}
    for concept, matrix in zip(concepts, matrices, strict=True):
        codes = {word: code for code, word in enumerate(concept.states)}
        if ABSENT in codes:
            matrix[:, codes[ABSENT]], matrix[codes[ABSENT]] = VANISHING, APPEARING
        for parent, child, cost in (*listed.get("", ()), *listed.get(concept.concept, ())):
            if parent in codes and child in codes:
                matrix[codes[parent], codes[child]] = cost
        np.fill_diagonal(matrix, 0)
    return matrices


def _listed_costs(table: CostTable, split: Split) -> dict[str, list[tuple[Word, Word, float]]]:
    listed: dict[str, list[tuple[Word, Word, float]]] = {}
    for (concept, *texts), cost in table.costs.items():
        parent, child = (ABSENT if text == "-" else split_word(text, split) for text in texts)
        listed.setdefault(concept, []).append((parent, child, cost))
    return listed


def _binary_costs(model: Model, sets: Presences) -> list[Floats]:
    gain, loss = 2 if model.gain is None else model.gain, 1 if model.loss is None else model.loss
    sizes, matrices = Counter(sets.concepts), []
    for concept in sets.concepts:
        own = [math.floor(3 * cost / sizes[concept] + 0.5) if model.scaled else cost for cost in (gain, loss)]
        matrices.append(np.array([[0, own[0]], [own[1], 0]], dtype=float))
    return matrices
