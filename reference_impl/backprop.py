"""Lesson 3: the gradient of a criterion C, passed back one step at a time.

A name such as `grad_s` always means dC/ds, and has the shape of `s`.
"""

from itertools import pairwise

import numpy as np

from reference_impl.arrays import Array, Backward, Layer, Transfer
from reference_impl.mlp import mlp_forward


def random_layers(sizes: list[int], rng: np.random.Generator) -> list[Layer]:
    """Small random weights and zero biases for a network of these sizes. Lesson 9 says why."""
    return [
        (rng.normal(0, 1 / np.sqrt(fan_in), (fan_in, fan_out)), np.zeros(fan_out))
        for fan_in, fan_out in pairwise(sizes)
    ]


def squared_error(y_hat: Array, y: Array) -> float:
    """Half the sum, over examples and outputs, of the squared differences.

    Args:
        y_hat: the network's outputs, (n, outputs).
        y: the targets, (n, outputs).

    Returns:
        The criterion C, a single number.
    """
    return float(0.5 * np.sum((y_hat - y) ** 2))


def squared_error_gradient(y_hat: Array, y: Array) -> Array:
    """How the squared error changes with each output.

    Args:
        y_hat: the network's outputs, (n, outputs).
        y: the targets, (n, outputs).

    Returns:
        dC/dy_hat, (n, outputs).
    """
    return y_hat - y


def identity_backward(y: Array, grad_y: Array) -> Array:
    """Pass the gradient back through a linear unit, y = s."""
    return grad_y


def relu_backward(y: Array, grad_y: Array) -> Array:
    """Pass the gradient back through y = relu(s): only units that are on let it through."""
    return grad_y * (y > 0)


def tanh_backward(y: Array, grad_y: Array) -> Array:
    """Pass the gradient back through the transfer y = tanh(s).

    Args:
        y: the units' outputs (not their scores), (n, units).
        grad_y: dC/dy, (n, units).

    Returns:
        dC/ds, (n, units).
    """
    return grad_y * (1 - y**2)


def sigmoid_backward(y: Array, grad_y: Array) -> Array:
    """Pass the gradient back through the transfer y = sigmoid(s).

    Args:
        y: the units' outputs (not their scores), (n, units).
        grad_y: dC/dy, (n, units).

    Returns:
        dC/ds, (n, units).
    """
    return grad_y * y * (1 - y)


def dense_backward(X: Array, W: Array, grad_s: Array) -> tuple[Array, Array, Array]:
    """Pass the gradient back through the integration s = X W + b.

    Args:
        X: the layer's inputs, (n, fan_in).
        W: its weights, (fan_in, fan_out).
        grad_s: dC/ds, (n, fan_out).

    Returns:
        dC/dX, dC/dW and dC/db, of shapes (n, fan_in), (fan_in, fan_out) and (fan_out,).
    """
    return grad_s @ W.T, X.T @ grad_s, grad_s.sum(axis=0)


def mlp_backward(
    outputs: list[Array], layers: list[Layer], backwards: list[Backward], grad_y: Array
) -> list[Layer]:
    """Pass the gradient back through every layer, from the last to the first.

    Args:
        outputs: what mlp_forward returned: X, then the output of each layer.
        layers: a (W, b) pair for each layer, first to last.
        backwards: for each layer, the backward function of its transfer, such as tanh_backward.
        grad_y: the gradient of C with respect to the network's output, outputs[-1].

    Returns:
        A (dC/dW, dC/db) pair for each layer, first to last like `layers`.
    """
    gradients = []
    for i in reversed(range(len(layers))):
        W, _ = layers[i]
        grad_s = backwards[i](outputs[i + 1], grad_y)
        grad_y, grad_W, grad_b = dense_backward(outputs[i], W, grad_s)
        gradients.append((grad_W, grad_b))
    return gradients[::-1]


def backprop_step(
    X: Array,
    Y: Array,
    layers: list[Layer],
    transfers: list[Transfer],
    backwards: list[Backward],
    eta: float,
) -> list[Layer]:
    """One step of gradient descent on the squared error of a batch.

    Every parameter moves by -eta / n times its gradient, where n is the number of examples.

    Args:
        X: inputs, (n, d).
        Y: targets, (n, outputs).
        layers: a (W, b) pair for each layer, first to last.
        transfers: each layer's transfer function.
        backwards: each layer's backward function.
        eta: the learning rate.

    Returns:
        A new list of (W, b) pairs.
    """
    outputs = mlp_forward(X, layers, transfers)
    gradients = mlp_backward(outputs, layers, backwards, squared_error_gradient(outputs[-1], Y))
    rate = eta / len(X)
    return [
        (W - rate * grad_W, b - rate * grad_b)
        for (W, b), (grad_W, grad_b) in zip(layers, gradients, strict=True)
    ]
