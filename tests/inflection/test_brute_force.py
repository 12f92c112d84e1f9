"""Both models against their definitions, on small random lexicons with suffixes, prefixes and internal changes."""

import math
import re
from functools import cache
from itertools import combinations, product
from os.path import commonprefix

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import t as student

from soundlaw.methods.morphology.changes import change_of
from soundlaw.methods.morphology.classes import Inventory
from soundlaw.methods.morphology.gcm import Analogiser
from soundlaw.methods.morphology.mgl import Learner
from soundlaw.model.features import Features

VALUES = {"p": (0, 0, None), "n": (0, 1, None), "i": (1, 1, 1), "a": (1, 2, 0)}
INVENTORY = Inventory(Features(tuple(VALUES), ("syllabic", "sonority", "high"), tuple(VALUES.values())))
STRINGS = ["".join(own) for length in range(6) for own in product(VALUES, repeat=length)]
CHANGES = (lambda w: w + "n", lambda w: "pi" + w, lambda w: w.replace("a", "i", 1), lambda w: w[0] + "n" + w[1:])

words = st.text(list(VALUES), min_size=1, max_size=4)
pairs = st.builds(lambda base, change: (base, change(base)), words, st.sampled_from(CHANGES))


def class_of(segments):
    members, shared = set(VALUES), False
    for feature, top in enumerate((1, 2, 1)):
        own = [VALUES[segment][feature] for segment in segments]
        if None not in own and (min(own), max(own)) != (0, top):
            members &= {s for s in VALUES if VALUES[s][feature] in range(min(own), max(own) + 1)}
            shared = True
    return "".join(sorted(members)) if shared else ""


def pattern(sides):
    shared = commonprefix(sides)  # noqa: RUF071
    rests = [side[len(shared) :] for side in sides]
    if not all(rests) or not (members := class_of({rest[0] for rest in rests})):
        return shared + (".*" if any(rests) else "")
    return f"{shared}[{members}]" + (".*" if max(map(len, rests)) > 1 else "")


@cache
def accepted(side):
    return frozenset(filter(re.compile(side).fullmatch, STRINGS))


def derived(rule, base):
    old, new, left, right = rule
    for place in range(len(base) + 1):
        before, after = base[:place], base[place + len(old) :]
        if base.startswith(old, place) and before[::-1] in accepted(left) and after in accepted(right):
            return before + new + after
    return None


def limit(hits, scope, level):
    p = (hits + 0.5) / (scope + 1)
    return p + student.ppf(level, scope - 1) * math.sqrt(p * (1 - p) / scope)


def grammar_of(lexicon):
    contexts = {}
    for base, form in set(lexicon):
        change, place = change_of(base, form)
        contexts.setdefault(change, []).append((base[:place][::-1], base[place + len(change.old) :]))
    grammar = []
    for (old, new, _), own in contexts.items():
        subsets = (subset for size in range(2, len(own) + 1) for subset in combinations(own, size))
        counts = {}
        for sides in {tuple(map(pattern, zip(*subset, strict=True))) for subset in subsets} - {(".*", ".*")}:
            results = [(derived((old, new, *sides), base), form) for base, form in lexicon]
            counts[sides] = sum(a == b for a, b in results), sum(a is not None for a, _ in results)
        for sides, (hits, scope) in counts.items():
            limits = [
                limit(min(max(hits - h, 0), scope - n), scope - n, 0.6)
                for other, (h, n) in counts.items()
                if scope - n >= 2 and all(accepted(a) <= accepted(b) for a, b in zip(other, sides, strict=True))
            ]
            grammar.append(((old, new, *sides), hits, scope, min([limit(hits, scope, 0.45), *limits])))
    return grammar


@given(st.lists(pairs, min_size=6, max_size=14), st.lists(words, min_size=3, max_size=6))
def test_rules_and_scores_are_those_of_all_subsets(lexicon, wugs):
    learner = Learner(INVENTORY, 0.55, 0.6)
    grammar, expected = learner.learn([(tuple(base), tuple(form)) for base, form in lexicon]), grammar_of(lexicon)
    found = sorted((rule.hits, rule.scope, round(rule.confidence, 9)) for own in grammar.values() for rule in own)
    assert found == sorted((hits, scope, round(confidence, 9)) for _, hits, scope, confidence in expected)
    for wug, best in zip(wugs, learner.predict(grammar, list(map(tuple, wugs))), strict=True):
        scores = {derived(rule, wug): score for rule, *_, score in sorted(expected, key=lambda row: row[-1])}
        scores.pop(None, None)
        assert {"".join(form): rule.confidence for form, rule in best.items()} == pytest.approx(scores)


@given(st.lists(words, min_size=1, max_size=4), st.lists(words, min_size=1, max_size=4), st.floats(0.1, 1))
def test_distances_are_the_cheapest_edits(bases, lexicon, indel):
    similarity = dict(zip(product(VALUES, repeat=2), INVENTORY.similarities().ravel(), strict=True))

    def distance(a, b):
        if not a or not b:
            return indel * len(a + b)
        swapped = 1 - similarity[a[0], b[0]] + distance(a[1:], b[1:])
        return min(swapped, indel + distance(a[1:], b), indel + distance(a, b[1:]))

    for rows, distances in Analogiser(INVENTORY, indel).distances(bases, lexicon):
        assert distances == pytest.approx(np.array([[distance(bases[row], own) for own in lexicon] for row in rows]))


@pytest.mark.parametrize(
    ("base", "form", "expected"),
    [
        ("pat", "pat", ("", "", "suffix")),
        ("pat", "papat", ("", "pa", "prefix")),
        ("sin", "san", ("i", "a", "internal")),
        ("sulat", "sumulat", ("", "mu", "internal")),
        ("go", "went", ("go", "went", "suffix")),
    ],
)
def test_changes(base, form, expected):
    assert change_of(base, form)[0] == expected
