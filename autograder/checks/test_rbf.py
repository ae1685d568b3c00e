"""Hidden checks of lesson 11."""

from collections.abc import Iterator

import numpy as np
import pytest
from numpy.random import Generator

from autograder.grading.student import Student
from course.lessons.rbf import draw_rbf_layer
from reference_impl.arrays import Array

layers = pytest.mark.parametrize("kind", ["unequal", "square", "ones", "integers", "extremes"])
SIZES = {  # examples, inputs, units
    "unequal": [(7, 3, 4), (2, 5, 3)],
    "square": [(3, 3, 3)],
    "ones": [(1, 3, 2), (4, 1, 3), (3, 2, 1)],
}


def _layers(rng: Generator, kind: str) -> Iterator[tuple[Array, Array, Array]]:
    if kind == "integers":
        mu = rng.integers(-3, 3, (2, 3))
        X = np.vstack([mu[0], mu[0] + [1, 0, -1], mu[1] + [0, 1, 1], mu[1] - [1, 0, 0]])
        yield X, mu, np.array([[2, 1, 1], [1, 2, 1]])
    elif kind == "extremes":
        X, mu, gamma = draw_rbf_layer(rng, 5, 3, 2)
        X[0, 0], gamma[1, 2] = -1000, 0
        yield X, mu, gamma
    else:
        yield from (draw_rbf_layer(rng, *sizes) for sizes in SIZES[kind])


@pytest.mark.exercise("rbf_forward")
@layers
def test_rbf_forward(student: Student, rng: Generator, kind: str) -> None:
    for X, mu, gamma in _layers(rng, kind):
        assert student.agrees(X, mu, gamma)


@pytest.mark.exercise("rbf_backward")
@layers
def test_rbf_backward(student: Student, rng: Generator, kind: str) -> None:
    for X, mu, gamma in _layers(rng, kind):
        assert student.agrees(X, mu, gamma, rng.normal(size=(len(X), len(mu))))


@pytest.mark.exercise("solve_output_layer")
class TestSolveOutputLayer:
    @pytest.mark.parametrize(
        "sizes",
        [[(9, 4, 3), (6, 1, 2)], [(3, 3, 3)], [(4, 7, 1), (1, 3, 2)]],
        ids=["unequal", "square", "few-examples"],
    )
    def test_shapes(self, student: Student, rng: Generator, sizes: list[tuple[int, ...]]) -> None:
        for n, units, outputs in sizes:
            H, Y = rng.uniform(size=(n, units)), rng.normal(3, 1, (n, outputs))
            assert student.agrees(H, Y, rng.uniform(0.05, 0.4))

    def test_integers(self, student: Student, rng: Generator) -> None:
        H, Y = rng.permutation(10).reshape(5, 2), rng.permutation(15).reshape(5, 3)
        assert student.agrees(H, Y, rng.uniform(2.2, 2.8))


@pytest.mark.exercise("move_centres")
class TestMoveCentres:
    def test_shapes(self, student: Student, rng: Generator) -> None:
        for n, d, k in [(11, 3, 4), (7, 2, 2), (3, 3, 3), (5, 1, 1)]:
            clusters = rng.permutation(n) % k
            assert student.agrees(rng.normal(size=(n, d)), clusters, rng.normal(size=(k, d)))

    def test_empty_clusters(self, student: Student, rng: Generator) -> None:
        X, centres = rng.normal(size=(7, 3)), rng.normal(size=(5, 3))
        assert student.agrees(X, rng.permutation([1, 1, 1, 1, 3, 3, 3]), centres)
        assert student.agrees(X[:1], np.array([0]), centres)

    def test_integers(self, student: Student, rng: Generator) -> None:
        X = 2 * rng.integers(-9, 9, (4, 2))
        X[0] += 1  # so that the mean of its cluster is not whole
        assert student.agrees(X, np.array([1, 0, 0, 1]), rng.integers(-9, 9, (2, 2)))


@pytest.mark.exercise("k_means")
class TestKMeans:
    @staticmethod
    def _line(rng: Generator, d: int) -> Array:
        """Points on which centres that start at one end keep moving for many rounds."""
        return rng.normal(0, 0.05, (40, d)) + np.arange(-10, 30)[:, None]

    def test_few_rounds(self, student: Student, rng: Generator) -> None:
        X = self._line(rng, 3)
        for rounds in (0, 1, 2, 3):
            assert student.agrees(X, X[:3], rounds)

    def test_until_nothing_moves(self, student: Student, rng: Generator) -> None:
        X = self._line(rng, 2)
        assert student.agrees(rng.permutation(X), X[:4], 50)

    def test_distant_centre(self, student: Student, rng: Generator) -> None:
        X = self._line(rng, 2)
        assert student.agrees(X, np.array([X[0], [500.0, -500.0], X[1]]), 3)

    def test_tie_among_integers(self, student: Student, rng: Generator) -> None:
        shift = rng.integers(-9, 9, 2)
        X, centres = np.array([[0, 0], [1, 0], [2, 0], [7, 1]]), np.array([[0, 0], [2, 0]])
        assert student.agrees(X + shift, centres + shift, 1)


@pytest.mark.exercise("overlap_gamma")
class TestOverlapGamma:
    @pytest.mark.parametrize("shapes", [[(6, 3), (2, 4)], [(4, 4), (5, 1)]], ids=["some", "others"])
    def test_shapes(self, student: Student, rng: Generator, shapes: list[tuple[int, int]]) -> None:
        for units, d in shapes:
            mu = rng.uniform(0, 0.5, (units, d)) + rng.permutation(units)[:, None] ** 2 - 4
            assert student.agrees(mu, rng.uniform(0.65, 0.9))

    def test_integers(self, student: Student, rng: Generator) -> None:
        assert student.agrees(rng.permutation(10).reshape(5, 2) ** 2 - 20, rng.uniform(0.05, 0.3))


@pytest.mark.exercise("rbf_criterion")
@pytest.mark.parametrize(
    ("n", "d", "units", "outputs"), [(6, 2, 4, 3), (3, 3, 3, 3), (1, 3, 2, 4), (5, 2, 3, 1)]
)
def test_rbf_criterion(
    student: Student, rng: Generator, n: int, d: int, units: int, outputs: int
) -> None:
    X, mu, gamma = draw_rbf_layer(rng, n, d, units)
    W, b = rng.normal(size=(units, outputs)), rng.normal(size=outputs)
    assert student.agrees(X, rng.normal(size=(n, outputs)), [mu, gamma, W, b])
