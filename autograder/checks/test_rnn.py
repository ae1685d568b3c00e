"""Hidden checks of lesson 12."""

import numpy as np
import pytest
from numpy.random import Generator

from autograder.grading.student import Student
from course.lessons.rnn import draw_recurrence
from reference_impl.rnn import rnn_forward, rnn_step

Sizes = list[tuple[int, int, int, int]]  # T, n, d and units
sizes = pytest.mark.parametrize(
    "sizes",
    [[(6, 5, 3, 4)], [(4, 4, 4, 4)], [(1, 3, 2, 2), (5, 2, 3, 1), (12, 1, 1, 3)]],
    ids=["unequal", "square", "ones"],
)


@pytest.mark.exercise("rnn_step")
@sizes
def test_rnn_step(student: Student, rng: Generator, sizes: Sizes) -> None:
    for each in sizes:
        X, *rest = draw_recurrence(rng, *each)
        assert student.agrees(X[0], *rest)


@pytest.mark.exercise("rnn_forward")
class TestForward:
    @sizes
    def test_sizes(self, student: Student, rng: Generator, sizes: Sizes) -> None:
        for each in sizes:
            assert student.agrees(*draw_recurrence(rng, *each))

    def test_integers(self, student: Student, rng: Generator) -> None:
        weights = draw_recurrence(rng, 4, 3, 2, 2)[2:]
        assert student.agrees(rng.integers(-2, 3, (4, 3, 2)), rng.integers(-1, 2, (3, 2)), *weights)


@pytest.mark.exercise("rnn_step_backward")
@sizes
def test_rnn_step_backward(student: Student, rng: Generator, sizes: Sizes) -> None:
    for each in sizes:
        X, h0, W_x, W_h, b = draw_recurrence(rng, *each)
        h1 = rnn_step(X[0], h0, W_x, W_h, b)
        assert student.agrees(X[0], h0, h1, W_h, rng.normal(size=h1.shape))


@pytest.mark.exercise("rnn_backward")
class TestBackward:
    @sizes
    def test_a_target_at_every_step(self, student: Student, rng: Generator, sizes: Sizes) -> None:
        for each in sizes:
            X, h0, W_x, W_h, b = draw_recurrence(rng, *each)
            H = rnn_forward(X, h0, W_x, W_h, b)
            assert student.agrees(X, h0, H, W_x, W_h, rng.normal(size=H.shape))

    def test_a_target_at_one_step(self, student: Student, rng: Generator) -> None:
        X, h0, W_x, W_h, b = draw_recurrence(rng, 5, 3, 2, 4)
        H = rnn_forward(X, h0, W_x, W_h, b)
        for step in (4, 2):
            grad_H = np.zeros(H.shape)
            grad_H[step] = rng.normal(size=h0.shape)
            assert student.agrees(X, h0, H, W_x, W_h, grad_H)


@pytest.mark.exercise("state_jacobian")
@pytest.mark.parametrize(
    "shapes", [[(6, 3)], [(4, 4)], [(1, 3), (3, 1), (2, 5)]], ids=["long", "square", "short"]
)
def test_state_jacobian(student: Student, rng: Generator, shapes: list[tuple[int, int]]) -> None:
    for k, units in shapes:
        assert student.agrees(rng.uniform(-0.8, 0.8, (k, units)), rng.normal(size=(units, units)))


@pytest.mark.exercise("clip_gradients")
@pytest.mark.parametrize(
    "lengths_and_limits",
    [[(9.0, 2.5), (0.6, 0.2)], [(1.6, 1.5), (2.0, 3.0), (0.3, 0.5)], [(0.0, 0.8), (4000.0, 5.0)]],
    ids=["long", "either-side", "zero-and-huge"],
)
def test_clip_gradients(
    student: Student, rng: Generator, lengths_and_limits: list[tuple[float, float]]
) -> None:
    for length, max_norm in lengths_and_limits:
        arrays = [rng.normal(size=shape) for shape in [(2, 4), (4, 4), (4,), (4, 1)]]
        scale = length / np.linalg.norm(np.concatenate(arrays, axis=None))
        assert student.agrees([scale * array for array in arrays], max_norm)


@pytest.mark.exercise("forecast_windows")
@pytest.mark.parametrize(
    "cuts", [[(13, 4), (9, 6)], [(8, 4)], [(5, 1), (6, 5)]], ids=["unequal", "square", "ones"]
)
def test_forecast_windows(student: Student, rng: Generator, cuts: list[tuple[int, int]]) -> None:
    for N, length in cuts:
        assert student.agrees(rng.normal(size=N), length)
