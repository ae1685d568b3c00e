"""Checks on a reader's own arrays, for the entry points. The teaching functions have none."""

import numpy as np
from numpy.typing import ArrayLike

from reference_impl.arrays import Array


def as_examples(name: str, values: ArrayLike, columns: int | None = None) -> Array:
    """`values` as finite floats with one example a row. A flat array becomes one column."""
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers: {error}") from None
    if array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2 or array.size == 0:
        raise ValueError(f"{name} must have one example a row, but its shape is {array.shape}.")
    if columns is not None and array.shape[1] != columns:
        raise ValueError(f"{name} must have {columns} columns, but its shape is {array.shape}.")
    if not np.isfinite(array).all():
        row = np.flatnonzero(~np.isfinite(array).all(axis=1))[0]
        raise ValueError(f"{name} holds NaN or infinity, first in row {row}.")
    return array


def as_pairs(X: ArrayLike, Y: ArrayLike) -> tuple[Array, Array]:
    """Inputs and targets, checked to have a row each for every example."""
    inputs, targets = as_examples("X", X), as_examples("Y", Y)
    if len(inputs) != len(targets):
        raise ValueError(f"X has {len(inputs)} examples but Y has {len(targets)}.")
    return inputs, targets
