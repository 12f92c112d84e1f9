"""Text that explains a ranking to the person who reviews it."""

from collections.abc import Sequence

import numpy as np

from soundlaw.methods.lexicon.resemblance import distances
from soundlaw.methods.lexicon.words import Words

MOST_REASONS = 3
_LEAST_LOG_ODDS = 0.05


def reasons(contributions: np.ndarray, names: Sequence[str]) -> str:
    """One word's largest contributions to its log-odds, such as "sounds +1.4; meaning -0.3"."""
    largest = sorted(zip(contributions.tolist(), names, strict=True), key=lambda pair: -abs(pair[0]))[:MOST_REASONS]
    return "; ".join(f"{name} {value:+.1f}" for value, name in largest if abs(value) >= _LEAST_LOG_ODDS)


def counterparts(words: Words, keys: Sequence[str], rows: np.ndarray, among: np.ndarray, count: int) -> list[str]:
    """For each of `rows`, the nearest words for its concept in other languages, of those that `among` marks.

    Words are compared by their `keys`.
    """
    texts = dict.fromkeys(rows.tolist(), "")
    asked = np.isin(np.arange(len(words)), rows)
    for concept in words.by_concept():
        own, others = concept[asked[concept]], concept[among[concept]]
        if len(own) and len(others):
            apart = distances([keys[row] for row in own.tolist()], [keys[row] for row in others.tolist()])
            apart[words.language[own, None] == words.language[others]] = np.inf
            for row, lengths in zip(own.tolist(), apart, strict=True):
                texts[row] = "; ".join(
                    f"{words.languages[others[place]]} {words.forms[others[place]]} ({lengths[place]:.2f})"
                    for place in np.argsort(lengths, kind="stable")[:count]
                    if lengths[place] <= 1
                )
    return list(texts.values())
