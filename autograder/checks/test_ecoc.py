"""Hidden checks of lesson 7."""

from itertools import combinations

import numpy as np
import pytest
from numpy.random import Generator

from autograder.grading.student import Student
from reference_impl.arrays import Array


def _distinct_words(rng: Generator, k: int, bits: int) -> Array:
    numbers = rng.choice(2**bits, size=k, replace=False)
    return numbers[:, None] // 2 ** np.arange(bits) % 2


class OutputChecks:
    """Outputs are binary fractions, so distances and ties are exact in any order of summation."""

    @pytest.mark.parametrize(
        "sizes", [[(40, 5, 9)], [(6, 6, 6), (1, 3, 7)]], ids=["unequal", "square-and-one"]
    )
    def test_soft(self, student: Student, rng: Generator, sizes: list[tuple[int, ...]]) -> None:
        for n, k, bits in sizes:
            outputs = rng.integers(65, size=(n, bits)) / 64
            assert student.agrees(outputs, _distinct_words(rng, k, bits))

    def test_beyond_0_and_1(self, student: Student, rng: Generator) -> None:
        outputs = rng.integers(-128, 193, size=(60, 8)) / 64
        assert student.agrees(outputs, _distinct_words(rng, 6, 8))
        # One wild output outvotes two sure ones, unless distance is Manhattan.
        wild = rng.permuted(np.array([[9.0, 0.125, 0.25], [-7.0, 0.75, 0.875]]), axis=1)
        assert student.agrees(wild, np.array([[1, 1, 1], [0, 0, 0]]))

    def test_ties(self, student: Student, rng: Generator) -> None:
        every_word = _distinct_words(rng, 16, 4)
        assert student.agrees(every_word, rng.permutation(np.eye(4, dtype=int)))


@pytest.mark.exercise("code_distances")
class TestCodeDistances(OutputChecks): ...


@pytest.mark.exercise("ecoc_decode")
class TestEcocDecode(OutputChecks): ...


@pytest.mark.exercise("min_distance")
class TestMinDistance:
    @pytest.mark.parametrize("distances", [(1, 2, 3), (4, 0)], ids=["distinct", "shared-word"])
    def test_every_pair(self, student: Student, rng: Generator, distances: tuple[int, ...]) -> None:
        for turn, (first, second) in enumerate(combinations(range(4), 2)):
            code = np.repeat(np.eye(4, dtype=int), 5, axis=1)  # words 10 apart
            code[second] = code[first]
            code[second, : distances[turn % len(distances)]] ^= 1
            assert student.agrees(rng.permutation(code, axis=1) ^ rng.integers(2, size=20))

    def test_shapes(self, student: Student, rng: Generator) -> None:
        for k, bits in [(7, 7), (9, 4), (5, 300)]:
            assert student.agrees(rng.integers(2, size=(k, bits)))
        word = rng.integers(2, size=rng.integers(120, 200))
        assert student.agrees(np.array([word, 1 - word]))


@pytest.mark.exercise("correctable_errors")
@pytest.mark.parametrize("first", [1, 9], ids=["small", "large"])
def test_correctable_errors(student: Student, rng: Generator, first: int) -> None:
    start = int(rng.integers(first, 40 * first))
    for distance in (first, first + 1, *range(start, start + 4)):
        assert student.agrees(distance)


@pytest.mark.exercise("exhaustive_code")
@pytest.mark.parametrize("counts", [(2, 6), (3, 7), (4, 9), (5, 11)], ids=str)
def test_exhaustive_code(student: Student, counts: tuple[int, int]) -> None:
    for k in counts:
        assert student.agrees(k)


@pytest.mark.exercise("random_code")
@pytest.mark.parametrize(
    "sizes",
    [[(2, 1, 80), (5, 5, 60)], [(3, 7, 150), (10, 30, 12)], [(4, 1500, 8)]],
    ids=["short", "many-calls", "long"],
)
def test_random_code(student: Student, rng: Generator, sizes: list[tuple[int, ...]]) -> None:
    for k, bits, calls in sizes:
        assert student.agrees(k, bits, calls, int(rng.integers(2**31)))


@pytest.mark.exercise("per_bit_outputs")
@pytest.mark.parametrize(
    ("n", "k", "bits", "m"),
    [(9, 4, 6, 5), (4, 4, 4, 4), (7, 5, 3, 1), (4, 7, 5, 2)],
    ids=["unequal", "square", "one-new-example", "absent-classes"],
)
def test_per_bit_outputs(
    student: Student, rng: Generator, n: int, k: int, bits: int, m: int
) -> None:
    X, X_new = rng.normal(size=(n, 4)), rng.normal(size=(m, 4))
    labels = np.roll(k - 1 - np.arange(n) % k, rng.integers(1, n))
    assert student.agrees(X, labels, _distinct_words(rng, k, bits), X_new)
