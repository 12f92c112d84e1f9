"""The classifiers of the substrate study. Each is fitted to `coded` and gives the probability of the opposite."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from soundlaw.methods.lexicon.logistic import fit_logistic, sigmoid

SEED = 42
_CERTAINTY = 1e-3
_MOST_DENSE = 60


class Classifier(ABC):
    centre: np.ndarray

    @abstractmethod
    def probability(self, columns: np.ndarray) -> np.ndarray:
        """That each word is a candidate."""

    def contributions(self, columns: np.ndarray) -> np.ndarray:
        """How far the log-odds of a candidate fall when each feature in turn is set to its mean."""

        def log_odds(own: np.ndarray) -> np.ndarray:
            probability = self.probability(own).clip(_CERTAINTY, 1 - _CERTAINTY)
            return np.log(probability / (1 - probability))

        without = (np.where(left_out, self.centre, columns) for left_out in np.eye(columns.shape[1], dtype=bool))
        return log_odds(columns)[:, None] - np.column_stack([log_odds(own) for own in without])


Fit = Callable[[np.ndarray, np.ndarray], Classifier]


class Logistic(Classifier):
    """The paper balances the classes and standardises every column. Ours keeps the probabilities calibrated, and
    gives a numeric column about the spread of a binary one, so that the penalty treats them alike."""

    def __init__(self, columns: np.ndarray, coded: np.ndarray, *, as_published: bool = False) -> None:
        self.centre, self.slopes = columns.mean(axis=0), np.zeros(columns.shape[1])
        is_rare, indicators = (np.zeros(len(self.centre), bool), None) if as_published else _rare_indicators(columns)
        centre, dense = self.centre[~is_rare], columns if indicators is None else columns.compress(~is_rare, axis=1)
        spread = dense.std(axis=0)
        scale = 1 / np.where(spread > 1e-9, spread, np.inf)
        if not as_published:
            scale = np.where(((dense == 0) | (dense == 1)).all(axis=0), 1, 0.3 * scale)
        weights = _balanced(coded) if as_published else 1.0
        intercept, slopes = fit_logistic((dense - centre) * scale, ~coded, row_weights=weights, indicators=indicators)
        self.slopes[~is_rare], self.slopes[is_rare] = slopes[: len(scale)] * scale, slopes[len(scale) :]
        self.intercept = intercept + self.centre[is_rare] @ self.slopes[is_rare]

    def probability(self, columns: np.ndarray) -> np.ndarray:
        return sigmoid(self.intercept + (columns - self.centre) @ self.slopes)

    def contributions(self, columns: np.ndarray) -> np.ndarray:
        return (columns - self.centre) * self.slopes


def _rare_indicators(columns: np.ndarray) -> tuple[np.ndarray, Any]:
    """Which columns are seldom 1 and else 0, as one per language is, and those as a sparse array; none if few."""
    size, width = columns.shape
    if width <= _MOST_DENSE:
        return np.zeros(width, bool), None
    from scipy.sparse import csr_array

    cells = np.flatnonzero(columns != 0)
    rows, places = np.divmod(cells, width)
    is_rare = np.bincount(places, minlength=width) < size / 10
    is_rare[places[columns.take(cells) != 1]] = False
    kept = is_rare[places]
    entries = np.ones(kept.sum(), np.float32), (rows[kept], (np.cumsum(is_rare) - 1)[places[kept]])
    return is_rare, csr_array(entries, shape=(size, is_rare.sum()))


class GroupRate(Classifier):
    """A baseline: the share of candidates in the group that the one column numbers, or overall for a new group."""

    def __init__(self, columns: np.ndarray, coded: np.ndarray) -> None:
        self.centre, self._overall = columns.mean(axis=0), 1 - coded.mean()
        groups, group = np.unique(columns[:, 0], return_inverse=True)
        self._rates = dict(zip(groups.tolist(), np.bincount(group, ~coded) / np.bincount(group), strict=True))

    def probability(self, columns: np.ndarray) -> np.ndarray:
        return np.array([self._rates.get(group, self._overall) for group in columns[:, 0].tolist()])


class Boosted(Classifier):
    def __init__(self, columns: np.ndarray, coded: np.ndarray) -> None:
        import xgboost

        self._matrix = partial(xgboost.DMatrix, nthread=1)
        settings = {"objective": "binary:logistic", "max_depth": 4, "eta": 0.05, "seed": SEED, "nthread": 1}
        self._trees = xgboost.train(settings, self._matrix(columns, coded), 300)

    def probability(self, columns: np.ndarray) -> np.ndarray:
        return 1 - self._trees.inplace_predict(columns).astype(float)

    def contributions(self, columns: np.ndarray) -> np.ndarray:
        """XGBoost's own TreeSHAP values."""
        return -self._trees.predict(self._matrix(columns), pred_contribs=True)[:, :-1].astype(float)


class Forest(Classifier):
    """500 trees with balanced class weights. The bootstrap is drawn here, since newer releases of scikit-learn's
    forest apply class weights in another way than the one the paper used."""

    def __init__(self, columns: np.ndarray, coded: np.ndarray) -> None:
        from sklearn import config_context
        from sklearn.tree import DecisionTreeRegressor

        self.centre, self._trees = columns.mean(axis=0), []
        data, target, weights = columns.astype(np.float32), (~coded).astype(float), _balanced(coded)
        random = np.random.RandomState()
        # With two classes, squared error picks the splits that Gini impurity does, and needs no encoding.
        learner = DecisionTreeRegressor(min_samples_leaf=5, max_features="sqrt", random_state=random)
        with config_context(assume_finite=True, skip_parameter_validation=True):
            for seed in np.random.RandomState(SEED).randint(np.iinfo(np.int32).max, size=500).tolist():
                random.seed(seed)
                drawn = np.bincount(random.randint(0, len(data), len(data)), minlength=len(data))
                random.seed(seed)
                self._trees.append(learner.fit(data, target, weights * drawn, check_input=False).tree_)

    def probability(self, columns: np.ndarray) -> np.ndarray:
        data = columns.astype(np.float32)
        return np.mean([tree.predict(data).ravel() for tree in self._trees], axis=0)


class Bagged(Classifier):
    """Positive-unlabelled bagging (Mordelet and Vert 2014). Only the coded words are sure of their label, so each
    member sees all of them, and the candidates drawn with replacement."""

    def __init__(
        self, columns: np.ndarray, coded: np.ndarray, *, fit: Fit, bags: int, rng: np.random.Generator
    ) -> None:
        sure, unsure = np.flatnonzero(coded), np.flatnonzero(~coded)
        samples = (np.r_[sure, rng.choice(unsure, len(unsure))] for _ in range(bags))
        self._members = [fit(columns[rows], coded[rows]) for rows in samples]

    def probability(self, columns: np.ndarray) -> np.ndarray:
        return np.mean([member.probability(columns) for member in self._members], axis=0)

    def contributions(self, columns: np.ndarray) -> np.ndarray:
        return np.mean([member.contributions(columns) for member in self._members], axis=0)


def classifier(name: str, *, as_published: bool, bags: int, rng: np.random.Generator) -> Fit:
    fits: dict[str, Fit] = {
        "logistic": partial(Logistic, as_published=as_published),
        "xgboost": Boosted,
        "forest": Forest,
    }
    return partial(Bagged, fit=fits[name], bags=bags, rng=rng) if bags else fits[name]


def _balanced(coded: np.ndarray) -> np.ndarray:
    return len(coded) / (2 * np.bincount(coded)[coded.astype(int)])
