"""Hidden checks of lesson 2."""

import numpy as np
import pytest
from numpy.random import Generator

from autograder.grading.student import Student
from course.exercise import Code
from course.lessons._networks import draw_layers


@pytest.mark.exercise("dense_forward")
class TestDenseForward:
    @pytest.mark.parametrize(
        "shapes",
        [[(7, 4, 3), (2, 5, 6)], [(4, 4, 4), (2, 2, 2)], [(1, 3, 2), (5, 3, 1), (3, 1, 2)]],
        ids=["unequal", "square", "ones"],
    )
    def test_shapes(self, student: Student, rng: Generator, shapes: list[list[int]]) -> None:
        for n, *sizes in shapes:
            assert student.agrees(rng.normal(size=(n, sizes[0])), *draw_layers(rng, sizes)[0])

    def test_integers(self, student: Student, rng: Generator) -> None:
        assert student.agrees(rng.integers(-5, 6, (5, 3)), *draw_layers(rng, [3, 4])[0])


class TransferChecks:
    def test_any_shape(self, student: Student, rng: Generator) -> None:
        for shape in [(20,), (4, 5), (3, 1), (2, 3, 2), (1,)]:
            assert student.agrees(rng.normal(0, 3, shape))

    def test_integers(self, student: Student, rng: Generator) -> None:
        assert student.agrees(rng.permutation(np.arange(-6, 7)))

    def test_large_scores(self, student: Student, rng: Generator) -> None:
        sizes = np.append(rng.uniform([5, 9, 20, 400, 750], [9, 13, 40, 700, 1000]), 1000)
        assert student.agrees(rng.permutation(np.append(sizes, -sizes)))


@pytest.mark.exercise("sigmoid")
class TestSigmoid(TransferChecks): ...


@pytest.mark.exercise("tanh_from_sigmoid")
@pytest.mark.parametrize("curve", ["sigmoid", "lambda s: 0.5 + 0.5 * s / (1 + np.abs(s))"])
def test_tanh(student: Student, rng: Generator, curve: str) -> None:
    for scores in (rng.normal(size=(4, 3)), rng.integers(-4, 5, 9), rng.uniform(-1000, 1000, 9)):
        assert student.agrees(scores, Code(curve))


@pytest.mark.exercise("relu")
class TestRelu(TransferChecks): ...


@pytest.mark.exercise("mlp_forward")
class TestMlpForward:
    @pytest.mark.parametrize(
        ("n", "sizes"), [(1, [4, 2]), (5, [3, 4, 2]), (3, [3, 3, 3, 3]), (2, [2, 5, 1, 4, 3])]
    )
    def test_depths(self, student: Student, rng: Generator, n: int, sizes: list[int]) -> None:
        transfers = [Code(source) for source in ("np.sin", "np.tanh", "np.cos", "lambda s: s")]
        shape = (n, sizes[0])
        X = rng.integers(1, 4, shape) if len(sizes) == 3 else rng.normal(size=shape)
        assert student.agrees(X, draw_layers(rng, sizes), transfers[: len(sizes) - 1])


@pytest.mark.exercise("count_parameters")
class TestCountParameters:
    @pytest.mark.parametrize("lengths", [(2, 3), (4, 7)], ids=["shallow", "deep"])
    def test_networks(self, student: Student, rng: Generator, lengths: tuple[int, ...]) -> None:
        for length in lengths:
            assert student.agrees(rng.choice(range(2, 90), length, replace=False).tolist())


@pytest.mark.exercise("bump")
class TestBump:
    @pytest.mark.parametrize("steepness", [1.5, 6, 90])
    def test_edges(self, student: Student, rng: Generator, steepness: float) -> None:
        left, right = rng.uniform(-2, -0.5), rng.uniform(0.5, 2)
        x = np.append(rng.uniform(-8, 8, 12), [left + 0.01, right - 0.02])
        assert student.agrees(x, left, right, steepness * rng.uniform(0.9, 1.1))

    def test_integers(self, student: Student, rng: Generator) -> None:
        left, right = rng.uniform(-2, -0.5), rng.uniform(0.5, 2)
        assert student.agrees(np.arange(-4, 5), left, right, rng.uniform(1, 3))
