"""Praat's OTGrammar and PairDistribution text files, long or short."""

import itertools
import re
from collections.abc import Iterator

import numpy as np

from soundlaw.formats.hidden_structure_suite import Pair, distribution
from soundlaw.formats.source import Source
from soundlaw.model.findings import Rule, nearest
from soundlaw.model.tableaux import Tableaux

SYNTAX = Rule("praat.syntax", "error", "A Praat file ends early, or has a string where a number belongs.")
UNKNOWN_PAIR = Rule("praat.unknown-pair", "error", "A PairDistribution counts a pair that the grammar lacks.")

# Praat reads only strings and free-standing numbers; labels and ! comments are for people.
_TOKEN = re.compile(r'"(?P<string>(?:[^"]|"")*)"|![^\n]*|(?P<number>[-+]?\d[\d.eE+-]*)(?=\s|$)|[^\s"]+')


def is_praat(source: Source) -> bool:
    return b"ooTextFile" in source.read_bytes()[:80].replace(b"\0", b"")


class _Tokens:
    def __init__(self, source: Source, object_class: str) -> None:
        self._source, self._text, self._position = source, source.read_text(), 0
        self._counted = 0, 1
        self._matches: Iterator[re.Match[str]] = (m for m in _TOKEN.finditer(self._text) if m.lastgroup)
        self.string()
        name, _, version = self.string().partition(" ")
        if name != object_class:
            remedy = "For tableaux, give the .OTGrammar file, and keep the .PairDistribution file beside it."
            raise source.fail(SYNTAX, f"This is a {name}, not a {object_class}.", line=self.line, remedy=remedy)
        self.version = int(version) if version.isdecimal() else 0

    @property
    def line(self) -> int:
        counted, line = self._counted
        self._counted = self._position, line + self._text.count("\n", counted, self._position)
        return self._counted[1]

    def _next(self, kind: str) -> str:
        match = next(self._matches, None)
        self._position = match.start() if match else len(self._text.rstrip())
        if match is None or match.lastgroup != kind:
            raise self._bad(f"A {kind} belongs here.")
        return match[kind]

    def _bad(self, message: str) -> Exception:
        remedy = "Check the stated numbers of constraints, tableaus, candidates and pairs."
        return self._source.fail(SYNTAX, message, line=self.line, remedy=remedy)

    def string(self) -> str:
        return self._next("string").replace('""', '"')

    def number(self, at_least: float = -np.inf) -> float:
        text = self._next("number")
        try:
            value = float(text)
        except ValueError:
            value = np.nan
        if not at_least <= value < np.inf:
            raise self._bad(f"{text!r} is not allowed here.")
        return value

    def times(self, at_least: int = 0) -> range:
        return range(int(self.number(at_least)))

    def finish(self) -> None:
        if match := next(self._matches, None):
            self._position = match.start()
            raise self._bad("The file goes on past its stated end.")


def read_praat(source: Source) -> Tableaux:
    tokens = _Tokens(source, "OTGrammar")
    if tokens.version >= 2:
        tokens.number()  # leak
    constraints = []
    for _ in tokens.times(1):
        constraints.append(tokens.string())
        for _ in range(3 if tokens.version >= 2 else 2):  # ranking, disharmony, plasticity
            tokens.number()
    for _ in tokens.times():  # fixed rankings
        tokens.number()
        tokens.number()
    inputs, starts, violations = [], [], []
    pairs: list[tuple[str, str]] = []
    for _ in tokens.times(1):
        inputs.append(tokens.string())
        starts.append(len(pairs))
        for _ in tokens.times(1):
            pairs.append((inputs[-1], tokens.string()))
            violations.append([tokens.number() for _ in constraints])
    tokens.finish()
    names, candidates = tuple(constraints), tuple(candidate for _, candidate in pairs)
    counts, parses = _counts(source, pairs), _parses(starts, pairs)
    return Tableaux(names, names, tuple(inputs), np.array(starts), candidates, counts, np.array(violations), parses)


def _parses(starts: list[int], pairs: list[tuple[str, str]]) -> tuple[str, ...] | None:
    """Candidates of a tableau that are written alike are parses of one form. Each is known by its number."""
    tableaux = [pairs[start:end] for start, end in itertools.pairwise([*starts, len(pairs)])]
    if all(len(set(own)) == len(own) for own in tableaux):
        return None
    return tuple(f"candidate {number}" for own in tableaux for number in range(1, len(own) + 1))


def _counts(grammar: Source, pairs: list[tuple[str, str]]) -> np.ndarray:
    counts = np.zeros(len(pairs))
    source = grammar.sibling(grammar.options.get("counts", f"{grammar.path.stem}.PairDistribution"))
    if "counts" not in grammar.options and not source.exists():
        return counts
    rows = {pair: row for row, pair in reversed(list(enumerate(pairs)))}
    for name, output, count, line in read_pairs(source):
        if (pair := (name, output)) in rows:
            counts[rows[pair]] += count
        elif count:
            given, known = " → ".join(pair), (" → ".join(other) for other in rows)
            message = f"The grammar has no {given}."
            source.report(UNKNOWN_PAIR, message, line=line, value=given, remedy=nearest(given, known))
    return counts


def read_pairs(source: Source) -> list[Pair]:
    """A PairDistribution, as Praat or the Hidden Structure Suite writes it."""
    if pairs := distribution(source):
        return pairs
    tokens = _Tokens(source, "PairDistribution")
    pairs = [Pair(tokens.string(), tokens.string(), tokens.number(0), tokens.line) for _ in tokens.times(1)]
    tokens.finish()
    return pairs
