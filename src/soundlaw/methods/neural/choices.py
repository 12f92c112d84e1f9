"""Languages as arrays of feature values, and forced choices between a network's options."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from soundlaw.model.features import MINUS, Features
from soundlaw.model.language import Language
from soundlaw.model.segmenter import Segmenter

ALL = "all"

Score = tuple[np.ndarray, dict[str, np.ndarray]]


def forms_of(language: Language) -> list[str]:
    return [*language.inputs, *language.outputs, *language.foils]


def feature_vectors(features: Features) -> dict[str, np.ndarray]:
    """Plus is 1, minus -1 and unspecified 0. A scale is spread from -1 to 1, which is the range of the outputs."""
    values = np.array(features.values, dtype=float)
    tops = np.nan_to_num(values, nan=MINUS).max(axis=0)
    vectors = np.nan_to_num(2 * values / np.where(tops > 0, tops, 1) - 1)
    return dict(zip(features.segments, vectors, strict=True))


def one_hot_vectors(segments: Iterable[str]) -> dict[str, np.ndarray]:
    names = sorted(set(segments))
    return dict(zip(names, np.eye(len(names)), strict=True))


@dataclass(frozen=True)
class Items:
    """Forms are languages × mappings × positions × features. Zeros pad short forms, and mappings of frequency 0
    pad small languages. `types` gives, per language, each trial type's weights on the mappings."""

    inputs: np.ndarray
    outputs: np.ndarray
    foils: np.ndarray
    shares: np.ndarray
    types: list[dict[str, np.ndarray]]

    @classmethod
    def of(cls, languages: Sequence[Language], vectors: Mapping[str, np.ndarray], length: int) -> Self:
        mappings = max(len(language.inputs) for language in languages)
        forms = np.zeros((3, len(languages), mappings, length, len(next(iter(vectors.values())))), np.float32)
        frequencies = np.zeros((len(languages), mappings))
        types: list[dict[str, np.ndarray]] = [{} for _ in languages]
        for number, language in enumerate(languages):
            split = Segmenter(forms_of(language), vectors).split
            frequencies[number, : len(language.inputs)] = language.frequencies
            rows = zip(language.inputs, language.outputs, language.foils, language.types, strict=True)
            for row, (underlying, surface, foil, kind) in enumerate(rows):
                foil = foil or underlying
                for role, form in enumerate((underlying, surface, foil)):
                    for position, segment in enumerate(split(form)):
                        forms[role, number, row, position] = vectors[segment]
                if foil != surface and frequencies[number, row]:
                    weights = types[number].setdefault(kind or ALL, np.zeros(mappings))
                    weights[row] = frequencies[number, row]
        return cls(forms[0], forms[1], forms[2], frequencies / frequencies.sum(axis=1, keepdims=True), types)

    @property
    def batch(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        return self.inputs, self.outputs, self.shares

    def score(self, produced: np.ndarray) -> list[Score]:
        """Per language, each run's mean squared error, and its accuracy by trial type.

        Accuracy is the distance from the wrong options over that from both; distances are averaged within a type
        first. `all` is the mean of the types, by their frequency.
        """
        right, wrong = (((produced - own[:, None]) ** 2).mean(axis=(3, 4)) for own in (self.outputs, self.foils))
        scores = []
        for near, far, shares, types in zip(right, wrong, self.shares, self.types, strict=True):
            accuracy = {kind: (far @ weights) / ((near + far) @ weights) for kind, weights in types.items()}
            if accuracy:
                sizes = [weights.sum() for weights in types.values()]
                accuracy[ALL] = np.average(list(accuracy.values()), axis=0, weights=sizes)
            scores.append((near @ shares, accuracy))
        return scores


def _over_runs(name: str, values: np.ndarray) -> dict[str, float | None]:
    error = values.std(ddof=1) / np.sqrt(len(values)) if len(values) > 1 else None
    return {name: values.mean(dtype=float), f"{name}_se": error}


def tabulate(names: Sequence[str], history: Sequence[Sequence[list[Score]]]) -> dict[str, Any]:
    """`history` has, from epoch 0, the scores on the training items and then on the test items, if there are any."""
    curves: list[dict[str, Any]] = []
    choices: list[dict[str, Any]] = []
    for epoch, scores in enumerate(history):
        for name, (errors, _), (test_errors, accuracy) in zip(names, scores[0], scores[-1], strict=True):
            key = {"trained_on": name, "epoch": epoch}
            curves.append(
                key
                | _over_runs("mse", errors)
                | (_over_runs("test_mse", test_errors) if len(scores) > 1 else {})
                | (_over_runs("accuracy", accuracy[ALL]) if accuracy else {})
            )
            choices += [key | {"type": kind} | _over_runs("accuracy", values) for kind, values in accuracy.items()]
    last = curves[-1]["epoch"]
    return {
        "curves": sorted(curves, key=lambda row: names.index(row["trained_on"])),
        "choices": sorted(choices, key=lambda row: (names.index(row["trained_on"]), row["type"])),
        "summary": curves[-len(names) :],
        "accuracy": [row for row in choices if row["epoch"] == last],
    }
