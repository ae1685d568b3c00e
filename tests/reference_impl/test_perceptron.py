"""Lesson 1's reference, against scikit-learn, SciPy and the convergence theorem."""

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.linear_model import Perceptron

from course import data
from reference_impl.perceptron import (
    margin,
    mistake_bound,
    perceptron_criterion,
    perceptron_predict,
    perceptron_update,
    train_perceptron,
)

seeds = pytest.mark.parametrize("seed", range(5))


def widest_separator(X, y):
    """The (w, b) of largest margin: the shortest with y s >= 1 on every example."""
    signed = y[:, None] * np.column_stack([X, np.ones(len(X))])
    found = minimize(
        lambda theta: (theta @ theta, 2 * theta),
        np.zeros(signed.shape[1]),
        jac=True,
        constraints={"type": "ineq", "fun": lambda theta: signed @ theta - 1},
    )
    assert found.success
    return found.x[:-1], found.x[-1]


def test_the_lessons_examples_by_hand():
    w, X = np.array([1, -1]), np.array([[3, 1], [1, 2], [0, 2]])
    assert perceptron_predict(X, w, 1).tolist() == [1, 1, -1]
    new_w, new_b = perceptron_update(X[0], -1, w, 1)
    assert (new_w.tolist(), new_b, w.tolist()) == ([-2, -2], 0, [1, -1])
    w, b, mistakes = train_perceptron(np.array([[1], [3]]), np.array([-1, 1]), 1)
    assert (w.tolist(), b, mistakes) == ([2], 0, [2])
    scores, labels = np.array([[2], [-0.5], [3]]), np.array([1, 1, -1])
    assert perceptron_criterion(scores, labels, np.ones(1), 0) == 3.5
    X = np.array([[4, 0], [0, 0.5], [5, 1]])
    assert margin(X, np.array([1, -1, 1]), np.array([2, 1]), -2) == pytest.approx(0.5)
    assert mistake_bound(np.array([[2, -2], [1, 0]]), 0.5) == pytest.approx(36)


@pytest.mark.parametrize(("label", "expected"), [(1, ([0, 0], 0)), (-1, ([-2, -3], -1))])
def test_a_score_of_zero_is_a_mistake_only_for_a_negative_label(label, expected):
    w, b = perceptron_update(np.array([2, 3]), label, np.zeros(2), 0)
    assert (w.tolist(), b) == expected


@seeds
def test_training_matches_scikit_learn(seed):
    rng = np.random.default_rng(seed)
    X, y = rng.normal(1, 1, (40, rng.integers(1, 6))), rng.choice([-1, 1], 40)
    y[0] = -1  # scikit-learn updates on any score of 0, so make the first one a mistake here too
    oracle = Perceptron(max_iter=7, tol=None, shuffle=False).fit(X, y)
    w, b, _ = train_perceptron(X, y, 7)
    np.testing.assert_allclose([*w, b], [*oracle.coef_[0], *oracle.intercept_])
    np.testing.assert_array_equal(perceptron_predict(X, w, b), oracle.predict(X))


@seeds
def test_the_rule_is_a_step_down_one_examples_criterion(seed):
    rng = np.random.default_rng(seed)
    d = rng.integers(1, 6)
    x, theta = rng.normal(size=d), rng.normal(size=d + 1)
    for y in (-1, 1):

        def cost(theta, y=y):
            return perceptron_criterion(x[None], np.array([y]), theta[:-1], theta[-1])

        slope = [(cost(theta + h) - cost(theta - h)) / 2e-6 for h in 1e-6 * np.eye(d + 1)]
        w, b = perceptron_update(x, y, theta[:-1], theta[-1])
        np.testing.assert_allclose([*w, b], theta - slope, atol=1e-7)


@pytest.mark.parametrize("columns", [slice(2, 4), slice(0, 4)], ids=["petals", "all"])
def test_setosa_is_learnt_within_the_tightest_bound(columns):
    measurements, species = data.iris()
    X, y = measurements[:, columns], np.where(species == 0, 1, -1)
    w_best, b_best = widest_separator(X, y)
    gamma = margin(X, y, w_best, b_best)
    assert gamma == pytest.approx(1 / np.linalg.norm([*w_best, b_best]), rel=1e-4)
    totals = []
    for seed in range(20):
        order = np.random.default_rng(seed).permutation(150)
        w, b, mistakes = train_perceptron(X[order], y[order], 100)
        assert mistakes[-1] == 0 and 0 not in mistakes[:-1]
        np.testing.assert_array_equal(perceptron_predict(X, w, b), y)
        totals.append(sum(mistakes))
    assert max(totals) < mistake_bound(X, gamma)
    assert np.median(totals) <= 12


def test_the_bound_is_nearly_reached_by_orthogonal_examples():
    X, y = 100 * np.eye(20), np.tile([-1, 1], 10)
    assert sum(train_perceptron(X, y, 10)[2]) == 20
    assert 20 <= mistake_bound(X, margin(X, y, y.astype(float), 0)) < 20.01


@seeds
def test_xor_is_never_learnt_and_training_stops(seed):
    X, y = data.xor()
    order = np.random.default_rng(seed).permutation(4)
    mistakes = train_perceptron(X[order], y[order], 50)[2]
    assert len(mistakes) == 50 and min(mistakes) > 0
