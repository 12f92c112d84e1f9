"""Clusters of words by edit distance."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from soundlaw.methods.lexicon.resemblance import distances

MOST_CLUSTERED = 1500
MOST_LEAVES = 50
WARD_CUTS = range(5, 31)
DBSCAN_RADII = (0.3, 0.35, 0.4, 0.45, 0.5)
DBSCAN_POINTS = (3, 4, 5)
RANDOM_SAMPLES = 10


def silhouette(apart: np.ndarray, cluster: np.ndarray) -> float:
    """The mean silhouette, in which a word that is alone in its cluster counts 0."""
    _, own, sizes = np.unique(cluster, return_inverse=True, return_counts=True)
    rows = np.arange(len(own))
    sums = apart @ (own[:, None] == np.arange(len(sizes)))
    inside = sums[rows, own] / np.maximum(sizes[own] - 1, 1)
    sums[rows, own] = np.inf
    outside = (sums / sizes).min(axis=1)
    return float(np.mean((outside - inside) / np.maximum(np.maximum(inside, outside), 1e-12) * (sizes[own] > 1)))


def best_ward(apart: np.ndarray) -> dict[str, Any]:
    """The cut of Ward's tree that has the best silhouette."""
    from scipy.cluster.hierarchy import fcluster

    merges = _ward(apart)
    cuts = (fcluster(merges, most, "maxclust") for most in WARD_CUTS)
    return _best(
        [{"clusters": cut.max(), "silhouette": silhouette(apart, cut)} for cut in cuts if 1 < cut.max() < len(cut)]
    )


def best_dbscan(apart: np.ndarray) -> dict[str, Any]:
    """The setting of DBSCAN that has the best silhouette, over the words that it does not call noise."""
    from sklearn.cluster import dbscan

    tried = []
    for radius in DBSCAN_RADII:
        for points in DBSCAN_POINTS:
            cluster = dbscan(apart, radius, min_samples=points, metric="precomputed")[1]
            if cluster.max() > 0:
                kept = cluster >= 0
                score = silhouette(apart[np.ix_(kept, kept)], cluster[kept])
                found = {"clusters": cluster.max() + 1, "noise": (~kept).sum(), "silhouette": score}
                tried.append(found | {"radius": radius, "points": points})
    return _best(tried)


def compare_clusterings(words: Sequence[str], others: Sequence[str], rng: np.random.Generator) -> list[dict[str, Any]]:
    """Ward and DBSCAN on the first of the words, and as a baseline Ward on random samples of as many others."""
    words = words[:MOST_CLUSTERED]
    if len(words) <= min(WARD_CUTS):
        return []
    apart = distances(words, words)
    rows = [{"method": "ward", **best_ward(apart)}, {"method": "dbscan", **best_dbscan(apart)}]
    if len(others) >= len(words):
        samples = (
            [others[n] for n in rng.choice(len(others), len(words), replace=False)] for _ in range(RANDOM_SAMPLES)
        )
        scores = [best_ward(distances(sample, sample)).get("silhouette", np.nan) for sample in samples]
        rows.append({"method": "ward on random coded words", "silhouette": np.mean(scores)})
    return [row | {"forms": len(words)} for row in rows]


def dendrogram(words: Sequence[str], labels: Sequence[str]) -> list[dict[str, Any]]:
    """Ward's tree of the first words, as a row per node: the leaves, then each merge of two earlier nodes."""
    words = words[:MOST_LEAVES]
    nodes: list[dict[str, Any]] = [{"label": label, "height": 0.0} for label in labels[: len(words)]]
    if len(words) > 1:
        merges = _ward(distances(words, words))
        nodes += [{"left": int(left), "right": int(right), "height": height} for left, right, height, _ in merges]
    return [{"node": number, "label": "", "left": None, "right": None} | node for number, node in enumerate(nodes)]


def _ward(apart: np.ndarray) -> np.ndarray:
    from scipy.cluster.hierarchy import linkage

    return linkage(apart[np.triu_indices(len(apart), 1)], "ward")


def _best(tried: list[dict[str, Any]]) -> dict[str, Any]:
    return max(tried, key=lambda found: found["silhouette"], default={})
