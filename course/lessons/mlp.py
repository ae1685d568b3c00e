"""The exercises of lesson 2 and their public cases."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.random import Generator

from course.exercise import Case, Code, Exercise, Lesson
from course.lessons._networks import draw_layers


def _dense(rng: Generator, solved: Any) -> Iterator[Case]:
    W, b = np.array([[1.0, 0.0, -1.0], [2.0, 1.0, 3.0]]), np.array([0.5, -1.0, 2.0])
    yield Case("one example and three units", np.array([[1.0, -2.0]]), W, b)
    for label, n, sizes in [("square matrices", 3, [3, 3]), ("sizes that all differ", 4, [3, 2])]:
        yield Case(label, rng.normal(size=(n, sizes[0])), *draw_layers(rng, sizes)[0])
    yield Case("a single unit", rng.normal(size=(3, 2)), *draw_layers(rng, [2, 1])[0])
    yield Case("a single input", rng.normal(size=(3, 1)), *draw_layers(rng, [1, 2])[0])
    yield Case("examples that are integers", np.array([[1, 2], [-3, 1]]), W / 4, b)


def _scores(rng: Generator, solved: Any) -> Iterator[Case]:
    yield Case("a few scores", np.array([-2.0, 0.0, 0.5, 3.0]))
    yield Case("a matrix of scores", rng.normal(0, 2, (2, 3)))
    yield Case("a single column", rng.normal(0, 2, (3, 1)))
    yield Case("an array of integers", np.array([-3, 0, 1, 2]))
    yield Case("very large scores", np.array([-1000.0, -12.0, 12.0, 1000.0]))
    yield Case("three axes", np.linspace(-3, 4, 8).reshape(2, 2, 2))


def _scores_and_curve(rng: Generator, solved: Any) -> Iterator[Case]:
    for case in _scores(rng, solved):
        yield Case(case.label, *case.args, Code("sigmoid"))
    other = Code("lambda s: 0.5 + np.arctan(s) / np.pi")
    yield Case("another S-shaped curve", np.array([-1.0, 0.25, 2.0]), other)


def _forward(rng: Generator, solved: Any) -> Iterator[Case]:
    tanh, linear = Code("np.tanh"), Code("lambda s: s")
    layers = [
        (np.array([[1.0, -1.0]]), np.array([0.0, 0.5])),
        (np.array([[2.0], [3.0]]), np.ones(1)),
    ]
    yield Case("a 1-2-1 network", np.array([[0.5]]), layers, [tanh, linear])
    yield Case("a single layer", rng.normal(size=(2, 3)), draw_layers(rng, [3, 2]), [tanh])
    transfers = [Code("np.abs"), linear, tanh]
    yield Case("three layers", rng.normal(size=(3, 2)), draw_layers(rng, [2, 2, 2, 2]), transfers)
    yield Case("examples that are integers", np.array([[1], [-2]]), layers, [tanh, linear])
    deep = draw_layers(rng, [2, 3, 1, 2, 2])
    yield Case("four layers", rng.normal(size=(2, 2)), deep, [tanh, *transfers])


def _sizes(rng: Generator, solved: Any) -> Iterator[Case]:
    yield Case("one hidden layer", [2, 3, 1])
    yield Case("no hidden layer", [4, 3])
    yield Case("three hidden layers", [64, 30, 20, 20, 10])


def _bump(rng: Generator, solved: Any) -> Iterator[Case]:
    yield Case("a plateau from 1 to 3", np.array([0.0, 1.0, 2.0, 3.0, 4.0]), 1.0, 3.0, 4.0)
    yield Case("gentle edges", rng.normal(size=4), -0.5, 0.7, 1.5)
    yield Case("very steep edges", np.array([-3.0, -1.01, 0.0, 2.0]), -1.0, 0.5, 300.0)
    yield Case("positions that are integers", np.array([-2, 0, 1, 3]), -0.5, 1.25, 2.5)


LESSON = Lesson(
    "02_mlp",
    "Multilayer perceptrons",
    (
        Exercise("dense_forward", 1, _dense),
        Exercise("sigmoid", 1, _scores),
        Exercise("tanh_from_sigmoid", 1, _scores_and_curve, ("sigmoid",)),
        Exercise("relu", 1, _scores),
        Exercise("mlp_forward", 3, _forward, ("dense_forward",)),
        Exercise("count_parameters", 1, _sizes),
        Exercise("bump", 2, _bump, ("sigmoid",)),
    ),
    given=("identity",),
)
