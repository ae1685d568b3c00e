"""The training loop that every model shares."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reference_impl.arrays import Array

# (parameters, rows) -> the criterion summed over those examples, and its gradient per parameter
Objective = Callable[[list[Array], Array], tuple[float, list[Array]]]


class DivergenceError(ArithmeticError):
    """The criterion grew without bound."""


@dataclass(frozen=True)
class Training:
    """How to descend. A batch size of None uses all the examples for each step."""

    epochs: int = 100
    eta: float = 0.1
    batch_size: int | None = 32


def minimize(
    objective: Objective,
    parameters: list[Array],
    n_examples: int,
    training: Training,
    rng: np.random.Generator,
) -> tuple[list[Array], list[float]]:
    """The trained parameters, and the criterion per example during each epoch."""
    size = training.batch_size or n_examples
    history = []
    for epoch in range(training.epochs):
        order, total = rng.permutation(n_examples), 0.0
        for rows in np.split(order, range(size, n_examples, size)):
            with np.errstate(over="ignore", invalid="ignore"):
                cost, gradients = objective(parameters, rows)
                rate = training.eta / len(rows)
                parameters = [p - rate * g for p, g in zip(parameters, gradients, strict=True)]
            total += cost
        history.append(total / n_examples)
        if not history[-1] < 1e100:
            raise DivergenceError(f"Training diverged in epoch {epoch + 1}: try a smaller eta.")
    return parameters, history
