"""A whole recurrent network: lesson 12's layer, a linear output, and their training."""

from dataclasses import dataclass, replace
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from reference_impl.arrays import Array
from reference_impl.backprop import dense_backward, squared_error, squared_error_gradient
from reference_impl.mlp import dense_forward
from reference_impl.rnn import clip_gradients, rnn_backward, rnn_forward
from reference_impl.training import Training, minimize


def random_rnn(d: int, units: int, outputs: int, rng: np.random.Generator) -> list[Array]:
    """W_x, W_h, b, W_out and b_out: weights of variance 1 / fan-in, and biases of 0."""
    W_x, W_h, W_out = (
        rng.normal(0, 1 / np.sqrt(fan_in), (fan_in, fan_out))
        for fan_in, fan_out in [(d, units), (units, units), (units, outputs)]
    )
    return [W_x, W_h, np.zeros(units), W_out, np.zeros(outputs)]


def rnn_predict(X: Array, parameters: list[Array]) -> Array:
    """The prediction after every step, (T, n, outputs), from states that start at 0."""
    W_x, W_h, b, W_out, b_out = parameters
    H = rnn_forward(X, np.zeros((X.shape[1], len(b))), W_x, W_h, b)
    return dense_forward(H, W_out, b_out)


def rnn_objective(X: Array, Y: Array, parameters: list[Array]) -> tuple[float, list[Array]]:
    """The squared error and its gradients. Y, (S, n, outputs), holds the last S steps' targets."""
    W_x, W_h, b, W_out, b_out = parameters
    h0 = np.zeros((X.shape[1], len(b)))
    H = rnn_forward(X, h0, W_x, W_h, b)
    states, targets = np.concatenate(H[-len(Y) :]), np.concatenate(Y)  # a row for each prediction
    y_hat = dense_forward(states, W_out, b_out)
    grad_states, *grad_out = dense_backward(states, W_out, squared_error_gradient(y_hat, targets))
    grad_H = np.zeros(H.shape)  # a step without a target gets no direct gradient
    grad_H[-len(Y) :] = grad_states.reshape(len(Y), *h0.shape)
    return squared_error(y_hat, targets), [*rnn_backward(X, h0, H, W_x, W_h, grad_H), *grad_out]


@dataclass(frozen=True, eq=False)
class RecurrentNetwork:
    """A trained network.

    Attributes:
        parameters: W_x, W_h, b, W_out and b_out, for data in their original units.
        history: the criterion per sequence during each epoch, on standardised targets.
    """

    parameters: list[Array]
    history: list[float]

    def predict(self, X: ArrayLike) -> Array:
        """The prediction at the end of each sequence of X, (T, n, d): an array (n, outputs)."""
        return self.predict_steps(X)[-1]

    def predict_steps(self, X: ArrayLike) -> Array:
        """The prediction after every step, (T, n, outputs). T need not be that of training."""
        inputs, d = _as_sequences("X", X), len(self.parameters[0])
        if inputs.shape[2] != d:
            raise ValueError(f"X must have the shape (T, n, {d}), but it has {inputs.shape}.")
        return rnn_predict(inputs, self.parameters)


def train_rnn(
    X: ArrayLike,
    Y: ArrayLike,
    units: int = 16,
    *,
    max_norm: float | None = 0.5,
    training: Training | None = None,
    rng: np.random.Generator | int | None = None,
) -> RecurrentNetwork:
    """Fit a recurrent tanh layer and a linear output by backpropagation through time.

    Inputs and targets are standardised for training, so they may be in any units.

    Args:
        X: n sequences of T steps, time first: (T, n, d).
        Y: a target for the end of each sequence, (n,) or (n, outputs), or one for every step,
            (T, n, outputs).
        units: the size of the state.
        max_norm: the length to which each step's gradient per sequence is clipped, or None.
            Conjugate gradient, whose line search sets its steps, never clips.
        training: how to descend; `Training()` if not given.
        rng: a generator or a seed, for the starting weights and the batches.
    """
    inputs = _as_sequences("X", X)
    targets = _as_targets(Y, inputs)
    if not isinstance(units, Integral) or units < 1:
        raise ValueError(f"units must be a positive whole number, not {units!r}.")
    training, rng = _with_clipping(training or Training(), max_norm), np.random.default_rng(rng)
    (x_mean, x_scale), (y_mean, y_scale) = _moments(inputs), _moments(targets)
    inputs, targets = (inputs - x_mean) / x_scale, (targets - y_mean) / y_scale

    def objective(parameters: list[Array], rows: Array) -> tuple[float, list[Array]]:
        return rnn_objective(inputs[:, rows], targets[:, rows], parameters)

    start = random_rnn(inputs.shape[2], units, targets.shape[2], rng)
    (W_x, W_h, b, W_out, b_out), history = minimize(
        objective, start, inputs.shape[1], training, rng
    )
    # Standardising is linear, so the first and last weights can absorb it.
    W_x = W_x / x_scale[:, None]
    parameters = [W_x, W_h, b - x_mean @ W_x, W_out * y_scale, b_out * y_scale + y_mean]
    return RecurrentNetwork(parameters, history)


def _with_clipping(training: Training, max_norm: float | None) -> Training:
    if max_norm is not None and not (isinstance(max_norm, Real) and 0 < max_norm < np.inf):
        raise ValueError(f"max_norm must be a positive number or None, not {max_norm!r}.")
    if max_norm is None or training.method == "conjugate_gradient":
        return training
    adjust = training.adjust or list
    return replace(training, adjust=lambda gradients: clip_gradients(adjust(gradients), max_norm))


def _moments(sequences: Array) -> tuple[Array, Array]:
    """Each column's mean and deviation over all steps of all sequences; 1 if it never varies."""
    rows = np.concatenate(sequences)
    return rows.mean(axis=0), np.where(np.ptp(rows, axis=0) == 0, 1, rows.std(axis=0))


def _as_floats(name: str, values: ArrayLike) -> Array:
    try:
        array = np.asarray(values, dtype=float)
    except (TypeError, ValueError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers: {error}") from None
    if not np.isfinite(array).all():
        where = np.argwhere(~np.isfinite(array))[0].tolist()
        raise ValueError(f"{name} holds NaN or infinity, first at index {where}.")
    return array


def _as_sequences(name: str, values: ArrayLike) -> Array:
    array = _as_floats(name, values)
    if array.ndim != 3 or array.size == 0:
        raise ValueError(
            f"{name} must have the shape (steps, sequences, features), but it has {array.shape}. "
            "forecast_windows cuts a single series into that form."
        )
    return array


def _as_targets(Y: ArrayLike, X: Array) -> Array:
    """Y as (1, n, outputs) or (T, n, outputs)."""
    targets, (T, n, _) = _as_floats("Y", Y), X.shape
    if targets.size and targets.ndim in (1, 2) and len(targets) == n:
        return targets.reshape(1, n, -1)
    if targets.size and targets.ndim == 3 and targets.shape[:2] == (T, n):
        return targets
    raise ValueError(
        f"X, time first, holds {n} sequences of {T} steps, so Y must have the shape ({n},), "
        f"({n}, outputs) or ({T}, {n}, outputs), but it has {targets.shape}."
    )
