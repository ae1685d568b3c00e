"""Lesson 4's reference against SciPy and calculus, and the results that the lesson reports."""

import jupytext
import numpy as np
import pytest
from scipy.optimize import minimize_scalar, rosen, rosen_der

from autograder.locations import lesson_source
from course import data
from reference_impl import backprop, mlp
from reference_impl.backprop import random_layers, squared_error
from reference_impl.gradient_check import (
    best_central_step,
    central_difference,
    gradient_errors,
    implied_gradients,
    numerical_gradient,
    one_sided_difference,
    relative_error,
)

seeds = pytest.mark.parametrize("seed", range(3))


@pytest.fixture(scope="module")
def programs():
    """The original and its rewrites, exactly as the lesson prints them."""
    text = lesson_source("04_gradient_check").read_text(encoding="utf-8")
    cells = jupytext.reads(text, fmt="md").cells
    namespace = vars(mlp) | vars(backprop)
    exec(next(cell.source for cell in cells if cell.source.startswith("class Original")), namespace)
    return namespace["programs"]


@pytest.fixture(scope="module")
def digits():
    split = data.digits()
    return split.X_train, np.eye(10)[split.y_train], split.X_test, split.y_test


@pytest.mark.parametrize(("method", "order"), [(one_sided_difference, 1), (central_difference, 2)])
@pytest.mark.parametrize(("f", "slope"), [(np.exp, np.exp), (np.sin, np.cos)])
def test_order_of_the_error(method, order, f, slope):
    steps = np.logspace(-3.5, -1.5, 9)
    errors = [abs(method(f, 0.7, eps) - slope(0.7)) for eps in steps]
    assert np.polyfit(np.log(steps), np.log(errors), 1)[0] == pytest.approx(order, abs=0.01)


@pytest.mark.parametrize(("delta", "M"), [(1e-3, 3), (1e-7, 40), (1e-16, 0.2)])
def test_best_step_minimises_the_bound(delta, M):
    found = minimize_scalar(lambda t: np.log(M * np.exp(2 * t) / 6 + delta / np.exp(t)))
    assert best_central_step(delta, M) == pytest.approx(np.exp(found.x), rel=1e-5)


@pytest.mark.parametrize("shape", [(5,), (2, 3), (2, 1, 3)])
@pytest.mark.parametrize("dtype", [float, int])
def test_numerical_gradient_of_rosenbrock(shape, dtype):
    theta = np.random.default_rng(0).normal(0, 2, shape).astype(dtype).T
    theta.flags.writeable = False
    gradient = numerical_gradient(lambda t: rosen(t.ravel()), theta)
    np.testing.assert_allclose(gradient, rosen_der(theta.ravel()).reshape(theta.shape), atol=1e-4)


@pytest.mark.parametrize(("k", "error"), [(1, 0), (2, 1 / 3), (1 / 8, 7 / 9), (0, 1), (-3, 1)])
@pytest.mark.parametrize("scale", [1e-20, 1, 1e20])
def test_relative_error_of_a_multiple(k, error, scale):
    a = np.random.default_rng(0).normal(0, scale, (2, 3, 2))
    assert relative_error(a, k * a) == pytest.approx(error)


def test_zeros_agree():
    assert relative_error(np.zeros(3), np.zeros(3)) == 0


@seeds
def test_accuracy_does_not_reveal_the_bugs(programs, digits, seed):
    X, Y, X_test, y_test = digits
    accuracies = []
    for program in programs.values():
        layers = random_layers([64, 32, 10], np.random.default_rng(seed))
        for p in [*range(0, len(X), 32)] * 15:
            layers = program.step(X[p : p + 32], Y[p : p + 32], layers, 0.04)
        accuracies.append(np.mean(program.forward(X_test, layers)[-1].argmax(axis=1) == y_test))
    assert min(accuracies) > 0.9
    assert np.ptp(accuracies) < 0.02


@seeds
@pytest.mark.parametrize(
    ("name", "in_gradients", "in_step"),
    [
        ("original", [], []),
        ("A", ["W1", "b1"], ["W1", "b1"]),
        ("B", [], []),
        ("C", [], ["W1", "b1"]),
        ("D", ["b1", "b2"], ["b1", "b2"]),
        ("E", ["W1", "b1"], ["W1", "b1"]),
    ],
)
def test_the_checker_locates_each_bug(programs, digits, seed, name, in_gradients, in_step):
    program, X, Y = programs[name], digits[0][:8], digits[1][:8]
    layers = random_layers([64, 5, 10], np.random.default_rng(seed))

    def faulty(claimed):
        errors = gradient_errors(
            lambda each: squared_error(program.forward(X, each)[-1], Y), layers, claimed
        )
        assert all(error < 1e-6 or error > 1e-3 for error in np.ravel(errors))
        return np.array([["W1", "b1"], ["W2", "b2"]])[np.array(errors) > 1e-3].tolist()

    assert faulty(program.gradients(X, Y, layers)) == in_gradients
    assert faulty(implied_gradients(layers, program.step(X, Y, layers, 0.1), 0.1, 8)) == in_step
