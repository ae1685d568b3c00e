"""Lesson 7's reference against SciPy, scikit-learn and brute force, and its claims."""

from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import stats
from scipy.spatial.distance import cdist, pdist
from sklearn.linear_model import LinearRegression
from sklearn.tree import DecisionTreeRegressor

from course import data
from reference_impl.backprop import identity_backward, mlp_backward, random_layers, tanh_backward
from reference_impl.classification import error_rate
from reference_impl.ecoc import (
    code_distances,
    correctable_errors,
    ecoc_decode,
    exhaustive_code,
    min_distance,
    per_bit_outputs,
    random_code,
)
from reference_impl.mlp import mlp_forward, sigmoid
from reference_impl.trees import learn_tree

ONE_HOT = np.eye(10, dtype=int)
codes = arrays(int, array_shapes(min_dims=2, max_dims=2, min_side=2), elements=st.integers(0, 1))


def long_code(seed):
    rng = np.random.default_rng(seed)
    return max((random_code(10, 30, rng) for _ in range(200)), key=min_distance)


def learn_line(X, Y):
    return LinearRegression().fit(X, Y).predict


def test_the_example_of_six_bits():
    code = np.array([list(word) for word in ["110001", "100010", "010100", "001000"]], dtype=int)
    outputs = np.array([[0, 1, 1, 1, 1, 0]])
    assert code_distances(outputs, code).tolist() == [[5, 4, 2, 3]]
    assert ecoc_decode(outputs, code).tolist() == [2]
    assert min_distance(code) == 3


@settings(max_examples=60, derandomize=True, deadline=None)
@given(codes)
def test_distances_agree_with_scipy(code):
    outputs = np.random.default_rng(0).normal(size=(4, code.shape[1]))
    np.testing.assert_allclose(code_distances(outputs, code), cdist(outputs, code, "cityblock"))
    assert min_distance(code) == pdist(code, "cityblock").min()


@pytest.mark.parametrize("distance", range(1, 9))
def test_correctable_errors_is_the_most_that_is_always_safe(distance):
    code = np.array([[0] * distance, [1] * distance])

    def is_safe(flips):
        patterns = [np.isin(range(distance), c) for c in combinations(range(distance), flips)]
        return all((ecoc_decode(code[c] ^ patterns, code) == c).all() for c in (0, 1))

    assert is_safe(correctable_errors(distance))
    assert not is_safe(correctable_errors(distance) + 1)


@pytest.mark.parametrize("k", range(2, 13))
def test_the_exhaustive_code_has_each_split_once_and_equidistant_words(k):
    code = exhaustive_code(k)
    groups = {frozenset(np.flatnonzero(column == bit)) for column in code.T for bit in (0, 1)}
    assert len(groups) == 2 * code.shape[1] == 2**k - 2
    assert frozenset() not in groups
    assert set(pdist(code, "cityblock")) == {2 ** (k - 2)}


@pytest.mark.parametrize("k", [2, 3, 5])
def test_random_columns_are_uniform_over_those_that_are_not_constant(k):
    code = random_code(k, 20_000, np.random.default_rng(k))
    counts = np.bincount(2 ** np.arange(k) @ code, minlength=2**k)
    assert counts[0] == counts[-1] == 0
    assert stats.chisquare(counts[1:-1]).pvalue > 0.001


def test_a_line_per_bit_is_one_linear_regression():
    rng = np.random.default_rng(0)
    X, X_new, labels = rng.normal(size=(40, 3)), rng.normal(size=(5, 3)), np.arange(40) % 4
    code = exhaustive_code(4)
    outputs = per_bit_outputs(X, labels, code, learn_line, X_new)
    np.testing.assert_allclose(outputs, learn_line(X, code[labels])(X_new))


def test_the_tree_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    X, Y = rng.choice([0.1, 0.4, 0.6, 0.9], size=(300, 2)), rng.normal(size=(300, 3))
    np.testing.assert_allclose(learn_tree(X, Y)(X), DecisionTreeRegressor().fit(X, Y).predict(X))


@pytest.mark.parametrize("seed", range(3))
def test_distance_decides_under_independent_flips(seed):
    rng, labels = np.random.default_rng(seed), np.arange(1000) % 10
    errors = []
    for code in (ONE_HOT, np.tile(ONE_HOT, 3), long_code(seed), exhaustive_code(10)):
        received = code[labels] ^ (rng.random(code[labels].shape) < 0.2)
        errors.append(error_rate(ecoc_decode(received, code), labels))
    assert errors[0] > 0.5 > errors[1] > 0.1 > errors[2] > errors[3] == 0


@pytest.mark.parametrize("seed", range(3))
def test_a_long_code_helps_trees_and_harms_lines(seed):
    X, labels, X_test, test_labels = data.digits()

    def error(outputs, code):
        return error_rate(ecoc_decode(outputs, code), test_labels)

    both = (ONE_HOT, long_code(seed))
    trees = [error(per_bit_outputs(X, labels, code, learn_tree, X_test), code) for code in both]
    lines = [error(learn_line(X, code[labels])(X_test), code) for code in both]
    assert trees[1] < 0.4 * trees[0]
    assert lines[1] > lines[0]


@pytest.mark.parametrize("seed", range(2))
def test_a_shared_network_gains_only_when_its_outputs_are_broken(seed):
    X, labels, X_test, test_labels = data.digits()
    rng, intact, broken = np.random.default_rng(seed), [], []
    for code in (ONE_HOT, long_code(seed)):
        layers, rate = random_layers([64, 64, code.shape[1]], rng), min(0.5, 6 / code.shape[1]) / 32
        for rows in rng.integers(len(X), size=(4000, 32)):
            outputs = mlp_forward(X[rows], layers, [np.tanh, sigmoid])
            grad_S = rate * (outputs[-1] - code[labels[rows]])
            moves = mlp_backward(outputs, layers, [tanh_backward, identity_backward], grad_S)
            layers = [(W - dW, b - db) for (W, b), (dW, db) in zip(layers, moves, strict=True)]
        bits = mlp_forward(X_test, layers, [np.tanh, sigmoid])[-1]
        damaged = np.where(rng.random(bits.shape) < 0.1, 1 - bits, bits)
        intact.append(error_rate(ecoc_decode(bits, code), test_labels))
        broken.append(error_rate(ecoc_decode(damaged, code), test_labels))
    assert abs(intact[0] - intact[1]) < 0.01
    assert broken[1] < 0.06 < 0.4 < broken[0]
