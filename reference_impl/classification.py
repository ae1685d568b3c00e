"""Lesson 6: from classes to targets, and from scores to probabilities and decisions."""

import numpy as np

from reference_impl.arrays import Array


def error_rate(predicted: Array, labels: Array) -> float:
    """The share, from 0 to 1, of predicted classes (n,) that differ from the labels (n,)."""
    return float(np.mean(predicted != labels))


def nearest_target(outputs: Array, target_0: float, target_1: float) -> Array:
    """Decide between two classes: choose the one whose target is nearer to the output.

    Args:
        outputs: the network's single output on each example, (n,).
        target_0: the target that stands for class 0.
        target_1: the target that stands for class 1. It may be above or below target_0.

    Returns:
        The classes, 0 or 1, as integers, (n,). An output exactly half way goes to class 0.
    """
    return np.where(np.abs(outputs - target_1) < np.abs(outputs - target_0), 1, 0)


def one_hot(labels: Array, n_classes: int) -> Array:
    """Give each example a row of targets: 1 in the column of its class and 0 in the others.

    Args:
        labels: integers from 0 to n_classes - 1, (n,). Some classes may not occur.
        n_classes: the number of classes.

    Returns:
        The targets, (n, n_classes).
    """
    return (labels[:, None] == np.arange(n_classes)).astype(float)


def softmax(S: Array) -> Array:
    """Turn each row of scores into probabilities, in proportion to exp(score).

    Args:
        S: scores, (n, k). They may be as large as ±1000, and rows may be far apart.

    Returns:
        The probabilities, (n, k). Each row adds up to 1.
    """
    powers = np.exp(S - S.max(axis=1, keepdims=True))  # at most 1, so nothing overflows
    return powers / powers.sum(axis=1, keepdims=True)


def softmax_backward(P: Array, grad_P: Array) -> Array:
    """Pass the gradient of any criterion back through P = softmax(S).

    Args:
        P: the probabilities (not the scores), (n, k). Some may be exactly 0 or 1.
        grad_P: dC/dP, (n, k).

    Returns:
        dC/dS, (n, k).
    """
    return P * (grad_P - np.sum(P * grad_P, axis=1, keepdims=True))


def log_softmax(S: Array) -> Array:
    """The natural logarithm of softmax(S), right even where the probability rounds to 0.

    Args:
        S: scores, (n, k). They may be as large as ±1000, and rows may be far apart.

    Returns:
        The log-probabilities, (n, k), all finite.
    """
    shifted = S - S.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))


def cross_entropy(S: Array, Y: Array) -> float:
    """Minus the natural log of the probability of the true class, summed over examples.

    Args:
        S: scores (not probabilities), (n, k). They may be as large as ±1000.
        Y: one-hot targets, (n, k).

    Returns:
        The criterion C, a single number, with no cap on what an example can cost.
    """
    return float(-np.sum(Y * log_softmax(S)))


def cross_entropy_gradient(S: Array, Y: Array) -> Array:
    """How cross_entropy(S, Y) changes with each score.

    Args:
        S: scores (not probabilities), (n, k). They may be as large as ±1000.
        Y: one-hot targets, (n, k).

    Returns:
        dC/dS, (n, k).
    """
    return softmax(S) - Y
