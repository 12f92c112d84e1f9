import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import soundlaw
from soundlaw.methods.statistics import contingency

RNG = np.random.default_rng(0)
# Agresti's job satisfaction table, for which R's fisher.test gives 0.7827.
JOB = np.array([[1, 3, 10, 6], [2, 3, 10, 7], [1, 6, 14, 12], [0, 1, 9, 11]])
# R 4.2.2: fisher.test(matrix(c(7, 2, 1, 3, 6, 2, 0, 4, 8), 3))$p.value
THREE = np.array([[7, 3, 0], [2, 6, 4], [1, 2, 8]]), 0.001882186041


@given(st.lists(st.integers(0, 300), min_size=4, max_size=4))
def test_two_by_two_matches_scipy(cells):
    counts = np.reshape(cells, (2, 2))
    assert contingency.exact_test(counts, RNG) == (pytest.approx(stats.fisher_exact(counts).pvalue, rel=1e-6), 0)


def test_larger_tables_match_r():
    assert contingency.exact_test(THREE[0], RNG) == (pytest.approx(THREE[1], rel=1e-6), 0)
    p, samples = contingency.exact_test(JOB, RNG)
    assert samples > 0 and p == pytest.approx(0.7827, abs=0.005)


def test_rows_are_counted_and_intervals_match_scipy(write):
    rows = "word,Stage,alternant\n" + "w,old,NA\n" * 3 + "w,old,t\n" * 9 + "w,new,NA\n" * 8
    shares = soundlaw.run("contingency", counts=write("c.csv", rows), by=["stage", "alternant"]).tables["shares"]
    assert shares["outcome"].tolist() == ["NA", "t", "NA", "t"]
    assert shares["count"].tolist() == [3, 9, 8, 0]
    assert shares["expected"].tolist() == pytest.approx(stats.chi2_contingency([[3, 9], [8, 0]]).expected_freq.ravel())
    for _, row in shares.iterrows():
        assert (row["low"], row["high"]) == pytest.approx(stats.binomtest(row["count"], row["total"]).proportion_ci())


def test_expected_counts_from_other_shares():
    shares = soundlaw.run("kuo2024-corpus", evidence="history").tables["shares"].set_index("outcome")
    assert shares["expected"]["r"] == pytest.approx(40 * 52 / 215)
    assert shares["expected"]["m"] == pytest.approx(39 * 8 / 95)
    assert shares["p"]["r"] == pytest.approx(stats.binomtest(23, 40, 52 / 215).pvalue)
