"""Lesson 2: layers of smooth units, and what they can represent."""

from itertools import pairwise

import numpy as np

from reference_impl.arrays import Array, Layer, Transfer


def identity(s: Array) -> Array:
    """The transfer function of a linear unit."""
    return s


def dense_forward(X: Array, W: Array, b: Array) -> Array:
    """Integrate: the score of every unit of a layer on every example.

    Args:
        X: inputs, (n, fan_in).
        W: weights, (fan_in, fan_out). Column j belongs to unit j.
        b: biases, (fan_out,).

    Returns:
        The scores, (n, fan_out).
    """
    return X @ W + b


def sigmoid(s: Array) -> Array:
    """The logistic function 1 / (1 + exp(-s)), entry by entry.

    Args:
        s: scores, an array of any shape. They may be as large as ±1000.

    Returns:
        Values from 0 to 1, shaped like s.
    """
    small = np.exp(-np.abs(s))  # at most 1, so nothing overflows
    return np.where(s >= 0, 1, small) / (1 + small)


def tanh_from_sigmoid(s: Array, sigma: Transfer) -> Array:
    """Compute a * sigma(c * s) + d, with the constants that turn the sigmoid into tanh.

    Args:
        s: scores, an array of any shape. They may be as large as ±1000.
        sigma: the function to call. It is the sigmoid, or another S-shaped curve from 0 to 1.

    Returns:
        Values from -1 to 1, shaped like s.
    """
    return 2 * sigma(2 * s) - 1


def relu(s: Array) -> Array:
    """The rectifier: keep positive scores and replace the others by 0.

    Args:
        s: scores, an array of any shape.

    Returns:
        An array shaped like s.
    """
    return np.maximum(s, 0)


def mlp_forward(X: Array, layers: list[Layer], transfers: list[Transfer]) -> list[Array]:
    """Pass the examples through each layer in turn: integrate, then transfer.

    Args:
        X: inputs, (n, d).
        layers: a (W, b) pair for each layer, first to last.
        transfers: a transfer function for each layer, the last included.

    Returns:
        A list that starts with X and goes on with the output of each layer,
        so its last item is the network's output.
    """
    outputs = [X]
    for (W, b), transfer in zip(layers, transfers, strict=True):
        outputs.append(transfer(dense_forward(outputs[-1], W, b)))
    return outputs


def count_parameters(sizes: list[int]) -> int:
    """The number of weights and biases in a fully connected network.

    Args:
        sizes: the number of inputs, then the number of units in each layer.
            [2, 3, 1] has 2 inputs, 3 hidden units and 1 output.

    Returns:
        An integer.
    """
    return sum((fan_in + 1) * fan_out for fan_in, fan_out in pairwise(sizes))


def bump(x: Array, left: float, right: float, steepness: float) -> Array:
    """A plateau of height about 1 between left and right, and about 0 elsewhere.

    It is a weighted sum of two sigmoid units. Each has the weight `steepness` on x,
    and one is half on at x = left, the other at x = right.

    Args:
        x: positions, (n,).
        left: where the plateau starts.
        right: where it ends, greater than left.
        steepness: positive; the larger, the sharper the edges.

    Returns:
        The height at each position, (n,).
    """
    return sigmoid(steepness * (x - left)) - sigmoid(steepness * (x - right))
