"""Hidden checks of lesson 13."""

import numpy as np
import pytest
from numpy.random import Generator

from autograder.grading.student import Student
from course.exercise import Code
from course.lessons._networks import draw_layers
from course.lessons.autoencoders import draw_cloud, draw_frame, draw_same_spans, draw_skew

Sizes = list[tuple[int, int, int]]  # n, d and k
sizes = pytest.mark.parametrize(
    "sizes",
    [[(9, 5, 3)], [(4, 4, 4)], [(1, 4, 2), (5, 3, 1)]],
    ids=["unequal", "square", "ones"],
)


@pytest.mark.exercise("project_and_rebuild")
@sizes
def test_project_and_rebuild(student: Student, rng: Generator, sizes: Sizes) -> None:
    for n, d, k in sizes:
        assert student.agrees(rng.normal(size=(n, d)), rng.uniform(1, 3, d), draw_frame(rng, d, k))


@pytest.mark.exercise("pca")
@pytest.mark.parametrize(("n", "d", "k"), [(20, 6, 3), (5, 5, 2), (8, 4, 4), (7, 3, 1)], ids=str)
def test_pca(student: Student, rng: Generator, n: int, d: int, k: int) -> None:
    for _ in range(3):  # np.linalg.eig, which promises no order, often happens to sort
        assert student.agrees(draw_cloud(rng, n, d), k)


@pytest.mark.exercise("error_floors")
class TestErrorFloors:
    @pytest.mark.parametrize("lengths", [[7], [1, 3]], ids=["long", "short"])
    def test_lengths(self, student: Student, rng: Generator, lengths: list[int]) -> None:
        for d in lengths:
            assert student.agrees(np.sort(rng.uniform(0.1, 5, d))[::-1])

    def test_integers_with_a_tie_and_a_zero(self, student: Student, rng: Generator) -> None:
        assert student.agrees(np.array([rng.integers(6, 20), 5, 5, 1, 0]))


@pytest.mark.exercise("linear_autoencoder_gradients")
@sizes
def test_linear_autoencoder_gradients(student: Student, rng: Generator, sizes: Sizes) -> None:
    for n, d, k in sizes:
        assert student.agrees(*(rng.normal(size=shape) for shape in [(n, d), (d, k), (k, d)]))


@pytest.mark.exercise("principal_angles")
class TestPrincipalAngles:
    @pytest.mark.parametrize(
        "shapes", [[(8, 3)], [(6, 2)], [(3, 1), (4, 2)]], ids=["three", "planes", "small"]
    )
    def test_skewed(self, student: Student, rng: Generator, shapes: list[tuple[int, int]]) -> None:
        for d, k in shapes:
            A, B = (draw_frame(rng, d, k) @ draw_skew(rng, k) for _ in range(2))
            assert student.agrees(A, B)
            assert student.agrees(A, -B)

    def test_shared_directions(self, student: Student, rng: Generator) -> None:
        frame = draw_frame(rng, 4, 3)
        assert student.agrees(frame[:, :2] @ draw_skew(rng, 2), frame[:, 1:] @ draw_skew(rng, 2))
        for A, B in [*draw_same_spans(rng), *draw_same_spans(rng)]:
            assert student.agrees(A, B)


@pytest.mark.exercise("components_within")
@pytest.mark.parametrize(("n", "d", "k"), [(15, 6, 3), (9, 5, 2), (8, 4, 4), (12, 5, 4)], ids=str)
def test_components_within(student: Student, rng: Generator, n: int, d: int, k: int) -> None:
    # A cloud without ties inside the subspace, and a wider, correlated one outside it.
    frame, inside = draw_frame(rng, d, d), draw_cloud(rng, n, k)
    outside = inside @ rng.normal(size=(k, d - k)) + rng.normal(0, 4, (n, d - k))
    X = np.hstack([inside, outside]) @ frame.T
    assert student.agrees(X, frame[:, :k] @ draw_skew(rng, k))


@pytest.mark.exercise("code_walk")
@pytest.mark.parametrize(
    ("sizes", "kinds", "counts"),
    [
        ([4, 2, 4], ["np.tanh", "identity"], [2, 6]),
        ([5, 6, 2, 4, 5], ["np.tanh", "identity", "np.tanh", "relu"], [7]),
        ([3] * 7, ["np.tanh", "identity", "np.tanh", "identity", "np.tanh", "identity"], [3]),
    ],
    ids=["shallow", "unequal", "square"],
)
def test_code_walk(
    student: Student, rng: Generator, sizes: list[int], kinds: list[str], counts: list[int]
) -> None:
    transfers = [Code(kind) for kind in kinds]
    for n_points in counts:
        ends = rng.normal(size=(2, sizes[0]))
        assert student.agrees(ends, draw_layers(rng, sizes), transfers, n_points)
