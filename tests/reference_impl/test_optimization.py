import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import rosen, rosen_der
from scipy.sparse.linalg import cg

from course import data
from reference_impl.network import train_classifier, train_regressor
from reference_impl.optimization import (
    conjugate_gradient,
    decayed_rate,
    from_vector,
    line_search,
    minibatches,
    momentum_step,
    parabola_minimum,
    sgd_epoch,
    to_vector,
)
from reference_impl.training import Training

quick = settings(max_examples=40, derandomize=True, deadline=None)
seeds = pytest.mark.parametrize("seed", range(3))


@quick
@given(st.lists(st.lists(st.integers(0, 3), max_size=3), min_size=1, max_size=4))
def test_a_vector_unpacks_to_what_was_packed(shapes):
    arrays = [np.random.default_rng(0).normal(size=shape) for shape in shapes]
    for unpacked, array in zip(from_vector(to_vector(arrays), arrays), arrays, strict=True):
        np.testing.assert_array_equal(unpacked, array, strict=True)


@quick
@given(st.integers(1, 60), st.integers(1, 70))
def test_minibatches_deal_each_row_once(n, size):
    *full, last = batches = minibatches(n, size, np.random.default_rng(n))
    assert sorted(np.concatenate(batches)) == list(range(n))
    assert all(len(batch) == size for batch in full) and 0 < len(last) <= size


def test_an_epoch_of_one_batch_steps_to_the_mean():
    Y, rng = np.array([[1.0], [2.0], [6.0]]), np.random.default_rng(0)
    theta = sgd_epoch(lambda t, X, Y: (t - Y).sum(axis=0), np.array([9.0]), Y, Y, 5, 1.0, rng)
    assert theta == pytest.approx([3])


def test_the_lessons_examples_by_hand():
    assert [decayed_rate(0.8, 0.5, t) for t in range(3)] == pytest.approx([0.8, 0.8 / 1.5, 0.4])
    assert parabola_minimum(5, -4, 3, 2) == pytest.approx(2)
    theta = velocity = np.zeros(1)
    for grad, move in [(1, -1), (-1, 0.5), (1, -0.75)]:
        theta, velocity = momentum_step(theta, velocity, grad, 1, 0.5)
        assert velocity == move
    assert theta == -1.25


@pytest.mark.parametrize("k", [1, 2, 5, 8])
@seeds
def test_a_quadratic_ends_in_k_steps_along_scipys_path(k, seed):
    rng = np.random.default_rng(seed)
    Q, c = np.linalg.qr(rng.normal(size=(k, k)))[0], rng.normal(size=k)
    A = Q @ np.diag(np.geomspace(1, 30, k)) @ Q.T
    path = conjugate_gradient(lambda t: t @ A @ t / 2 - c @ t, lambda t: A @ t - c, 0 * c, k)
    expected = []
    cg(A, c, rtol=1e-14, maxiter=k, callback=lambda t: expected.append(t.copy()))
    np.testing.assert_allclose(path[1:], expected, atol=1e-6)
    np.testing.assert_allclose(path[-1], np.linalg.solve(A, c), atol=1e-6)


def test_rosenbrocks_valley_is_descended_without_a_rise():
    path = conjugate_gradient(rosen, rosen_der, np.array([-1.2, 1.0]), 500)
    assert np.all(np.diff([rosen(point) for point in path]) <= 0)
    np.testing.assert_allclose(path[-1], 1, atol=0.01)


@pytest.mark.parametrize("direction", [0.0, 1.0, 1e-200], ids=["none", "uphill", "underflows"])
def test_a_search_with_no_way_down_stays_put(direction):
    theta = np.ones(1)
    assert line_search(lambda t: t @ t, theta, 2 * theta, direction * theta) == theta


@pytest.mark.parametrize("scale", [1e-158, 1, 1e100])
def test_a_search_does_not_depend_on_the_directions_length(scale):
    theta = np.ones(1)
    assert line_search(lambda t: t @ t, theta, 2 * theta, -scale * theta) == pytest.approx(
        0, abs=1e-6
    )


@seeds
def test_minibatches_need_five_times_fewer_passes(seed):
    digits = data.digits()

    def history(**options):
        X, labels, training = digits.X_train[:2000], digits.y_train[:2000], Training(**options)
        model = train_classifier(
            X, labels, [16], standardize_inputs=False, training=training, rng=seed
        )
        return model.network.history

    reached = history(epochs=3, eta=0.5)[-1]
    for eta in (0.5, 1, 2):
        assert min(history(epochs=16, eta=eta, batch_size=None)) > reached


@seeds
def test_conjugate_gradient_beats_plain_descent_on_a_small_network(seed):
    X = np.linspace(-2, 2, 40)
    Y = np.sin(3 * X + 1) * np.exp(-(X**2) / 4)

    def cost(**options):
        return train_regressor(X, Y, [8], training=Training(**options), rng=seed).network.history

    searched = cost(epochs=400, method="conjugate_gradient")[-1]
    for eta in (0.1, 0.2):
        assert 2 * searched < min(cost(epochs=1600, eta=eta, batch_size=None))
