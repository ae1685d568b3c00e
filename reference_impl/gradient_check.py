"""Lesson 4: test a gradient against the definition of a derivative."""

from collections.abc import Callable

import numpy as np

from reference_impl.arrays import Array, Layer


def one_sided_difference(f: Callable[[float], float], x: float, eps: float) -> float:
    """Estimate f'(x) by the slope of the chord from x to x + eps.

    Args:
        f: a function from a number to a number.
        x: where the derivative is wanted.
        eps: the step, positive.

    Returns:
        A single number.
    """
    return (f(x + eps) - f(x)) / eps


def central_difference(f: Callable[[float], float], x: float, eps: float) -> float:
    """Estimate f'(x) by the slope of the chord from x - eps to x + eps.

    Args:
        f: a function from a number to a number.
        x: where the derivative is wanted.
        eps: the step to each side, positive.

    Returns:
        A single number.
    """
    return (f(x + eps) - f(x - eps)) / (2 * eps)


def best_central_step(delta: float, M: float) -> float:
    """The eps that minimises a central difference's error bound, M eps² / 6 + delta / eps.

    Args:
        delta: the largest rounding error in one value of the function, positive.
        M: the size of the function's third derivative, positive.

    Returns:
        The step eps, a positive number.
    """
    return (3 * delta / M) ** (1 / 3)


def numerical_gradient(f: Callable[[Array], float], theta: Array, eps: float = 1e-4) -> Array:
    """Estimate the gradient of f at theta by central differences, one entry at a time.

    Args:
        f: takes an array shaped like theta and returns a single number.
        theta: an array of any shape, which may hold integers.
        eps: how far each entry is moved to each side, positive.

    Returns:
        An array of floats shaped like theta.
    """
    gradient = np.zeros(theta.shape)
    for index in np.ndindex(theta.shape):
        nudge = np.zeros(theta.shape)
        nudge[index] = eps
        gradient[index] = (f(theta + nudge) - f(theta - nudge)) / (2 * eps)
    return gradient


def relative_error(a: Array, b: Array) -> float:
    """The length of a - b, divided by the sum of the lengths of a and b.

    The length of an array is the square root of the sum of the squares of all its entries.

    Args:
        a: an array of any shape. Its entries may all be tiny, such as 1e-9.
        b: an array of the same shape.

    Returns:
        A single number from 0 to 1. It is 0 if both arrays are all zeros.
    """
    scale = np.linalg.norm(a) + np.linalg.norm(b)
    return float(np.linalg.norm(a - b) / scale) if scale else 0.0


def gradient_errors(
    criterion: Callable[[list[Layer]], float], layers: list[Layer], claimed: list[Layer]
) -> list[tuple[float, float]]:
    """Compare the gradient claimed for each W and each b with its numerical gradient.

    The numerical gradients are central differences with eps = 1e-4.

    Args:
        criterion: takes a whole list of (W, b) pairs, like `layers`, and returns C.
        layers: a (W, b) pair for each layer, first to last.
        claimed: a (dC/dW, dC/db) pair for each layer, which may be wrong.

    Returns:
        For each layer, first to last, a pair: the relative error of dC/dW, and that of dC/db.
    """

    def errors(i: int) -> tuple[float, float]:
        before, (W, b), after = layers[:i], layers[i], layers[i + 1 :]
        grad_W = numerical_gradient(lambda new_W: criterion([*before, (new_W, b), *after]), W)
        grad_b = numerical_gradient(lambda new_b: criterion([*before, (W, new_b), *after]), b)
        return relative_error(claimed[i][0], grad_W), relative_error(claimed[i][1], grad_b)

    return [errors(i) for i in range(len(layers))]


def implied_gradients(layers: list[Layer], stepped: list[Layer], eta: float, n: int) -> list[Layer]:
    """The gradients that a step of descent must have used, judging by where it went.

    The step claims to move every parameter by -eta / n times its gradient.

    Args:
        layers: a (W, b) pair for each layer before the step, first to last.
        stepped: the same after the step.
        eta: the learning rate, positive.
        n: the number of examples in the batch.

    Returns:
        A (dC/dW, dC/db) pair for each layer, first to last.
    """
    rate = eta / n
    return [
        ((W - new_W) / rate, (b - new_b) / rate)
        for (W, b), (new_W, new_b) in zip(layers, stepped, strict=True)
    ]
