"""Orders of difficulty, easiest first, and how far one agrees with another. A tier is a list of tied patterns."""

import itertools
import math
import statistics
from collections.abc import Sequence
from typing import Any

from soundlaw.model.difficulty import Difficulty

Tiers = list[list[str]]


def parsed(text: str) -> Tiers:
    """From `A > {B, C} > D`."""
    return [[name.strip() for name in tier.strip("{} ").split(",")] for tier in text.split(">")]


def written(tiers: Tiers) -> str:
    return " > ".join(tier[0] if len(tier) == 1 else "{" + ", ".join(tier) + "}" for tier in tiers)


class Scores:
    """Two patterns differ when their means are more than `margin` standard errors of the difference apart."""

    def __init__(self, difficulty: Difficulty, patterns: Sequence[str], margin: float) -> None:
        self._margin, self._sign = margin, 1 if difficulty.measure == "accuracy" else -1
        runs = {pattern: difficulty.scores[pattern] for pattern in patterns}
        self.means = {pattern: statistics.fmean(own) for pattern, own in runs.items()}
        self.errors = {
            pattern: statistics.stdev(own) / math.sqrt(len(own)) if len(own) > 1 else difficulty.errors.get(pattern)
            for pattern, own in runs.items()
        }

    def is_easier(self, one: str, other: str) -> bool:
        error = math.hypot(self.errors[one] or 0, self.errors[other] or 0)
        return self._sign * (self.means[one] - self.means[other]) > self._margin * error

    def tiers(self) -> Tiers:
        """A > stands only where everything before it is easier than everything after it."""
        ranked = sorted(self.means, key=lambda pattern: -self._sign * self.means[pattern])
        cuts = [
            cut
            for cut in range(len(ranked) + 1)
            if all(self.is_easier(*pair) for pair in itertools.product(ranked[:cut], ranked[cut:]))
        ]
        return [[name for name in self.means if name in ranked[start:end]] for start, end in itertools.pairwise(cuts)]

    def against(self, observed: Tiers) -> dict[str, Any]:
        """Of the pairs that `observed` orders, how many these scores order alike, leave tied and reverse."""
        pairs = [pair for tiers in itertools.combinations(observed, 2) for pair in itertools.product(*tiers)]
        alike = sum(self.is_easier(easy, hard) for easy, hard in pairs)
        reversed_ = sum(self.is_easier(hard, easy) for easy, hard in pairs)
        return {"alike": alike, "tied": len(pairs) - alike - reversed_, "reversed": reversed_}
