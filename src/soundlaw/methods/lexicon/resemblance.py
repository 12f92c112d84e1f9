"""Edit distances between words."""

import re
from collections.abc import Sequence

import numpy as np
from rapidfuzz.distance import Indel, Levenshtein
from rapidfuzz.process import cdist

_BLOCK_CELLS = 4_000_000
# Letters that loans often swap, in the manner of Dolgopolsky's classes. The first stands for the rest.
_CLASSES = "aɑæɐʌ eɛəɘ iɪɨıyjɯ oɔøœɒ uʊwʉ pbfvɓɸβ tdθðɗʈɖ kgqcxɣχɡʁ szʃʒʂʐɕ lrɾɽɬɭł nŋɲɳ"
_CLASS_OF = {ord(letter): own[0] for own in _CLASSES.split() for letter in own} | dict.fromkeys(map(ord, "hʔʕ"), "")
_DOUBLED = re.compile(r"(.)(?=\1)")


def distances(first: Sequence[str], second: Sequence[str]) -> np.ndarray:
    """Levenshtein distance over the length of the longer word, for every pair."""
    return cdist(first, second, scorer=Levenshtein.normalized_distance, dtype=np.float64)


def nearest(words: Sequence[str], others: Sequence[str], count: int) -> tuple[np.ndarray, np.ndarray]:
    """For each word, the places of its `count` nearest others, nearest first, and their distances."""
    count = min(count, len(others))
    places, lengths = np.zeros((len(words), count), dtype=int), np.zeros((len(words), count))
    step = max(1, _BLOCK_CELLS // max(len(others), 1))
    for start in range(0, len(words), step):
        block = distances(words[start : start + step], others)
        rows = np.arange(len(block))
        for rank in range(count):
            best = block.argmin(axis=1)
            places[start + rows, rank], lengths[start + rows, rank] = best, block[rows, best]
            block[rows, best] = np.inf
    return places, lengths


def sound_classes(word: str) -> str:
    return _DOUBLED.sub("", word.translate(_CLASS_OF))


def likeness(letters: Sequence[str], classes: Sequence[str]) -> np.ndarray:
    """From 0 to 1 for every pair: the share of letters and of sound classes that two words have in common,
    in order. It is discounted for short words, which match by chance."""
    shared = sum(cdist(own, own, scorer=Indel.normalized_similarity) for own in (letters, classes)) / 2
    length = np.array([len(word) for word in letters], dtype=np.float32)
    shorter = np.minimum.outer(length, length)
    return shared * shorter / (shorter + 1)
