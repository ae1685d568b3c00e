"""Hidden checks of lesson 14."""

from typing import Any

import numpy as np
import pytest
from numpy.random import Generator

from autograder.grading.student import Student
from course.lessons.mixtures import draw_gates, draw_tree

Sizes = list[tuple[int, int, int]]  # examples, experts, outputs
sizes = pytest.mark.parametrize(
    "sizes",
    [[(6, 3, 2), (2, 4, 5)], [(4, 4, 4)], [(1, 3, 2), (5, 2, 1), (3, 1, 2)]],
    ids=["unequal", "equal", "ones"],
)
PAIR: list[Any] = [[], []]


@pytest.mark.exercise("mixture_forward")
@sizes
def test_mixture_forward(student: Student, rng: Generator, sizes: Sizes) -> None:
    for n, experts, d in sizes:
        gates = draw_gates(rng, n, experts)
        assert student.agrees(gates, rng.normal(size=(n, experts, d)))
        assert student.agrees(gates, rng.integers(-9, 10, (n, experts, d)))


@pytest.mark.exercise("mixture_backward")
@sizes
def test_mixture_backward(student: Student, rng: Generator, sizes: Sizes) -> None:
    for n, experts, d in sizes:
        gates, grad_h = draw_gates(rng, n, experts), rng.normal(size=(n, d))
        assert student.agrees(gates, rng.normal(size=(n, experts, d)), grad_h)
        assert student.agrees(gates, rng.integers(-9, 10, (n, experts, d)), grad_h)


@pytest.mark.exercise("gaussian_log_density")
class TestGaussianLogDensity:
    @pytest.mark.parametrize("shapes", [[(6, 3), (4, 4)], [(5, 1), (1, 1)]], ids=["wide", "narrow"])
    def test_shapes(self, student: Student, rng: Generator, shapes: list[tuple[int, int]]) -> None:
        for shape in shapes:
            assert student.agrees(*rng.normal(size=(2, *shape)), rng.uniform(0.2, 0.7))
            assert student.agrees(*rng.integers(-5, 6, (2, *shape)), 3)

    def test_far_from_the_mean(self, student: Student, rng: Generator) -> None:
        Y, means = rng.normal(size=(2, 3, 2))
        Y[0] += 80
        assert student.agrees(Y, means, rng.uniform(0.01, 0.03))


class LogSpaceChecks:
    @pytest.mark.parametrize("shapes", [[(6, 3), (1, 4), (3, 1)], [(4, 4)]], ids=["any", "square"])
    def test_shapes(self, student: Student, rng: Generator, shapes: list[tuple[int, int]]) -> None:
        for shape in shapes:
            assert student.agrees(np.log(draw_gates(rng, *shape)), rng.normal(size=shape))

    def test_extreme_densities(self, student: Student, rng: Generator) -> None:
        log_densities = rng.normal(size=(4, 3)) + [[-20000], [990], [0], [-1200]]
        log_densities[2, 0] = -4000
        assert student.agrees(np.log(draw_gates(rng, 4, 3)), log_densities)

    def test_best_expert_shut_out(self, student: Student, rng: Generator) -> None:
        log_gates = np.array([[0.0, -2500.0], [-1800.0, 0.0], [0.0, -1100.0]])
        assert student.agrees(log_gates, log_gates[:, ::-1] + rng.normal(size=(3, 2)))


@pytest.mark.exercise("mixture_log_density")
class TestMixtureLogDensity(LogSpaceChecks): ...


@pytest.mark.exercise("responsibilities")
class TestResponsibilities(LogSpaceChecks): ...


@pytest.mark.exercise("refit_expert")
class TestRefitExpert:
    @pytest.mark.parametrize(
        "sizes", [[(12, 3, 1), (9, 1, 1)], [(12, 2, 2), (14, 2, 3)]], ids=["one-output", "several"]
    )
    def test_shapes(self, student: Student, rng: Generator, sizes: Sizes) -> None:
        for n, fan_in, d in sizes:
            X, Y = rng.normal(1, 1, (n, fan_in)), rng.normal(-2, 2, (n, d))
            assert student.agrees(X, Y, rng.uniform(0.1, 1, n), 0.01)

    def test_floor(self, student: Student, rng: Generator) -> None:
        X, Y = rng.normal(size=(10, 2)), rng.uniform(1, 2, (10, 1))
        assert student.agrees(X, Y, rng.uniform(0.1, 1, 10), rng.uniform(2, 3))

    def test_zero_and_tiny_weights(self, student: Student, rng: Generator) -> None:
        X, Y = rng.permutation(9)[:, None], rng.integers(-20, 20, (9, 2))
        weights = rng.permutation([0, 0, 1, 1, 1, 2, 2, 3, 4])
        assert student.agrees(X, Y, weights, 0.001)
        assert student.agrees(X, Y, 1e-12 * weights, 0.001)


@pytest.mark.exercise("gater_gradient")
class TestGaterGradient:
    def test_whole_examples(self, student: Student, rng: Generator) -> None:
        assert student.agrees(rng.normal(size=(5, 3)), draw_gates(rng, 5, 3))

    @pytest.mark.parametrize("shapes", [[(6, 3), (1, 4), (3, 1)], [(4, 4)]], ids=["any", "square"])
    def test_shares(self, student: Student, rng: Generator, shapes: list[tuple[int, int]]) -> None:
        for shape in shapes:
            assert student.agrees(rng.normal(size=shape), rng.random(shape))

    def test_large_scores(self, student: Student, rng: Generator) -> None:
        R = rng.uniform(0.05, 0.3, (3, 2))
        R[2] = 0
        assert student.agrees(np.array([[1000, -1000], [-999, -1000], [1, 2]]), R)


@pytest.mark.exercise("tree_em_step")
class TestTreeEmStep:
    @pytest.mark.parametrize(
        ("form", "fan_in", "d", "floor"),
        [
            ([[], [], []], 2, 2, 0.001),
            ([PAIR, [[], [], []]], 1, 1, 0.001),
            ([[PAIR, []], []], 2, 1, 15.0),
        ],
        ids=["flat", "two-levels", "lopsided"],
    )
    def test_forms(
        self, student: Student, rng: Generator, form: list[Any], fan_in: int, d: int, floor: float
    ) -> None:
        X, Y = rng.normal(size=(16, fan_in)), rng.normal(size=(16, d))
        weights = rng.uniform(0.1, 1, 16)
        weights[0] = 0
        assert student.agrees(draw_tree(rng, form, fan_in, d), X, Y, weights, floor)

    def test_expert_that_wins_nothing(self, student: Student, rng: Generator) -> None:
        gater, (branch, (W, b, variance)) = draw_tree(rng, [PAIR, []], 1, 1)
        model = gater, [branch, (W, b - 1000, variance)]
        X, Y = rng.normal(size=(2, 12, 1))
        assert student.agrees(model, X, Y, np.ones(12), 0.001)
        assert student.agrees(model, X, Y, np.zeros(12), 0.001)
