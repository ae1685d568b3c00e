"""Lesson 7: error-correcting output codes.

A code is a matrix of zeros and ones. A row is the word of one class; a column is one bit, a
yes-or-no question about the class. The targets for some labels are `code[labels]`.
"""

from collections.abc import Callable

import numpy as np

from reference_impl.arrays import Array

# (inputs, targets) -> a trained model, which maps new inputs to outputs
Learner = Callable[[Array, Array], Callable[[Array], Array]]


def code_distances(outputs: Array, code: Array) -> Array:
    """The Manhattan distance from each row of outputs to the word of each class.

    Args:
        outputs: any real numbers, (n, bits). They are used as they are, without rounding.
        code: the integers 0 and 1, (k, bits). Row c is the word of class c.

    Returns:
        The distances, (n, k).
    """
    return np.abs(outputs[:, None, :] - code).sum(axis=2)


def ecoc_decode(outputs: Array, code: Array) -> Array:
    """For each row of outputs, the class whose word is nearest by Manhattan distance.

    Args:
        outputs: any real numbers, (n, bits). They are used as they are, without rounding.
        code: the integers 0 and 1, (k, bits). Row c is the word of class c.

    Returns:
        The classes, integers from 0 to k - 1, (n,). A tie goes to the lowest class.
    """
    return code_distances(outputs, code).argmin(axis=1)


def min_distance(code: Array) -> int:
    """The smallest number of bits in which the words of two different classes differ.

    Args:
        code: the integers 0 and 1, (k, bits), with k at least 2. Two classes may share a word.

    Returns:
        An integer.
    """
    pairs = np.triu_indices(len(code), k=1)  # above the diagonal: each pair of classes once
    return int(code_distances(code, code)[pairs].min())


def correctable_errors(distance: int) -> int:
    """The most bits that can be flipped, whichever they are, with the true word still nearest.

    It must be strictly nearer than every other word: a tie does not count.

    Args:
        distance: the code's minimum distance, at least 1.

    Returns:
        An integer.
    """
    return (distance - 1) // 2


def exhaustive_code(k: int) -> Array:
    """The code with one column for each way to split k classes into two non-empty groups.

    Each split appears exactly once. The columns may come in any order, and in each column
    either group may have the ones.

    Args:
        k: the number of classes, from 2 to 12.

    Returns:
        Zeros and ones, as integers, with a row for each class and a column for each split.
    """
    # Counting in binary with the last digit always 0 never gives a column and its opposite.
    numbers = np.arange(1, 2 ** (k - 1))
    return numbers // 2 ** np.arange(k)[:, None] % 2


def random_code(k: int, bits: int, rng: np.random.Generator) -> Array:
    """A code of fair coin tosses in which no column is all zeros or all ones.

    The columns are independent, so they may repeat, and every column that is allowed is
    equally likely. Nothing is demanded of the rows.

    Args:
        k: the number of classes, at least 2.
        bits: the number of columns. It may be in the thousands, even when k is 2.
        rng: the source of all the randomness.

    Returns:
        Zeros and ones, as integers, (k, bits).
    """
    code = rng.integers(2, size=(k, bits))
    while (constant := np.all(code == code[0], axis=0)).any():
        code[:, constant] = rng.integers(2, size=(k, constant.sum()))
    return code


def per_bit_outputs(X: Array, labels: Array, code: Array, learn: Learner, X_new: Array) -> Array:
    """Train a separate model for each bit of a code, and collect their outputs on new inputs.

    Args:
        X: training inputs, (n, d).
        labels: their classes, integers from 0 to k - 1, (n,).
        code: the integers 0 and 1, (k, bits). Row c is the word of class c.
        learn: `model = learn(X, Y)` trains on one column of 0/1 targets Y, (n, 1).
            Then `model(X_new)` returns real outputs, (m, 1).
        X_new: the inputs to answer for, (m, d).

    Returns:
        The outputs as the models give them, (m, bits). Column j comes from the model of bit j.
    """
    targets = code[labels]
    return np.hstack([learn(X, targets[:, [j]])(X_new) for j in range(code.shape[1])])
