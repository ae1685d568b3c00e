import numpy as np
import pytest
from scipy import stats
from sklearn.preprocessing import StandardScaler

from course import data
from reference_impl.backprop import (
    backprop_step,
    identity_backward,
    sigmoid_backward,
    squared_error,
    tanh_backward,
)
from reference_impl.gradient_check import numerical_gradient
from reference_impl.initialization import (
    fan_in_uniform,
    glorot_uniform,
    gradient_norms,
    he_normal,
    initial_layers,
    soft_targets,
    standardize,
    variance_gains,
)
from reference_impl.mlp import identity, mlp_forward, relu, sigmoid

DEEP = [64] * 11 + [10]


@pytest.fixture(scope="module")
def digits():
    X, labels, X_test, test_labels = data.digits()
    Y = soft_targets(labels, 10, -0.6, 0.6)
    return standardize(X, X), Y, standardize(X_test, X), test_labels


def test_standardize_agrees_with_scikit_learn_on_digits_with_blank_pixels():
    X, _, X_test, _ = data.digits()
    assert (X.std(axis=0) == 0).any()
    assert np.allclose(standardize(X_test, X), StandardScaler().fit(X).transform(X_test))


def test_a_constant_column_is_not_scaled_by_its_rounding_error():
    reference = np.full((3, 1), 0.1)
    assert reference.std() > 0
    assert np.allclose(standardize(np.array([[2.1]]), reference), 2)


def test_soft_targets_by_hand():
    expected = [[0.2, 0.8, 0.2], [0.8, 0.2, 0.2]]
    assert np.allclose(soft_targets(np.array([1, 0]), 3, 0.2, 0.8), expected)


def test_gains_are_what_random_linear_networks_do():
    rng = np.random.default_rng(0)
    measured = []
    for _ in range(400):
        W = rng.normal(0, 0.3**0.5, (20, 40)) @ rng.normal(0, 0.05**0.5, (40, 10))
        forward, backward = rng.normal(size=(20, 20)) @ W, rng.normal(size=(20, 10)) @ W.T
        measured.append([np.mean(forward**2), np.mean(backward**2)])
    assert np.allclose(np.mean(measured, 0), variance_gains([20, 40, 10], [0.3, 0.05]), rtol=0.04)


@pytest.mark.parametrize(
    ("initializer", "distribution"),
    [
        (fan_in_uniform, stats.uniform(-0.1, 0.2)),
        (glorot_uniform, stats.uniform(-0.1, 0.2)),
        (he_normal, stats.norm(0, 0.02**0.5)),
    ],
)
def test_initialisers_follow_their_published_distributions(initializer, distribution):
    W = initializer(100, 500, np.random.default_rng(0))
    assert W.shape == (100, 500)
    assert stats.kstest(W.ravel(), distribution.cdf).pvalue > 1e-3


def test_he_keeps_the_mean_square_through_relus():
    rng = np.random.default_rng(0)
    layers = initial_layers([300, 500, 200, 400], he_normal, rng)
    outputs = mlp_forward(rng.normal(size=(100, 300)), layers, [relu] * 3)
    assert np.allclose([np.mean(Y**2) for Y in outputs], 1, atol=0.3)


def test_gradient_norms_agree_with_finite_differences():
    rng = np.random.default_rng(0)
    X, Y, transfers = rng.normal(size=(5, 3)), rng.normal(size=(5, 2)), [np.tanh, sigmoid]
    (W, b), last = layers = initial_layers([3, 4, 2], he_normal, rng)

    def cost(W, b):
        return squared_error(mlp_forward(X, [(W, b), last], transfers)[-1], Y)

    weights, biases = gradient_norms(X, Y, layers, transfers, [tanh_backward, sigmoid_backward])
    assert weights[0] == pytest.approx(np.linalg.norm(numerical_gradient(lambda v: cost(v, b), W)))
    assert biases[0] == pytest.approx(np.linalg.norm(numerical_gradient(lambda v: cost(W, v), b)))


@pytest.mark.parametrize("seed", range(3))
def test_gradients_vanish_with_depth_unless_the_gain_is_one(digits, seed):
    def norms(initializer, g, backward):
        layers = initial_layers(DEEP, initializer, np.random.default_rng(seed))
        functions = [g] * 10 + [identity], [backward] * 10 + [identity_backward]
        return gradient_norms(digits[0][:200], digits[1][:200], layers, *functions)

    _, squashed = norms(fan_in_uniform, sigmoid, sigmoid_backward)
    small_weights, small_biases = norms(fan_in_uniform, np.tanh, tanh_backward)
    weights, biases = norms(glorot_uniform, np.tanh, tanh_backward)
    assert squashed[0] / squashed[-1] < 1e-8
    assert small_biases[0] / small_biases[-1] < 0.01
    assert biases[0] / biases[-1] > 0.1
    assert small_weights.max() < 2 * small_weights.min() < weights.min() / 10


@pytest.mark.parametrize("seed", range(3))
def test_ten_tanh_layers_learn_from_glorot_but_hardly_from_fan_in(digits, seed):
    X, Y, X_test, test_labels = digits
    transfers, backwards = [np.tanh] * 10 + [identity], [tanh_backward] * 10 + [identity_backward]

    def accuracy(initializer):
        rng = np.random.default_rng(seed)
        layers = initial_layers(DEEP, initializer, rng)
        for _ in range(8):
            for rows in np.array_split(rng.permutation(len(X)), len(X) // 64):
                layers = backprop_step(X[rows], Y[rows], layers, transfers, backwards, 0.06)
        return np.mean(mlp_forward(X_test, layers, transfers)[-1].argmax(axis=1) == test_labels)

    assert accuracy(fan_in_uniform) < 0.6
    assert accuracy(glorot_uniform) >= 0.93
