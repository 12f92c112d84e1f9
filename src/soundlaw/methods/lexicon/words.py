"""The words of one or more wordlists, with their languages and concepts numbered alike."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from soundlaw.model.wordlist import Concepts, Wordlist

NO_CONCEPT = -1
VOWELS = frozenset("aeiouæøœɐɑɒɔəɘɛɜɞɤɨɪɯɵɶʉʊʌʏıαεηιουωаеиоуыэюяіє")
"""Of the IPA and the Latin, Greek and Cyrillic alphabets, in lower case and without accents."""
_FIELD_HEADERS = ("semanticfield", "semanticdomain", "field", "domain", "semanticcategory")


@dataclass(frozen=True, eq=False)
class Words:
    """`language` and `concept` index the names."""

    ids: list[str]
    forms: list[str]
    values: list[str]
    segments: list[tuple[str, ...]]
    cognates: list[tuple[str, ...]]
    loans: list[bool | None]
    fields: list[str]
    language: np.ndarray
    concept: np.ndarray
    language_names: list[str]
    concept_names: list[str]
    concept_ids: list[str]

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def languages(self) -> list[str]:
        return [self.language_names[number] for number in self.language.tolist()]

    @cached_property
    def meanings(self) -> list[str]:
        names = [*self.concept_names, ""]
        return [names[number] for number in self.concept.tolist()]

    @cached_property
    def pronounced(self) -> list[str]:
        """The segments run together, or the form where there are none."""
        return ["".join(own).replace("+", "") or form for own, form in zip(self.segments, self.forms, strict=True)]

    def cited(self, row: int) -> str:
        """Such as: Muna lima ‘hand’."""
        language = f"{self.languages[row]} " if len(self.language_names) > 1 else ""
        return language + self.forms[row] + (f" ‘{self.meanings[row]}’" if self.meanings[row] else "")

    def described(self, rows: np.ndarray) -> dict[str, list[str]]:
        """The columns with which a table of words begins."""
        columns = {"form_id": self.ids, "language": self.languages, "meaning": self.meanings, "form": self.forms}
        return {name: [cells[row] for row in rows.tolist()] for name, cells in columns.items()}

    def by_language(self, among: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
        """The name and rows of each language, of the words that `among` marks."""
        rows = np.flatnonzero(among)
        for own in grouped(self.language[rows]):
            yield self.languages[rows[own[0]]], rows[own]

    def by_concept(self) -> Iterator[np.ndarray]:
        return (rows for rows in grouped(self.concept) if self.concept[rows[0]] != NO_CONCEPT)


def grouped(numbers: np.ndarray) -> list[np.ndarray]:
    """The rows that have each number, from the least number up."""
    order = np.argsort(numbers, kind="stable")
    return np.split(order, np.flatnonzero(np.diff(numbers[order])) + 1) if len(order) else []


def greatest_of_runs(values: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """The place of the first greatest value in each run between two bounds. No run may be empty."""
    greatest = np.repeat(np.maximum.reduceat(values, bounds[:-1]), np.diff(bounds))
    places = np.flatnonzero(values == greatest)
    return places[np.searchsorted(places, bounds[:-1])]


def gather(wordlists: Sequence[Wordlist]) -> Words:
    """Concepts of later lists join those of earlier ones by Concepticon id, or by name."""
    language_names: list[str] = []
    concepts: list[tuple[str, str]] = []
    known: dict[str, int] = {}
    language, concept = [], []
    for wordlist in wordlists:
        numbers = {key: len(language_names) + place for place, key in enumerate(wordlist.languages.ids)}
        language += [numbers[key] for key in wordlist.forms.languages]
        language_names += _distinct_names(wordlist.languages.ids, wordlist.languages.names)
        numbers = _number_concepts(wordlist.concepts, concepts, known)
        concept += [numbers[key] for key in wordlist.forms.concepts]

    def joined(field: str) -> list:
        return [cell for wordlist in wordlists for cell in getattr(wordlist.forms, field)]

    return Words(
        joined("ids"),
        joined("forms"),
        joined("values"),
        joined("segments"),
        [whole or parts for whole, parts in zip(joined("cognates"), joined("partial_cognates"), strict=True)],
        joined("loans"),
        [field for wordlist in wordlists for field in _semantic_fields(wordlist)],
        np.array(language, dtype=int),
        np.array(concept, dtype=int),
        language_names,
        [name for _, name in concepts],
        [key for key, _ in concepts],
    )


def letters(text: str) -> str:
    """A word as resemblance sees it: lower-case letters, with no accents, digits, spaces or length marks."""
    return "".join(filter(_is_letter, unicodedata.normalize("NFD", text.lower())))


@cache
def _is_letter(character: str) -> bool:
    return unicodedata.category(character) in ("Ll", "Lo", "Mc")


def concept_key(name: str) -> str:
    """A gloss, less its letter case and an English article."""
    return re.sub(r"^(the|an?) ", "", name.casefold())


def _distinct_names(ids: list[str], names: list[str]) -> list[str]:
    counts = Counter(names)
    return [name if counts[name] == 1 else f"{name} ({key})" for key, name in zip(ids, names, strict=True)]


def _number_concepts(concepts: Concepts, found: list[tuple[str, str]], known: dict[str, int]) -> dict[str, int]:
    """Numbers by id. A new concept's id and name are added to `found`, and what they go by to `known`."""
    numbers = {"": NO_CONCEPT}
    earlier = dict(known)
    for key, name, concepticon, gloss in zip(
        concepts.ids, concepts.names, concepts.concepticon_ids, concepts.concepticon_glosses, strict=True
    ):
        if not key:
            continue
        aliases = [alias for alias in (concept_key(name), concepticon and f"#{concepticon}", gloss.casefold()) if alias]
        numbers[key] = next((earlier[alias] for alias in aliases if alias in earlier), len(found))
        if numbers[key] == len(found):
            found.append((key, name))
        # An id is matched only by a name: two lists may give their own concepts the same numbers.
        for alias in (*aliases, key.casefold()):
            known.setdefault(alias, numbers[key])
    return numbers


def _semantic_fields(wordlist: Wordlist) -> list[str]:
    """From a column of the forms or of the concepts; empty where there is none."""
    for rows in (wordlist.forms, wordlist.concepts):
        for header, cells in rows.columns.items():
            if re.sub(r"[\W_]", "", header.casefold()) in _FIELD_HEADERS:
                if rows is wordlist.forms:
                    return cells
                field_of = dict(zip(rows.ids, cells, strict=True))
                return [field_of.get(key, "") for key in wordlist.forms.concepts]
    return [""] * len(wordlist.forms)
