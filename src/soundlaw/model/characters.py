"""Concepts as phylogenetic characters: the words attested for each, and which tip has which."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

Word = tuple[str, ...]
"""A word's morphemes, or its one cognate set."""
ABSENT: Word = ()

Split = Literal["spaces", "characters", "none"]


@dataclass(frozen=True)
class Character:
    """Taxon `taxa[i]` has the state `codes[i]`. A taxon listed twice has synonyms, and one not listed is unknown.
    Under likelihood, `weights[i]` is how well the state fits what the taxon has; by default 1."""

    concept: str
    states: list[Word]
    taxa: list[int]
    codes: list[int]
    weights: list[float] | None = None


@dataclass(frozen=True)
class CostTable:
    """The cost of a parent's word becoming a child's, by (concept, parent, child). The concept "" is any."""

    costs: Mapping[tuple[str, str, str], float]


@dataclass(frozen=True)
class Gold:
    """The ancestor's known words, by concept."""

    words: Mapping[str, list[str]]


def split_word(text: str, split: Split) -> Word:
    if split == "spaces":
        return tuple(morpheme for morpheme in text.split() if morpheme != "+")
    if split == "characters":
        return tuple("".join(text.split()))
    return (text,) if text else ()


def spell_word(word: Word, split: Split) -> str:
    return ("" if split == "characters" else " ").join(word) or "-"
