"""The engines against brute force and planted truths."""

import math
import random
from collections import Counter
from itertools import product

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein
from scipy.linalg import expm
from scipy.optimize import approx_fprime
from tests.ancestral.evolve import evolve, random_tree, tree_of

from soundlaw.methods.phylogeny import clock, markov, sankoff
from soundlaw.methods.phylogeny.edits import Prices, edit_costs
from soundlaw.methods.phylogeny.levels import Levels, batches
from soundlaw.model.characters import Character
from soundlaw.model.errors import SoundlawError


def small_case(seed, size=None):
    """Polytomies, unary nodes, synonyms, unknown words, and characters of several widths."""
    rng = random.Random(seed)
    while len(tree := random_tree(rng.randint(2, 5), rng, polytomies=True)) > 8:
        pass
    characters = []
    for count in [size] * 3 if size else (1, 2, 3, 3):
        held = [
            (t, code)
            for t in range(len(tree.tips))
            for code in sorted(set(rng.choices(range(count), k=rng.choice((0, 1, 1, 2)))))
        ]
        characters.append(Character("c", [(str(n),) for n in range(count)], [t for t, _ in held], [c for _, c in held]))
    return rng, tree, characters


def scenarios(tree, character):
    options = [range(len(character.states))] * len(tree)
    for taxon, tip in enumerate(tree.tips):
        options[tip] = [c for t, c in zip(character.taxa, character.codes, strict=True) if t == taxon] or options[tip]
    return list(product(*options))


def shares_of(found, character):
    own = found.shares.take(found.shares.characters == character)
    return dict(zip(zip(own.nodes.tolist(), own.states.tolist(), strict=True), own.shares, strict=True))


def marginals(weighted):
    totals = Counter()
    for scenario, weight in weighted:
        for place in enumerate(scenario):
            totals[place] += weight
    return {place: total / sum(weight for _, weight in weighted) for place, total in totals.items()}


@pytest.mark.parametrize("seed", range(60))
def test_parsimony_by_brute_force(seed):
    rng, tree, characters = small_case(seed)
    choices = [(0, 1, 2, 5), (0.1, 0.2, 0.3, 0.7), (1,), (1, 2, 63, 64, 20_000)][seed % 4]
    costs = [
        np.array([[0 if a == b else rng.choice(choices) for b in c.states] for a in c.states], float)
        for c in characters
    ]
    found = sankoff.reconstruct(Levels(tree, tree.tip_names), characters, costs, 5, np.random.default_rng(seed))
    for number, (character, cost) in enumerate(zip(characters, costs, strict=True)):
        prices = {
            s: round(sum(cost[s[p], s[n]] for n, p in enumerate(tree.parents) if n), 6)
            for s in scenarios(tree, character)
        }
        best = [scenario for scenario, price in prices.items() if price == min(prices.values())]
        assert found.costs[number] == pytest.approx(prices[best[0]])
        assert found.scenarios[number] == len(best)
        assert shares_of(found, number) == pytest.approx(marginals([(scenario, 1) for scenario in best]))
        assert {tuple(sample) for sample in found.samples[:, :, number].tolist()} <= set(best)


def test_scenarios_are_sampled_uniformly():
    tree = tree_of("(A,(B,(C,D)));")
    character = Character("c", [("1",), ("2",), ("3",)], [0, 1, 2, 2, 3], [0, 1, 2, 0, 1])
    found = sankoff.reconstruct(Levels(tree, "ABCD"), [character], [1 - np.eye(3)], 20_000, np.random.default_rng(0))
    counts = Counter(map(tuple, found.samples[:, :, 0].tolist()))
    assert len(counts) == found.scenarios[0] > 3
    assert np.array(list(counts.values())) / 20_000 == pytest.approx(1 / len(counts), abs=0.012)


def test_counts_are_exact_past_the_range_of_floats():
    """Each of 700 cherries (b, c) under a root fixed at a has three optimal states."""
    tree = tree_of("(" + ",".join(f"(b{n},c{n}),a{n},aa{n}" for n in range(700)) + ");")
    codes = ["abc".index(name[0]) for name in tree.tip_names]
    character = Character("c", [("a",), ("b",), ("c",)], list(range(len(codes))), codes)
    found = sankoff.reconstruct(Levels(tree, tree.tip_names), [character], [1 - np.eye(3)])
    assert (found.costs, found.scenarios) == ([1400], [3**700])
    assert shares_of(found, 0)[1, 2] == pytest.approx(1 / 3)


def test_forbidden_changes():
    levels, character = Levels(tree_of("(A,(B,C));"), "ABC"), Character("c", [("1",), ("2",)], [0, 1, 2], [1, 1, 0])
    found = sankoff.reconstruct(levels, [character], [np.array([[0, 4], [np.inf, 0]])])
    assert (found.costs, shares_of(found, 0)[0, 0]) == ([8], 1)
    with pytest.raises(SoundlawError, match="forbidden"):
        sankoff.reconstruct(levels, [character], [np.array([[0, np.inf], [np.inf, 0]])])


def test_cheapest_edits_are_the_weighted_levenshtein_distance():
    rng = random.Random(1)
    concepts = [["".join(rng.choices("abc-", k=rng.randint(0, 6))) for _ in range(rng.randint(1, 9))] for _ in range(9)]
    found = edit_costs([list(map(tuple, words)) for words in concepts], Prices(4, 2, 3), "cheapest")
    for words, matrix in zip(concepts, found, strict=True):
        assert matrix.tolist() == [[Levenshtein.distance(a, b, weights=(2, 3, 4)) for b in words] for a in words]


@pytest.mark.parametrize("seed", range(24))
def test_likelihood_by_brute_force(seed):
    is_binary, prior = seed % 2, "flat" if seed % 4 == 1 else "stationary"
    rng, tree, characters = small_case(seed, 2 if is_binary else None)
    rates = np.array([[rng.uniform(0.1, 2) for _ in characters] for _ in range(1 + is_binary)])
    levels = Levels(tree, tree.tip_names)
    found = markov.reconstruct(levels, characters, markov.Fit(rates, prior), np.zeros(len(tree)))
    for number, character in enumerate(characters):
        size, own = len(character.states), rates[:, number]
        moves = np.array([[0, own[0]], [own[-1], 0]]) if is_binary else (1 - np.eye(size)) * own / max(size - 1, 1)
        moves -= np.diag(moves.sum(axis=1))
        root = expm(moves * 500)[0] if prior == "stationary" else np.full(size, 1 / size)
        steps = [expm(moves * (length or 0)) for length in tree.lengths]
        weighted = [
            (s, root[s[0]] * math.prod(steps[n][s[p], s[n]] for n, p in enumerate(tree.parents) if n))
            for s in scenarios(tree, character)
        ]
        assert found.log_likelihoods[number] == pytest.approx(math.log(sum(w for _, w in weighted)), abs=1e-9)
        assert shares_of(found, number) == pytest.approx(marginals(weighted))


def planted(tree, count, moves, seed):
    rng, characters = np.random.default_rng(seed), []
    states = np.zeros((len(tree), count), dtype=int)
    states[0] = rng.choice(len(moves), count, p=expm(moves * 500)[0])
    for node in range(1, len(tree)):
        chances = expm(moves * tree.lengths[node])[states[tree.parents[node]]].cumsum(axis=1)
        states[node] = (rng.random((count, 1)) > chances).sum(axis=1)
    for codes in states[tree.tips].T.tolist():
        characters.append(Character("c", [(str(n),) for n in range(len(moves))], list(range(len(codes))), codes))
    return Levels(tree, tree.tip_names), characters


def test_shared_rates_recover_planted_ones():
    tree = random_tree(30, random.Random(2))
    levels, characters = planted(tree, 1000, np.array([[-0.2, 0.2], [0.6, -0.6]]), 1)
    fit = markov.fit_gain_loss(levels, characters, "shared", "stationary")
    assert fit.rates[:, 0] == pytest.approx([0.2, 0.6], rel=0.1)
    levels, characters = planted(tree, 400, 0.1 - 0.4 * np.eye(4), 2)
    assert markov.fit_equal_rates(levels, characters, "shared").rates[0, 0] == pytest.approx(0.3, rel=0.1)


def test_each_rate_is_no_worse_than_a_fine_grid():
    rng = random.Random(3)
    tree, characters = random_tree(12, rng), []
    for own in evolve(tree, range(60), 0.6, rng, partial=False).values():
        states = sorted({own[tip] for tip in tree.tips})
        characters.append(Character("c", states, list(range(12)), [states.index(own[tip]) for tip in tree.tips]))
    levels, floors = Levels(tree, tree.tip_names), np.full(len(tree), np.inf)
    fits = [markov.Fit(np.full((1, 60), rate)) for rate in np.geomspace(1e-3, 1e3, 150)]
    fits.append(markov.fit_equal_rates(levels, characters, "each"))
    *on_grid, fitted = (markov.reconstruct(levels, characters, fit, floors).log_likelihoods for fit in fits)
    assert (fitted >= np.max(on_grid, axis=0) - 1e-6).all()


def test_the_clock_recovers_planted_lengths_with_a_true_gradient():
    tree = tree_of("((A:1,B:1,C:1):3,((D:0.5,E:0.5):2.5,F:3):1);")
    levels, characters = planted(tree, 3000, 0.03 - 0.15 * np.eye(5), 3)
    lengths, converged = clock.fit_lengths(levels, characters)
    assert converged
    assert lengths[1:] / 0.12 == pytest.approx(levels.lengths[1:], abs=0.25)
    own, parts, point = clock.Clock(levels), list(batches(characters[:50], levels)), np.array([0.3, -1, 0.5, 2])
    assert own.loss(point, parts)[1] == pytest.approx(approx_fprime(point, lambda x: own.loss(x, parts)[0]), abs=1e-3)
