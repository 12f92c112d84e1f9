import numpy as np
import pytest

from soundlaw.methods.grammar.ot import Evaluator, rankings_of, twins, unbounded


@pytest.mark.parametrize(("constraints", "most"), [(1, 2), (4, 1), (6, 3), (12, 20), (90, 1), (40, 9)])
def test_winners_are_the_first_lexicographic_minima(constraints, most):
    rng = np.random.default_rng(constraints)
    sizes = rng.integers(1, 40, 12)
    starts = np.cumsum(sizes) - sizes
    # Sparse violations leave the decision to low constraints.
    violations = rng.integers(0, most + 1, (sizes.sum(), constraints)) * (rng.random((sizes.sum(), constraints)) < 0.4)
    violations = np.where(rng.random(constraints) < 0.2, violations * 0.37 - 1, violations)
    rankings = rankings_of(rng.random((3, 30, constraints)))
    found = Evaluator(violations, starts).winners(rankings)
    for ranking, winners in zip(rankings.reshape(-1, constraints), found.reshape(-1, len(sizes)), strict=True):
        profiles = violations[:, ranking].tolist()
        rows = [range(start, start + size) for start, size in zip(starts, sizes, strict=True)]
        assert winners.tolist() == [min(own, key=profiles.__getitem__) for own in rows]


def test_the_lowest_of_many_constraints_decides():
    violations = np.vstack([np.zeros((2, 130)), np.ones(130)])
    violations[0, -1] = 1
    assert Evaluator(violations, np.array([0])).winners(np.arange(130)).tolist() == [1]


def test_bounded_and_identical_candidates():
    violations = np.array([[1, 1], [0, 2], [1, 0], [0, 2], [1, 0]])
    assert unbounded(violations).tolist() == [1, 2]
    assert twins(violations, np.array([0, 4])).tolist() == [0, 1, 2, 1, 4]
