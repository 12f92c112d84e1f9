"""The lattice's sums against enumeration of every word, on small alphabets with several tiers."""

import itertools

import numpy as np
import pytest
from scipy.optimize import minimize, minimize_scalar
from scipy.special import logsumexp

from soundlaw.methods.phonotactics import fitted, gain, learner
from soundlaw.methods.phonotactics.candidates import SearchSpace
from soundlaw.methods.phonotactics.classes import NaturalClasses
from soundlaw.methods.phonotactics.distribution import Lengths
from soundlaw.methods.phonotactics.words import Words
from soundlaw.model.alphabet import Alphabet
from soundlaw.model.features import Features
from soundlaw.model.phonotactics import Constraint, Tier

ALPHABET = Alphabet(
    Features(tuple("ptsai"), ("syl", "cont", "front"), ((0, 0, 1), (0, 0, 0), (0, 1, None), (1, 1, 0), (1, 1, 1)))
)
TIERS = [
    Tier("default", ALPHABET.everything),
    Tier("consonants", ALPHABET.members("{# p t s}")),
    Tier("continuants", ALPHABET.members("{# s a i}"), shortest=2),
]
LONGEST = 5
ALL = [word for length in range(1, LONGEST + 1) for word in itertools.product("ptsai", repeat=length)]
SIZES = np.array([len(word) for word in ALL])
CODES = [[0, *(ALPHABET.codes[segment] for segment in word), 0] for word in ALL]
PADDED = {}
for tier in TIERS:
    rows = [[code for code in word if tier.members >> code & 1] for word in CODES]
    PADDED[tier.members] = np.array([row + [len(ALPHABET)] * (LONGEST + 4 - len(row)) for row in rows])
MODES = pytest.mark.parametrize("longest", [LONGEST, None], ids=["one normaliser", "by length"])


def matches(tier, classes):
    rows = PADDED[tier]
    fits = [members >> rows[:, place : place + LONGEST + 2] & 1 for place, members in enumerate(classes)]
    return np.prod(fits, axis=0).sum(axis=1)


def probabilities(harmony, counts, longest):
    if longest:
        return np.exp(harmony - logsumexp(harmony))
    totals = np.bincount(SIZES, np.exp(harmony))
    return np.exp(harmony) / totals[SIZES] * np.bincount(SIZES, counts)[SIZES] / counts.sum()


def brute_gain(violations, shares, counts, gamma):
    target, by_count = (1 + gamma) * violations @ counts / counts.sum(), np.bincount(violations, shares)
    if target >= violations @ shares:
        return 0

    def value(weight):
        return -target * weight - np.log(by_count @ np.exp(-weight * np.arange(len(by_count))))

    best = minimize_scalar(lambda w: 1e-5 * w * w - value(w), bounds=(0, 20), options={"xatol": 1e-9}).x
    return counts.sum() * value(best) + 1e-5 * best**2


def random_case(seed, longest, size=9):
    rng = np.random.default_rng(seed)
    constraints = [Constraint(TIERS[0], (ALPHABET.everything,), "[]")]
    for tier in itertools.islice(itertools.cycle(TIERS), size):
        classes = tuple(int(rng.integers(1, 64)) & tier.members or 1 for _ in range(rng.integers(1, 4)))
        constraints.append(Constraint(tier, classes, str(len(constraints))))
    weights = rng.uniform(0, 2, len(constraints))
    table = np.array([matches(own.tier.members, own.classes) for own in constraints])
    counts = rng.multinomial(300, probabilities(-weights @ table, np.ones(len(ALL)), LONGEST)).astype(float)
    counts[-1] += 1
    words = Words.of(itertools.compress(ALL, counts), counts[counts > 0], ALPHABET)
    model = fitted.model_of(constraints, weights, len(ALPHABET), Lengths.of(words, longest), 10**6, rng)
    return constraints, table, counts, words, model


@MODES
@pytest.mark.parametrize("seed", range(8))
def test_sums_equal_enumeration(seed, longest):
    constraints, table, counts, words, model = random_case(seed, longest)
    harmony = -model.weights @ table
    shares = probabilities(harmony, counts, longest)
    assert np.array_equal(words.violations(constraints), table[:, counts > 0])
    assert np.array_equal(words.observed(constraints), table @ counts)
    assert model.log_totals[1:] == pytest.approx(np.log(np.bincount(SIZES, np.exp(harmony))[1:]), abs=1e-10)
    assert model.expected == pytest.approx(counts.sum() * table @ shares, rel=1e-9, abs=1e-12)
    assert model.log_likelihood(table @ counts) == pytest.approx(counts[counts > 0] @ np.log(shares[counts > 0]))
    everything = Words.of(ALL, shares * counts.sum(), ALPHABET)
    for tier in TIERS:
        space = SearchSpace(NaturalClasses(ALPHABET, tier), everything)
        for width, ngrams in enumerate(model.ngrams(tier.members, 3), 1):
            assert ngrams == pytest.approx(space.ngrams(width), rel=1e-9, abs=1e-12)


@MODES
@pytest.mark.parametrize(("seed", "gamma"), [(0, 0), (1, 0), (2, 0.1), (3, 20)])
def test_the_best_gain_is_that_of_exhaustive_search(seed, gamma, longest):
    _, table, counts, words, model = random_case(seed, longest, size=5)
    shares = probabilities(-model.weights @ table, counts, longest)
    for tier in TIERS[seed % 2 :: 2]:
        space = SearchSpace(NaturalClasses(ALPHABET, Tier("", tier.members, ("syl", "cont"), tier.shortest)), words)
        widths = range(tier.shortest, 4)
        patterns = [own for width in widths for own in itertools.product(space.classes.members, repeat=width)]
        # As in the Java learner, only a prefix that occurs is extended.
        patterns = [own for own in patterns if len(own) == 1 or matches(tier.members, own[:-1]) @ counts]
        gains = {own: brute_gain(matches(tier.members, own), shares, counts, gamma) for own in patterns}
        choice = gain.best_candidate(space, model, 3, gamma, 0.01, ())
        found = (choice.gain, gains[choice.classes]) if choice else (0.01, 0.01)
        assert found == pytest.approx([max(0.01, *gains.values())] * 2, rel=1e-5)
        for own in patterns[::7]:
            row = matches(tier.members, own)
            found = gain.exact_gain(model, tier.members, own, (1 + gamma) * row @ counts, row @ shares)
            assert found == pytest.approx(gains[own], rel=1e-5, abs=1e-6)


@MODES
@pytest.mark.parametrize("seed", range(3))
def test_the_fit_is_as_good_as_scipys(seed, longest):
    _, table, counts, _, model = random_case(seed, longest)

    def objective(weights):
        shares = probabilities(-weights @ table, counts, longest)
        loss = 1e-5 * weights @ weights - counts[counts > 0] @ np.log(shares[counts > 0])
        return loss, table @ (counts - counts.sum() * shares) + 2e-5 * weights

    bounds, options = [(0, 20)] * len(table), {"ftol": 1e-15, "gtol": 1e-9}
    best = minimize(objective, model.weights, jac=True, bounds=bounds, options=options)
    fit = fitted.refit(model, table @ counts)
    assert fit.converged
    assert objective(fit.model.weights)[0] <= best.fun + 1e-4


@MODES
def test_samples_follow_the_model(longest):
    constraints, table, counts, _, model = random_case(4, longest)
    words, harmony = model.sample(40_000, np.random.default_rng(0))
    shares = probabilities(-model.weights @ table, counts, longest)
    violations = words.violations(constraints)
    assert harmony == pytest.approx(-model.weights @ violations)
    errors = np.sqrt((table**2 @ shares - (table @ shares) ** 2).clip(0) / 40_000)
    assert np.all(abs(violations.mean(axis=1) - table @ shares) <= 4 * errors + 1e-9)


def test_a_pruned_lattice_reports_its_error():
    constraints, _, _, words, exact = random_case(5, LONGEST, size=24)
    weights, budget = exact.weights / 4, exact.lattice.states // 3

    def summary(states):
        rng = np.random.default_rng(0)
        model = fitted.model_of(constraints, weights, len(ALPHABET), exact.lengths, states, rng)
        return fitted.fit_summary(fitted.Fit(model, np.eye(0), True), constraints, words.observed(constraints), rng)

    truth, pruned = summary(10**6), summary(budget)
    assert truth["exact"] and not pruned["exact"] and pruned["states"] <= budget
    assert pruned["misjudged"] > 0 and pruned == summary(budget)
    assert pruned["log_z"] - truth["log_z"] == pytest.approx(pruned["log_z_error"], abs=4 * pruned["log_z_se"])


def test_each_choice_raises_the_likelihood_by_at_least_its_gain():
    _, _, _, words, model = random_case(6, None)
    spaces = [SearchSpace(NaturalClasses(ALPHABET, tier), words) for tier in TIERS]
    likelihoods, gains = [], []
    for size in range(1, 6):
        grammar = learner.learn(spaces, words, model.lengths, learner.Search(1, 0, size, 10**6), None)
        likelihoods.append(grammar.model.log_likelihood(grammar.observed))
        gains = grammar.gains
    assert len(gains) == 5
    assert np.all(np.diff(likelihoods) >= np.array(gains[1:]) - 0.01)


def test_screening_by_a_sample_does_not_change_the_choices(monkeypatch):
    _, _, _, words, model = random_case(7, None)
    spaces = [SearchSpace(NaturalClasses(ALPHABET, tier), words) for tier in TIERS]
    exact_gain, calls = gain.exact_gain, []
    monkeypatch.setattr(gain, "exact_gain", lambda *arguments: calls.append(1) or exact_gain(*arguments))
    plain = learner.learn(spaces, words, model.lengths, learner.Search(1, 0, 7, 10**6), None)
    unscreened = len(calls)
    monkeypatch.setattr(gain, "_SCREEN_AFTER", 0)
    monkeypatch.setattr(gain, "_SCREEN_ABOVE", 0)
    screened = learner.learn(spaces, words, model.lengths, learner.Search(1, 0, 7, 10**6), None)
    assert screened.constraints == plain.constraints
    assert len(calls) - unscreened < unscreened
