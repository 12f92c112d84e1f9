"""pybor's dual Markov model (Miller et al. 2020): a trigram model of inherited words against one of loans."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from soundlaw.methods.lexicon.detection import Detection, Labels
from soundlaw.methods.lexicon.words import Words, greatest_of_runs

KINDS = ("sounds",)
DISCOUNT = 0.3
_START, _END, _UNKNOWN = range(3)


class Trigrams:
    """The trigrams of padded words, indexed once so that a model is a count over their types."""

    def __init__(self, words: Sequence[Sequence[str]]) -> None:
        self.symbols = ["#", "#", "?", *dict.fromkeys(chain.from_iterable(words))]
        code = {symbol: number for number, symbol in enumerate(self.symbols)}
        lengths = np.array([len(word) for word in words])
        # A word of n symbols has n + 2 trigrams, the last of which (x, end, end) is counted but not scored.
        self.word = np.repeat(np.arange(len(words)), lengths + 2)
        self.starts = np.r_[0, np.cumsum(lengths + 2)]
        last = np.full(len(self.word), _END)
        inside = np.arange(len(last)) - self.starts[self.word] < lengths[self.word]
        last[inside] = [code[symbol] for symbol in chain.from_iterable(words)]
        first, middle = np.roll(last, 2), np.roll(last, 1)
        first[self.starts[:-1]] = first[self.starts[:-1] + 1] = middle[self.starts[:-1]] = _START
        size = len(self.symbols)
        keys, self.type = np.unique((first * size + middle) * size + last, return_inverse=True)
        self.types = np.array([keys // size**2, keys // size % size, keys % size])
        self.scored = self.types[1] != _END
        self.predictions = lengths + 1

    def surprisal(self, training: np.ndarray) -> np.ndarray:
        """Bits for each type of trigram, under the model of the words that `training` marks."""
        size = len(self.symbols)
        counts = np.bincount(self.type[training[self.word]], minlength=self.types.shape[1])
        kept = np.bincount(self.types[1], counts, size) >= 2
        kept[[_START, _END, _UNKNOWN]] = True
        first, middle, last = np.where(kept, np.arange(size), _UNKNOWN)[self.types]
        # Every bigram that can be a history's follower is the start of a trigram.
        bigrams = first * size + middle
        probability = _discounted(bigrams, counts, middle * size + last, size, 1 / kept.sum())
        trigrams = bigrams * size + last
        return -np.log2(_discounted(trigrams, counts, trigrams, size, probability)) * self.scored

    def spelled(self, trigram: int) -> str:
        return "".join(self.symbols[symbol] for symbol in self.types[:, trigram].tolist()).replace("##", "#")


def detect(words: Words, labels: Labels, rows: np.ndarray) -> Detection:
    """A word is a loan if it has the lower entropy under the loans of the other folds."""
    loan, fold = labels.loan[rows], labels.fold[rows]
    trigrams = Trigrams([words.segments[row] or words.forms[row] for row in rows.tolist()])
    saved = np.zeros(len(trigrams.word))
    for held_out in np.unique(fold):
        training = (fold != held_out) & labels.known[rows]
        advantage = trigrams.surprisal(training & ~loan) - trigrams.surprisal(training & loan)
        test = (fold == held_out)[trigrams.word]
        saved[test] = advantage[trigrams.type[test]]
    bits = np.add.reduceat(saved, trigrams.starts[:-1])
    per_symbol = bits / trigrams.predictions
    strongest = trigrams.type[greatest_of_runs(saved * np.sign(bits)[trigrams.word], trigrams.starts)]
    telling, place = np.unique(strongest, return_inverse=True)
    cue = np.array([trigrams.spelled(trigram) for trigram in telling], dtype=object)[place]
    return Detection(1 / (1 + 2**-per_symbol), per_symbol > 0, per_symbol[:, None] * np.log(2), cue)


def _discounted(
    seen: np.ndarray, counts: np.ndarray, asked: np.ndarray, size: int, shorter: np.ndarray | float
) -> np.ndarray:
    """Absolute discounting. An n-gram is the number history × size + follower, and `seen` may repeat one."""
    ngrams, place = np.unique(np.r_[asked, seen] if asked is not seen else seen, return_inverse=True)
    count = np.bincount(place[-len(seen) :], counts, len(ngrams))
    history = np.r_[0, np.cumsum(np.diff(ngrams // size) > 0)]
    own = place[: len(asked)]
    total, followers = np.bincount(history, count)[history[own]], np.bincount(history, count > 0)[history[own]]
    mass = np.maximum(count[own] - DISCOUNT, 0) + DISCOUNT * followers * shorter
    return np.where(total > 0, mass / np.maximum(total, 1), shorter)
