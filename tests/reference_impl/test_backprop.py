"""Lesson 3's reference, against finite differences, scikit-learn and a published example."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.neural_network import MLPRegressor

from course import data
from reference_impl.backprop import (
    backprop_step,
    dense_backward,
    identity_backward,
    mlp_backward,
    random_layers,
    relu_backward,
    sigmoid_backward,
    squared_error,
    squared_error_gradient,
    tanh_backward,
)
from reference_impl.mlp import identity, mlp_forward, sigmoid

seeds = pytest.mark.parametrize("seed", range(8))
KINDS = [
    (np.tanh, tanh_backward),
    (expit, sigmoid_backward),
    (lambda s: s.clip(0), relu_backward),
    (identity, identity_backward),
]
TANH_NET = [np.tanh, identity], [tanh_backward, identity_backward]


def assert_gradient(gradient, cost, array):
    """Compare with central differences, nudging in place an array that `cost()` reads."""
    expected = np.zeros(array.shape)
    for index in np.ndindex(array.shape):
        value = array[index]
        for sign in (1, -1):
            array[index] = value + sign * 1e-6
            expected[index] += sign * cost() / 2e-6
        array[index] = value
    assert gradient.shape == array.shape
    np.testing.assert_allclose(gradient, expected, rtol=1e-6, atol=1e-7)


def trained(X, Y, hidden, steps, eta, seed):
    layers = random_layers([X.shape[1], hidden, 1], np.random.default_rng(seed))
    for _ in range(steps):
        layers = backprop_step(X, Y, layers, *TANH_NET, eta)
    return lambda X: mlp_forward(X, layers, TANH_NET[0])[-1]


@seeds
def test_squared_error_and_its_gradient(seed):
    rng = np.random.default_rng(seed)
    y_hat, y = rng.normal(size=(2, *rng.integers(1, 6, 2)))
    assert squared_error(y_hat, y) == pytest.approx(np.linalg.norm(y - y_hat) ** 2 / 2)
    assert_gradient(squared_error_gradient(y_hat, y), lambda: squared_error(y_hat, y), y_hat)


@pytest.mark.parametrize(("g", "backward"), KINDS, ids=["tanh", "sigmoid", "relu", "identity"])
@seeds
def test_transfers_against_finite_differences(seed, g, backward):
    rng = np.random.default_rng(seed)
    s, grad_y = rng.normal(0, 2, (2, *rng.integers(1, 6, 2)))
    assert_gradient(backward(g(s), grad_y), lambda: np.sum(g(s) * grad_y), s)


@seeds
def test_dense_backward_against_finite_differences(seed):
    rng = np.random.default_rng(seed)
    n, fan_in, fan_out = rng.integers(1, 6, 3)
    X, W, b = (rng.normal(size=shape) for shape in [(n, fan_in), (fan_in, fan_out), fan_out])
    grad_s = rng.normal(size=(n, fan_out))
    for gradient, array in zip(dense_backward(X, W, grad_s), (X, W, b), strict=True):
        assert_gradient(gradient, lambda: np.sum((X @ W + b) * grad_s), array)


@seeds
def test_mlp_backward_against_finite_differences(seed):
    rng = np.random.default_rng(seed)
    n, *sizes = rng.integers(1, 6, 3 + seed % 4).tolist()
    layers = [(W, rng.normal(size=b.shape)) for W, b in random_layers(sizes, rng)]
    transfers, backwards = zip(*(KINDS[k] for k in rng.integers(4, size=len(layers))), strict=True)
    X, grad_y = rng.normal(size=(n, sizes[0])), rng.normal(size=(n, sizes[-1]))
    gradients = mlp_backward(mlp_forward(X, layers, transfers), layers, backwards, grad_y)

    def cost():
        return np.sum(mlp_forward(X, layers, transfers)[-1] * grad_y)

    for (grad_W, grad_b), (W, b) in zip(gradients, layers, strict=True):
        assert_gradient(grad_W, cost, W)
        assert_gradient(grad_b, cost, b)


@seeds
def test_a_step_matches_scikit_learn_and_leaves_its_arguments_alone(seed):
    rng = np.random.default_rng(seed)
    n, d, hidden, outputs = rng.integers(2, 7, 4)
    X, Y = rng.normal(size=(n, d)), rng.normal(size=(n, outputs))
    oracle = MLPRegressor(hidden_layer_sizes=[hidden], activation="tanh", random_state=seed)
    oracle.set_params(solver="sgd", alpha=0, momentum=0, learning_rate_init=0.7).partial_fit(X, Y)
    layers = [(W.copy(), b.copy()) for W, b in zip(oracle.coefs_, oracle.intercepts_, strict=True)]
    for array in (X, Y, *layers[0], *layers[1]):
        array.flags.writeable = False
    stepped = backprop_step(X, Y, layers, *TANH_NET, 0.7)
    oracle.partial_fit(X, Y)
    for i, (W, b) in enumerate(stepped):
        np.testing.assert_allclose(W, oracle.coefs_[i])
        np.testing.assert_allclose(b, oracle.intercepts_[i])


def test_matt_mazurs_2_2_2_example():
    """Its published 0.291027924 is what updating a layer before propagating through it gives."""
    X, Y = np.array([[0.05, 0.10]]), np.array([[0.01, 0.99]])
    layers = [
        (np.array([[0.15, 0.25], [0.20, 0.30]]), np.full(2, 0.35)),
        (np.array([[0.40, 0.50], [0.45, 0.55]]), np.full(2, 0.60)),
    ]

    def cost(layers):
        return squared_error(mlp_forward(X, layers, [sigmoid] * 2)[-1], Y)

    stepped = backprop_step(X, Y, layers, [sigmoid] * 2, [sigmoid_backward] * 2, 0.5)
    biases_frozen = [(W, b) for (W, _), (_, b) in zip(stepped, layers, strict=True)]
    assert cost(layers) == pytest.approx(0.298371109, abs=5e-10)
    assert cost(biases_frozen) == pytest.approx(0.2910277737, abs=5e-11)


def test_random_layers_have_variance_one_over_fan_in():
    layers = random_layers([400, 100, 200], np.random.default_rng(0))
    assert [(W.shape, b.shape) for W, b in layers] == [((400, 100), (100,)), ((100, 200), (200,))]
    for W, b in layers:
        assert np.mean(W**2) * len(W) == pytest.approx(1, abs=0.06)
        assert not b.any()


@pytest.mark.parametrize(("hidden", "successes"), [(4, [40]), (2, range(20, 36))])
def test_spare_units_make_xor_reliable(hidden, successes):
    X, y = data.xor()
    Y = y[:, None]
    errors = [np.abs(trained(X, Y, hidden, 600, 0.2, seed)(X) - Y).max() for seed in range(40)]
    assert sum(error < 0.5 for error in errors) in successes


@pytest.mark.parametrize("seed", range(4))
def test_a_curved_boundary_beats_a_line_on_fresh_moons(seed):
    rng = np.random.default_rng(seed)
    (X, y), (fresh_X, fresh_y) = data.moons(200, rng), data.moons(1000, rng)
    line = np.linalg.lstsq(np.column_stack([X, np.ones(200)]), y, rcond=None)[0]
    network = trained(X, y[:, None], 8, 3000, 0.3, seed)
    assert np.mean((fresh_X @ line[:2] + line[2]) * fresh_y > 0) < 0.9
    assert np.mean(network(fresh_X)[:, 0] * fresh_y > 0) > 0.94
