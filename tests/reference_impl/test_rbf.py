import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge

from course import data
from reference_impl.classification import one_hot
from reference_impl.gradient_check import numerical_gradient
from reference_impl.rbf import (
    k_means,
    nearest_centre,
    overlap_gamma,
    random_centres,
    rbf_backward,
    rbf_criterion,
    rbf_features,
    rbf_forward,
    solve_output_layer,
)
from reference_impl.rbf_network import RBFNetwork, train_rbf
from reference_impl.training import Training

size = st.integers(1, 4)
quick = settings(max_examples=25, derandomize=True, deadline=None, database=None)


def assert_gradients(cost, arrays, gradients):
    for i, (array, gradient) in enumerate(zip(arrays, gradients, strict=True)):
        numerical = numerical_gradient(
            lambda v, i=i: cost([*arrays[:i], v, *arrays[i + 1 :]]), array, 1e-5
        )
        assert gradient.shape == array.shape
        assert np.allclose(gradient, numerical, atol=1e-7)


def accuracy(model, split):
    return np.mean(model.predict(split.X_test).argmax(axis=1) == split.y_test)


def noisy_moons(n, rng):
    X, labels = data.moons(n, rng)
    return np.column_stack([X, rng.normal(size=n)]), labels[:, None]


def test_outputs_agree_with_scipy_distances():
    rng = np.random.default_rng(0)
    X, (mu, gamma) = rng.normal(size=(37, 3)), rng.normal(size=(2, 4, 3))
    squares = [cdist(X, [m], "sqeuclidean", w=g**2) for m, g in zip(mu, gamma, strict=True)]
    assert np.allclose(rbf_forward(X, mu, gamma), np.exp(-np.hstack(squares) / 2))
    assert np.allclose(rbf_features(X, mu, gamma), rbf_forward(X, mu, gamma))


@quick
@given(size, size, size)
def test_backward_agrees_with_finite_differences(n, d, units):
    rng = np.random.default_rng([n, d, units])
    arrays = [rng.normal(0, 0.7, shape) for shape in [(n, d), (units, d), (units, d)]]
    grad_y = rng.normal(size=(n, units))
    gradients = rbf_backward(*arrays, grad_y)
    assert_gradients(lambda each: np.sum(grad_y * rbf_forward(*each)), arrays, gradients)


@quick
@given(size, size, size, size)
def test_criterion_agrees_with_finite_differences(n, d, units, outputs):
    rng = np.random.default_rng([n, d, units, outputs])
    shapes = [(n, d), (n, outputs), (units, d), (units, d), (units, outputs), outputs]
    X, Y, *parameters = (rng.normal(0, 0.7, shape) for shape in shapes)
    _, gradients = rbf_criterion(X, Y, parameters)
    assert_gradients(lambda each: rbf_criterion(X, Y, each)[0], parameters, gradients)


@pytest.mark.parametrize(("n", "units"), [(30, 5), (4, 9)])
def test_output_layer_agrees_with_ridge_regression(n, units):
    rng = np.random.default_rng(0)
    H, Y = rng.uniform(size=(n, units)), rng.normal(5, 1, (n, 2))
    ridge = Ridge(0.3).fit(H, Y)
    W, b = solve_output_layer(H, Y, 0.3)
    assert np.allclose(W, ridge.coef_.T)
    assert np.allclose(b, ridge.intercept_)


@pytest.mark.parametrize("rounds", [1, 3, 100])
def test_k_means_agrees_with_scikit_learn(rounds):
    X = np.random.default_rng(0).normal(size=(200, 3))
    theirs = KMeans(5, init=X[:5], n_init=1, max_iter=rounds, tol=0).fit(X)
    centres, clusters = k_means(X, X[:5], rounds)
    assert np.allclose(centres, theirs.cluster_centers_)
    assert np.array_equal(clusters, theirs.labels_)


def test_k_means_survives_an_empty_cluster():
    centres, clusters = k_means(np.array([[0], [1], [5]]), np.array([[0], [99], [4]]), 10)
    assert centres.tolist() == [[0.5], [99], [5]]
    assert clusters.tolist() == [0, 0, 2]


def test_nearest_centre_is_right_far_from_the_origin():
    X, centres = 1e9 + np.random.default_rng(0).normal(size=(2, 30, 2))
    assert np.array_equal(nearest_centre(X, centres), cdist(X, centres).argmin(axis=1))


def test_each_unit_has_the_overlap_at_its_nearest_neighbour():
    mu = np.random.default_rng(0).normal(size=(7, 3))
    H = rbf_forward(mu, mu, overlap_gamma(mu, 0.3))
    assert np.allclose((H - np.eye(7)).max(axis=0), 0.3)


def test_k_means_centres_beat_random_ones_on_digits_when_units_are_few():
    digits = data.digits()
    X, Y = digits.X_train, one_hot(digits.y_train, 10)
    leads = []
    for seed in range(5):
        mu = random_centres(X, 30, np.random.default_rng(seed))
        gamma = overlap_gamma(mu, 0.7)
        random = RBFNetwork(mu, gamma, *solve_output_layer(rbf_features(X, mu, gamma), Y, 1e-4))
        clustered = train_rbf(X, Y, 30, beta=1e-4, rng=seed)
        leads.append(accuracy(clustered, digits) - accuracy(random, digits))
    assert np.mean(leads) >= 0.02


def test_300_units_read_digits():
    digits = data.digits()
    Y = one_hot(digits.y_train, 10)
    models = [train_rbf(digits.X_train, Y, 300, beta=1e-4, rng=seed) for seed in range(3)]
    assert np.mean([accuracy(model, digits) for model in models]) >= 0.975


@pytest.mark.parametrize("seed", range(5))
def test_vowel_error_is_no_worse_than_the_published_one(seed):
    vowels = data.vowels()
    Y = one_hot(vowels.y_train, 11)
    model = train_rbf(vowels.X_train, Y, 88, overlap=0.8, beta=0.1, rng=seed)
    assert 0.3 < 1 - accuracy(model, vowels) <= 0.45


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "training",
    [Training(100, eta=0.1, momentum=0.7), Training(100, method="conjugate_gradient")],
    ids=["descent", "conjugate"],
)
def test_tuning_learns_to_ignore_a_noise_input(training, seed):
    rng = np.random.default_rng(seed)
    (X, Y), (X_new, Y_new) = noisy_moons(200, rng), noisy_moons(500, rng)
    start, tuned = (
        train_rbf(X, Y, 10, overlap=0.5, beta=0.1, training=each, rng=seed)
        for each in (None, training)
    )
    assert np.mean(start.predict(X_new) * Y_new > 0) < 0.9
    assert np.mean(tuned.predict(X_new) * Y_new > 0) > 0.95
    assert np.median(np.abs(tuned.gamma), axis=0).argmin() == 2
    assert tuned.history[-1] < tuned.history[0]


def test_weight_decay_does_not_depend_on_where_the_origin_is():
    X, Y = data.moons(80, np.random.default_rng(0))
    training = Training(10, eta=0.05, weight_decay=1.0)
    here, there = (
        train_rbf(X + shift, Y, 5, beta=0.1, training=training, rng=0).predict(X + shift)
        for shift in (0, 100)
    )
    assert np.allclose(here, there)


def test_far_from_the_data_the_units_are_silent_and_the_output_is_the_bias():
    model = train_rbf(*data.moons(80, np.random.default_rng(0)), 8, rng=0)
    assert not model.hidden([[1000, -1000]]).any()
    assert np.array_equal(model.predict([[1000, -1000]])[0], model.b)


def test_flat_lists_with_repeated_rows_are_fitted():
    model = train_rbf([0, 0, 1, 1, 3], [1, 1, -2, -2, 5], 3, beta=1e-9, rng=0)
    assert np.allclose(model.predict([0, 1, 3]).ravel(), [1, -2, 5], atol=1e-5)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"units": 1}, "from 2 to 3"),
        ({"units": 4}, "number of different rows"),
        ({"units": 2.0}, "whole number"),
        ({"overlap": 1}, "overlap must"),
        ({"beta": 0}, "beta must"),
        ({"beta": np.nan}, "beta must"),
        ({"X": [1, 1, 1, 1]}, "two different rows"),
        ({"X": [0, 1, np.nan, 2]}, "row 2"),
        ({"Y": [1, 2]}, "4 examples but Y has 2"),
    ],
)
def test_bad_arguments_are_named(change, message):
    with pytest.raises(ValueError, match=message):
        train_rbf(**{"X": [0, 1, 1, 2], "Y": [0, 1, 1, 0], "units": 2, **change})


def test_predict_refuses_another_number_of_columns():
    with pytest.raises(ValueError, match="1 columns"):
        train_rbf([0, 1, 2], [0, 1, 0], 2, rng=0).predict([[1, 2]])
