"""Lesson 1: one unit that learns from its mistakes, and how many it can make."""

import numpy as np

from reference_impl.arrays import Array


def perceptron_predict(X: Array, w: Array, b: float) -> Array:
    """Classify each example by the sign of its score x · w + b.

    Args:
        X: examples, (n, d).
        w: weights, (d,).
        b: bias, a number.

    Returns:
        +1 or -1 for each example, (n,). A score of exactly 0 counts as +1.
    """
    return np.where(X @ w + b >= 0, 1, -1)


def perceptron_update(x: Array, y: int, w: Array, b: float) -> tuple[Array, float]:
    """Learn from one example: if it is misclassified, add y x to w and y to b.

    Args:
        x: one example, (d,).
        y: its label, +1 or -1.
        w: weights, (d,).
        b: bias, a number.

    Returns:
        The new w and b: the same values as before if the prediction was right.
        As ever, a score of exactly 0 predicts +1.
    """
    if perceptron_predict(x[None, :], w, b)[0] == y:
        return w, b
    return w + y * x, b + y


def train_perceptron(X: Array, y: Array, max_epochs: int) -> tuple[Array, float, list[int]]:
    """Start from w = 0 and b = 0 and apply the rule to the examples in order, again and again.

    Stop after the first epoch with no mistake, or after max_epochs epochs.

    Args:
        X: examples, (n, d).
        y: labels, +1 or -1, (n,).
        max_epochs: the most passes to make over the data, at least 1.

    Returns:
        w, b and a list with the number of mistakes made during each epoch that was run,
        the final clean one included.
    """
    w, b = np.zeros(X.shape[1]), 0.0
    mistakes: list[int] = []
    for _ in range(max_epochs):
        mistakes.append(0)
        for x, label in zip(X, y, strict=True):
            mistakes[-1] += int(perceptron_predict(x[None, :], w, b)[0] != label)
            w, b = perceptron_update(x, label, w, b)
        if mistakes[-1] == 0:
            break
    return w, b, mistakes


def perceptron_criterion(X: Array, y: Array, w: Array, b: float) -> float:
    """The sum over examples of max(0, -y s), where s = x · w + b.

    Args:
        X: examples, (n, d).
        y: labels, +1 or -1, (n,).
        w: weights, (d,).
        b: bias, a number.

    Returns:
        A single number, never negative.
    """
    return float(np.sum(np.maximum(0, -y * (X @ w + b))))


def margin(X: Array, y: Array, w: Array, b: float) -> float:
    """The smallest value of y s over the examples, after scaling (w, b) to length 1.

    The bias counts as one more weight, so it is part of that length.

    Args:
        X: examples, (n, d).
        y: labels, +1 or -1, (n,).
        w: weights, (d,).
        b: bias, a number. w and b are not both zero.

    Returns:
        A single number, negative if some example is on the wrong side.
    """
    return float(np.min(y * (X @ w + b)) / np.sqrt(w @ w + b**2))


def mistake_bound(X: Array, gamma: float) -> float:
    """The most mistakes that the perceptron can make on data with margin gamma.

    Args:
        X: examples, (n, d), as they are: without the constant input 1 that R takes in.
        gamma: the margin of some separating (w, b), positive.

    Returns:
        The bound that the lesson's two inequalities give, not rounded.
    """
    radius = np.sqrt(np.max(np.sum(X**2, axis=1)) + 1)
    return float((radius / gamma) ** 2)
