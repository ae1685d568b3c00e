"""Hidden checks of lesson 5."""

import numpy as np
import pytest
from numpy.random import Generator

from autograder.grading.student import Student
from course.exercise import Code
from course.lessons.autodiff import NODE, Graph, Shape, ladder, operands, wiring


def _slope(rng: Generator) -> float:
    return float(rng.choice([-1, 1]) * rng.uniform(1.2, 2))


def _chain(rng: Generator) -> Graph:
    """Each operation takes the one before it and a leaf of its own, so nothing is shared."""
    graph: Graph = {"n0": []}
    for i in range(int(rng.integers(3, 6))):
        graph[f"w{i}"] = []
        graph[f"n{i + 1}"] = [(f"n{i}", _slope(rng)), (f"w{i}", _slope(rng))]
    return graph


def _diamond(rng: Generator) -> Graph:
    """Both branches carry the same gradient, and one operation uses a leaf twice."""
    p, q, r, s = (_slope(rng) for _ in range(4))
    return {
        "x": [],
        "u": [("x", r), ("x", s)],
        "left": [("u", p)],
        "right": [("u", q)],
        "v": [("left", q), ("right", p)],
    }


def _tangle(rng: Generator) -> Graph:
    """A chain with shortcuts of many lengths, listed on either side of the chain's own link."""
    graph: Graph = {"n0": [], "n1": [("n0", _slope(rng))], "n2": [("n1", _slope(rng))]}
    for i in range(3, 9):
        inputs = [(f"n{i - 1}", _slope(rng)), (f"n{rng.integers(1, i - 1)}", _slope(rng))]
        graph[f"n{i}"] = inputs[:: 1 if i % 2 else -1]
    return graph | {"sum": [("n7", 1.0), ("n8", 1.0), ("n2", 1.0)]}


@pytest.mark.exercise("matmul_nodes")
@pytest.mark.parametrize(
    "sizes", [[(5, 4, 3)], [(3, 3, 3)], [(1, 2, 4), (4, 3, 1)]], ids=["unequal", "square", "ones"]
)
def test_matmul_nodes(student: Student, rng: Generator, sizes: list[Shape]) -> None:
    for n, k, m in sizes:
        assert student.agrees(*operands(rng, (n, k), (k, m), (n, m)))


@pytest.mark.exercise("unbroadcast")
@pytest.mark.parametrize(
    "shapes",
    [
        [((5, 3), (3,)), ((4, 4), (4,)), ((3, 2), (3, 2))],
        [((4, 3), (4, 1)), ((3, 3), (1, 3)), ((2, 4, 3), (1, 4, 1))],
        [((3, 4), ()), ((), ()), ((2, 3, 4), (4,)), ((1, 4), (4,))],
        [((2, 4, 3), (4, 1)), ((3, 3, 3), (1, 3)), ((4, 2), (1,))],
    ],
    ids=["new-axis", "stretched-axis", "several-new-axes", "both"],
)
def test_unbroadcast(student: Student, rng: Generator, shapes: list[tuple[Shape, Shape]]) -> None:
    for after, before in shapes:
        assert student.agrees(rng.normal(size=after), before)


class EntrywiseChecks:
    def test_equal_shapes(self, student: Student, rng: Generator) -> None:
        for shape in [(3, 3), (2, 4), ()]:
            assert student.agrees(*operands(rng, shape, shape, shape))
        a, b, grad, _ = operands(rng, (4,), (4,), (4,))
        a[0] = b[1] = 0
        assert student.agrees(a, b, grad, NODE)

    @pytest.mark.parametrize(
        "shapes",
        [[((3, 3), (3,)), ((4, 2), ())], [((2,), (4, 2)), ((), (3,))], [((4, 1), (1, 3))]],
        ids=["b-broadcast", "a-broadcast", "both-broadcast"],
    )
    def test_broadcast(
        self, student: Student, rng: Generator, shapes: list[tuple[Shape, Shape]]
    ) -> None:
        for a, b in shapes:
            assert student.agrees(*operands(rng, a, b, np.broadcast_shapes(a, b)))


@pytest.mark.exercise("add_nodes")
class TestAddNodes(EntrywiseChecks): ...


@pytest.mark.exercise("multiply_nodes")
class TestMultiplyNodes(EntrywiseChecks): ...


@pytest.mark.exercise("topological_order")
class TestTopologicalOrder:
    def test_nothing_shared(self, student: Student, rng: Generator) -> None:
        assert student.agrees(wiring(_chain(rng)), NODE)
        assert student.agrees({"x": []}, NODE)

    def test_diamond(self, student: Student, rng: Generator) -> None:
        assert student.agrees(wiring(_diamond(rng)), NODE)

    def test_shortcuts(self, student: Student, rng: Generator) -> None:
        assert student.agrees(wiring(_tangle(rng)), NODE)

    def test_many_paths(self, student: Student, rng: Generator) -> None:
        assert student.agrees(wiring(ladder(int(rng.integers(19, 23)))), NODE)


@pytest.mark.exercise("reverse_mode")
class TestReverseMode:
    def test_nothing_shared(self, student: Student, rng: Generator) -> None:
        assert student.agrees(_chain(rng), rng.normal(size=(2, 3)), NODE)

    def test_diamond(self, student: Student, rng: Generator) -> None:
        assert student.agrees(_diamond(rng), rng.normal(size=3), NODE)

    @pytest.mark.parametrize("shape", [(), (2, 2)], ids=["numbers", "matrices"])
    def test_shortcuts(self, student: Student, rng: Generator, shape: Shape) -> None:
        assert student.agrees(_tangle(rng), rng.normal(size=shape), NODE)


@pytest.mark.exercise("value_and_gradients")
class TestValueAndGradients:
    def test_layer(self, student: Student, rng: Generator) -> None:
        source = "lambda p: sum_node(tanh_node(add_nodes(matmul_nodes(Node(X), p[1]), p[0])))"
        f = Code(source, X=rng.normal(size=(4, 2)))
        assert student.agrees(f, [rng.normal(size=3), rng.normal(size=(2, 3))])

    def test_shared_and_equal(self, student: Student, rng: Generator) -> None:
        f = Code("lambda p: sum_node(multiply_nodes(p[0], add_nodes(tanh_node(p[1]), p[0])))")
        assert student.agrees(f, [*rng.normal(size=(2, 3, 3))])
        assert student.agrees(f, [rng.integers(1, 3, 4)] * 2)

    def test_unused_parameter(self, student: Student, rng: Generator) -> None:
        f = Code("lambda p: sum_node(multiply_nodes(p[2], tanh_node(p[0])))")
        assert student.agrees(f, [rng.normal(size=shape) for shape in [(3,), (2, 4), (3,)]])
