"""The recurrent reference against independent calculations, and the results of lesson 12."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import approx_fprime

from course import data
from course.lessons.rnn import draw_recurrence
from reference_impl import DivergenceError
from reference_impl.optimization import from_vector, to_vector
from reference_impl.rnn import (
    clip_gradients,
    forecast_windows,
    rnn_backward,
    rnn_forward,
    rnn_step,
    rnn_step_backward,
    state_jacobian,
)
from reference_impl.rnn_network import random_rnn, rnn_objective, rnn_predict, train_rnn
from reference_impl.training import Training

quick = settings(max_examples=15, derandomize=True, deadline=None)
seeds = st.integers(0, 2**32 - 1)
sizes = st.tuples(*[st.integers(1, 4)] * 4)  # T, n, d and units


def assert_gradients(criterion, arrays, gradients):
    numerical = approx_fprime(to_vector(arrays), lambda v: criterion(*from_vector(v, arrays)))
    assert [g.shape for g in gradients] == [a.shape for a in arrays]
    np.testing.assert_allclose(to_vector(gradients), numerical, rtol=1e-4, atol=1e-4)


def recall(delay, n, rng):
    X = rng.choice([-1.0, 1.0], (delay + 1, n, 1))
    return X, X[0]


def recall_accuracy(delay, seed, eta, updates, max_norm):
    rng = np.random.default_rng(seed)
    training = Training(epochs=1, eta=eta)
    model = train_rnn(
        *recall(delay, 32 * updates, rng), max_norm=max_norm, training=training, rng=rng
    )
    X, Y = recall(delay, 500, rng)
    return np.mean(model.predict(X) * Y > 0)


def test_forward_is_the_recurrence_unit_by_unit():
    X, h0, W_x, W_h, b = draw_recurrence(np.random.default_rng(0), 4, 2, 5, 3)
    H = rnn_forward(X, h0, W_x, W_h, b)
    for t, p, j in np.ndindex(4, 2, 3):
        old = H[t - 1, p] if t else h0[p]
        score = sum(X[t, p] * W_x[:, j]) + sum(old * W_h[:, j]) + b[j]
        assert H[t, p, j] == pytest.approx(np.tanh(score))


def test_the_example_by_hand():
    X, h0, W_x, W_h = np.reshape([1.0, 0, 0], (3, 1, 1)), np.zeros((1, 1)), np.eye(1), np.eye(1) / 2
    H = rnn_forward(X, h0, W_x, W_h, np.zeros(1))
    assert H.ravel().round(2).tolist() == [0.76, 0.36, 0.18]
    assert rnn_backward(X, h0, H, W_x, W_h, X[::-1])[0].round(3) == 0.088


@quick
@given(seeds, sizes)
def test_one_step_back_agrees_with_finite_differences(seed, sizes):
    rng = np.random.default_rng(seed)
    (x, *_), h0, W_x, W_h, b = draw_recurrence(rng, *sizes)
    upstream = rng.normal(size=h0.shape)
    gradients = rnn_step_backward(x, h0, rnn_step(x, h0, W_x, W_h, b), W_h, upstream)
    assert_gradients(lambda *a: np.sum(upstream * rnn_step(x, *a)), [h0, W_x, W_h, b], gradients)


@quick
@given(seeds, sizes)
def test_backward_agrees_with_finite_differences(seed, sizes):
    rng = np.random.default_rng(seed)
    X, h0, *weights = draw_recurrence(rng, *sizes)
    H = rnn_forward(X, h0, *weights)
    upstream = rng.normal(size=H.shape)
    gradients = rnn_backward(X, h0, H, *weights[:2], upstream)
    assert_gradients(lambda *w: np.sum(upstream * rnn_forward(X, h0, *w)), weights, gradients)


@quick
@given(seeds, sizes, st.booleans())
def test_the_whole_network_agrees_with_finite_differences(seed, sizes, every_step):
    rng, (T, n, d, units) = np.random.default_rng(seed), sizes
    X, Y = rng.normal(size=(T, n, d)), rng.normal(size=(T if every_step else 1, n, 2))
    parameters = random_rnn(d, units, 2, rng)

    def criterion(*parameters):
        return np.sum((rnn_predict(X, parameters)[-len(Y) :] - Y) ** 2) / 2

    cost, gradients = rnn_objective(X, Y, parameters)
    assert cost == pytest.approx(criterion(*parameters))
    assert_gradients(criterion, parameters, gradients)


@quick
@given(seeds, st.integers(1, 5), st.integers(2, 4))
def test_jacobian_agrees_with_finite_differences(seed, steps, units):
    X, h0, *weights = draw_recurrence(np.random.default_rng(seed), steps, 1, 2, units)
    numerical = approx_fprime(h0[0], lambda h: rnn_forward(X, h[None], *weights)[-1, 0]).T
    states = rnn_forward(X, h0, *weights)[:, 0]
    np.testing.assert_allclose(state_jacobian(states, weights[1]), numerical, atol=1e-5)


@quick
@given(seeds, st.floats(0.01, 10))
def test_clipping_limits_the_length_and_keeps_the_direction(seed, max_norm):
    rng = np.random.default_rng(seed)
    gradients = [rng.normal(size=(2, 3)), rng.normal(size=3)]
    before, after = to_vector(gradients), to_vector(clip_gradients(gradients, max_norm))
    length = np.linalg.norm(before)
    np.testing.assert_allclose(after, before / length * min(length, max_norm))


def test_windows_are_followed_by_their_targets():
    X, Y = forecast_windows(np.arange(5), 2)
    assert X.tolist() == [[[0], [1], [2]], [[1], [2], [3]]]
    assert Y.tolist() == [[2], [3], [4]]


@pytest.mark.parametrize("seed", range(3))
def test_gradients_vanish_at_the_usual_start_and_explode_at_five_times_it(seed):
    rng = np.random.default_rng(seed)

    def exponent(gain, lag):
        W_x, W_h, b, *_ = random_rnn(1, 16, 1, rng)
        states = rnn_forward(recall(50, 1, rng)[0], np.zeros((1, 16)), W_x, gain * W_h, b)[:, 0]
        return np.log10(np.linalg.norm(state_jacobian(states[-lag:], gain * W_h), 2))

    for gain, lag, low, high in [(1, 10, -3, -1), (1, 20, -5, -3), (1, 50, -12, -8), (5, 50, 3, 9)]:
        assert low < np.median([exponent(gain, lag) for _ in range(40)]) < high


def test_plain_descent_mostly_recalls_a_delay_of_10_and_mostly_not_20():
    solved = {
        delay: sum(recall_accuracy(delay, seed, 0.07, 500, None) > 0.95 for seed in range(5))
        for delay in (10, 20)
    }
    assert solved[10] >= 3
    assert solved[20] <= 1


def test_a_large_rate_mostly_fails_without_clipping():
    """Which runs fail depends on the processor's rounding. About one in forty learns."""
    learnt = []
    for seed in range(12):
        with suppress(DivergenceError):
            learnt.append(recall_accuracy(10, seed, 0.5, 300, None) > 0.95)
    assert sum(learnt) <= 4


@pytest.mark.parametrize("seed", range(3))
def test_clipping_makes_a_large_rate_work(seed):
    assert recall_accuracy(10, seed, 0.5, 400, max_norm=0.5) > 0.95


@pytest.mark.parametrize("seed", range(3))
def test_sunspots_are_forecast_30_percent_better_than_by_persistence(seed):
    years, spots = data.sunspots()
    (X, Y), past = forecast_windows(spots, 9), years[9:] <= 1920
    model = train_rnn(X[:, past], Y[past], rng=seed)
    network, persistence = (
        np.sqrt(np.mean((forecast - Y)[~past] ** 2)) for forecast in (model.predict(X), X[-1])
    )
    assert network < 0.7 * persistence


@pytest.mark.parametrize("method", ["gradient_descent", "conjugate_gradient"])
def test_a_target_at_every_step_in_any_units_carries_over_to_longer_sequences(method):
    def echoes(T):
        signal = np.random.default_rng(T).choice([-1.0, 1.0], (T, 100, 1))
        X = np.concatenate([500 + 80 * signal, np.full(signal.shape, 0.1)], axis=2)
        return X, 7 + np.concatenate([0 * signal[:1], signal[:-1]]) / 1000

    training = Training(epochs=60, method=method)
    model = train_rnn(*echoes(5), units=8, training=training, rng=0)
    X, Y = echoes(12)
    assert np.sqrt(np.mean((model.predict_steps(X) - Y) ** 2)) < 0.2 * Y.std()


def test_a_readers_own_adjustment_is_kept_beside_the_clipping():
    X, Y = recall(2, 8, np.random.default_rng(0))
    frozen = Training(epochs=3, adjust=lambda gradients: [0 * g for g in gradients])
    history = train_rnn(X, Y[:, 0], training=frozen, rng=0).history
    assert history == pytest.approx([history[0]] * 3)


@pytest.mark.parametrize(
    ("X", "Y", "options", "message"),
    [
        (np.ones((5, 4)), np.ones(4), {}, r"\(steps, sequences, features\).*\(5, 4\)"),
        (np.ones((0, 4, 1)), np.ones(4), {}, "X must have the shape"),
        ([[[1], [2]], [[3]]], [1, 2], {}, "X must be a rectangular array"),
        (np.ones((5, 4, 1)), np.ones(5), {}, "time first, holds 4 sequences of 5 steps"),
        (np.ones((5, 4, 1)), np.ones((3, 4, 1)), {}, "Y must have the shape"),
        (np.ones((5, 2, 1)), [1, np.nan], {}, r"Y holds NaN or infinity, first at index \[1\]"),
        (np.ones((5, 4, 1)), np.ones(4), {"units": 0}, "units must be"),
        (np.ones((5, 4, 1)), np.ones(4), {"max_norm": 0}, "max_norm must be"),
    ],
)
def test_bad_input_is_named(X, Y, options, message):
    with pytest.raises(ValueError, match=message):
        train_rnn(X, Y, **options)


def test_prediction_refuses_other_features():
    model = train_rnn(np.ones((2, 3, 1)), np.ones(3), training=Training(epochs=1))
    with pytest.raises(ValueError, match=r"\(T, n, 1\)"):
        model.predict(np.ones((2, 3, 2)))
