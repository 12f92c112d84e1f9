"""A P-map from confusions (White 2017): the weights of a MaxEnt grammar that hears each sound as listeners did.

Each stimulus is an input and each response a candidate, and hearing x as y violates only *Map(x,y). So the odds of
y against the right response are exp(-weight), and the optimum is a fixed point that needs no matrix of violations.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from soundlaw.model.confusions import Confusions
from soundlaw.model.prior import map_name, mapped_sounds

_MAX_STEPS = 200_000


@dataclass(frozen=True, eq=False)
class PMap:
    """By stimulus and response. A weight is NaN where there are no data; `floored` pairs were never confused."""

    sounds: tuple[str, ...]
    weights: np.ndarray
    probabilities: np.ndarray
    floored: np.ndarray
    converged: bool


def fit(confusions: Confusions, *, symmetric: bool) -> PMap:
    """A pair that was never confused would have an infinite weight, so it is given half of the smallest count."""

    def pooled(cells: np.ndarray) -> np.ndarray:
        return cells + cells.T if symmetric else cells

    counts = confusions.counts
    same, played = np.eye(len(counts), dtype=bool), np.broadcast_to(counts.any(1, keepdims=True), counts.shape)
    known = pooled(played.astype(int))
    floored = (known > 0) & (pooled(counts) == 0) & ~same
    counts = counts + (floored & played) * counts[counts > 0].min() / 2 / np.maximum(known, 1)
    confused, totals = pooled(counts), counts.sum(1, keepdims=True)
    odds, converged = np.ones_like(counts), False
    for _ in range(_MAX_STEPS):
        # What a response at even odds is expected to count. Odds of at most 1 are weights of at least 0.
        expected = pooled(np.broadcast_to(totals / odds.sum(1, keepdims=True), counts.shape))
        better = np.minimum(np.divide(confused, expected, out=np.ones_like(odds), where=(known > 0) & ~same), 1)
        converged, odds = bool(np.abs(better / odds - 1).max() < 1e-12), better
        if converged:
            break
    weights = np.where(known > 0, 0.0 - np.log(odds), np.nan)
    return PMap(confusions.sounds, weights, odds / odds.sum(1, keepdims=True), floored, converged)


def all_maps(pmap: PMap, *, symmetric: bool) -> dict[str, tuple[int, int]]:
    """Every *Map constraint that has a weight, with its stimulus and response."""
    pairs = np.argwhere(np.isfinite(pmap.weights)).tolist()
    return {map_name(pmap.sounds[x], pmap.sounds[y]): (x, y) for x, y in pairs if (x < y if symmetric else x != y)}


def maps_among(constraints: Sequence[str], sounds: Sequence[str]) -> dict[str, tuple[int, int]]:
    """The *Map constraints among these, with their stimulus and response."""
    pairs = {name: pair for name in constraints if (pair := mapped_sounds(name))}
    return {name: (sounds.index(x), sounds.index(y)) for name, (x, y) in pairs.items()}


def predictions(confusions: Confusions, pmap: PMap) -> dict[str, Any]:
    played, sounds = confusions.counts.any(1), np.array(confusions.sounds, dtype=object)
    counts = confusions.counts[played]
    return {
        "stimulus": np.repeat(sounds[played], len(sounds)),
        "response": np.tile(sounds, len(counts)),
        "count": counts.ravel(),
        "observed": (counts / counts.sum(1, keepdims=True)).ravel(),
        "probability": pmap.probabilities[played].ravel(),
        "weight": pmap.weights[played].ravel(),
    }
