"""The autoencoder reference against SciPy and scikit-learn, and the results of lesson 13."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.linalg import subspace_angles
from scipy.optimize import approx_fprime
from sklearn.decomposition import PCA

from course import data
from course.lessons._networks import draw_layers
from course.lessons.autoencoders import draw_cloud, draw_skew
from reference_impl.autoencoder_network import train_autoencoder
from reference_impl.autoencoders import (
    code_walk,
    components_within,
    error_floors,
    linear_autoencoder_gradients,
    pca,
    principal_angles,
    project_and_rebuild,
)
from reference_impl.mlp import identity
from reference_impl.optimization import from_vector, to_vector
from reference_impl.training import Training

quick = settings(max_examples=20, derandomize=True, deadline=None)
seeds, size = st.integers(0, 2**32 - 1), st.integers(1, 4)


@pytest.fixture(scope="module")
def digits():
    return data.digits()


def assert_same_up_to_sign(U, V, atol=1e-8):
    np.testing.assert_allclose(U * np.sign(np.sum(U * V, axis=0)), V, atol=atol)


def test_pca_agrees_with_scikit_learn(digits):
    oracle = PCA(8, svd_solver="full").fit(digits.X_train)
    mean, components = pca(digits.X_train, 8)
    assert_same_up_to_sign(components, oracle.components_.T)
    codes, rebuilt = project_and_rebuild(digits.X_test, mean, components)
    assert_same_up_to_sign(codes, oracle.transform(digits.X_test))
    np.testing.assert_allclose(
        rebuilt, oracle.inverse_transform(oracle.transform(digits.X_test)), atol=1e-8
    )


@quick
@given(seeds, size)
def test_floors_are_the_errors_of_pca(seed, d):
    X = draw_cloud(np.random.default_rng(seed), 9, d)
    errors = [np.sum((project_and_rebuild(X, *pca(X, k))[1] - X) ** 2) / 18 for k in range(d + 1)]
    variances = np.linalg.svd(X - X.mean(axis=0), compute_uv=False) ** 2 / 9
    np.testing.assert_allclose(error_floors(variances), errors, atol=1e-10)


@quick
@given(seeds, size, size, size)
def test_gradients_agree_with_finite_differences(seed, n, d, k):
    rng = np.random.default_rng(seed)
    X, *weights = (rng.normal(size=shape) for shape in [(n, d), (d, k), (k, d)])

    def criterion(theta):
        W_enc, W_dec = from_vector(theta, weights)
        return np.sum((X @ W_enc @ W_dec - X) ** 2) / 2

    numerical = approx_fprime(to_vector(weights), criterion)
    gradients = to_vector(linear_autoencoder_gradients(X, *weights))
    np.testing.assert_allclose(gradients, numerical, rtol=1e-4, atol=1e-4)


@quick
@given(seeds, size, size)
def test_angles_agree_with_scipy(seed, k, spare):
    A, B = np.random.default_rng(seed).normal(size=(2, k + spare, k))
    expected = np.degrees(subspace_angles(A, B))[::-1]
    np.testing.assert_allclose(principal_angles(A, B), expected, atol=1e-4)
    np.testing.assert_allclose(principal_angles(A, A), 0, atol=1e-4)


@quick
@given(seeds, st.integers(2, 4))
def test_components_within_a_subspace_are_those_of_the_projected_data(seed, k):
    rng = np.random.default_rng(seed)
    X, basis = draw_cloud(rng, 12, 5), rng.normal(size=(5, k))
    oracle = PCA(k, svd_solver="full").fit(X @ basis @ np.linalg.pinv(basis))
    assert_same_up_to_sign(components_within(X, basis), oracle.components_.T)
    components = pca(X, k)[1]
    assert_same_up_to_sign(components_within(X, components @ draw_skew(rng, k)), components)


def test_a_walk_is_straight_among_the_codes():
    rng = np.random.default_rng(0)
    ends, ((W, b), (V, c)) = rng.normal(size=(2, 3)), draw_layers(rng, [3, 2, 3])
    first, last = ends @ W + b
    expected = [np.tanh(code @ V + c) for code in (first, (first + last) / 2, last)]
    np.testing.assert_allclose(code_walk(ends, [(W, b), (V, c)], [identity, np.tanh], 3), expected)


def test_a_linear_autoencoder_finds_the_plane_but_not_the_components(digits):
    X, plane, misses = digits.X_train, pca(digits.X_train, 2)[1], []
    training = Training(epochs=200, eta=0.4, momentum=0.85, batch_size=None)
    for seed in range(3):
        [(W_dec, _)] = train_autoencoder(X, 2, training=training, rng=seed).decoder
        assert principal_angles(W_dec.T, plane).max() < 0.1
        assert_same_up_to_sign(components_within(X, W_dec.T), plane, atol=1e-3)
        misses.append(min(principal_angles(W_dec[:1].T, v[:, None])[0] for v in plane.T))
    assert np.mean(misses) > 10


@pytest.mark.parametrize("seed", range(3))
def test_a_deep_autoencoder_has_under_three_quarters_of_the_test_error_of_pca(digits, seed):
    training = Training(epochs=30, eta=0.03, momentum=0.9)
    model = train_autoencoder(digits.X_train, 8, [64], training=training, rng=seed)
    by_pca = project_and_rebuild(digits.X_test, *pca(digits.X_train, 8))[1]
    deep_error = np.sum((model.reconstruct(digits.X_test) - digits.X_test) ** 2)
    assert deep_error < 0.75 * np.sum((by_pca - digits.X_test) ** 2)


@pytest.mark.parametrize(("d", "scale"), [(3, 1e4), (300, 1e-3)])
def test_the_defaults_suit_any_units_and_width(d, scale):
    rng = np.random.default_rng(0)
    X = scale * (50 + rng.normal(size=(100, 1)) @ rng.normal(size=(1, d)))
    model = train_autoencoder(X, 1, rng=0)
    assert model.encode(X).shape == (100, 1)
    np.testing.assert_allclose(model.reconstruct(X), X, atol=0.01 * scale)


def test_examples_that_are_all_alike_are_rebuilt():
    X = np.full((3, 2), 0.1)
    np.testing.assert_allclose(train_autoencoder(X, 1, [4, 3], rng=0).reconstruct(X), X)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([[1, 2], [3, np.inf]], 1), "X holds NaN or infinity, first in row 1"),
        ((np.ones((4, 8, 8)), 2), "one example a row"),
        ((np.eye(3), 0), "code_size must be"),
        ((np.eye(3), 1.5), "code_size must be"),
        ((np.eye(3), 1, 64), r"hidden must be a list of layer sizes, such as \[64\]"),
        ((np.eye(3), 1, [4, 0]), "hidden must be"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        train_autoencoder(*arguments)


def test_each_half_refuses_the_wrong_width():
    model = train_autoencoder(np.eye(3), 2, training=Training(epochs=1))
    with pytest.raises(ValueError, match="X must have 3 columns"):
        model.encode(np.eye(2))
    with pytest.raises(ValueError, match="codes must have 2 columns"):
        model.decode(np.eye(3))
