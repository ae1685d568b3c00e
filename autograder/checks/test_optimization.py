"""Hidden checks of lesson 8."""

import numpy as np
import pytest
from numpy.random import Generator

from autograder.grading.student import Student
from course.lessons.optimization import bowl, epoch_arguments, seeded, steep_bowl


@pytest.mark.exercise("minibatches")
@pytest.mark.parametrize(
    "sizes",
    [[(11, 4), (13, 6)], [(9, 3), (5, 1)], [(7, 9), (1, 1)]],
    ids=["short", "exact", "one-batch"],
)
def test_minibatches(student: Student, rng: Generator, sizes: list[tuple[int, int]]) -> None:
    for n, batch_size in sizes:
        assert student.agrees(n, batch_size, seeded(rng))


@pytest.mark.exercise("sgd_epoch")
@pytest.mark.parametrize(("n", "batch_size"), [(19, 8), (18, 6), (16, 1), (15, 32)])
def test_sgd_epoch(student: Student, rng: Generator, n: int, batch_size: int) -> None:
    assert student.agrees(*epoch_arguments(rng, n, batch_size, rng.uniform(0.05, 0.2)))


@pytest.mark.exercise("decayed_rate")
@pytest.mark.parametrize("steps", [(0, 1, 2), (37, 5000)], ids=["early", "late"])
def test_decayed_rate(student: Student, rng: Generator, steps: tuple[int, ...]) -> None:
    for step in steps:
        for eta_d in (0, rng.uniform(0.01, 0.3), 3):
            assert student.agrees(rng.uniform(0.2, 0.9), eta_d, step)


@pytest.mark.exercise("momentum_step")
@pytest.mark.parametrize("shape", [(6,), (3, 3), (1, 4)], ids=["vector", "square", "row"])
def test_momentum_step(student: Student, rng: Generator, shape: tuple[int, ...]) -> None:
    eta, momentum = rng.uniform(0.05, 0.3), rng.uniform(0.6, 0.95)
    assert student.agrees(*rng.normal(size=(3, *shape)), eta, momentum)
    assert student.agrees(*rng.integers(1, 9, (3, *shape)), eta, momentum)
    assert student.agrees(*rng.normal(size=(3, *shape)), eta, 0.0)


@pytest.mark.exercise("parabola_minimum")
@pytest.mark.parametrize(
    "bends",
    [(1.0, 8.0), (0.05, 0.25), (2.0, 0.0), (0.5, -1.0)],
    ids=["sharp", "gentle", "straight", "bends-down"],
)
def test_parabola_minimum(student: Student, rng: Generator, bends: tuple[float, ...]) -> None:
    for bend in bends:
        for trial, scale in [(0.5, 1), (4.0, 1), (2.0, 2**-20)]:
            # Multiples of a power of two keep a straight line exactly straight.
            cost, slope = scale * rng.integers(-40, 40) / 8, -scale * rng.integers(9, 30) / 8
            trial_cost = cost + slope * trial + scale * bend * trial**2
            assert student.agrees(float(cost), float(slope), trial, float(trial_cost))


@pytest.mark.exercise("conjugate_direction")
@pytest.mark.parametrize("kind", ["plain", "negative", "not-downhill", "zero"])
def test_conjugate_direction(student: Student, rng: Generator, kind: str) -> None:
    for k, scale in [(2, 1), (5, 0.01)]:
        old, noise = scale * rng.uniform(1, 2, k), scale * rng.uniform(-0.1, 0.1, (2, k))
        old *= rng.choice([-1, 1], k)
        assert student.agrees(1.5 * old + noise[0], old, noise[1] - old)
        if kind == "negative":
            assert student.agrees(0.5 * old + noise[0], old, noise[1] - old)
        elif kind == "not-downhill":
            assert student.agrees(-2 * old + noise[0], old, noise[1] - old)
            assert student.agrees(np.array([0, 4]), np.array([0, 2]), np.array([k, 2]))
        elif kind == "zero":
            assert student.agrees(old, np.zeros(k), noise[1] - old)
            holed = old * (np.arange(k) > 0)  # one zero is no reason to restart
            assert student.agrees(1.5 * holed + noise[0], holed, noise[1] - holed)


@pytest.mark.exercise("conjugate_gradient")
@pytest.mark.parametrize(
    ("k", "steps", "quadratic"), [(3, 3, True), (6, 4, True), (4, 4, False), (5, 1, False)]
)
def test_conjugate_gradient(
    student: Student, rng: Generator, k: int, steps: int, quadratic: bool
) -> None:
    A = np.diag(2.0 ** np.arange(k)) + rng.uniform(0.1, 0.4)
    criterion, gradient = bowl(A) if quadratic else steep_bowl(A)
    assert student.agrees(criterion, gradient, rng.uniform(1, 2, k), steps)
    if steps == 1:
        assert student.agrees(criterion, gradient, rng.integers(1, 4, k), 2)
        assert student.agrees(criterion, gradient, rng.normal(size=k), 0)
        assert student.agrees(criterion, gradient, np.zeros(k), 3)
