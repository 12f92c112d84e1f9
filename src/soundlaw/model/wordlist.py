"""Words by language and concept, held column by column."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

TextColumns = dict[str, list[str]]


@dataclass(frozen=True)
class _Rows:
    """Parallel lists. Missing text is "". `columns` has the file's other columns as text, by header."""

    ids: list[str]
    columns: TextColumns = field(default_factory=dict, kw_only=True)

    def __len__(self) -> int:
        return len(self.ids)

    def take(self, rows: Sequence[int]) -> Self:
        lists = {item.name: getattr(self, item.name) for item in fields(self) if item.name != "columns"}
        return replace(self, columns=_taken(self.columns, rows), **_taken(lists, rows))


def _taken(columns: Mapping[str, list[Any]], rows: Sequence[int]) -> dict[str, Any]:
    return {name: [values[row] for row in rows] for name, values in columns.items()}


@dataclass(frozen=True)
class Languages(_Rows):
    """A language with no name of its own has its id as name."""

    names: list[str]
    glottocodes: list[str]


@dataclass(frozen=True)
class Concepts(_Rows):
    """A concept with no name of its own has its id as name."""

    names: list[str]
    concepticon_ids: list[str]
    concepticon_glosses: list[str]


@dataclass(frozen=True)
class Forms(_Rows):
    languages: list[str]
    """Ids of `Wordlist.languages`."""
    concepts: list[str]
    """Ids of `Wordlist.concepts`. In a list with no concepts, all are ""."""
    forms: list[str]
    """A form is "" where the row has only a cognate set, or a LingPy or CLDF file has the word in another column."""
    values: list[str]
    """The word as its source wrote it; the form where the file has no such column."""
    segments: list[tuple[str, ...]]
    """Empty where the word is not segmented. A "+" segment separates morphemes."""
    cognates: list[tuple[str, ...]]
    """The sets that the whole word belongs to: none if it is uncoded, and seldom more than one."""
    partial_cognates: list[tuple[str, ...]]
    """A set per morpheme, in the word's order; empty where there is no such coding."""
    loans: list[bool | None]
    """None where the file does not say. In a file that marks only its loans, every other word is None."""
    lines: list[int]
    """Physical lines in `Wordlist.file`."""


@dataclass(frozen=True)
class Wordlist:
    """Every language and concept that a form names is in `languages` and `concepts`, which may list more."""

    forms: Forms
    languages: Languages
    concepts: Concepts
    file: str = ""
    """The file of the forms, as messages name it."""
    headers: Mapping[str, str] = field(default_factory=dict)
    """Which header of that file each field of `forms` came from, such as {"forms": "IPA"}."""
    tables: Mapping[str, TextColumns] = field(default_factory=dict)
    """A CLDF dataset's further tables as text, by file name ("loans.csv"). Each is parsed on first use."""

    def column(self, header: str) -> list[str] | None:
        """Any column of the forms as text, by its header in any letter case; None if there is none."""
        known = {name: text for text, name in self.headers.items()}
        names = [*self.forms.columns, *known]
        name = header if header in names else next((n for n in names if n.casefold() == header.casefold()), None)
        if name is None or name in self.forms.columns:
            return self.forms.columns.get(name or "")
        return [cell_text(cell) for cell in getattr(self.forms, known[name])]

    @property
    def column_names(self) -> list[str]:
        """The headers that `column` knows."""
        return list(dict.fromkeys([*self.headers.values(), *self.forms.columns]))

    def take(self, rows: Sequence[int]) -> Self:
        """These forms alone, with the languages and concepts that they name."""
        forms = self.forms.take(rows)
        languages, concepts = set(forms.languages), set(forms.concepts)
        return replace(
            self,
            forms=forms,
            languages=self.languages.take([row for row, key in enumerate(self.languages.ids) if key in languages]),
            concepts=self.concepts.take([row for row, key in enumerate(self.concepts.ids) if key in concepts]),
        )

    def find_languages(self, name: str) -> list[str]:
        """The ids that a user may mean: by id, else name, else Glottocode; exactly, else in any letter case."""
        keys = (self.languages.ids, self.languages.names, self.languages.glottocodes)
        for fold in (str, str.casefold):
            for texts in keys:
                found = [key for key, text in zip(keys[0], texts, strict=True) if text and fold(text) == fold(name)]
                if found:
                    return found
        return []


def is_numbered_by_concept(spread: Counter[Any], concepts: int) -> bool:
    """Whether ids start again in every concept, judging by the number of concepts that each occurs in.
    No morpheme is found in most of a wordlist's concepts, but the id 1 is."""
    return concepts >= 4 and max(spread.values(), default=0) > 0.7 * concepts


def cell_text(cell: str | tuple[str, ...] | bool | None) -> str:
    if isinstance(cell, tuple):
        return " ".join(cell)
    return {True: "true", False: "false", None: ""}[cell] if not isinstance(cell, str) else cell


def wordlist_of(languages: Sequence[str], concepts: Sequence[str], forms: Sequence[str], **given: Any) -> Wordlist:
    """A wordlist from parallel lists. Keywords are other fields of `Forms`; the rest get their empty values."""
    count = len(forms)
    defaults: dict[str, Any] = {
        "ids": [str(row + 1) for row in range(count)],
        "values": list(forms),
        **{name: [()] * count for name in ("segments", "cognates", "partial_cognates")},
        "loans": [None] * count,
        "lines": list(range(2, count + 2)),
    }
    language_ids, concept_ids = list(dict.fromkeys(languages)), list(dict.fromkeys(concepts))
    return Wordlist(
        Forms(languages=list(languages), concepts=list(concepts), forms=list(forms), **defaults | given),
        Languages(language_ids, list(language_ids), [""] * len(language_ids)),
        Concepts(concept_ids, list(concept_ids), [""] * len(concept_ids), [""] * len(concept_ids)),
    )
