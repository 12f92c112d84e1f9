"""What a loanword detector is given, and what it gives back."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Self

import numpy as np


@dataclass(frozen=True, eq=False)
class Labels:
    """A word with no label has the fold `folds`, one past the last, and its `loan` is False."""

    loan: np.ndarray
    fold: np.ndarray
    folds: int

    @cached_property
    def known(self) -> np.ndarray:
        return self.fold < self.folds


def folds_by_text(texts: Sequence[str], folds: int) -> list[int]:
    """Equal texts share a fold, whatever the order of the rows and whatever else the list has."""
    return [zlib.crc32(text.encode()) % folds for text in texts]


@dataclass(frozen=True, eq=False)
class Detection:
    """A row per word. `contributions` has a column per kind of evidence, and `cue` is its most telling n-gram."""

    probability: np.ndarray
    predicted: np.ndarray
    contributions: np.ndarray
    cue: np.ndarray

    @classmethod
    def blank(cls, words: int, kinds: int) -> Self:
        return cls(np.full(words, np.nan), np.zeros(words, bool), np.zeros((words, kinds)), np.full(words, "", object))

    def fill(self, rows: np.ndarray, part: Self, own: np.ndarray | slice = slice(None)) -> None:
        for field in fields(self):
            getattr(self, field.name)[rows] = getattr(part, field.name)[own]
