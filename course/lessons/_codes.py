"""Drivers and views for lesson 7, where many different codes are right."""

from collections.abc import Callable
from math import comb
from typing import Any

import numpy as np

from course.data import Array

_STANDARD_ERRORS = 6.5
_LEAST_VARIANCE = 50  # below this, a count is too far from normal for that bound to be safe


def count_splits(result: Any, k: int) -> dict[str, int]:
    """The number of columns, once each is known to be a different split of the classes."""
    code = _as_code(result, k)
    if np.unique(code, axis=1).shape != code.shape:
        raise ValueError("The same column appears more than once.")
    if np.unique(code != code[0], axis=1).shape != code.shape:
        raise ValueError("Two columns are opposites, so they make the same split.")
    return {"number of splits": code.shape[1]}


def draw_codes(function: Callable[..., Any], k: int, bits: int, calls: int, seed: int) -> Any:
    """The codes of several calls with one generator, and the first few again from its seed."""

    def draw(count: int) -> list[Any]:
        rng = np.random.default_rng(seed)
        return [function(k, bits, rng) for _ in range(count)]

    codes = draw(calls)
    return None if codes[0] is None else [codes, draw(min(calls, 1 + 60 // bits))]


def judge_draws(result: Any, k: int, bits: int, calls: int, seed: int) -> str:
    """Reject codes that fair, independent tosses would practically never give."""
    codes, again = ([_as_code(code, k, bits) for code in run] for run in result)
    if len(codes) != calls or not again:
        raise ValueError("Some calls gave no code.")
    if not np.array_equal(codes[: len(again)], again):
        raise ValueError("The same `rng` seed gives different codes.")
    if all(np.array_equal(code, codes[0]) for code in codes):
        raise ValueError("Every call gives the same code.")
    columns, allowed = np.hstack(codes).T, 2**k - 2
    events = [(row == 1, 0.5) for row in columns.T]
    events += [(columns.sum(axis=1) == ones, comb(k, ones) / allowed) for ones in range(1, k)]
    events += [(np.all(columns == column, axis=1), 1 / allowed) for column in columns[:20]]
    if any(_is_implausible(happened, chance) for happened, chance in events):
        raise ValueError("Some allowed columns come up more often than others.")
    if _is_implausible(np.all(columns[1:] == columns[:-1], axis=1), 1 / allowed):
        raise ValueError("Neighbouring columns are not independent.")
    return "a fair random code"


def with_toy_learner(
    function: Callable[..., Any], X: Array, labels: Array, code: Array, X_new: Array
) -> Any:
    """Call `per_bit_outputs` with a learner whose model is `X_new @ X.T @ Y`."""

    def learn(X: Array, Y: Array) -> Callable[[Array], Array]:
        X, Y = np.asarray(X), np.asarray(Y)
        if Y.shape != (len(X), 1):
            if Y.ndim == 0 or len(Y) != len(X):
                raise ValueError("`learn` needs a row of targets for each example")
            got = "a flat array" if Y.ndim == 1 else "several columns"
            raise ValueError(f"`learn` needs targets of shape (n, 1), and was given {got}")
        weights = X.T @ Y
        return lambda X_new: X_new @ weights

    return function(X, labels, code, learn, X_new)


def _as_code(result: Any, k: int, bits: int | None = None) -> Array:
    try:
        code = np.asarray(result, dtype=float)
    except (TypeError, ValueError):
        raise ValueError("The code is not a rectangular array of numbers.") from None
    if code.ndim != 2:
        raise ValueError("The code is not a matrix.")
    if len(code) != k:
        if code.shape[1] == k:
            raise ValueError("The code has a column for each class, where it needs a row.")
        raise ValueError("The code does not have one row for each class.")
    if bits is not None and code.shape[1] != bits:
        raise ValueError(f"The code has too {'few' if code.shape[1] < bits else 'many'} columns.")
    if not np.isin(code, (0, 1)).all():
        if np.isin(code, (-1, 1)).all():
            raise ValueError("The code holds -1 and +1.")
        raise ValueError("The code holds numbers other than 0 and 1.")
    if not np.ptp(code, axis=0).all():
        raise ValueError("A column is all zeros or all ones.")
    return code


def _is_implausible(happened: Array, chance: float) -> bool:
    variance = len(happened) * chance * (1 - chance)
    excess = abs(happened.sum() - len(happened) * chance)
    return bool(variance >= _LEAST_VARIANCE and excess > _STANDARD_ERRORS * variance**0.5)
