"""Random networks for test cases, public and hidden."""

from collections.abc import Sequence
from itertools import pairwise

from numpy.random import Generator

from course.data import Array


def draw_layers(rng: Generator, sizes: Sequence[int]) -> list[tuple[Array, Array]]:
    """Weights large enough to bend a tanh, and biases that are not zero."""
    return [
        (rng.normal(0, 0.8, (fan_in, fan_out)), rng.normal(0, 0.5, fan_out))
        for fan_in, fan_out in pairwise(sizes)
    ]
