"""Ways to hold out words, and the scores of a classifier under each."""

import string
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from soundlaw.methods.lexicon.classifiers import Fit, GroupRate, Logistic
from soundlaw.methods.lexicon.scoring import auc, mean, precision_recall_f1
from soundlaw.methods.lexicon.study import Features, Study
from soundlaw.methods.lexicon.words import NO_CONCEPT, grouped

STRATIFIED, CONCEPT, LANGUAGE, BOTH, SHUFFLED = (
    "stratified",
    "new-concept",
    "new-language",
    "new-language-and-concept",
    "shuffled-labels",
)
SHAPE, SCREENING = "shape", "screening"
MOST_LANGUAGE_FOLDS = 10
CROSSED_REPEATS = 3


@dataclass(frozen=True, eq=False)
class Split:
    """One pass over the training words. `folds` has a row of fold numbers for each thing that is held out: a word is
    scored by a model that saw no word with which it shares one of them."""

    folds: np.ndarray
    coded: np.ndarray

    @cached_property
    def cell(self) -> np.ndarray:
        return np.ravel_multi_index(tuple(self.folds), tuple(self.folds.max(axis=1) + 1))

    def parts(self) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        for test in grouped(self.cell):
            yield np.flatnonzero((self.folds != self.folds[:, test[:1]]).all(axis=0)), test


@dataclass(frozen=True, eq=False)
class HeldOut:
    split: Split
    probability: np.ndarray
    contributions: np.ndarray


@dataclass(frozen=True, eq=False)
class Model:
    features: Features
    fit: Fit

    def columns(self, rows: np.ndarray) -> np.ndarray:
        return np.column_stack([values[rows] for values in self.features.values()])


def concept_folds(study: Study, folds: int, seed: int) -> np.ndarray:
    """The concepts, shuffled and dealt out. Words with no concept go by their spelling."""
    words = study.words
    concepts = zip(study.rows.tolist(), words.concept[study.rows].tolist(), strict=True)
    keys = [words.forms[row] if number == NO_CONCEPT else words.concept_ids[number] for row, number in concepts]
    # Sorted, so that the order of a file's rows does not matter; and by number, as ABVD lists its concepts.
    ordered = sorted(set(keys), key=lambda key: (len(key) - len(key.lstrip(string.digits)), key))
    fold = dict(zip(ordered, np.argsort(np.random.RandomState(seed).permutation(len(ordered))) % folds, strict=True))
    return np.array([fold[key] for key in keys])


def stratified_folds(coded: np.ndarray, folds: int, seed: int) -> np.ndarray:
    from sklearn.model_selection import StratifiedKFold

    fold = np.zeros(len(coded), dtype=int)
    for number, (_, test) in enumerate(StratifiedKFold(folds, shuffle=True, random_state=seed).split(coded, coded)):
        fold[test] = number
    return fold


def designs(
    study: Study, folds: int, seeds: Sequence[int], shuffles: int, rng: np.random.Generator
) -> dict[str, list[Split]]:
    """The repeats of each design. The first design is the one that scores the words."""
    coded = study.coded[study.rows]
    language = np.unique(study.words.language[study.rows], return_inverse=True)[1]
    if study.as_published:
        repeats = [stratified_folds(coded, folds, seed) for seed in seeds]
    else:
        repeats = [concept_folds(study, folds, seed) for seed in seeds]
    found = {STRATIFIED if study.as_published else CONCEPT: [Split(fold[None], coded) for fold in repeats]}
    if language.any():
        by_language = language % MOST_LANGUAGE_FOLDS
        found[LANGUAGE] = [Split(by_language[None], coded)]
        if not study.as_published:
            found[BOTH] = [Split(np.array([by_language, fold]), coded) for fold in repeats[:CROSSED_REPEATS]]
    if shuffles:
        found[SHUFFLED] = [Split(repeats[0][None], _shuffled(coded, language, rng)) for _ in range(shuffles)]
    return found


def hold_out(columns: np.ndarray, fit: Fit, split: Split, *, explain: bool = False) -> HeldOut:
    probability, contributions = np.zeros(len(columns)), np.zeros(columns.shape if explain else 0)
    for train, test in split.parts():
        coded = split.coded[train]
        if coded.all() or not coded.any():
            probability[test] = 1 - coded.mean() if len(train) else 0.5
            continue
        fitted = fit(columns[train], coded)
        probability[test] = fitted.probability(columns[test])
        if explain:
            contributions[test] = fitted.contributions(columns[test])
    return HeldOut(split, probability, contributions)


def cross_validate(
    study: Study,
    models: dict[str, Model],
    splits: dict[str, list[Split]],
    progress: Callable[[float], None],
    *,
    explain: bool = False,
) -> dict[tuple[str, str], list[HeldOut]]:
    """Every model and two baselines under every design. `explain` keeps the contributions of the first split."""
    baselines = {
        "language-rate": Model({"language": study.words.language}, GroupRate),
        "length": Model(study.features(["length"]), Logistic),
    }
    first = next(iter(splits.values()))[0]
    runs = {}
    for done, (design, repeats) in enumerate(splits.items(), 1):
        for name, model in (models if design == SHUFFLED else models | baselines).items():
            columns = model.columns(study.rows)
            runs[design, name] = [
                hold_out(columns, model.fit, own, explain=explain and own is first) for own in repeats
            ]
        progress(done / len(splits))
    return runs


def score_tables(study: Study, runs: dict[tuple[str, str], list[HeldOut]]) -> dict[str, list[dict[str, Any]]]:
    """`scores`, and the AUC of each language."""
    languages = [(name, np.searchsorted(study.rows, rows)) for name, rows in study.words.by_language(study.training)]
    scores, by_language = [], []
    for (design, model), repeats in runs.items():
        keys = {"design": design, "model": model}
        each = np.array([[_auc_within_folds(run, rows) for _, rows in languages] for run in repeats])
        by_language += [
            keys | {"language": name, "auc": mean(own)} for (name, _), own in zip(languages, each.T, strict=True)
        ]
        within, mixed = [mean(own) for own in each], [_by_fold(run) for run in repeats]
        headline = [own["mixed_auc"] for own in mixed] if design == STRATIFIED else within
        row = {"auc": mean(headline), "sd": np.std(headline) if len(repeats) > 1 else None, "within_auc": mean(within)}
        scores.append(keys | row | {name: mean(own[name] for own in mixed) for name in mixed[0]})
    return {"scores": scores, "language_scores": by_language}


def _auc_within_folds(run: HeldOut, rows: np.ndarray) -> float:
    """Folds have their own models, so a pair of words from two folds says little about either."""
    return auc(~run.split.coded[rows], run.probability[rows], run.split.cell[rows])


def _by_fold(run: HeldOut) -> dict[str, float]:
    """The paper's scores: means over folds in which the languages are mixed. F1 is that of the coded words."""
    folds = [(run.split.coded[rows], run.probability[rows]) for rows in grouped(run.split.cell)]
    return {
        "mixed_auc": mean(auc(~coded, probability) for coded, probability in folds),
        "f1": mean(precision_recall_f1(coded, probability < 0.5)["f1"] for coded, probability in folds),
        "accuracy": mean(np.mean(coded == (probability < 0.5)) for coded, probability in folds),
    }


def _shuffled(coded: np.ndarray, language: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    shuffled = coded.copy()
    for rows in grouped(language):
        shuffled[rows] = rng.permutation(coded[rows])
    return shuffled
