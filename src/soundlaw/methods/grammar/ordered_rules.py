"""Derivations by ordered rules (Chomsky and Halle 1968), and how the rules interact (Kiparsky 1968)."""

from collections.abc import Hashable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from soundlaw.methods.grammar.matching import Site, rewritten, sites
from soundlaw.model.limits import Limit
from soundlaw.model.rewrite import Form, RewriteRule

LENGTH = Limit("form-length", 1_000, "segments in one form", "Look for a rule or operation that keeps inserting.")


class _Word(NamedTuple):
    """`origins` follow each segment through a derivation, so that places can be compared across derivations."""

    form: Form
    origins: tuple[Hashable, ...]


class _Application(NamedTuple):
    result: _Word
    loci: frozenset[Hashable]


class Derivation:
    """One form taken through the rules. `forms[k]` is what the first k rules make of it."""

    def __init__(self, rules: Sequence[RewriteRule], form: Form) -> None:
        LENGTH.check(len(form))
        self._rules = rules
        self._apply = cache(lambda rule, word: _applied(rules[rule], word))
        self._words = [_Word(form, tuple(range(len(form))))]
        for rule in range(len(rules)):
            self._words.append(self._apply(rule, self._words[-1]).result)
        self.forms = [word.form for word in self._words]

    def interactions(self) -> Iterator[tuple[int, int, str]]:
        """Earlier rule, later rule and the name of their interaction, for each that this form shows."""
        applies = [bool(self._loci(rule, word)) for rule, word in enumerate(self._words[:-1])]
        for first in range(len(self._rules)):
            without = self._words[first]
            for second in range(first + 1, len(self._rules)):
                skipping = self._apply(second, without)
                if applies[first] or applies[second]:
                    yield from ((first, second, name) for name in self._names(first, second, without))
                without = skipping.result

    def _names(self, first: int, second: int, without: _Word) -> Iterator[str]:
        """`without` is what would reach the second rule if there were no first rule."""
        before, after = self._words[second : second + 2]
        actual, otherwise = self._loci(second, before), self._apply(second, without)
        feeds, bleeds = bool(actual - otherwise.loci), bool(otherwise.loci - actual)
        # The second rule makes a place for the first too late, or would have taken away one that it used.
        counterfeeds = bool(actual) and bool(self._loci(first, after) - self._loci(first, before))
        used = self._loci(first, self._words[first])
        counterbleeds = bool(used) and bool(used & self._loci(first, without) - self._loci(first, otherwise.result))
        if bleeds and counterbleeds and not actual:
            yield "mutual bleeding"
            return
        if feeds or bleeds:
            yield "shifting" if feeds and bleeds else "feeding" if feeds else "bleeding"
        if counterbleeds and actual:
            yield "counterbleeding"
        if counterfeeds:
            yield "counterfeeding"

    def _loci(self, rule: int, word: _Word) -> frozenset[Hashable]:
        return self._apply(rule, word).loci


def _applied(rule: RewriteRule, word: _Word) -> _Application:
    loci: set[Hashable] = set()
    for chosen in _passes(rule, word.form):
        origins = list(word.origins)
        for start, end, replacement in reversed(chosen):
            targets = word.origins[start:end]
            # An insertion has no segment to be known by, so insertions are only counted.
            loci.add(targets or len(loci))
            added = [(rule.name, word.origins[start - 1], extra) for extra in range(len(replacement))]
            origins[start:end] = [*targets, *added][: len(replacement)]
        word = _Word(rewritten(word.form, chosen), tuple(origins))
        LENGTH.check(len(word.form))
    return _Application(word, frozenset(loci))


def _passes(rule: RewriteRule, form: Form) -> Iterator[list[Site]]:
    """The changes to make: all in one pass, or for a directional rule, one in each."""
    found = _changes(rule, form)
    if rule.direction == "simultaneous":
        chosen: list[Site] = []
        for site in found:
            if not chosen or chosen[-1].precedes(site):
                chosen.append(site)
        yield from [chosen] if chosen else []
        return
    rightwards = rule.direction == "left-to-right"
    while found:
        start, end, replacement = site = found[0 if rightwards else -1]
        yield [site]
        form = rewritten(form, [site])
        # Each pass moves on by a segment of the old form, so a rule that feeds itself still ends.
        moved = start == end
        if rightwards:
            found = [other for other in _changes(rule, form) if other.start >= start + len(replacement) + moved]
        else:
            found = [other for other in _changes(rule, form) if other.end <= start - moved]


def _changes(rule: RewriteRule, form: Form) -> list[Site]:
    """From left to right, the first rewrite that matches at each place, unless it changes nothing."""
    first: dict[tuple[int, bool], Site] = {}
    for rewrite in rule.rewrites:
        for site in sites(rewrite, form):
            first.setdefault((site.start, site.end > site.start), site)
    return [site for _, site in sorted(first.items()) if form[site.start : site.end] != site.replacement]
