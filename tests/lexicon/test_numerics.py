"""Our own numerical pieces against scikit-learn and brute force."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression, Ridge

from soundlaw.methods.lexicon import classifiers, clustering, scoring
from soundlaw.methods.lexicon.logistic import fit_logistic
from soundlaw.methods.lexicon.markov import Trigrams
from soundlaw.methods.lexicon.resemblance import distances, nearest
from soundlaw.methods.lexicon.ridge import cue_matrix, fit_ridges

seeds = st.integers(0, 10_000)
words = st.lists(st.text("abcʔ#", min_size=1, max_size=6), min_size=6, max_size=20)


@given(seeds)
def test_scores(seed):
    rng = np.random.default_rng(seed)
    truth, score = np.r_[True, False, rng.random(20) < 0.4], rng.integers(0, 5, 22)
    assert scoring.auc(truth, score) == pytest.approx(metrics.roc_auc_score(truth, score))
    assert scoring.kappa(truth, score > 2) == pytest.approx(metrics.cohen_kappa_score(truth, score > 2))
    strata = np.r_[0, 0, rng.integers(0, 3, 20)]
    pairs = [
        np.sign(score[a] - score[b])
        for a in np.flatnonzero(truth)
        for b in np.flatnonzero(~truth)
        if strata[a] == strata[b]
    ]
    assert scoring.auc(truth, score, strata) == pytest.approx((np.mean(pairs) + 1) / 2)


def test_logistic_regression():
    rng = np.random.default_rng(0)
    columns, weights = rng.normal(size=(80, 4)), rng.uniform(0.5, 2, 80)
    truth = columns[:, 0] + rng.normal(size=80) > 0.5
    theirs = LogisticRegression(tol=1e-10).fit(columns, truth, weights)
    intercept, slopes = fit_logistic(columns, truth, row_weights=weights)
    assert [intercept, *slopes] == pytest.approx([*theirs.intercept_, *theirs.coef_[0]], abs=1e-4)


@given(words, seeds)
def test_ridges_on_cues(forms, seed):
    rng = np.random.default_rng(seed)
    cues, _ = cue_matrix(forms, idf=True)
    theirs = TfidfVectorizer(analyzer=list, sublinear_tf=True).fit_transform(forms)
    assert (cues @ cues.T).toarray() == pytest.approx((theirs @ theirs.T).toarray())
    target, training = rng.integers(0, 2, len(forms)).astype(float), rng.random((len(forms), 2)) < 0.7
    training[0] = True
    for rows, weights in zip(training.T, fit_ridges(cues, target, training, 2.5).T, strict=True):
        ridge = Ridge(2.5, fit_intercept=False).fit(cues.toarray()[rows], target[rows] - target[rows].mean())
        assert weights == pytest.approx(ridge.coef_, abs=2e-3)


@given(words)
def test_markov_probabilities_sum_to_one_over_the_vocabulary(forms):
    letters = sorted(set("".join(forms)))
    kept = [letter for letter in letters if "".join(forms).count(letter) >= 2]
    probes = [forms[0] + letter for letter in [*kept, "z"]] + [forms[0]]
    trigrams = Trigrams([*forms, *probes])
    bits = trigrams.surprisal(np.arange(len(forms) + len(probes)) < len(forms))
    after = trigrams.type[trigrams.starts[len(forms) : -1] + len(forms[0])]
    # What is missing is the start symbol's, which never follows a letter and so is the least likely.
    assert 0 < 1 - (2 ** -bits[after]).sum() <= (2 ** -bits[after]).min() + 1e-12


@given(words)
def test_silhouette_and_nearest(forms):
    apart, cluster = distances(forms, forms), np.minimum(np.arange(len(forms)), 3) % 3
    assert clustering.silhouette(apart, cluster) == pytest.approx(
        metrics.silhouette_score(apart, cluster, metric="precomputed")
    )
    assert nearest(forms, forms, 3)[1] == pytest.approx(np.sort(apart)[:, :3])


def test_many_indicators_give_the_dense_fit(monkeypatch):
    rng = np.random.default_rng(0)
    group, lengths = rng.integers(70, size=2000), rng.integers(1, 9, 2000)
    columns = np.column_stack([lengths, np.eye(70)[group], 2 * (group == 0), lengths > 4])
    coded = rng.normal(size=2000) + lengths / 4 + group / 35 > 2
    sparse = classifiers.Logistic(columns, coded)
    monkeypatch.setattr(classifiers, "_MOST_DENSE", 1000)
    dense = classifiers.Logistic(columns, coded)
    assert [sparse.intercept, *sparse.slopes] == pytest.approx([dense.intercept, *dense.slopes], abs=1e-5)
