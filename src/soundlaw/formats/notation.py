"""The notation of rewrite rules and patterns: `{t d} -> {c j} / V C* _ i #`."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from soundlaw.formats.kinds import features as features_kind
from soundlaw.formats.source import Source
from soundlaw.model.features import Features
from soundlaw.model.findings import Rule, listed, nearest
from soundlaw.model.rewrite import BOUNDARIES, EDGE, Alphabet, Choice, Image, Pattern, Rewrite, Slot

NOTATION = Rule("notation.syntax", "error", "A rule, class or pattern is malformed, or names something undeclared.")

ARROW = re.compile(r"-+>|=>|[→⟶➔>]")
_NOTHING = ("0", "∅", "Ø")
_CLOSERS = {"(": ")", "{": "}"}
_RESERVED = "(){}[],*₀_/>→"
_DEEPEST = 8


class NotationError(ValueError):
    def __init__(self, message: str, remedy: str) -> None:
        super().__init__(message)
        self.remedy = remedy


@dataclass(frozen=True)
class _Term:
    """An element with what a replacement needs of it: its text, and its segments in their written order."""

    text: str
    element: Slot | Choice
    members: tuple[str, ...] = ()


def read_features(source: Source, path: str) -> Features:
    """The feature table that a file names."""
    return features_kind.read(source.sibling(path))


class Notation:
    """Declare the classes first, then parse. With `closed`, every segment must have been declared."""

    def __init__(self, segments: Iterable[str] = (), features: Features | None = None, closed: bool = False) -> None:
        self.segments = {*segments, *(features.segments if features else ())}
        self._features, self._closed = features, closed
        self._classes: dict[str, tuple[str, ...]] = {}

    @cached_property
    def alphabet(self) -> Alphabet:
        return Alphabet(frozenset(self.segments))

    @cached_property
    def _token(self) -> re.Pattern[str]:
        symbol = Alphabet(frozenset({*self.segments, *self._classes})).symbol.pattern
        return re.compile(rf"\[[^\[\]]*\]|\.\.\.|\s+|{symbol}")

    def is_declared(self, symbol: str) -> bool:
        return symbol in self._classes or symbol in self.segments

    def declare(self, name: str, members: str) -> None:
        """A class of segments, earlier classes and feature bundles."""
        if self.is_declared(name):
            raise NotationError(f"{name!r} is already a class or a segment.", "Give the class another name.")
        if not name or re.search(rf"[\s#{re.escape(_RESERVED)}]", name):
            raise NotationError(f"{name!r} cannot name a class.", "Use letters and digits, such as V or Stop.")
        found: list[str] = []
        words = re.findall(r"\[[^\]]*\]|[^\s,{}]+", members)
        if len(words) == 1 and words[0][0] != "[" and not self.is_declared(words[0]):
            words = Alphabet(frozenset(self.segments)).symbol.findall(words[0])  # V=aeiou
        for word in words:
            if word.startswith("["):
                found += self._bundle(word)
            else:
                found += self._classes.get(word) or [self._segment(word) if self._closed else word]
        if not found:
            raise NotationError(f"The class {name} is empty.", "List its segments: V = a e i o u.")
        self._classes[name] = tuple(found)
        self.segments.update(found)

    def pattern(self, text: str) -> Pattern:
        return _pattern(self._terms(text))

    def rewrite(self, text: str) -> Rewrite:
        change, slash, context = text.partition("/")
        sides, around = ARROW.split(change), re.split("_+", context if slash else "_")
        if len(sides) != 2:
            raise NotationError("A rule has one arrow.", "Write it as A -> B / C _ D.")
        if len(around) != 2:
            raise NotationError("An environment has one _, for the place of the change.", "Write A -> B / C _ D.")
        if not all(side.strip() for side in sides) or all(side.strip() in _NOTHING for side in sides):
            raise NotationError("A side of the arrow is empty.", "Write 0 on one side, to insert or to delete.")
        target = self._side(sides[0], changes=False)
        results = self._side(sides[1], changes=True)
        replacement = tuple(self._result(place, results, target) for place in range(len(results)))
        slots = tuple(term.element for term in target if isinstance(term.element, Slot))
        return Rewrite(slots, replacement, self.pattern(around[0]), self.pattern(around[1]))

    def _side(self, text: str, changes: bool) -> list[_Term]:
        terms = [] if text.strip() in _NOTHING else self._terms(text)
        for term in terms:
            if isinstance(term.element, Choice) or EDGE in term.members or (changes and not term.members):
                remedy = "Beside the arrow go only segments, classes and sets of single segments."
                raise NotationError(f"{term.text!r} belongs in the environment.", remedy)
        return terms

    def _result(self, place: int, results: list[_Term], target: list[_Term]) -> str | Image:
        """A segment, a copy of a class in the target, or the counterpart of the target's segment."""
        result = results[place]
        if not result.text.startswith("[") and (len(result.members) == 1 or result.text in BOUNDARIES):
            return result.members[0]
        alike = [other for other, term in enumerate(target) if term.text == result.text]
        aligned = len(results) == len(target)
        if len(alike) == 1 or (aligned and place in alike):
            return Image(place if aligned and place in alike else alike[0], {})
        if not alike and place < len(target) and (members := target[place].members):
            if result.text.startswith("["):
                return Image(place, {segment: self._changed(segment, result.text) for segment in members})
            if len(members) == len(result.members):
                return Image(place, dict(zip(members, result.members, strict=True)))
        remedy = "Give one segment, or a set as long as the target's: {p t k} -> {b d g}."
        raise NotationError(f"The rule does not say which segment of {result.text} results.", remedy)

    def _terms(self, text: str) -> list[_Term]:
        tokens = self._token.findall(text)[::-1]
        terms = self._sequence(tokens, 0)
        if tokens:
            raise NotationError(f"{tokens[-1]!r} is out of place.", "Check the brackets; commas go inside { }.")
        return [term for term in terms if term]

    def _sequence(self, tokens: list[str], depth: int) -> list[_Term | None]:
        """Terms up to a comma or a closing bracket, with None for a space. `tokens` are used up from the end."""
        if depth > _DEEPEST:
            raise NotationError("The brackets are nested too deeply.", "Name some of the sets as classes.")
        terms: list[_Term | None] = []
        while tokens and tokens[-1] not in (",", *_CLOSERS.values()):
            token = tokens.pop()
            last = terms[-1] if terms else None
            if last and (
                token in ("*", "₀") or (token == "0" and (last.text in self._classes or last.text[0] in "[{"))
            ):
                terms[-1] = _Term(last.text + token, Choice(((last.element,),), repeats=True))
            elif last and last.text in self._classes and (token[0] == "[" or token[0].isdigit()):
                remedy = "Put a space between two segments. For one, declare a class or give all its features."
                raise NotationError(f"A class cannot carry an index or features: {last.text}{token}.", remedy)
            elif token in _CLOSERS:
                terms.append(self._bracketed(token, tokens, depth))
            else:
                terms.append(None if token.isspace() else self._single(token))
        return terms

    def _bracketed(self, opener: str, tokens: list[str], depth: int) -> _Term:
        parts = [self._sequence(tokens, depth + 1)]
        while tokens and tokens[-1] == ",":
            tokens.pop()
            parts.append(self._sequence(tokens, depth + 1))
        if not tokens or tokens.pop() != _CLOSERS[opener]:
            raise NotationError(f"A {opener} is not closed.", f"Add {_CLOSERS[opener]}.")
        options = [[term for term in part if term] for part in parts]
        if opener == "{" and len(parts) == 1:
            options = _words(parts[0])
        if not options or not all(options):
            raise NotationError(f"{opener} {_CLOSERS[opener]} has an empty part.", "Fill it in, or remove it.")
        text = opener + ", ".join(" ".join(term.text for term in option) for option in options) + _CLOSERS[opener]
        if opener == "{" and all(len(option) == 1 and option[0].members for option in options):
            return _slot(text, [segment for (term,) in options for segment in term.members])
        return _Term(text, Choice(tuple(map(_pattern, options)) + (((),) if opener == "(" else ())))

    def _single(self, token: str) -> _Term:
        if token in ("...", "…"):
            return _Term(token, Choice(((Slot(None),),), repeats=True))
        if token.startswith("[") and token.endswith("]"):
            return _slot(token, self._bundle(token)) if token[1:-1].strip() else _Term(token, Slot(None))
        if token in BOUNDARIES:
            return _slot(token, [token, *BOUNDARIES])
        return _slot(token, self._classes.get(token) or [token if token == EDGE else self._segment(token)])

    def _segment(self, symbol: str) -> str:
        if symbol in self.segments:
            return symbol
        if symbol[0] in _RESERVED or symbol in _NOTHING:
            raise NotationError(f"{symbol!r} is out of place.", "Write a rule as A -> B / C _ D.")
        if self._closed or "A" <= symbol[0] <= "Z":
            raise NotationError(f"{symbol!r} is neither a class nor a segment.", "Declare it as one or the other.")
        return symbol

    def _values(self, bundle: str) -> tuple[Features, list[str]]:
        if self._features is None:
            raise NotationError(f"{bundle} needs a feature table.", "Name its file under `features`.")
        labels = {label.casefold(): label for label in self._features.extensions}
        written = re.sub(r"(?<=[+-])\s+", "", re.sub("[−–]", "-", bundle.strip("[]"))).replace(",", " ").split()
        for label in written:
            if label.casefold() not in labels:
                raise NotationError(f"No segment is {label}.", nearest(label, labels.values()))
        return self._features, [labels[label.casefold()] for label in written]

    def _bundle(self, bundle: str) -> list[str]:
        features, labels = self._values(bundle)
        members = [s for s in features.segments if all(s in features.extensions[label] for label in labels)]
        if not members:
            raise NotationError(f"No segment is {bundle}.", "Check the values against the feature table.")
        return members

    def _changed(self, segment: str, bundle: str) -> str:
        """The segment that has the bundle's values and contradicts none of this one's others."""
        features, labels = self._values(bundle)
        own, fitting = features.rows.get(segment), self._bundle(bundle)
        if segment in fitting:
            return segment
        changed = {name for name in features.names for label in labels if re.sub(r"^[-+\d.]+", "", label) == name}
        kept = [place for place, name in enumerate(features.names) if name not in changed]
        differences = {
            other: [(own[p], features.rows[other][p]) for p in kept if own[p] != features.rows[other][p]]
            for other in (fitting if own else ())
            if own
        }
        distances = {other: len(pairs) for other, pairs in differences.items() if all(None in pair for pair in pairs)}
        closest = [other for other, distance in distances.items() if distance == min(distances.values())]
        if len(closest) != 1:
            found = f"could be {listed(closest)}" if closest else "is no segment of the feature table"
            raise NotationError(f"{segment} with {bundle} {found}.", "Narrow the target, or change more features.")
        return closest[0]


def _slot(text: str, members: Iterable[str]) -> _Term:
    ordered = tuple(members)
    return _Term(text, Slot(frozenset(ordered)), ordered)


def _pattern(terms: list[_Term]) -> Pattern:
    return tuple(term.element for term in terms)


def _words(terms: list[_Term | None]) -> list[list[_Term]]:
    """The runs of terms between spaces; or if there is only one, as in {ptk}, its terms."""
    words: list[list[_Term]] = [[]]
    for term in terms:
        if term:
            words[-1].append(term)
        else:
            words.append([])
    words = [word for word in words if word]
    return [[term] for term in words[0]] if len(words) == 1 else words
