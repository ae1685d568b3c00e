"""The exercises of lesson 6 and their public cases."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from course.exercise import Case, Exercise, Lesson


def _outputs(rng: Generator, solved: Any) -> Iterator[Case]:
    yield Case("targets 0 and 1", np.array([0.2, 0.9, 0.45, 0.55]), 0.0, 1.0)
    yield Case("targets -1 and +1", np.array([0.3, -0.1, 0.8, -0.7, 0.01]), -1.0, 1.0)
    yield Case("outputs beyond the targets", np.array([-2.0, 0.4, 0.6, 1.7]), 0.2, 0.8)
    yield Case("class 1 with the lower target", np.array([-0.6, 0.3, 2.0]), 1.0, -1.0)
    yield Case("an output exactly half way", np.array([2, 3, 4]), 1, 5)
    yield Case("half way, with class 1 lower", np.array([1.25, 1.5, 1.75]), 2, 1)
    yield Case("a single example", np.array([-1.4]), -2.0, -1.0)


def _labels(rng: Generator, solved: Any) -> Iterator[Case]:
    yield Case("four examples of three classes", np.array([2, 0, 1, 2]), 3)
    yield Case("as many examples as classes", np.array([1, 2, 0]), 3)
    yield Case("labels without the last class", np.array([1, 0, 1]), 4)
    yield Case("labels without the first class", np.array([3, 1, 3, 1, 1]), 4)
    yield Case("a single example", np.array([1]), 2)


def _scores(rng: Generator, solved: Any) -> Iterator[Case]:
    yield Case("two examples", np.log([[1.0, 2.0, 5.0], [3.0, 3.0, 4.0]]))
    yield Case("a square batch", rng.normal(0, 2, (3, 3)))
    yield Case("a single example", rng.normal(0, 2, (1, 4)))
    yield Case("integer scores", np.array([[1, -2], [0, 3], [-1, -1]]))
    yield Case("scores near 1000", np.array([[1000.0, 999.0, 997.0], [998.0, 1000.0, 998.5]]))
    yield Case("rows that are far apart", np.array([[999.0, 1000, 998], [-1000, -998, -997]]))
    yield Case("scores far apart in one row", np.array([[1000.0, -1000, -900], [0, 40, -10]]))


def _scores_and_targets(rng: Generator, solved: Any) -> Iterator[Case]:
    labels = [[2, 0], [1, 2, 1], [3], [0, 0, 1], [1, 0], [2, 0], [1, 2]]
    for case, classes in zip(_scores(rng, solved), labels, strict=True):
        (S,) = case.args
        yield Case(case.label, S, solved.one_hot(np.array(classes), S.shape[1]).astype(S.dtype))


def _probabilities(rng: Generator, solved: Any) -> Iterator[Case]:
    yield Case("one example", np.array([[0.5, 0.25, 0.25]]), np.array([[4.0, 0.0, -4.0]]))
    for label, shape in [("a square batch", (3, 3)), ("four examples of two classes", (4, 2))]:
        yield Case(label, solved.softmax(rng.normal(size=shape)), rng.normal(size=shape))
    certain = np.array([[0.0, 1.0, 0.0], [0.25, 0.0, 0.75]])
    yield Case("probabilities of 0 and 1", certain, np.array([[1, -2, 3], [2, 5, -1]]))


LESSON = Lesson(
    "06_classification",
    "Classification",
    (
        Exercise("nearest_target", 1, _outputs),
        Exercise("one_hot", 1, _labels),
        Exercise("softmax", 2, _scores),
        Exercise("softmax_backward", 2, _probabilities),
        Exercise("log_softmax", 1, _scores, ("softmax",)),
        Exercise("cross_entropy", 1, _scores_and_targets, ("log_softmax",)),
        Exercise(
            "cross_entropy_gradient",
            2,
            _scores_and_targets,
            ("softmax", "softmax_backward", "log_softmax"),
        ),
    ),
    given=(
        "identity",
        "sigmoid",
        "mlp_forward",
        "random_layers",
        "squared_error",
        "squared_error_gradient",
        "identity_backward",
        "tanh_backward",
        "sigmoid_backward",
        "mlp_backward",
        "error_rate",
    ),
)
