"""The Minimal Generalisation Learner (Albright and Hayes 2002, 2003)."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import stdtrit

from soundlaw.methods.grammar.ordered_rules import Derivation
from soundlaw.methods.morphology.changes import Change, change_of
from soundlaw.methods.morphology.classes import Inventory
from soundlaw.methods.morphology.contexts import Context, ContextIndex, bit_mask, generalisations, set_bits
from soundlaw.model.rewrite import EDGE, RewriteRule, surface
from soundlaw.model.segmenter import Word

Repair = Callable[[Word], Word]

_RULES_AT_ONCE = 256


class Rule(NamedTuple):
    """`scope` counts the paradigms that the rule matches, and `hits` those whose form it derives."""

    change: Change
    context: Context
    hits: int
    scope: int
    confidence: float


def repair_by(rules: Sequence[RewriteRule]) -> Repair:
    return cache(lambda word: surface(Derivation(rules, (EDGE, *word, EDGE)).forms[-1])) if rules else tuple


def _context(base: Word, place: int, change: Change, inventory: Inventory) -> Context:
    bits = (inventory.edge, *map(inventory.bits.__getitem__, base), inventory.edge)
    return bits[place::-1], bits[place + 1 + len(change.old) :]


class _Sites:
    """Every place in some bases where a change could apply, each with one bit.

    The sites of an internal change lie side by side under a guard bit for their base, so that one subtraction
    leaves only each base's leftmost match.
    """

    def __init__(self, bases: Sequence[Word], change: Change, inventory: Inventory) -> None:
        self.sites: list[tuple[int, int] | None] = []
        for row, base in enumerate(bases):
            if places := change.places(base):
                self.sites += [(row, place) for place in places]
                if change.kind == "internal":
                    self.sites.append(None)
        self._guards = bit_mask([site is None for site in self.sites])
        self._lowest = (self._guards << 1 | 1) & ~(1 << len(self.sites))
        self._index = ContextIndex(
            [site and _context(bases[site[0]], site[1], change, inventory) for site in self.sites]
        )

    def matches(self, context: Context) -> int:
        accepted = self._index.accepted(context)
        return accepted & ~((accepted | self._guards) - self._lowest) if self._guards else accepted


class _SitesByChange:
    """Changes that differ only in what they insert have the same sites."""

    def __init__(self, bases: Sequence[Word], inventory: Inventory) -> None:
        self._bases, self._inventory = bases, inventory
        self._known: dict[Change, _Sites] = {}

    def __getitem__(self, change: Change) -> _Sites:
        key = change._replace(new=())
        if key not in self._known:
            self._known[key] = _Sites(self._bases, key, self._inventory)
        return self._known[key]


class _Limit:
    """A one-sided confidence limit on a reliability (Mikheev 1997); levels below 0.5 give lower limits."""

    def __init__(self, level: float, largest_scope: int) -> None:
        self._quantiles = stdtrit(np.arange(largest_scope + 1) - 1, level)

    def __call__(self, hits: np.ndarray, scopes: np.ndarray) -> np.ndarray:
        smoothed = (hits + 0.5) / (scopes + 1)
        return smoothed + self._quantiles[scopes] * np.sqrt(smoothed * (1 - smoothed) / scopes)


@dataclass(frozen=True)
class Learner:
    """`lower` and `upper` are the confidence levels. With no `upper`, rules are not impugned."""

    inventory: Inventory
    lower: float = 0.75
    upper: float | None = 0.75
    repair: Repair = tuple

    def learn(self, pairs: Sequence[tuple[Word, Word]]) -> dict[Change, list[Rule]]:
        """Every change's rules, the most confident first."""
        contexts: dict[Change, set[Context]] = defaultdict(set)
        for base, form in pairs:
            change, place = change_of(base, form)
            contexts[change].add(_context(base, place, change, self.inventory))
        sites = _SitesByChange([base for base, _ in pairs], self.inventory)
        lower = _Limit(1 - self.lower, len(pairs))
        upper = _Limit(self.upper, len(pairs)) if self.upper else None
        grammar: dict[Change, list[Rule]] = {change: [] for change in contexts}
        for change, own in contexts.items():
            if general := sorted(generalisations(own, self.inventory)):
                hits, scopes = self._counts(change, general, sites[change], pairs)
                confidence = lower(hits, scopes)
                if upper:
                    confidence = np.minimum(confidence, _impugned(general, hits, scopes, upper))
                rules = zip(general, hits.tolist(), scopes.tolist(), confidence.tolist(), strict=True)
                grammar[change] = sorted((Rule(change, *rule) for rule in rules), key=_preference)
        return grammar

    def _counts(
        self, change: Change, contexts: list[Context], sites: _Sites, pairs: Sequence[tuple[Word, Word]]
    ) -> np.ndarray:
        def derives(row: int, place: int) -> bool:
            return self.repair(change.applied(pairs[row][0], place)) == pairs[row][1]

        right = bit_mask([site is not None and derives(*site) for site in sites.sites])
        return np.array([((own & right).bit_count(), own.bit_count()) for own in map(sites.matches, contexts)]).T

    def predict(self, grammar: dict[Change, list[Rule]], bases: Sequence[Word]) -> list[dict[Word, Rule]]:
        """For each base, the forms that rules derive, each with its best rule."""
        sites = _SitesByChange(bases, self.inventory)
        best: list[dict[Word, Rule]] = [{} for _ in bases]
        for change, rules in grammar.items():
            for (row, place), rule in _first_rules(rules, sites[change]) if rules else ():
                form = self.repair(change.applied(bases[row], place))
                best[row][form] = min(best[row].get(form, rule), rule, key=_preference)
        return best


def _preference(rule: Rule) -> tuple[float, int, int]:
    """Among equally confident rules, the widest and shortest comes first."""
    return -rule.confidence, -rule.scope, len(rule.context[0]) + len(rule.context[1])


def _first_rules(rules: list[Rule], sites: _Sites) -> Iterator[tuple[tuple[int, int], Rule]]:
    waiting = bit_mask([site is not None for site in sites.sites])
    for rule in rules:
        matched = sites.matches(rule.context) & waiting
        waiting ^= matched
        yield from ((site, rule) for bit in set_bits(matched) if (site := sites.sites[bit]))
        if not waiting:
            return


def _impugned(contexts: list[Context], hits: np.ndarray, scopes: np.ndarray, upper: _Limit) -> np.ndarray:
    """For each rule, the lowest upper limit on what is left of it once a narrower rule's words are taken out."""
    index, words = ContextIndex(contexts), len(contexts) // 64 + 1
    lowest = np.full(len(contexts), np.inf)
    for start in range(0, len(contexts), _RULES_AT_ONCE):
        masks = (index.accepted(own).to_bytes(8 * words, "little") for own in contexts[start : start + _RULES_AT_ONCE])
        packed = np.frombuffer(b"".join(masks), np.uint64)
        filled = np.flatnonzero(packed)
        bits = np.flatnonzero(np.unpackbits(packed[filled].view(np.uint8), bitorder="little").view(bool))
        wide, word = np.divmod(filled, words)
        wide, narrow = start + wide[bits >> 6], 64 * word[bits >> 6] + (bits & 63)
        rest = scopes[wide] - scopes[narrow]
        wide, narrow, rest = (own[rest >= 2] for own in (wide, narrow, rest))
        # A narrower rule may apply further to the right in a word, and so have hits that the wider one lacks.
        np.minimum.at(lowest, wide, upper(np.clip(hits[wide] - hits[narrow], 0, rest), rest))
    return lowest
