"""The exercises of lesson 7 and their public cases."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from course.data import Array
from course.exercise import Case, Exercise, Lesson
from course.lessons._codes import count_splits, draw_codes, judge_draws, with_toy_learner


def _code(words: str) -> Array:
    return np.array([[int(bit) for bit in word] for word in words.split()])


_SIX_BITS = _code("110001 100010 010100 001000")


def _outputs(rng: Generator, solved: Any) -> Iterator[Case]:
    yield Case("the example in the text", _code("011110"), _SIX_BITS)
    unsure = np.array([[0.6, 0.6, 0.0], [0.4, 0.4, 1.0], [0.9, 0.8, 0.7], [0.1, 0.2, 0.1]])
    yield Case("outputs between 0 and 1", unsure, _code("000 111"))
    beyond = np.array([[4.0, 0.25, 0.125], [-3.0, 0.75, 0.875], [-0.5, 1.5, 0.75]])
    yield Case("outputs beyond 0 and 1", beyond, _code("000 111"))
    yield Case("a tie", _code("011 000 110 111"), _code("100 010 001"))
    yield Case("sizes that are all equal", rng.uniform(size=(4, 4)), _code("1110 0001 0100 1011"))
    yield Case("a batch", rng.uniform(size=(8, 6)), _SIX_BITS)


def _codes(rng: Generator, solved: Any) -> Iterator[Case]:
    yield Case("the code in the text", _SIX_BITS)
    yield Case("a one-hot code", np.eye(4, dtype=int))
    yield Case("two classes", _code("10110 01001"))
    yield Case("a nearest pair that is first and last", _code("111000 000111 100101 111010"))
    yield Case("a nearest pair in the middle", _code("1111111 1000011 1000000 0111100"))
    yield Case("a nearest pair at the end", _code("000000 111100 001111 011111"))
    yield Case("two classes with the same word", _code("1100 0111 1100"))


def _distances(rng: Generator, solved: Any) -> Iterator[Case]:
    for distance in (3, 4, 1, 2, 5, 6, 7, 256):
        yield Case(f"a distance of {distance}", distance)


def _class_counts(rng: Generator, solved: Any) -> Iterator[Case]:
    for k in (4, 2, 3, 5, 12):
        yield Case(f"{k} classes", k)


def _draws(rng: Generator, solved: Any) -> Iterator[Case]:
    yield Case("three classes", 3, 4, 60, 0)
    yield Case("two classes", 2, 3, 30, 1)
    yield Case("many classes", 24, 15, 4, 2)
    yield Case("thousands of columns", 4, 2000, 6, 3)


def _training_sets(rng: Generator, solved: Any) -> Iterator[Case]:
    X, X_new = np.array([[1.0], [2.0], [4.0], [8.0]]), np.array([[0.1], [-1.0]])
    yield Case("four examples", X, np.array([2, 0, 1, 0]), _code("10 11 01"), X_new)
    for label, labels, code, m in [
        ("sizes that are all equal", [1, 2, 0], _code("110 011 010"), 3),
        ("a single new example", [3, 0, 3, 1, 0], _SIX_BITS, 1),
        ("a single bit", [0, 1, 1], _code("1 0"), 2),
    ]:
        X, X_new = rng.normal(size=(len(labels), 3)), rng.normal(size=(m, 3))
        yield Case(label, X, np.array(labels), code, X_new)


LESSON = Lesson(
    "07_ecoc",
    "Error-correcting output codes",
    (
        Exercise("code_distances", 1, _outputs),
        Exercise("ecoc_decode", 1, _outputs, ("code_distances",)),
        Exercise("min_distance", 1, _codes, ("code_distances",)),
        Exercise("correctable_errors", 1, _distances),
        Exercise("exhaustive_code", 2, _class_counts, view=count_splits),
        Exercise("random_code", 2, _draws, driver=draw_codes, view=judge_draws),
        Exercise("per_bit_outputs", 2, _training_sets, driver=with_toy_learner),
    ),
    given=(
        "identity",
        "sigmoid",
        "mlp_forward",
        "random_layers",
        "identity_backward",
        "tanh_backward",
        "mlp_backward",
        "error_rate",
        "learn_tree",
    ),
)
