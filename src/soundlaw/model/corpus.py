"""Lists of words, how they are spelled, and what speakers think of them."""

from dataclasses import dataclass
from functools import cached_property
from itertools import chain

Word = tuple[str, ...]


@dataclass(frozen=True)
class Corpus:
    """Parallel lists. `texts` are the words as written; `spellings` are there when the file has both segments
    and spelling."""

    texts: list[str]
    counts: list[float]
    labels: list[str]
    lines: list[int]
    file: str
    spellings: list[str] | None = None

    @cached_property
    def words(self) -> list[Word]:
        """The texts split at spaces."""
        return [tuple(text.split()) for text in self.texts]

    @cached_property
    def symbols(self) -> set[str]:
        return set(chain.from_iterable(self.words))

    @cached_property
    def is_spaced(self) -> bool:
        """Whether spaces part segments, and not the words of an occasional phrase."""
        spaced = sum(len(word) > 1 for word in self.words)
        return spaced > sum(len(word) == 1 and len(word[0]) > 2 for word in self.words)


@dataclass(frozen=True)
class Profile:
    """An orthography profile: each grapheme's segments, of which there may be none."""

    graphemes: dict[str, Word]


@dataclass(frozen=True)
class Judgments:
    """Parallel lists. Text that the file lacks is empty."""

    items: Corpus
    ratings: list[float | None]
    groups: list[str]
    conditions: list[str]
