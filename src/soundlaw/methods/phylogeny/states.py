"""From a wordlist to states: which column holds them, how it splits into morphemes, and which tip has which."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from soundlaw.model.characters import ABSENT, Character, Split, Word, split_word
from soundlaw.model.wordlist import Wordlist

_CHINESE = re.compile("[\u3400-\u9fff\U00020000-\U0003ffff]")


@dataclass(frozen=True)
class Coding:
    """`words` has each form's states: none if it is uncoded, and several if it is in several cognate sets."""

    words: list[tuple[Word, ...]]
    split: Split
    is_spelling: bool
    """Whether the forms themselves stand in for a coding, for want of one."""

    @property
    def is_partial(self) -> bool:
        return any(len(word) > 1 for words in self.words for word in words)


def code_words(wordlist: Wordlist, column: str | None, split: Split | None, literal: bool = False) -> Coding:
    """With no column named: the partial cognates, else the cognate sets, else the forms.
    A question mark is no coding, unless it is read as `literal`."""
    uncoded = ("", "-") if literal else ("", "-", "?")
    forms, named = wordlist.forms, wordlist.column(column) if column else None
    if not column and not any(forms.partial_cognates) and not any(forms.cognates):
        # The header under which List (2016) gives each word's morphemes.
        named = wordlist.column("partial")
    is_cognate_column = bool(column) and str(column).casefold() == wordlist.headers.get("cognates", "").casefold()
    cells: Sequence[tuple[str, ...]]
    if named is not None and not is_cognate_column:
        cells, guess = [(text,) for text in named], "spaces"
    elif any(forms.partial_cognates) and not column:
        cells, guess = [(" ".join(sets),) for sets in forms.partial_cognates], "spaces"
    elif any(forms.cognates) or column:
        cells, guess = forms.cognates, "none"
    else:
        cells, guess = [(form,) for form in forms.forms], "forms"
    distinct = set(cells)
    texts = [text for cell in distinct for text in cell if text not in uncoded]
    # In Chinese writing a character is a morpheme. Cognate ids in a matrix are numbers, and spaces part them.
    is_chinese = guess != "none" and _most(texts, _CHINESE.search) and not _most(texts, lambda text: " " in text)
    is_numbers = guess == "forms" and _most(texts, lambda text: text.replace(" ", "").isdecimal())
    chosen: Split = split or ("characters" if is_chinese else "spaces" if guess == "spaces" or is_numbers else "none")
    words = {cell: tuple(filter(None, (split_word(t, chosen) for t in cell if t not in uncoded))) for cell in distinct}
    is_spelling = guess == "forms" and not (split or is_chinese or is_numbers)
    return Coding([words[cell] for cell in cells], chosen, is_spelling)


def _most(texts: Sequence[str], test: Any) -> bool:
    return 2 * sum(bool(test(text)) for text in texts) > len(texts)


@dataclass(frozen=True)
class Evidence:
    """`forms` has, for each state of each character, the form in every taxon that has it."""

    characters: list[Character]
    forms: list[list[dict[int, str]]]
    uncoded: int


def gather(
    wordlist: Wordlist, coding: Coding, languages: Sequence[str], rows: Iterable[int], absent: bool = False
) -> Evidence:
    """`languages` has each taxon's language. With `absent`, having no word is a state, and not an unknown."""
    taxa_of = defaultdict(list)
    for taxon, language in enumerate(languages):
        taxa_of[language].append(taxon)
    found: dict[str, dict[Word, dict[int, str]]] = {concept: defaultdict(dict) for concept in wordlist.concepts.ids}
    forms, uncoded = wordlist.forms, 0
    for row in rows:
        for taxon in taxa_of.get(forms.languages[row], ()):
            uncoded += not coding.words[row]
            for word in coding.words[row]:
                found[forms.concepts[row]][word].setdefault(taxon, forms.forms[row])
    characters, attested = [], []
    for concept, words in found.items():
        if words:
            holders = {word: words[word] for word in sorted(words)}
            if absent:
                holders[ABSENT] = dict.fromkeys(sorted(set(range(len(languages))).difference(*words.values())), "")
            taxa = [taxon for own in holders.values() for taxon in own]
            codes = [code for code, own in enumerate(holders.values()) for _ in own]
            characters.append(Character(concept, list(holders), taxa, codes))
            attested.append(list(holders.values()))
    return Evidence(characters, attested, uncoded)


@dataclass(frozen=True)
class Presences:
    """A character for each word, with the states absent (0) and present (1), and which word of which concept it is."""

    characters: list[Character]
    concepts: list[int]
    codes: list[int]


def presences(characters: Sequence[Character], singletons: bool) -> Presences:
    """A language that has other words for the concept lacks this one. Without `singletons`, a word needs two."""
    split = Presences([], [], [])
    for number, character in enumerate(characters):
        known = list(dict.fromkeys(character.taxa))
        holders: list[set[int]] = [set() for _ in character.states]
        for taxon, code in zip(character.taxa, character.codes, strict=True):
            holders[code].add(taxon)
        for code, (word, own) in enumerate(zip(character.states, holders, strict=True)):
            if word != ABSENT and (singletons or len(own) > 1):
                codes = list(map(own.__contains__, known))
                split.characters.append(Character(character.concept, [ABSENT, word], known, codes))  # type: ignore[arg-type]
                split.concepts.append(number)
                split.codes.append(code)
    return split
