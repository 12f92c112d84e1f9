"""The default loanword detector: two stacked linear models for each language.

A ridge regression weighs thousands of sparse cues. A logistic regression then weighs its score, taken from folds
that it was not fitted to, against a few measures. Both are linear, so a word's log-odds split into reasons.
"""

import numpy as np
from scipy import sparse

from soundlaw.methods.lexicon.detection import Detection
from soundlaw.methods.lexicon.evidence import KINDS, SOUNDS, Evidence, Measure
from soundlaw.methods.lexicon.logistic import fit_logistic, sigmoid
from soundlaw.methods.lexicon.ridge import fit_ridges
from soundlaw.methods.lexicon.scoring import f1_threshold
from soundlaw.methods.lexicon.words import greatest_of_runs

RIDGE_PENALTY = 2.5


def detect(evidence: Evidence, rows: np.ndarray) -> Detection:
    """Fit to the labelled words among `rows`. No word's result depends on a label of its own fold."""
    labels = evidence.labels
    loan, fold = labels.loan[rows], labels.fold[rows]
    sounds, names = evidence.sound_cues(rows)
    blocks = (sounds, evidence.meaning_cues(rows), evidence.lookalike_cues(rows))  # The first three of KINDS.
    ridge_of, training = _training_sets(fold, labels.folds)
    weights = fit_ridges(sparse.hstack(blocks, format="csr"), loan.astype(float), training, RIDGE_PENALTY)
    parts = np.split(weights, np.cumsum([block.shape[1] for block in blocks[:-1]]))
    ridge_scores = np.stack([block @ part for block, part in zip(blocks, parts, strict=True)], axis=2)
    unlabelled_measures = evidence.measures(rows)
    # Within one fold only, so that no label of a word's own fold comes back through its other meanings.
    spelling = np.unique([f"{fold[n]} {evidence.words.forms[row]}" for n, row in enumerate(rows)], return_inverse=True)[
        1
    ]

    found = Detection.blank(len(rows), len(KINDS))
    for held_out in np.unique(fold):
        test, train = fold == held_out, (fold != held_out) & labels.known[rows]
        scores = ridge_scores[np.arange(len(rows)), ridge_of[held_out, fold]]
        measures = [Measure(SOUNDS, scores.sum(axis=1), 8, 2), *unlabelled_measures]
        measures += evidence.label_measures(rows, held_out, spelling)
        columns = np.column_stack([measure.values for measure in measures])
        prior_mean, prior_sd = np.array([(measure.mean, measure.sd) for measure in measures]).T
        intercept, slopes = fit_logistic(columns[train], loan[train], prior_sd**-2, prior_mean)
        probability = sigmoid(intercept + columns @ slopes)
        found.probability[test] = probability[test]
        found.predicted[test] = probability[test] >= f1_threshold(loan[train], probability[train])

        kinds = np.array([[measure.kind == kind for kind in KINDS] for measure in measures[1:]])
        found.contributions[test] = ((columns[test] - columns.mean(axis=0)) * slopes)[:, 1:] @ kinds
        found.contributions[test, : len(blocks)] += (scores[test] - scores.mean(axis=0)) * slopes[0]
    strongest = _strongest(sounds, parts[0], ridge_of[fold, fold], np.sign(found.contributions[:, 0]))
    found.cue[:] = ["".join(names[column]) for column in strongest.tolist()]
    return found


def _training_sets(fold: np.ndarray, folds: int) -> tuple[np.ndarray, np.ndarray]:
    """The labelled rows outside each pair of folds, as columns, and the column of each pair.

    The fold of the unlabelled words is one of them, so its pair with itself has every labelled row.
    """
    present = np.unique(fold)
    first, second = (present[side] for side in np.triu_indices(len(present)))
    column = np.zeros((folds + 1, folds + 1), dtype=int)
    column[first, second] = column[second, first] = np.arange(len(first))
    own = fold[:, None]
    return column, (own != first) & (own != second) & (own < folds)


def _strongest(cues: sparse.csr_array, weights: np.ndarray, ridge: np.ndarray, direction: np.ndarray) -> np.ndarray:
    """For each word, the cue that pushes furthest in its direction."""
    row = np.repeat(np.arange(len(ridge)), np.diff(cues.indptr))
    push = cues.data * weights[cues.indices, ridge[row]] * direction[row]
    return cues.indices[greatest_of_runs(push, cues.indptr)]
