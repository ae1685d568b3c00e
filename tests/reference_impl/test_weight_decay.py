import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.model_selection import PredefinedSplit, cross_val_predict

from course.lessons._networks import draw_layers
from reference_impl.gradient_check import numerical_gradient
from reference_impl.mlp import identity, mlp_forward
from reference_impl.network import train_regressor
from reference_impl.training import Training
from reference_impl.weight_decay import (
    add_penalty,
    cross_validation_error,
    early_stopping,
    linear_limit,
    ridge_weights,
    weight_decay_step,
)

GRID = np.linspace(-3, 3, 200)


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("sizes", [[2, 3], [3, 3, 3], [4, 1, 5, 2]])
def test_the_linear_limit_is_the_network_without_its_bends(rng, sizes):
    layers, X = draw_layers(rng, sizes), rng.normal(size=(6, sizes[0]))
    W, b = linear_limit(layers)
    np.testing.assert_allclose(X @ W + b, mlp_forward(X, layers, [identity] * len(layers))[-1])


@pytest.mark.parametrize("shape", [(4,), (2, 3)])
def test_the_penalty_agrees_with_finite_differences(rng, shape):
    theta, beta = rng.normal(size=shape), rng.uniform(size=shape)

    def penalised(t):
        return add_penalty(np.sin(t).sum(), np.cos(t), t, beta)

    expected = numerical_gradient(lambda t: penalised(t)[0], theta)
    np.testing.assert_allclose(penalised(theta)[1], expected, atol=1e-7)


@pytest.mark.parametrize(("n", "d"), [(9, 3), (3, 6)])
def test_decay_comes_to_rest_at_scikit_learns_ridge(rng, n, d):
    X, Y, W = rng.normal(size=(n, d)), rng.normal(size=(n, 2)), np.ones((d, 2))
    for _ in range(600):
        W = weight_decay_step(W, X.T @ (X @ W - Y), 0.03, 2.0)
    expected = Ridge(2.0, fit_intercept=False).fit(X, Y).coef_.T
    np.testing.assert_allclose(ridge_weights(X, Y, 2.0), expected)
    np.testing.assert_allclose(W, expected)


def test_cross_validation_agrees_with_scikit_learn(rng):
    X, Y = rng.normal(size=(11, 3)), rng.normal(size=(11, 2))
    predicted = cross_val_predict(Ridge(), X, Y, cv=PredefinedSplit(np.arange(11) % 4))
    error = cross_validation_error(lambda X, Y: Ridge().fit(X, Y).predict, X, Y, 4)
    assert error == pytest.approx(np.sqrt(np.mean((predicted - Y) ** 2)))


def test_early_stopping_takes_only_what_it_needs():
    path = iter([5, 3, 4, 2, 6, 2.5, 1])
    assert early_stopping(path, float, 2) == (2, [5, 3, 4, 2, 6, 2.5])
    assert list(path) == [1]


@pytest.mark.parametrize("seed", range(4))
def test_the_true_error_falls_and_then_rises_with_beta(seed):
    rng = np.random.default_rng(seed)
    X = rng.uniform(-3, 3, 20)
    Y = np.sin(X) + rng.normal(0, 0.3, 20)

    def true_error(beta, epochs):
        training = Training(epochs=epochs, method="conjugate_gradient", weight_decay=beta)
        model = train_regressor(X, Y, [30], standardize_inputs=False, training=training, rng=0)
        return np.sqrt(np.mean((model.predict(GRID) - np.sin(GRID)) ** 2))

    best = true_error(0.1, 150)  # the beta that the lesson's cross-validation chooses
    assert best < 0.25
    assert true_error(0, 3000) > 1.3 * best
    assert true_error(10, 100) > 1.3 * best
