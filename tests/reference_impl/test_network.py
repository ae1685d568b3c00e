import numpy as np
import pytest
from sklearn.linear_model import LinearRegression, LogisticRegression

from course import data
from reference_impl.ecoc import random_code
from reference_impl.network import train_classifier, train_regressor
from reference_impl.training import DivergenceError, Training

X, SPECIES = data.iris()
NAMES = np.array(data.IRIS_SPECIES)[SPECIES]
SEARCH = Training(method="conjugate_gradient")


@pytest.mark.parametrize("seed", range(2))
def test_digits_reach_96_percent(seed):
    digits, training = data.digits(), Training(epochs=30, momentum=0.9)
    model = train_classifier(
        *digits[:2], [64], standardize_inputs=False, training=training, rng=seed
    )
    assert np.mean(model.predict(digits.X_test) == digits.y_test) >= 0.96


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"criterion": "squared_error"},
        {"output": "tanh", "initializer": "fan_in", "training": SEARCH},
        {"output": "sigmoid", "transfer": "sigmoid", "training": SEARCH},
        {"code": "exhaustive", "training": SEARCH},
        {
            "code": random_code(3, 9, np.random.default_rng(0)),
            "output": "sigmoid",
            "training": SEARCH,
        },
        {"hidden": [8, 8], "transfer": "relu", "initializer": "he"},
        {"transfer": "relu", "training": SEARCH},
        {"initializer": lambda fan_in, fan_out, rng: rng.normal(0, 0.1, (fan_in, fan_out))},
        {"training": Training(epochs=10, batch_size=1, eta_decay=0.01)},
        {"training": Training(batch_size=None, momentum=0.9, weight_decay=0.1)},
        {"training": Training(patience=20)},
    ],
)
def test_each_option_learns_the_irises(options):
    model = train_classifier(X[::2], NAMES[::2], rng=0, **options)
    assert np.mean(model.predict(X[1::2]) == NAMES[1::2]) > 0.85


def test_without_hidden_layers_it_is_logistic_regression():
    Z, training = X - X.mean(axis=0), Training(method="conjugate_gradient", weight_decay=2)
    model = train_classifier(Z, NAMES, [], standardize_inputs=False, training=training, rng=0)
    expected = LogisticRegression(C=1 / 2, tol=1e-9).fit(Z, NAMES).predict_proba(Z)
    np.testing.assert_allclose(model.probabilities(Z), expected, atol=1e-4)


@pytest.mark.parametrize("columns", [3, slice(3, 4), slice(2, 4)], ids=["flat", "one", "two"])
def test_without_hidden_layers_it_is_least_squares_in_any_units(columns):
    inputs = np.column_stack([1e6 + X[:, 0], 1e-6 * X[:, 1], np.full(150, 0.1)])
    Y = 1e4 * X[:, columns] - 7
    predicted = train_regressor(inputs, Y, [], training=SEARCH, rng=0).predict(inputs[:5])
    expected = LinearRegression().fit(X[:, :2], Y).predict(X[:5, :2])
    assert predicted.shape == expected.shape
    np.testing.assert_allclose(predicted, expected, atol=0.1)


def test_the_defaults_fit_a_curve_given_as_lists_and_a_seed_repeats_it():
    x = np.linspace(0, 600, 300)
    first, second = (train_regressor(list(x), list((x - 300) ** 2), rng=1) for _ in range(2))
    assert np.std(first.predict(x) - (x - 300) ** 2) < 0.3 * np.std((x - 300) ** 2)
    np.testing.assert_array_equal(first.predict(x), second.predict(x))


def test_constant_targets_are_predicted():
    model = train_regressor(X, np.full(150, 0.1), training=Training(epochs=1), rng=0)
    np.testing.assert_allclose(model.predict(X), 0.1)


def test_conjugate_gradient_survives_a_criterion_that_reaches_zero():
    training = Training(epochs=300, method="conjugate_gradient")
    model = train_classifier(X, SPECIES == 0, [], training=training, rng=0)
    np.testing.assert_array_equal(model.predict(X), SPECIES == 0)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"labels": SPECIES[1:]}, r"150 examples.*\(149,\)"),
        ({"labels": np.eye(3)[SPECIES]}, r"not \(150, 3\)"),
        ({"labels": X[:, 0]}, "use train_regressor"),
        ({"labels": [np.nan, *SPECIES[1:]]}, "labels holds NaN"),
        ({"labels": [None, *NAMES[1:]]}, "missing values"),
        ({"labels": [np.nan, *NAMES[1:]]}, "missing values"),
        ({"labels": np.array([1, *NAMES[1:]], dtype=object)}, "all numbers or all strings"),
        ({"labels": np.ones(150)}, "at least two classes"),
        ({"X": np.where(X > 7, np.nan, X)}, "X holds NaN"),
        ({"X": 1e200 * X}, "too large"),
        ({"hidden": 32}, r"like \[32\]"),
        ({"hidden": [0]}, "hidden must"),
        ({"transfer": "gelu"}, "transfer must be one of 'tanh'"),
        ({"output": "relu"}, "output must"),
        ({"criterion": "hinge"}, "criterion must"),
        ({"initializer": "zeros"}, "initializer must"),
        ({"initializer": lambda a, b, rng: np.zeros((b, a))}, r"\(fan_in, fan_out\)"),
        ({"training": {"epochs": 3}}, "training must"),
        ({"code": "random"}, "code must"),
        ({"code": np.eye(4)}, "each of 3 classes"),
        ({"code": 2 * np.eye(3) - 1}, "zeros and ones"),
        ({"code": [[0], [1], [1]]}, "same word"),
        ({"code": "exhaustive", "labels": np.arange(150) % 13}, "too long"),
        ({"code": "exhaustive", "criterion": "cross_entropy"}, "cross-entropy needs"),
    ],
)
def test_bad_input_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        train_classifier(**{"X": X, "labels": SPECIES, **options})


def test_bad_targets_and_bad_requests_are_named():
    with pytest.raises(ValueError, match="X has 150 examples but Y has 149"):
        train_regressor(X, X[1:, 0])
    model = train_classifier(X, SPECIES, criterion="squared_error", training=Training(epochs=1))
    with pytest.raises(ValueError, match="4 columns"):
        model.predict(X[:, :3])
    with pytest.raises(ValueError, match="cross-entropy"):
        model.probabilities(X)


@pytest.mark.parametrize("epochs", [1, 100])
def test_divergence_is_reported_however_short_the_run(epochs):
    with pytest.raises(DivergenceError, match="smaller eta"):
        train_regressor(X, X[:, 0], training=Training(epochs=epochs, eta=5), rng=0)
