"""Lesson 12: a layer that reads its own previous output, and its gradient through time.

Time is the first axis: X[t] is an ordinary batch, with a row for each of the n sequences.
"""

import numpy as np

from reference_impl.arrays import Array
from reference_impl.backprop import dense_backward, tanh_backward


def rnn_step(x: Array, h_old: Array, W_x: Array, W_h: Array, b: Array) -> Array:
    """Read one input of each sequence, and move to the next state.

    Args:
        x: the inputs at this step, (n, d).
        h_old: the states before this step, (n, units).
        W_x: weights from inputs to units, (d, units).
        W_h: recurrent weights, (units, units). Column j belongs to the new state's unit j.
        b: biases, (units,).

    Returns:
        The new states of the tanh units, (n, units).
    """
    return np.tanh(x @ W_x + h_old @ W_h + b)


def rnn_forward(X: Array, h0: Array, W_x: Array, W_h: Array, b: Array) -> Array:
    """Read n sequences of T steps, from first to last, and record every state.

    Args:
        X: inputs, (T, n, d), with T at least 1. They may be integers.
        h0: the states before the first step, (n, units).
        W_x: weights from inputs to units, (d, units).
        W_h: recurrent weights, (units, units).
        b: biases, (units,).

    Returns:
        An array H, (T, n, units). H[t] is the state just after reading X[t], so h0 is not in it.
    """
    states = [h0]
    for x in X:
        states.append(rnn_step(x, states[-1], W_x, W_h, b))
    return np.array(states[1:])


def rnn_step_backward(
    x: Array, h_old: Array, h_new: Array, W_h: Array, grad_h_new: Array
) -> tuple[Array, Array, Array, Array]:
    """Pass the gradient back through one step, h_new = tanh(x W_x + h_old W_h + b).

    Args:
        x: the inputs at this step, (n, d).
        h_old: the states before it, (n, units).
        h_new: the states after it, (n, units).
        W_h: recurrent weights, (units, units).
        grad_h_new: dC/dh_new, (n, units).

    Returns:
        dC/dh_old, then this step's shares of dC/dW_x, dC/dW_h and dC/db,
        of shapes (n, units), (d, units), (units, units) and (units,).
    """
    grad_s = tanh_backward(h_new, grad_h_new)
    grad_h_old, grad_W_h, grad_b = dense_backward(h_old, W_h, grad_s)
    return grad_h_old, x.T @ grad_s, grad_W_h, grad_b


def rnn_backward(
    X: Array, h0: Array, H: Array, W_x: Array, W_h: Array, grad_H: Array
) -> tuple[Array, Array, Array]:
    """Backpropagation through time, from the last step all the way to the first.

    Args:
        X: inputs, (T, n, d).
        h0: the states before the first step, (n, units).
        H: what rnn_forward returned, (T, n, units).
        W_x: weights from inputs to units, (d, units). An answer need not use them.
        W_h: recurrent weights, (units, units).
        grad_H: (T, n, units). grad_H[t] is the gradient that reaches H[t] directly, from the
            prediction made at that step. It leaves out what H[t] does to later states.

    Returns:
        dC/dW_x, dC/dW_h and dC/db, of shapes (d, units), (units, units) and (units,).
    """
    d, units = X.shape[2], H.shape[2]
    grad_W_x, grad_W_h, grad_b = np.zeros((d, units)), np.zeros((units, units)), np.zeros(units)
    carried = np.zeros(h0.shape)  # nothing comes after the last step
    for t in reversed(range(len(X))):
        h_old = H[t - 1] if t > 0 else h0
        grad_h = grad_H[t] + carried
        carried, share_W_x, share_W_h, share_b = rnn_step_backward(X[t], h_old, H[t], W_h, grad_h)
        grad_W_x += share_W_x
        grad_W_h += share_W_h
        grad_b += share_b
    return grad_W_x, grad_W_h, grad_b


def state_jacobian(states: Array, W_h: Array) -> Array:
    """How the last state of one sequence depends on the state k steps before it.

    Args:
        states: the states h_1, ..., h_k of a single sequence, (k, units), with k at least 1.
        W_h: recurrent weights, (units, units).

    Returns:
        J, (units, units). J[i, j] is the derivative of unit j of h_k with respect to unit i
        of h_0, the state just before states[0].
    """
    J = np.eye(len(W_h))
    for h in states:
        J = (J @ W_h) * (1 - h**2)
    return J


def clip_gradients(gradients: list[Array], max_norm: float) -> list[Array]:
    """Shorten the whole gradient to the length max_norm if it is longer, keeping its direction.

    Its length is the square root of the sum of the squares of all entries of all the arrays.

    Args:
        gradients: one array for each parameter, of any shapes. They may be all zero.
        max_norm: the greatest length allowed, positive.

    Returns:
        A list of arrays of the same shapes, in the same order.
    """
    norm = np.sqrt(sum(np.sum(g**2) for g in gradients))
    scale = max_norm / max(norm, max_norm)
    return [g * scale for g in gradients]


def forecast_windows(series: Array, length: int) -> tuple[Array, Array]:
    """Cut a series into examples: `length` values in a row, and the next one as their target.

    Args:
        series: values in order of time, (N,).
        length: the number of values in a window, from 1 to N - 1.

    Returns:
        Inputs X, (length, n, 1), and targets Y, (n, 1), for all n windows that have a next
        value. Example p is the window that starts at series[p].
    """
    n = len(series) - length
    X = np.array([series[t : t + n] for t in range(length)])
    return X[:, :, None], series[length:, None]
