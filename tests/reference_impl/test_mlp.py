"""Lesson 2's reference, against SciPy and scikit-learn, and the shapes that depth can draw."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.neural_network import MLPRegressor

from course import data
from reference_impl.mlp import (
    bump,
    count_parameters,
    dense_forward,
    identity,
    mlp_forward,
    relu,
    sigmoid,
    tanh_from_sigmoid,
)

seeds = pytest.mark.parametrize("seed", range(5))
SCORES = np.array([[-1000, -30, -1, -1e-3], [0, 0.5, 30, 1000]])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("s", [SCORES, SCORES.astype(int)], ids=["floats", "integers"])
def test_transfers_are_right_and_silent_at_any_score(s):
    np.testing.assert_allclose(sigmoid(s), expit(s), rtol=1e-12)
    np.testing.assert_array_equal(relu(s), (s + abs(s)) / 2)


@pytest.mark.parametrize("sigma", [sigmoid, expit])
def test_tanh_from_sigmoid_is_tanh(sigma):
    np.testing.assert_allclose(tanh_from_sigmoid(SCORES, sigma), np.tanh(SCORES), atol=1e-15)


@seeds
def test_dense_forward_matches_its_definition(seed):
    rng = np.random.default_rng(seed)
    n, fan_in, fan_out = rng.integers(1, 6, 3)
    X, W, b = (rng.normal(size=shape) for shape in [(n, fan_in), (fan_in, fan_out), fan_out])
    expected = [
        [sum(X[p, i] * W[i, j] for i in range(fan_in)) + b[j] for j in range(fan_out)]
        for p in range(n)
    ]
    np.testing.assert_allclose(dense_forward(X, W, b), expected)


@pytest.mark.parametrize(("name", "g"), [("logistic", sigmoid), ("tanh", np.tanh), ("relu", relu)])
@seeds
def test_networks_match_scikit_learn(seed, name, g):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(2, 7, rng.integers(3, 6)).tolist()
    X, Y = rng.normal(size=(8, sizes[0])), rng.normal(size=(8, sizes[-1]))
    oracle = MLPRegressor(hidden_layer_sizes=sizes[1:-1], activation=name, random_state=seed)
    oracle.partial_fit(X, Y)
    layers = list(zip(oracle.coefs_, oracle.intercepts_, strict=True))
    outputs = mlp_forward(X, layers, [g] * (len(layers) - 1) + [identity])
    assert [each.shape for each in outputs] == [(8, size) for size in sizes]
    np.testing.assert_allclose(outputs[-1], oracle.predict(X))
    assert count_parameters(sizes) == sum(W.size + b.size for W, b in layers)


def test_xor_by_hand():
    X, y = data.xor()
    hidden = np.full((2, 2), 10), np.array([-5, -15])
    output = np.array([[2], [-2]]), np.array([-1])
    y_hat = mlp_forward(X, [hidden, output], [sigmoid, identity])[-1]
    np.testing.assert_allclose(y_hat[:, 0], y, atol=0.03)


@seeds
def test_two_layers_draw_a_convex_region_and_three_a_union(seed):
    rng = np.random.default_rng(seed)
    centres, X = rng.uniform(-1, 1, (2, 2)), rng.uniform(-2, 2, (2000, 2))
    distances = np.abs(X[:, None] - centres).max(axis=2)
    clear = (np.abs(distances - 0.5) > 0.02).all(axis=1)
    X, inside = X[clear], distances[clear] < 0.5
    inward = np.hstack([np.eye(2), -np.eye(2)])
    sides = 300 * np.hstack([inward, inward]), 300 * (0.5 - centres @ inward).ravel()
    all_four = 20 * np.kron(np.eye(2), np.ones((4, 1))), np.full(2, -70)
    either = np.ones((2, 1)), np.array([-0.5])
    *_, squares, union = mlp_forward(X, [sides, all_four, either], [sigmoid, sigmoid, identity])
    np.testing.assert_array_equal(squares > 0.5, inside)
    np.testing.assert_array_equal(union[:, 0] > 0, inside.any(axis=1))


def test_a_bump_is_half_on_at_its_edges():
    heights = bump(np.array([-1000, 0, 1, 2, 3, 4, 1000]), 1, 3, 40)
    np.testing.assert_allclose(heights, [0, 0, 0.5, 1, 0.5, 0, 0], atol=1e-12)


@seeds
def test_twice_the_bumps_halve_the_error(seed):
    rng = np.random.default_rng(seed)
    frequency, phase, x = rng.uniform(5, 10), rng.uniform(0, 6), np.linspace(0, 1, 2000)

    def target(x):
        return np.sin(np.pi * x) * np.sin(frequency * x + phase)

    def error(count):
        starts = np.arange(count) / count
        curve = sum(target(a + 0.5 / count) * bump(x, a, a + 1 / count, 20 * count) for a in starts)
        return np.abs(curve - target(x)).max()

    errors = np.array([error(count) for count in (20, 40, 80)])
    np.testing.assert_allclose(errors[1:] / errors[:-1], 0.5, atol=0.05)
