"""Lesson 6's reference against SciPy, scikit-learn and finite differences, and its claims."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays
from scipy import special, stats
from sklearn.metrics import log_loss, zero_one_loss
from sklearn.neural_network import MLPClassifier

from course import data
from reference_impl.backprop import (
    identity_backward,
    mlp_backward,
    random_layers,
    sigmoid_backward,
    tanh_backward,
)
from reference_impl.classification import (
    cross_entropy,
    cross_entropy_gradient,
    error_rate,
    log_softmax,
    nearest_target,
    one_hot,
    softmax,
    softmax_backward,
)
from reference_impl.mlp import identity, mlp_forward, sigmoid


def train(X, Y, hidden, gradient, steps, eta, seed, output_scale=1):
    """The lesson's loop. Returns the function from inputs to scores."""
    rng = np.random.default_rng(seed)
    first, (W, b) = random_layers([X.shape[1], hidden, Y.shape[1]], rng)
    layers = [first, (output_scale * W, b)]
    for rows in rng.integers(len(X), size=(steps, 32)):
        outputs = mlp_forward(X[rows], layers, [np.tanh, identity])
        grad_S = gradient(outputs[-1], Y[rows]) * eta / 32
        moves = mlp_backward(outputs, layers, [tanh_backward, identity_backward], grad_S)
        layers = [(W - dW, b - db) for (W, b), (dW, db) in zip(layers, moves, strict=True)]
    return lambda X: mlp_forward(X, layers, [np.tanh, identity])[-1]


def slopes(f, S):
    nudges = 1e-5 * np.eye(S.size).reshape(-1, *S.shape)
    return np.reshape([(f(S + nudge) - f(S - nudge)) / 2e-5 for nudge in nudges], S.shape)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(arrays(float, array_shapes(min_dims=2, max_dims=2), elements=st.floats(-1000, 1000)))
def test_softmax_and_its_log_agree_with_scipy(S):
    np.testing.assert_allclose(softmax(S), special.softmax(S, axis=1), atol=1e-12)
    np.testing.assert_allclose(log_softmax(S), special.log_softmax(S, axis=1), atol=1e-12)


def test_costs_agree_with_scikit_learn():
    rng = np.random.default_rng(0)
    S, labels = rng.normal(size=(30, 4)), np.arange(30) % 4
    expected = log_loss(labels, special.softmax(S, axis=1), normalize=False)
    assert cross_entropy(S, one_hot(labels, 4)) == pytest.approx(expected)
    predicted = S.argmax(axis=1)
    assert error_rate(predicted, labels) == pytest.approx(zero_one_loss(labels, predicted))


def test_a_confident_mistake_has_its_full_cost_and_gradient():
    S, Y = np.array([[1000, -1000]]), np.array([[0, 1]])
    assert cross_entropy(S, Y) == 2000
    assert cross_entropy_gradient(S, Y).tolist() == [[1, -1]]


@pytest.mark.parametrize("seed", range(6))
def test_gradients_agree_with_finite_differences(seed):
    rng = np.random.default_rng(seed)
    n, k = rng.integers(1, 6, size=2)
    S, grad_P = rng.normal(0, 2, (2, n, k))
    Y = one_hot(rng.integers(k, size=n), k)
    expected = slopes(lambda S: np.sum(grad_P * softmax(S)), S)
    np.testing.assert_allclose(softmax_backward(softmax(S), grad_P), expected, atol=1e-8)
    expected = slopes(lambda S: cross_entropy(S, Y), S)
    np.testing.assert_allclose(cross_entropy_gradient(S, Y), expected, atol=1e-8)


def test_the_examples_by_hand():
    assert nearest_target(np.array([0.3, 0.5, 0.7]), 0, 1).tolist() == [0, 0, 1]
    assert nearest_target(np.array([0.3, 0.0, -0.3]), 1, -1).tolist() == [0, 0, 1]
    assert one_hot(np.array([2, 0]), 3).tolist() == [[0, 0, 1], [1, 0, 0]]
    backward = softmax_backward(np.array([[0.5, 0.25, 0.25]]), np.array([[4, 0, -4]]))
    assert backward.tolist() == [[1.5, -0.25, -1.25]]


@pytest.mark.parametrize("seed", range(3))
def test_the_output_approaches_the_posterior(seed):
    def gradient(S, Y):
        return sigmoid_backward(sigmoid(S), sigmoid(S) - Y)

    Y = np.arange(5000)[:, None] % 2
    X = np.random.default_rng(seed).normal(np.where(Y, 1.0, -0.5), np.where(Y, 0.6, 1.5))
    height_0, height_1 = stats.norm.pdf(X, -0.5, 1.5), stats.norm.pdf(X, 1.0, 0.6)
    outputs = sigmoid(train(X, Y, 8, gradient, 6000, 1.0, seed)(X))
    assert np.abs(outputs - height_1 / (height_0 + height_1)).mean() < 0.05


@pytest.mark.parametrize("seed", range(3))
def test_only_the_squared_error_is_trapped_by_a_confident_start(seed):
    def squared(S, Y):
        return softmax_backward(softmax(S), softmax(S) - Y)

    def error(gradient, steps, scale):
        scores = train(X, one_hot(labels, 10), 64, gradient, steps, 0.1, seed, scale)
        return error_rate(scores(X).argmax(axis=1), labels)

    X, labels, _, _ = data.digits()
    assert error(squared, 200, 30) > 3 * error(cross_entropy_gradient, 200, 30)
    assert error(squared, 1000, 1) < 0.1


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_digits_are_read_as_well_as_by_scikit_learn():
    X, labels, X_test, test_labels = data.digits()
    ours = []
    for seed in range(3):
        scores = train(X, one_hot(labels, 10), 64, cross_entropy_gradient, 6000, 1.0, seed)
        ours.append(1 - error_rate(scores(X_test).argmax(axis=1), test_labels))
    peer = MLPClassifier((64,), "tanh", solver="sgd", momentum=0, alpha=0, random_state=0)
    peer.set_params(batch_size=32, learning_rate_init=1.0, max_iter=50, tol=0)  # 6,000 steps
    theirs = peer.fit(X, labels).score(X_test, test_labels)
    assert min(ours) >= 0.96
    assert abs(np.mean(ours) - theirs) <= 0.005
