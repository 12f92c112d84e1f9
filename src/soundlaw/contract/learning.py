"""Checks that the runners of declared grammars and of languages share."""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from soundlaw.contract.settings import Input
from soundlaw.model.findings import Finding, Rule, listed, nearest
from soundlaw.model.rewrite import surface

UNDECLARED = Rule("grammar.undeclared-segment", "error", "A form has a segment that the grammar does not list.")
UNKNOWN_NAME = Rule("grammar.unknown-name", "error", "A ranking or order has an unknown name, or lacks or repeats one.")
NO_CANDIDATE = Rule("language.no-candidate", "error", "A language has a mapping that is not among the candidates.")
TWO_TABLEAUX = Rule("language.two-tableaux", "error", "An input has two different tableaux, so a mapping is ambiguous.")
SKEW = Rule("language.skew", "error", "A frequency skew singles out no mapping.")


def chain(words: Iterable[str]) -> list[str]:
    """Names that are given one by one, or as `A >> B >> C`."""
    return [name for word in words for part in re.split(">>|≫", word) if (name := part.strip())]


def _place_of(name: str, known: Sequence[str]) -> int | None:
    """A name's place; letter case and spaces count only if they tell two names apart."""
    if name in known:
        return known.index(name)
    alike = [place for place, own in enumerate(known) if _folded(own) == _folded(name)]
    return alike[0] if len(alike) == 1 else None


def _folded(name: str) -> str:
    return name.casefold().replace(" ", "")


def places_of(words: Iterable[str], known: Sequence[str]) -> list[int]:
    """The places of a checked chain's names."""
    return [place for name in chain(words) if (place := _place_of(name, known)) is not None]


def outranking(chains: Iterable[str], known: Sequence[str]) -> list[tuple[int, int]]:
    """Every higher and lower place in these chains."""
    return [pair for text in chains for pair in itertools.combinations(places_of([text], known), 2)]


def check_order(names: Sequence[str], known: Sequence[str], file: str, *, whole: bool = False) -> Iterator[Finding]:
    """With `whole`, every known name must be there."""
    places = [_place_of(name, known) for name in names]
    for number, (name, place) in enumerate(zip(names, places, strict=True)):
        if place is None:
            yield UNKNOWN_NAME.at(file, f"Nothing is named {name!r}.", value=name, remedy=nearest(name, known))
        elif place in places[:number]:
            yield UNKNOWN_NAME.at(file, f"{name!r} is given twice.", value=name, remedy="Give it once.")
    if whole and None not in places and (missing := [own for place, own in enumerate(known) if place not in places]):
        yield UNKNOWN_NAME.at(file, f"The ranking lacks {listed(missing)}.", remedy="Rank every constraint.")


def check_segments(grammar: Input, file: str, forms: Iterable[tuple[str, int | None]]) -> Iterator[Finding]:
    """`forms` are texts with their lines."""
    known, alphabet = grammar.value.segments, grammar.value.alphabet
    for text, line in forms if known else ():
        for segment in dict.fromkeys(s for s in surface(alphabet.form(text)) if s not in known):
            remedy = f"Add it to {grammar.file}, give another --grammar, or correct the form."
            yield UNDECLARED.at(file, f"The grammar has no segment {segment!r}.", line=line, remedy=remedy)


def check_language(grammar: Input, language: Input) -> Iterator[Finding]:
    mappings = language.value
    forms = zip(mappings.inputs + mappings.outputs, mappings.lines * 2, strict=True)
    yield from check_segments(grammar, language.file, forms)


def check_candidates(tableaux: Input, language: Input | None) -> Iterator[Finding]:
    """Each input names one tableau, and each of the language's mappings is a candidate there."""
    table = tableaux.value
    seen: dict[str, set[tuple[str, bytes]]] = {}
    repeats = Counter(table.inputs)
    for number, name in enumerate(table.inputs):
        if repeats[name] > 1:
            rows = table.rows(number)
            own = set(zip(table.candidates[rows], (row.tobytes() for row in table.violations[rows]), strict=True))
            if seen.setdefault(name, own) != own:
                yield TWO_TABLEAUX.at(tableaux.file, f"{name!r} has two different tableaux.", remedy="Rename one.")
    if language is None:
        return
    mappings = language.value
    for name, output, line in zip(mappings.inputs, mappings.outputs, mappings.lines, strict=True):
        if (name, output) not in table.pair_counts:
            candidates = [candidate for own, candidate in table.pair_counts if own == name]
            remedy = nearest(output, candidates) if candidates else nearest(name, table.inputs)
            message = (
                f"The tableaux have no {name} → {output}." if candidates else f"No tableau has the input {name!r}."
            )
            yield NO_CANDIDATE.at(language.file, message, line=line, remedy=remedy)
            return


def check_skew(skewed: Sequence[str], data: Input) -> Iterator[Finding]:
    """`data` is a language, or tableaux that stand in for one."""
    types = [name for name in getattr(data.value, "types", ()) if name]
    for name in skewed:
        if name not in data.value.inputs and name.casefold() not in map(str.casefold, types):
            remedy = f"Name the items with --skewed. {nearest(name, [*types, *data.value.inputs])}"
            yield SKEW.at(data.file, f"No mapping has the type or the input {name!r}.", value=name, remedy=remedy)
