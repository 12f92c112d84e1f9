"""How well one learner does on each of several patterns."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Difficulty:
    """`scores` has one value or several runs for each pattern. `errors` are standard errors that the file states."""

    learner: str
    measure: Literal["error", "accuracy"]
    scores: dict[str, list[float]]
    errors: dict[str, float]
