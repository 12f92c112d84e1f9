"""A wug test: paradigms and new bases as segments, and the models' answers as tables."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import numpy as np

from soundlaw.methods.morphology.changes import Change, change_of
from soundlaw.methods.morphology.classes import Inventory
from soundlaw.methods.morphology.gcm import Analogiser
from soundlaw.model.features import PLUS, Features
from soundlaw.model.paradigms import Paradigms
from soundlaw.model.segmenter import Segmenter, Word

if TYPE_CHECKING:
    from soundlaw.methods.morphology.contexts import Side
    from soundlaw.methods.morphology.mgl import Learner, Rule

Row = dict[str, Any]
Answers = dict[Word, tuple[Change, Row]]
"""A base's forms, each with its change and with `score` and any other columns."""

NOTHING, ALL = "∅", "all"


def _segmenter(paradigms: Paradigms, features: Features) -> Segmenter:
    return Segmenter([*paradigms.bases, *paradigms.forms], features.segments)


def own_features(*files: Paradigms) -> Features:
    """A privative feature for each segment."""
    found: set[str] = set()
    for paradigms in files:
        forms = [*paradigms.bases, *paradigms.forms]
        found.update(*map(Segmenter(forms).split, forms))
    segments = tuple(sorted(found))
    return Features(segments, segments, tuple(tuple(PLUS if a == b else None for b in segments) for a in segments))


class WugTest:
    def __init__(self, paradigms: Paradigms, test: Paradigms, features: Features) -> None:
        self._test = test
        self._lexicon, self._wugs = _segmenter(paradigms, features), _segmenter(test, features)
        self.pairs = [(self._lexicon.split(base), self._lexicon.split(form)) for base, form in paradigms.rows]
        self._items = [(self._wugs.split(base), self._wugs.split(form)) for base, form in test.rows]
        self.bases = list(dict.fromkeys(base for base, _ in self._items))
        self._changes = [change_of(*pair)[0] for pair in self.pairs]
        self._named = cache(self._change_columns)

    def by_rules(self, learner: "Learner", ratings: Sequence[str]) -> dict[str, Any]:
        grammar = learner.learn(self.pairs)
        element = cache(lambda mask: _element(mask, learner.inventory))

        def outwards(side: "Side") -> list[str]:
            return [*map(element, side), *([] if learner.inventory.edge in side else ["…"])]

        def columns(rule: "Rule") -> Row:
            left, right = " ".join(outwards(rule.context[0])[::-1]), " ".join(outwards(rule.context[1]))
            return {"left": left, "right": right, "hits": rule.hits, "scope": rule.scope}

        answers = [
            {form: (rule.change, {"score": rule.confidence} | columns(rule)) for form, rule in best.items()}
            for best in learner.predict(grammar, self.bases)
        ]
        tables = self._tables(answers, ratings, {change: len(rules) for change, rules in grammar.items()})
        tables["rules"] = [
            self._named(change) | columns(rule) | {"confidence": rule.confidence}
            for change, _ in Counter(self._changes).most_common()
            for rule in grammar[change]
        ]
        return tables

    def by_analogy(self, analogiser: Analogiser, ratings: Sequence[str]) -> dict[str, Any]:
        analogies = analogiser.predict([base for base, _ in self.pairs], self._changes, self.bases)
        answers = [{form: (own, {"score": score}) for form, (own, score) in a.forms.items()} for a in analogies]
        neighbours = [
            {"base": self._wugs.join(base), "rank": rank, "distance": distance, "weight": weight}
            | dict(zip(("neighbour", "form"), map(self._lexicon.join, self.pairs[row]), strict=True))
            for base, analogy in zip(self.bases, analogies, strict=True)
            for rank, (row, distance, weight) in enumerate(analogy.neighbours, 1)
        ]
        return self._tables(answers, ratings, {}) | {"neighbours": neighbours}

    def _change_columns(self, change: Change) -> Row:
        old, new = (self._lexicon.join(word) or NOTHING for word in (change.old, change.new))
        return {"from": old, "to": new, "kind": change.kind}

    def _tables(self, answers: list[Answers], ratings: Sequence[str], rules: Mapping[Change, int]) -> dict[str, Any]:
        by_base = dict(zip(self.bases, answers, strict=True))
        for base, form in self._items:
            if form and form not in by_base[base]:
                by_base[base][form] = change_of(base, form)[0], {"score": 0.0}
        predictions, predicted = [], dict.fromkeys(self._changes, 0.0)
        for base, forms in by_base.items():
            total = sum(max(row["score"], 0) for _, row in forms.values())
            for form, (change, row) in sorted(forms.items(), key=lambda answer: -answer[1][1]["score"]):
                share = max(row["score"], 0) / total if total else 0.0
                predicted[change] = predicted.get(change, 0) + share / len(by_base)
                words = {"base": self._wugs.join(base), "form": self._wugs.join(form)}
                predictions.append(words | row | {"share": share} | self._named(change))
        changes = [
            self._named(change)
            | {"paradigms": count, "lexicon_share": count / len(self.pairs), "test_share": predicted[change]}
            | ({"rules": rules[change]} if rules else {})
            for change, count in Counter(self._changes).most_common()
        ]
        summary = {"paradigms": len(self.pairs), "changes": len(changes), "bases": len(self.bases)}
        summary["unanswered"] = sum(not any(row["score"] > 0 for _, row in own.values()) for own in answers)
        tables = {"predictions": predictions, "changes": changes, "summary": summary}
        if rules:
            summary["rules"] = sum(rules.values())
        if ratings:
            scores = np.array([by_base[base][form][1]["score"] if form else np.nan for base, form in self._items])
            tables["correlations"] = list(_correlations(scores, self._test, ratings))
        return tables


def _element(mask: int, inventory: Inventory) -> str:
    members = inventory.members(mask) or ["#"]
    return members[0] if len(members) == 1 else f"{{{' '.join(members)}}}"


def _correlations(scores: np.ndarray, test: Paradigms, ratings: Sequence[str]) -> Iterable[Row]:
    groups = np.array(test.groups)
    for name in ratings:
        values = np.array(test.ratings[name], dtype=float)
        rated = np.isfinite(values) & np.isfinite(scores)
        for group in dict.fromkeys([ALL, *filter(None, test.groups)]):
            chosen = rated if group == ALL else rated & (groups == group)
            varies = chosen.sum() > 2 and np.ptp(scores[chosen]) and np.ptp(values[chosen])
            r = np.corrcoef(scores[chosen], values[chosen])[0, 1] if varies else None
            yield {"rating": name, "group": group, "items": int(chosen.sum()), "r": r}
