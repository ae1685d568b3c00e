import warnings

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from reference_impl.optimization import conjugate_gradient, sgd_epoch, to_vector
from reference_impl.training import DivergenceError, Training, minimize
from reference_impl.weight_decay import ridge_weights, weight_decay_step

N = 22
X = np.random.default_rng(0).normal(size=(N, 3))
Y = X @ [[1.0], [-2.0], [0.5]] + 4 + np.random.default_rng(1).normal(0, 0.3, (N, 1))
X_ONES = np.column_stack([X, np.ones(N)])


def linear(parameters, rows):
    errors = X[rows] @ parameters[0] + parameters[1] - Y[rows]
    return 0.5 * np.sum(errors**2), [X[rows].T @ errors, errors.sum(axis=0)]


def flat_gradient(theta, X=X_ONES, Y=Y):
    return X.T @ (X @ theta - Y[:, 0])


def fit(objective=linear, **options):
    start = [np.ones((3, 1)), np.ones(1)]
    parameters, history = minimize(
        objective, start, N, Training(**options), np.random.default_rng(5)
    )
    assert [p.shape for p in parameters] == [(3, 1), (1,)] and (to_vector(start) == 1).all()
    return to_vector(parameters), history


def unit_slope(parameters, rows):
    return 0.0, [np.full(p.shape, len(rows)) for p in parameters]


@pytest.mark.parametrize("batch_size", [1, 5, None])
def test_descent_is_the_lessons_epoch(batch_size):
    theta, rng = np.ones(4), np.random.default_rng(5)
    for _ in range(3):
        theta = sgd_epoch(flat_gradient, theta, X_ONES, Y, batch_size or N, 0.1, rng)
    np.testing.assert_allclose(fit(epochs=3, batch_size=batch_size)[0], theta)


def test_conjugate_gradient_is_the_lessons():
    def cost(theta):
        return 0.5 * np.sum((X_ONES @ theta - Y[:, 0]) ** 2)

    path = conjugate_gradient(cost, flat_gradient, np.ones(4), 3)
    theta, history = fit(epochs=3, method="conjugate_gradient")
    np.testing.assert_allclose(theta, path[-1])
    np.testing.assert_allclose(history, [cost(point) / N for point in path[1:]])


def test_a_step_with_weight_decay_is_the_lessons():
    expected = weight_decay_step(np.ones(4), flat_gradient(np.ones(4)) / N, 0.1, 3 / N)
    theta, _ = fit(epochs=1, batch_size=None, weight_decay=3, decay_biases=True)
    np.testing.assert_allclose(theta, expected)


@pytest.mark.parametrize(
    "options",
    [
        {"method": "conjugate_gradient"},
        {"batch_size": None, "momentum": 0.7},
        {"batch_size": 11, "eta_decay": 0.03, "epochs": 500},
    ],
)
def test_every_method_finds_the_same_penalised_minimum(options):
    ridge = Ridge(6.0).fit(X, Y[:, 0])
    spared, _ = fit(weight_decay=6, **options)
    decayed, _ = fit(weight_decay=6, decay_biases=True, **options)
    np.testing.assert_allclose(spared, [*ridge.coef_, ridge.intercept_], atol=0.01)
    np.testing.assert_allclose(decayed, ridge_weights(X_ONES, Y, 6)[:, 0], atol=0.01)


@pytest.mark.parametrize(
    ("options", "distance"),
    [
        ({}, 4),
        ({"eta_decay": 1}, 1 + 1 / 2 + 1 / 3 + 1 / 4),
        ({"eta_decay": 1, "decay_per": "epoch"}, 1 + 1 + 1 / 2 + 1 / 2),
        ({"momentum": 0.5}, 1 + 1.5 + 1.75 + 1.875),
        ({"adjust": lambda gradients: [np.minimum(g, 0.25) for g in gradients]}, 1),
        ({"adjust": lambda gradients: [np.minimum(g, 2) for g in gradients]}, 4),
    ],
)
def test_the_distance_covered_in_four_steps_down_a_slope(options, distance):
    theta, _ = fit(unit_slope, epochs=2, batch_size=15, eta=1, **options)
    np.testing.assert_allclose(theta, 1 - distance)


def test_early_stopping_returns_the_best_and_never_trains_on_held_out_rows():
    seen = {}

    def objective(parameters, rows):
        seen.setdefault(len(rows), set()).update(rows)
        return (parameters[1][0] + 2) ** 2, unit_slope(parameters, rows)[1]

    theta, history = fit(objective, eta=1, batch_size=None, patience=4, validation_share=0.25)
    assert (theta == -2).all() and len(history) == 3 + 4
    assert len(seen[6]) == 6 and seen[16] == set(range(N)) - seen[6]


@pytest.mark.parametrize("patience", [None, 2])
def test_no_epochs_change_nothing(patience):
    theta, history = fit(epochs=0, patience=patience)
    assert (theta == 1).all() and history == []


@pytest.mark.parametrize("options", [{"eta": 50}, {"eta": 1e300, "epochs": 1, "batch_size": None}])
def test_divergence_is_an_error_and_not_a_warning(options):
    with warnings.catch_warnings(), pytest.raises(DivergenceError, match="smaller eta"):
        warnings.simplefilter("error")
        fit(**options)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("epochs", -1),
        ("epochs", 2.5),
        ("eta", 0),
        ("eta", np.nan),
        ("eta", "0.1"),
        ("batch_size", 0),
        ("momentum", 1),
        ("eta_decay", -1),
        ("decay_per", "batch"),
        ("method", "adam"),
        ("weight_decay", np.inf),
        ("decay_biases", "no"),
        ("patience", 0),
        ("validation_share", 1),
        ("adjust", 5),
    ],
)
def test_a_bad_option_is_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must be"):
        Training(**{name: value})


def test_options_that_cannot_work_are_refused():
    with pytest.raises(ValueError, match="takes no momentum"):
        Training(method="conjugate_gradient", momentum=0.9)
    with pytest.raises(ValueError, match="leaving none"):
        fit(patience=1, validation_share=0.99)
