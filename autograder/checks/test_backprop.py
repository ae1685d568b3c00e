"""Hidden checks of lesson 3."""

import numpy as np
import pytest
from numpy.random import Generator

from autograder.grading.student import Student
from course.exercise import Code
from course.lessons._networks import draw_layers
from reference_impl.arrays import Array, Transfer
from reference_impl.mlp import identity, mlp_forward, sigmoid

TRANSFERS: dict[str, Transfer] = {"tanh": np.tanh, "sigmoid": sigmoid, "identity": identity}
shapes = pytest.mark.parametrize(
    "shapes", [[(6, 3), (2, 5)], [(4, 4)], [(1, 3), (5, 1)]], ids=["unequal", "square", "ones"]
)
networks = pytest.mark.parametrize(
    ("n", "sizes", "kinds"),
    [
        (4, [3, 2], ["tanh"]),
        (1, [2, 4, 3], ["sigmoid", "identity"]),
        (3, [3, 3, 3, 3], ["tanh", "identity", "sigmoid"]),
        (6, [4, 2, 5, 3, 1], ["identity", "sigmoid", "tanh", "tanh"]),
    ],
    ids=["one-layer", "one-example", "square", "deep"],
)
Shapes = list[tuple[int, int]]


class CriterionChecks:
    @shapes
    def test_shapes(self, student: Student, rng: Generator, shapes: Shapes) -> None:
        for shape in shapes:
            assert student.agrees(rng.normal(0, 2, shape), rng.normal(size=shape))

    def test_integer_targets(self, student: Student, rng: Generator) -> None:
        assert student.agrees(rng.normal(0, 2, (5, 3)), rng.integers(-1, 2, (5, 3)))


@pytest.mark.exercise("squared_error")
class TestSquaredError(CriterionChecks): ...


@pytest.mark.exercise("squared_error_gradient")
class TestSquaredErrorGradient(CriterionChecks): ...


@pytest.mark.parametrize(
    "kind",
    [
        pytest.param("tanh", marks=pytest.mark.exercise("tanh_backward")),
        pytest.param("sigmoid", marks=pytest.mark.exercise("sigmoid_backward")),
    ],
)
@shapes
def test_transfer_backward(student: Student, rng: Generator, kind: str, shapes: Shapes) -> None:
    for shape in shapes:
        scores = rng.normal(0, 1.5, shape)
        scores[0, 0] = -1000
        assert student.agrees(TRANSFERS[kind](scores), rng.normal(size=shape))


@pytest.mark.exercise("dense_backward")
@pytest.mark.parametrize(
    ("n", "fan_in", "fan_out"), [(7, 4, 3), (3, 3, 3), (1, 2, 4), (5, 3, 1), (4, 1, 2)]
)
def test_dense_backward(
    student: Student, rng: Generator, n: int, fan_in: int, fan_out: int
) -> None:
    X, W = rng.normal(size=(n, fan_in)), rng.normal(size=(fan_in, fan_out))
    assert student.agrees(X, W, rng.normal(size=(n, fan_out)))


@pytest.mark.exercise("dense_backward")
def test_dense_backward_on_integers(student: Student, rng: Generator) -> None:
    X = rng.integers(1, 6, (5, 2))
    assert student.agrees(X, rng.normal(size=(2, 3)), rng.normal(size=(5, 3)))


@pytest.mark.exercise("mlp_backward")
@networks
def test_mlp_backward(
    student: Student, rng: Generator, n: int, sizes: list[int], kinds: list[str]
) -> None:
    layers = draw_layers(rng, sizes)
    outputs = mlp_forward(rng.normal(size=(n, sizes[0])), layers, [TRANSFERS[k] for k in kinds])
    backwards = [Code(f"{kind}_backward") for kind in kinds]
    assert student.agrees(outputs, layers, backwards, rng.normal(size=(n, sizes[-1])))


@pytest.mark.exercise("backprop_step")
@networks
def test_backprop_step(
    student: Student, rng: Generator, n: int, sizes: list[int], kinds: list[str]
) -> None:
    X: Array = rng.normal(size=(n, sizes[0]))
    Y: Array = rng.normal(size=(n, sizes[-1]))
    if len(kinds) == 1:
        X, Y = rng.integers(1, 3, X.shape), rng.integers(-1, 2, Y.shape)
    transfers = [Code("np.tanh" if kind == "tanh" else kind) for kind in kinds]
    backwards = [Code(f"{kind}_backward") for kind in kinds]
    assert student.agrees(
        X, Y, draw_layers(rng, sizes), transfers, backwards, rng.uniform(0.5, 0.9)
    )
